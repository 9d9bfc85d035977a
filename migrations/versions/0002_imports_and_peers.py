"""Imported chats, what was forgotten, the indexing backlog, sharing a database, and the console's sessions."""

import sqlalchemy as sa
from alembic import op

from registry.store.columns import Vector

revision = "0002"
down_revision = "0001"

TIME = sa.BigInteger()
TEXT = sa.String().with_variant(sa.String(collation="C"), "postgresql")


def upgrade() -> None:
    _add_chats()
    op.create_table(
        "forgotten",
        sa.Column("mark", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("mark", name="pk_forgotten"),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "backlog",
        sa.Column("is_bulk", sa.Boolean(), nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("is_bulk", "id", name="pk_backlog"),
        sqlite_with_rowid=False,
    )
    op.add_column("jobs", sa.Column("is_bulk", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.drop_index("ix_jobs_kind_due_at")
    op.create_index("ix_jobs_kind_is_bulk_due_at", "jobs", ["kind", "is_bulk", "due_at"])
    op.add_column("jobs", sa.Column("queued_at", TIME, nullable=False, server_default="0"))
    op.execute("UPDATE jobs SET queued_at = due_at")
    _add_sharing()
    _add_console()


def _add_chats() -> None:
    op.add_column("documents", sa.Column("is_secret", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("documents", sa.Column("is_chat", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("documents", sa.Column("unsorted_from", sa.Integer(), nullable=True))
    op.add_column("documents", sa.Column("turns", sa.Text(), nullable=False, server_default="[]"))
    op.add_column("entries", sa.Column("model", TEXT, nullable=True))
    op.add_column("entries", sa.Column("said_at", TIME, nullable=True))
    op.add_column("memories", sa.Column("category", TEXT, nullable=True))
    op.add_column("memories", sa.Column("chat_id", TEXT, nullable=True))
    # SQLite reads through a row's long text to reach a column after it, so the tables are built anew in this order.
    order = ("id", "namespace", "visibility", "is_secret", "is_chat", "unsorted_from", "title", "external_id", "hash")
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    with op.batch_alter_table(
        "documents",
        recreate="always" if is_sqlite else "never",
        partial_reordering=[(*order, "created_at", "updated_at", "turns", "text")],
    ):
        pass
    with op.batch_alter_table("memories") as memories:
        memories.create_foreign_key("fk_memories_chat_id", "documents", ["chat_id"], ["id"], ondelete="CASCADE")
    op.create_index("ix_documents_hash", "documents", ["hash"])
    op.create_index("ix_documents_unsorted_from", "documents", ["unsorted_from"])
    of_chats = sa.text("chat_id IS NOT NULL")
    op.create_index("ix_memories_chat_id", "memories", ["chat_id"], sqlite_where=of_chats, postgresql_where=of_chats)


def _add_sharing() -> None:
    if op.get_bind().dialect.name == "postgresql":  # where no database of the revision before has a vector
        op.execute("CREATE EXTENSION IF NOT EXISTS vector")
        op.alter_column("vectors", "vector", type_=Vector(), postgresql_using="NULL")
    op.add_column("vectors", sa.Column("batch", sa.Integer(), nullable=False, server_default="0"))
    op.create_index("ix_vectors_batch", "vectors", ["batch"])
    writes = op.create_table(
        "writes",
        sa.Column("id", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("total", sa.BigInteger(), nullable=False),
        sa.Column("staling", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_writes"),
    )
    op.bulk_insert(writes, [{"id": 1, "total": 0, "staling": 0}])


def _add_console() -> None:
    op.create_table(
        "sessions",
        sa.Column("hash", TEXT, nullable=False),
        sa.Column("token_id", TEXT, nullable=False),
        sa.Column("is_link", sa.Boolean(), nullable=False),
        sa.Column("expires_at", TIME, nullable=False),
        sa.ForeignKeyConstraint(["token_id"], ["tokens.id"], name="fk_sessions_token_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("hash", name="pk_sessions"),
    )
    failed = sa.text("status = 'analysis_failed'")
    op.create_index("ix_memories_status_id", "memories", ["status", "id"], sqlite_where=failed, postgresql_where=failed)
    op.create_index("ix_proposals_status_id", "proposals", ["status", "id"])
