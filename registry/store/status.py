"""The figures behind the service's status."""

from functools import partial

from sqlalchemy import Connection, func, literal_column, or_, select

from registry.model.access import Caller
from registry.model.status import Counts, Queue, Status, Workload
from registry.model.time import now
from registry.release import VERSION
from registry.store.access.visibility import (
    visible_documents,
    visible_entities,
    visible_facts,
    visible_memories,
    visible_namespaces,
)
from registry.store.hardware.machines import machine_statuses
from registry.store.internals import database_id
from registry.store.knowledge.entities import BULK
from registry.store.knowledge.history import holds_at
from registry.store.knowledge.relations import visible_relations
from registry.store.records import Query
from registry.store.tables import backlog, documents, entities, facts, jobs, memories, namespaces, proposals, relations


def _count(connection: Connection, rows: Query) -> int:
    return connection.execute(rows.with_only_columns(func.count(), maintain_column_froms=True)).scalar_one()


def _pending_proposals(caller: Caller) -> Query:
    pending = select(proposals).where(proposals.c.status == "pending")
    return pending if caller.role == "owner" else pending.join(memories).where(visible_memories(caller))


def read_workload(connection: Connection, caller: Caller, *, with_queues: bool = True) -> Workload:
    kinds = (jobs.c.kind, jobs.c.is_bulk)
    waiting = select(*kinds, func.count(), func.min(jobs.c.queued_at)).join(memories).where(visible_memories(caller))
    queues = [Queue(*row) for row in connection.execute(waiting.group_by(*kinds))] if with_queues else []
    failed = select(memories).where(memories.c.status == literal_column("'analysis_failed'"), visible_memories(caller))
    return Workload(queues, _count(connection, failed), _count(connection, _pending_proposals(caller)))


def read_status(connection: Connection, caller: Caller, *, has_model: bool) -> Status:
    count = partial(_count, connection)
    moment = now()
    counts = Counts(
        count(select(namespaces).where(visible_namespaces(caller))),
        count(select(entities).where(visible_entities(caller))),
        count(
            select(facts).join(entities).where(visible_entities(caller), visible_facts(caller), holds_at(facts, moment))
        ),
        count(visible_relations(caller).where(holds_at(relations, moment))),
        count(select(memories).where(visible_memories(caller))),
        count(select(documents).where(visible_documents(caller))),
        count(_pending_proposals(caller)),
    )
    active = or_(jobs.c.due_at <= moment, jobs.c.lease.is_not(None))
    pending = count(select(jobs).join(memories).where(active, visible_memories(caller)))
    if has_model:
        pending += count(select(documents).where(documents.c.unsorted_from >= 0, visible_documents(caller)))
    unindexed = sum(
        count(select(backlog).join(table, table.c.id == backlog.c.id).where(visible))
        for table, visible in ((memories, visible_memories(caller)), (documents, visible_documents(caller)))
    )
    unindexed += count(select(entities).where(entities.c.index_due == BULK, visible_entities(caller)))
    machines = machine_statuses(connection, caller)
    return Status(VERSION, database_id(connection), pending + unindexed, unindexed, "off", "off", [], counts, machines)
