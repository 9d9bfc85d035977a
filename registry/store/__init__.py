"""All SQL. Every operation takes its caller, checks the caller's role, and sees only the caller's rows."""

from pathlib import Path

from collectors.scrub import machine_secret
from collectors.settings import OWNER_TOKEN_FILE
from registry.model.access import Caller, Right
from registry.model.status import Status
from registry.store.database import Database
from registry.store.documents import Documents
from registry.store.entities import Entities
from registry.store.entries import Entries
from registry.store.facts import Facts
from registry.store.jobs import Jobs
from registry.store.machines import Machines
from registry.store.memories import Memories
from registry.store.namespaces import Namespaces
from registry.store.proposals import Proposals
from registry.store.readings import Readings
from registry.store.relations import Relations
from registry.store.search import Search
from registry.store.status import read_status
from registry.store.tokens import Tokens


class Store:
    def __init__(self, folder: Path) -> None:
        database = self._database = Database(folder / "registry.db")
        self.namespaces = Namespaces(database)
        self.entities = Entities(database)
        self.facts = Facts(database)
        self.relations = Relations(database)
        self.machines = Machines(database, machine_secret(folder))
        self.readings = Readings(database)
        self.jobs = Jobs(database)
        self.entries = Entries(database)
        self.search = Search(database)
        self.memories = Memories(database, self.jobs, self.entries)
        self.documents = Documents(database, self.entries)
        self.proposals = Proposals(database)
        self.signing_key = database.signing_key
        self.erased = database.erased
        self.tokens = Tokens(database, folder / OWNER_TOKEN_FILE)

    async def status(self, caller: Caller) -> Status:
        caller.require(Right.READ_STATUS)
        return await self._database.read(lambda connection: read_status(connection, caller))

    @property
    def version(self) -> int:
        """It moves with every write but the saving and analysing of memories, and when a value that was read ends."""
        return self._database.version

    async def sweep(self) -> None:
        await self._database.sweep()

    def close(self) -> None:
        self._database.close()
