"""The first schema, with the built-in namespaces and the owner's entity."""

import secrets
import time

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

TIME = sa.BigInteger()  # microseconds since 1970
TEXT = sa.String().with_variant(sa.String(collation="C"), "postgresql")  # so that it sorts as on SQLite


def upgrade() -> None:
    op.create_table(
        "namespaces",
        sa.Column("name", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_namespaces"),
    )
    op.create_table(
        "tokens",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("hash", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("role", TEXT, nullable=False),
        sa.Column("namespaces", sa.Text(), nullable=False),
        sa.Column("machine", TEXT, nullable=True),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("revoked_at", TIME, nullable=True),
        sa.PrimaryKeyConstraint("id", name="pk_tokens"),
        sa.UniqueConstraint("hash", name="uq_tokens_hash"),
    )
    op.create_table(
        "entities",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("namespace", TEXT, nullable=False),
        sa.Column("key", TEXT, nullable=False),
        sa.Column("entity_type", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("aliases", sa.Text(), nullable=False),
        sa.Column("visibility", TEXT, nullable=False),
        sa.Column("written_at", TIME, nullable=False),
        sa.Column("machine_id", sa.Integer(), nullable=True),
        sa.Column("found_by", TEXT, nullable=True),
        sa.Column("retired_at", TIME, nullable=True),
        sa.Column("index_due", TIME, nullable=True),
        sa.ForeignKeyConstraint(["machine_id"], ["entities.id"], name="fk_entities_machine_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["namespace"], ["namespaces.name"], name="fk_entities_namespace", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_entities"),
        sa.UniqueConstraint("namespace", "key", name="uq_entities_namespace_key"),
    )
    op.create_index("ix_entities_index_due", "entities", ["index_due"])
    op.create_index("ix_entities_machine_id", "entities", ["machine_id"])
    op.create_table(
        "memories",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("namespace", TEXT, nullable=False),
        sa.Column("status", TEXT, nullable=False),
        sa.Column("sensitivity", TEXT, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("occurred_at", TIME, nullable=True),
        sa.Column("thread_id", TEXT, nullable=True),
        sa.Column("conversation_id", TEXT, nullable=True),
        sa.Column("speaker", TEXT, nullable=True),
        sa.Column("external_id", TEXT, nullable=True),
        sa.Column("analysis", sa.Text(), nullable=False),
        sa.Column("corrections", sa.Text(), nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["namespace"], ["namespaces.name"], name="fk_memories_namespace", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_memories"),
        sa.UniqueConstraint("namespace", "external_id", name="uq_memories_namespace_external_id"),
    )
    op.create_table(
        "facts",
        sa.Column("labels", sa.Text(), nullable=False),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("valid_to", TIME, nullable=True),
        sa.Column("confirmed_at", TIME, nullable=False),
        sa.Column("recorded_at", TIME, nullable=False),
        sa.Column("asserted", sa.Text(), nullable=False),
        sa.Column("entity_id", sa.Integer(), nullable=False),
        sa.Column("key", TEXT, nullable=False),
        sa.Column("valid_from", TIME, nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("unit", TEXT, nullable=True),
        sa.Column("visibility", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["entity_id"], ["entities.id"], name="fk_facts_entity_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("entity_id", "key", "valid_from", name="pk_facts"),
    )
    op.create_index("ix_facts_entity_id_valid_to_key", "facts", ["entity_id", "valid_to", "key"])
    op.create_table(
        "jobs",
        sa.Column("memory_id", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("due_at", TIME, nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("lease", TEXT, nullable=True),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], name="fk_jobs_memory_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("memory_id", "kind", name="pk_jobs"),
    )
    op.create_index("ix_jobs_kind_due_at", "jobs", ["kind", "due_at"])
    op.create_table(
        "machines",
        sa.Column("entity_id", sa.Integer(), nullable=False),
        sa.Column("first_collected_at", TIME, nullable=False),
        sa.Column("collected_at", TIME, nullable=False),
        sa.Column("snapshot", sa.Text(), nullable=False),
        sa.Column("receipt", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["entity_id"], ["entities.id"], name="fk_machines_entity_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("entity_id", name="pk_machines"),
    )
    op.create_table(
        "readings",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("entity_id", sa.Integer(), nullable=False),
        sa.Column("day", sa.Integer(), nullable=False),
        sa.Column("key", TEXT, nullable=False),
        sa.Column("is_summary", sa.Boolean(), nullable=False),
        sa.Column("extremes", sa.Text(), nullable=False),
        sa.Column("points", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(["entity_id"], ["entities.id"], name="fk_readings_entity_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_readings"),
        sa.UniqueConstraint("entity_id", "day", "key", name="uq_readings_entity_id_day_key"),
    )
    op.create_table(
        "relations",
        sa.Column("labels", sa.Text(), nullable=False),
        sa.Column("source", TEXT, nullable=False),
        sa.Column("valid_to", TIME, nullable=True),
        sa.Column("confirmed_at", TIME, nullable=False),
        sa.Column("recorded_at", TIME, nullable=False),
        sa.Column("asserted", sa.Text(), nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("valid_from", TIME, nullable=False),
        sa.Column("subject_id", sa.Integer(), nullable=False),
        sa.Column("predicate", TEXT, nullable=False),
        sa.Column("object_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(["object_id"], ["entities.id"], name="fk_relations_object_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["subject_id"], ["entities.id"], name="fk_relations_subject_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", "valid_from", name="pk_relations"),
    )
    op.create_index("ix_relations_object_id", "relations", ["object_id"])
    op.create_index("ix_relations_subject_id", "relations", ["subject_id"])
    op.create_table(
        "proposals",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("memory_id", TEXT, nullable=False),
        sa.Column("entity", TEXT, nullable=False),
        sa.Column("fact", TEXT, nullable=False),
        sa.Column("value", sa.Text(), nullable=False),
        sa.Column("valid_from", TIME, nullable=False),
        sa.Column("status", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], name="fk_proposals_memory_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_proposals"),
    )
    op.create_index("ix_proposals_memory_id", "proposals", ["memory_id"])
    op.create_table(
        "documents",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("namespace", TEXT, nullable=False),
        sa.Column("title", TEXT, nullable=False),
        sa.Column("visibility", TEXT, nullable=False),
        sa.Column("external_id", TEXT, nullable=True),
        sa.Column("hash", TEXT, nullable=False),
        sa.Column("created_at", TIME, nullable=False),
        sa.Column("updated_at", TIME, nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["namespace"], ["namespaces.name"], name="fk_documents_namespace", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_documents"),
        sa.UniqueConstraint("namespace", "external_id", name="uq_documents_namespace_external_id"),
    )
    op.create_table(
        "entries",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("memory_id", TEXT, nullable=True),
        sa.Column("document_id", TEXT, nullable=True),
        sa.Column("entity_id", sa.Integer(), nullable=True),
        sa.Column("fact", TEXT, nullable=True),
        sa.Column("is_whole", sa.Boolean(), nullable=False),
        sa.Column("details", sa.LargeBinary(), nullable=False),
        sa.Column("terms", sa.LargeBinary(), nullable=False),
        sa.Column("heading", TEXT, nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.ForeignKeyConstraint(["memory_id"], ["memories.id"], name="fk_entries_memory_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["document_id"], ["documents.id"], name="fk_entries_document_id", ondelete="CASCADE"),
        sa.ForeignKeyConstraint(["entity_id"], ["entities.id"], name="fk_entries_entity_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("id", name="pk_entries"),
        sqlite_autoincrement=True,
    )
    for source in ("memory_id", "document_id", "entity_id"):
        op.create_index(f"ix_entries_{source}", "entries", [source])
    op.create_table(
        "vectors",
        sa.Column("entry_id", sa.Integer(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(["entry_id"], ["entries.id"], name="fk_vectors_entry_id", ondelete="CASCADE"),
        sa.PrimaryKeyConstraint("entry_id", name="pk_vectors"),
    )
    op.create_table(
        "internals",
        sa.Column("name", TEXT, nullable=False),
        sa.Column("value", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_internals"),
    )
    _add_built_ins()


def _add_built_ins() -> None:
    # Kept with the data, so that a restored registry still knows the context blocks that it issued.
    key = {"name": "signing key", "value": secrets.token_bytes(32)}
    op.bulk_insert(sa.table("internals", sa.column("name"), sa.column("value", sa.LargeBinary())), [key])
    names = [{"name": name} for name in ("default", "profile", "machines")]
    op.bulk_insert(sa.table("namespaces", sa.column("name")), names)
    me = {
        "namespace": "profile",
        "key": "me",
        "entity_type": "person",
        "name": "me",
        "aliases": "[]",
        "visibility": "private",
    }
    entities = sa.table("entities", *map(sa.column, me), sa.column("written_at", TIME))
    op.bulk_insert(entities, [{**me, "written_at": time.time_ns() // 1000}])
