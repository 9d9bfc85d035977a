"""Facts that the LLM read in memories. None counts until the owner accepts it."""

from typing import Annotated

from litestar import get, post
from litestar.params import JSONBody, QueryParameter

from registry.api.call import Call
from registry.api.parameters import Cursor, Limit, key_in_path, key_in_query
from registry.model.errors import Conflict, StorageFailure
from registry.model.names import DEFAULT_PAGE
from registry.model.page import Page
from registry.model.proposal import Acceptance, Proposal, ProposalStatus

PROPOSAL = "/v1/proposals/{proposal_id:str}"
ProposalId = Annotated[str, key_in_path("The proposal's id.", "prop_0657a1b2c3d4e5f60718ab")]


@get("/v1/proposals")
async def list_proposals(
    request: Call,
    status: Annotated[ProposalStatus, QueryParameter(description="Only proposals in this state.")] = "pending",
    memory_id: Annotated[str | None, key_in_query("Only those that cite this memory.")] = None,
    limit: Limit = DEFAULT_PAGE,
    cursor: Cursor = None,
) -> Page[Proposal]:
    """Proposals, those of the oldest memory first."""
    return await request.store.proposals.page(request.caller, limit, cursor, status=status, memory_id=memory_id)


@get(PROPOSAL)
async def read_proposal(request: Call, proposal_id: ProposalId) -> Proposal:
    """One proposal."""
    return await request.store.proposals.get(request.caller, proposal_id)


@post(f"{PROPOSAL}/accept", status_code=200, opt={"raises": [Conflict, StorageFailure]})
async def accept_proposal(request: Call, proposal_id: ProposalId, data: JSONBody[Acceptance]) -> Proposal:
    """Store it as a private fact that holds from the memory's time and has the memory as its source."""
    return await request.store.proposals.decide(request.caller, proposal_id, data)


@post(f"{PROPOSAL}/reject", status_code=200, opt={"raises": [Conflict, StorageFailure]})
async def reject_proposal(request: Call, proposal_id: ProposalId) -> Proposal:
    """Turn it down. Analysing the memory again does not bring it back."""
    return await request.store.proposals.decide(request.caller, proposal_id, None)


TAG = "Proposals"
HANDLERS = [list_proposals, read_proposal, accept_proposal, reject_proposal]
