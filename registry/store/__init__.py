"""All SQL. Every operation takes its caller, checks the caller's role, and sees only the caller's rows."""

from datetime import datetime
from pathlib import Path

from collectors.scrub import machine_secret
from collectors.settings import OWNER_TOKEN_FILE
from registry.model.access import Caller, Right
from registry.model.status import Status, Workload
from registry.model.time import now
from registry.store.access.sessions import Sessions
from registry.store.access.tokens import Tokens
from registry.store.database import Database
from registry.store.dialects import dialect_of
from registry.store.dialects.base import Stales
from registry.store.hardware.machines import Machines
from registry.store.hardware.readings import Readings
from registry.store.index.entries import Entries
from registry.store.index.search import Search
from registry.store.internals import read_internal, write_internal
from registry.store.knowledge.entities import Entities
from registry.store.knowledge.facts import Facts
from registry.store.knowledge.namespaces import Namespaces
from registry.store.knowledge.relations import Relations
from registry.store.narrative.documents import Documents
from registry.store.narrative.jobs import Jobs
from registry.store.narrative.memories import Memories
from registry.store.narrative.proposals import Proposals
from registry.store.narrative.sorting import Sortings
from registry.store.status import read_status, read_workload
from registry.store.transfer import Transfer
from registry.store.upkeep.migrate import migrate


class Store:
    def __init__(self, folder: Path, url: str | None = None) -> None:
        dialect = dialect_of(folder, url)
        migrate(dialect, folder)
        with dialect.failing_as(f"Cannot open {dialect.name}: {{}}."):
            database = self._database = Database(dialect)
        self.namespaces = Namespaces(database)
        self.entities = Entities(database)
        self.facts = Facts(database)
        self.relations = Relations(database)
        self.machines = Machines(database, machine_secret(folder))
        self.readings = Readings(database)
        self.jobs = Jobs(database)
        self.entries = Entries(database)
        self.search = Search(database)
        self.memories = Memories(database, self.jobs)
        self.documents = Documents(database)
        self.proposals = Proposals(database)
        bulk_work = [self.jobs.added["analyze"], self.entries.imported]
        self.sortings = Sortings(database, bulk_work)
        self.transfer = Transfer(database, [*bulk_work, self.sortings.added])
        self.tokens = Tokens(database, folder / OWNER_TOKEN_FILE)
        self.sessions = Sessions(database)
        self.signing_key = database.signing_key
        self.erased = database.erased
        self.is_shared = database.is_shared
        self.catch_up, self.leads = database.catch_up, database.leads
        self.sweep, self.close = database.sweep, database.close

    async def status(self, caller: Caller, *, has_model: bool = False) -> Status:
        caller.require(Right.READ_STATUS)
        return await self._database.read(lambda connection: read_status(connection, caller, has_model=has_model))

    async def workload(self, caller: Caller, *, with_queues: bool = True) -> Workload:
        caller.require(Right.READ_STATUS)
        return await self._database.read(lambda connection: read_workload(connection, caller, with_queues=with_queues))

    async def last_done(self, task: str) -> datetime:
        """When a scheduled task last ran, in any process. Until it has, when this was first asked."""
        if stored := await self._database.read(lambda connection: read_internal(connection, task)):
            return datetime.fromisoformat(stored.decode())
        return await self.note_done(task)

    async def note_done(self, task: str) -> datetime:
        noted = (moment := now()).isoformat().encode()
        await self._database.write(lambda connection: write_internal(connection, task, noted), stales=Stales.NOTHING)
        return moment

    @property
    def commits(self) -> int:
        """It moves with every write."""
        return self._database.commits

    @property
    def version(self) -> int:
        """It moves with every write but the saving and analysing of memories, and when a value that was read ends."""
        return self._database.version

    @property
    def names_version(self) -> int:
        return self._database.names_version
