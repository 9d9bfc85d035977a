"""Facts that memories suggest, and the owner's verdict on each."""

import re
from collections.abc import Sequence
from datetime import datetime
from hashlib import sha256

from msgspec import UNSET
from msgspec.structs import asdict
from sqlalchemy import Connection, RowMapping, select

from registry.model.access import OWNER, Caller, Right
from registry.model.errors import Conflict, NotFound
from registry.model.knowledge import NewFact
from registry.model.memory import OWNER_SUBJECT, Statement
from registry.model.names import MACHINES, OWNER_ENTITY, PROFILE, split_reference
from registry.model.page import Page, page_of
from registry.model.proposal import Acceptance, Proposal, ProposalStatus
from registry.model.time import now
from registry.store.access.visibility import visible_memories
from registry.store.database import Database
from registry.store.knowledge.entities import add_entity, stored_entity
from registry.store.knowledge.facts import put_fact
from registry.store.knowledge.namespaces import find_namespace
from registry.store.records import Query, columns_of, given
from registry.store.tables import entities, facts, memories, proposals


def _key(words: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", words.lower()))[:100]


def _reference(connection: Connection, namespace: str, subject: str) -> str:
    """The one entity that has the subject as its key, name or alias, or else a new one beside the memory."""
    if subject == OWNER_SUBJECT:
        return "/".join(OWNER_ENTITY)
    nearby = select(entities.c.namespace, entities.c.key, entities.c.name, entities.c.aliases).where(
        entities.c.namespace.in_((namespace, PROFILE, MACHINES)), entities.c.machine_id.is_(None)
    )
    rows = connection.execute(nearby)
    named = [f"{home}/{key}" for home, key, name, aliases in rows if _key(subject) in map(_key, (key, name, *aliases))]
    return named[0] if len(named) == 1 else f"{namespace}/{_key(subject)}"


def propose(connection: Connection, memory_id: str, said_at: datetime, claims: Sequence[Statement]) -> None:
    """Replace the memory's pending proposals. One that the owner has decided on is not made again."""
    of_memory = proposals.c.memory_id == memory_id
    connection.execute(proposals.delete().where(of_memory, proposals.c.status == "pending"))
    taken = set(connection.scalars(select(proposals.c.id).where(of_memory)))
    namespace = connection.execute(select(memories.c.namespace).where(memories.c.id == memory_id)).scalar_one()
    for claim in claims:
        digest = sha256("\n".join(map(_key, (memory_id, claim.subject, claim.predicate, claim.object))).encode())
        proposal_id = f"prop_{memory_id[4:18]}{digest.hexdigest()[:8]}"  # so that they sort as their memories do
        if proposal_id not in taken and _key(claim.subject) and _key(claim.predicate):
            taken.add(proposal_id)
            entity = _reference(connection, namespace, claim.subject)
            made = (proposal_id, memory_id, entity, _key(claim.predicate), claim.object, min(said_at, now()), "pending")
            connection.execute(proposals.insert().values(dict(zip(Proposal.__struct_fields__, made, strict=True))))


def _visible(caller: Caller) -> Query:
    return select(*columns_of(Proposal, proposals)).join_from(proposals, memories).where(visible_memories(caller))


def _find(connection: Connection, caller: Caller, proposal_id: str) -> Proposal:
    if (row := connection.execute(_visible(caller).where(proposals.c.id == proposal_id)).first()) is None:
        raise NotFound(f"There is no proposal {proposal_id}.")
    return Proposal(*row)


def _entity(connection: Connection, reference: str) -> RowMapping:
    namespace, key = split_reference(reference)
    find_namespace(connection, OWNER, namespace)
    return stored_entity(connection, OWNER, namespace, key) or add_entity(
        connection, namespace, key, entity_type="thing"
    )


def _check_no_rival(connection: Connection, entity: RowMapping, proposal: Proposal) -> None:
    """Of two values for one key and one moment, only the last would be kept, even in the history."""
    place = {"entity_id": entity["id"], "key": proposal.fact, "valid_from": proposal.valid_from}
    if any(value != proposal.value for value in connection.scalars(select(facts.c.value).filter_by(**place))):
        raise Conflict(f"{proposal.fact} already has another value for that moment. Accept this under another key.")


class Proposals:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, caller: Caller, proposal_id: str) -> Proposal:
        caller.require(Right.USE_MEMORIES)
        return await self._database.read(lambda connection: _find(connection, caller, proposal_id))

    async def page(
        self, caller: Caller, limit: int, cursor: str | None, *, status: ProposalStatus, memory_id: str | None
    ) -> Page[Proposal]:
        caller.require(Right.USE_MEMORIES)
        wanted = [proposals.c[name] == value for name, value in given(status=status, memory_id=memory_id).items()]
        query = (
            _visible(caller).where(*wanted, proposals.c.id > (cursor or "")).order_by(proposals.c.id).limit(limit + 1)
        )
        found = await self._database.read(lambda connection: [Proposal(*row) for row in connection.execute(query)])
        return page_of(found, limit, lambda proposal: proposal.id)

    async def decide(self, caller: Caller, proposal_id: str, acceptance: Acceptance | None) -> Proposal:
        """Accept it, or with None reject it. An accepted fact has the memory's id as its source."""
        caller.require(Right.WRITE)

        def change(connection: Connection) -> Proposal:
            proposal = _find(connection, caller, proposal_id)
            if proposal.status == "accepted":
                raise Conflict(f"{proposal_id} is already accepted, as the fact {proposal.fact} of {proposal.entity}.")
            proposal.status = "accepted" if acceptance else "rejected"
            if acceptance:
                proposal.entity, proposal.fact = acceptance.entity or proposal.entity, acceptance.fact or proposal.fact
                proposal.value = proposal.value if acceptance.value is UNSET else acceptance.value
                new = NewFact(proposal.value, valid_from=proposal.valid_from, source=proposal.memory_id)
                entity = _entity(connection, proposal.entity)
                _check_no_rival(connection, entity, proposal)
                put_fact(connection, entity, proposal.fact, new)
            connection.execute(proposals.update().where(proposals.c.id == proposal_id).values(asdict(proposal)))
            return proposal

        return await self._database.write(change)
