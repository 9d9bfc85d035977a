"""What a request has, whichever front end takes it."""

from typing import cast

from litestar import Request
from litestar.datastructures import State

from registry.assistant import Assistant
from registry.model.access import Caller
from registry.store import Store


class Served(Request[Caller, None, State]):
    """Attributes, not injected dependencies: resolving two of those costs more than a cached read."""

    @property
    def caller(self) -> Caller:
        return self.user

    @property
    def token(self) -> str:
        return self.headers["authorization"].split()[-1]

    @property
    def store(self) -> Store:
        return cast("Store", self.app.state["store"])

    @property
    def assistant(self) -> Assistant:
        return cast("Assistant", self.app.state["assistant"])
