"""The schema. `migrations/` builds it, and a test holds the two equal."""

from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, Column, Index, Integer, Table, UniqueConstraint, column
from sqlmodel import Field, SQLModel

from registry.store.columns import Json, Time, Vector

# Alembic's batch mode loses a constraint that has no name.
SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
}


class NamespaceRow(SQLModel, table=True):
    __tablename__ = "namespaces"

    name: str = Field(primary_key=True)


class EntityRow(SQLModel, table=True):
    __tablename__ = "entities"
    __table_args__ = (UniqueConstraint("namespace", "key"),)

    id: int = Field(primary_key=True)
    namespace: str = Field(foreign_key="namespaces.name", ondelete="CASCADE")
    key: str
    entity_type: str
    name: str
    aliases: list[str] = Field(sa_type=Json)
    visibility: str
    # Never moves back, so that a clock that is set back hides no fact and reorders none.
    written_at: datetime = Field(sa_type=Time)
    # For a component: its machine, the collector that can report it gone, and when it went.
    machine_id: int | None = Field(foreign_key="entities.id", ondelete="CASCADE", index=True)
    found_by: str | None
    retired_at: datetime | None = Field(sa_type=Time)
    index_due: datetime | None = Field(sa_type=Time, index=True)  # from when its entries may be stale


class SpanRow(SQLModel):
    """The columns that facts and relations share."""

    labels: list[str] = Field(sa_type=Json)
    source: str
    valid_to: datetime | None = Field(sa_type=Time)
    confirmed_at: datetime = Field(sa_type=Time)
    recorded_at: datetime = Field(sa_type=Time)
    asserted: list[int] = Field(sa_type=Json)  # microseconds after valid_from


class FactRow(SpanRow, table=True):
    __tablename__ = "facts"
    __table_args__ = (Index(None, "entity_id", "valid_to", "key"),)

    entity_id: int = Field(primary_key=True, foreign_key="entities.id", ondelete="CASCADE")
    key: str = Field(primary_key=True)
    valid_from: datetime = Field(sa_type=Time, primary_key=True)
    value: Any = Field(sa_type=Json, nullable=False)
    unit: str | None
    visibility: str


class RelationRow(SpanRow, table=True):
    __tablename__ = "relations"

    id: str = Field(primary_key=True)
    valid_from: datetime = Field(sa_type=Time, primary_key=True)
    subject_id: int = Field(foreign_key="entities.id", ondelete="CASCADE", index=True)
    predicate: str
    object_id: int = Field(foreign_key="entities.id", ondelete="CASCADE", index=True)


class MachineRow(SQLModel, table=True):
    __tablename__ = "machines"

    entity_id: int = Field(primary_key=True, foreign_key="entities.id", ondelete="CASCADE")
    first_collected_at: datetime = Field(sa_type=Time)
    collected_at: datetime = Field(sa_type=Time)  # of the newest snapshot
    snapshot: Any = Field(sa_type=Json, nullable=False)  # the newest, scrubbed
    receipt: Any = Field(sa_type=Json, nullable=False)  # of the one that arrived last


class ReadingsRow(SQLModel, table=True):
    __tablename__ = "readings"
    __table_args__ = (UniqueConstraint("entity_id", "day", "key"),)

    id: int = Field(primary_key=True)
    entity_id: int = Field(foreign_key="entities.id", ondelete="CASCADE")
    day: int  # since 1970, in UTC
    key: str
    is_summary: bool
    extremes: Any = Field(sa_type=Json, nullable=False)
    points: Any = Field(sa_type=Json, nullable=False)


_OF_CHATS = column("chat_id").is_not(None)
_FAILED = column("status") == "analysis_failed"


class MemoryRow(SQLModel, table=True):
    __tablename__ = "memories"
    __table_args__ = (
        UniqueConstraint("namespace", "external_id"),
        Index(None, "chat_id", sqlite_where=_OF_CHATS, postgresql_where=_OF_CHATS),
        Index(None, "status", "id", sqlite_where=_FAILED, postgresql_where=_FAILED),
    )

    id: str = Field(primary_key=True)
    namespace: str = Field(foreign_key="namespaces.name", ondelete="CASCADE")
    status: str
    sensitivity: str
    created_at: datetime = Field(sa_type=Time)
    occurred_at: datetime | None = Field(sa_type=Time)
    thread_id: str | None
    conversation_id: str | None
    speaker: str | None
    external_id: str | None
    analysis: Any = Field(sa_type=Json, nullable=False)
    corrections: Any = Field(sa_type=Json, nullable=False)
    text: str
    category: str | None
    chat_id: str | None = Field(foreign_key="documents.id", ondelete="CASCADE")


class ProposalRow(SQLModel, table=True):
    __tablename__ = "proposals"
    __table_args__ = (Index(None, "status", "id"),)

    id: str = Field(primary_key=True)
    memory_id: str = Field(foreign_key="memories.id", ondelete="CASCADE", index=True)
    entity: str
    fact: str
    value: Any = Field(sa_type=Json, nullable=False)
    valid_from: datetime = Field(sa_type=Time)
    status: str


class DocumentRow(SQLModel, table=True):
    __tablename__ = "documents"
    __table_args__ = (UniqueConstraint("namespace", "external_id"),)

    id: str = Field(primary_key=True)
    namespace: str = Field(foreign_key="namespaces.name", ondelete="CASCADE")
    visibility: str
    is_secret: bool
    is_chat: bool
    unsorted_from: int | None = Field(index=True)  # the first turn of a chat that the LLM has not looked at
    title: str
    external_id: str | None
    hash: str = Field(index=True)
    created_at: datetime = Field(sa_type=Time)
    updated_at: datetime = Field(sa_type=Time)
    turns: Any = Field(sa_type=Json, nullable=False)  # where each is in a chat's text
    text: str


class ForgottenRow(SQLModel, table=True):
    __tablename__ = "forgotten"
    __table_args__ = ({"sqlite_with_rowid": False},)

    mark: str = Field(primary_key=True)


class BacklogRow(SQLModel, table=True):
    """A memory or a document that awaits indexing."""

    __tablename__ = "backlog"
    __table_args__ = ({"sqlite_with_rowid": False},)

    is_bulk: bool = Field(primary_key=True)
    id: str = Field(primary_key=True)


class EntryRow(SQLModel, table=True):
    __tablename__ = "entries"
    __table_args__ = ({"sqlite_autoincrement": True},)  # an id is never used twice

    id: int = Field(primary_key=True)
    memory_id: str | None = Field(foreign_key="memories.id", ondelete="CASCADE", index=True)
    document_id: str | None = Field(foreign_key="documents.id", ondelete="CASCADE", index=True)
    entity_id: int | None = Field(foreign_key="entities.id", ondelete="CASCADE", index=True)
    fact: str | None
    is_whole: bool
    details: bytes
    terms: bytes
    heading: str
    text: str
    model: str | None
    said_at: datetime | None = Field(sa_type=Time)


class VectorRow(SQLModel, table=True):
    __tablename__ = "vectors"

    entry_id: int = Field(primary_key=True, foreign_key="entries.id", ondelete="CASCADE")
    vector: bytes = Field(sa_type=Vector)
    batch: int = Field(index=True)  # it rises, so that a process can load those that are new to it


class RevisitRow(SQLModel, table=True):
    """An entry that may have been deleted, hidden or shown. With no entry, any may have been."""

    __tablename__ = "revisits"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: int = Field(sa_column=Column(BigInteger().with_variant(Integer, "sqlite"), primary_key=True))
    entry_id: int | None


class WritesRow(SQLModel, table=True):
    """The one row by which processes that share a database see that another has written."""

    __tablename__ = "writes"

    id: int = Field(primary_key=True)
    total: int = Field(sa_type=BigInteger)
    staling: int = Field(sa_type=BigInteger)
    naming: int = Field(sa_type=BigInteger)


class InternalRow(SQLModel, table=True):
    __tablename__ = "internals"

    name: str = Field(primary_key=True)
    value: bytes


class JobRow(SQLModel, table=True):
    __tablename__ = "jobs"
    __table_args__ = (Index(None, "kind", "is_bulk", "due_at"),)

    memory_id: str = Field(primary_key=True, foreign_key="memories.id", ondelete="CASCADE")
    kind: str = Field(primary_key=True)
    due_at: datetime = Field(sa_type=Time)  # while leased, the end of the lease
    attempts: int
    lease: str | None
    is_bulk: bool  # of an import, so it comes after all others
    queued_at: datetime = Field(sa_type=Time)


class TokenRow(SQLModel, table=True):
    __tablename__ = "tokens"

    id: str = Field(primary_key=True)
    hash: str = Field(unique=True)
    name: str
    role: str
    namespaces: list[str] = Field(sa_type=Json)
    machine: str | None
    created_at: datetime = Field(sa_type=Time)
    revoked_at: datetime | None = Field(sa_type=Time)


class SessionRow(SQLModel, table=True):
    """A browser that is signed in to the console, or the one-time link that will sign one in."""

    __tablename__ = "sessions"

    hash: str = Field(primary_key=True)
    token_id: str = Field(foreign_key="tokens.id", ondelete="CASCADE")
    is_link: bool
    expires_at: datetime = Field(sa_type=Time)


metadata = SQLModel.metadata
namespaces: Table = metadata.tables["namespaces"]
entities: Table = metadata.tables["entities"]
facts: Table = metadata.tables["facts"]
relations: Table = metadata.tables["relations"]
machines: Table = metadata.tables["machines"]
readings: Table = metadata.tables["readings"]
memories: Table = metadata.tables["memories"]
proposals: Table = metadata.tables["proposals"]
documents: Table = metadata.tables["documents"]
forgotten: Table = metadata.tables["forgotten"]
backlog: Table = metadata.tables["backlog"]
entries: Table = metadata.tables["entries"]
vectors: Table = metadata.tables["vectors"]
revisits: Table = metadata.tables["revisits"]
internals: Table = metadata.tables["internals"]
jobs: Table = metadata.tables["jobs"]
tokens: Table = metadata.tables["tokens"]
sessions: Table = metadata.tables["sessions"]
