"""A look at a database from outside the service, which changes nothing."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import func, select

from collectors.errors import Failure
from registry.model.access import OWNER
from registry.model.machine import MachineStatus
from registry.model.status import Workload
from registry.model.time import now
from registry.store.dialects import Dialect
from registry.store.hardware.machines import machine_statuses
from registry.store.internals import database_id
from registry.store.status import read_workload
from registry.store.tables import tokens
from registry.store.upkeep.revisions import revision_of, revisions


@dataclass(frozen=True)
class Inspection:
    database_id: str
    made_at: datetime
    workload: Workload
    machines: list[MachineStatus]


def inspect(dialect: Dialect, *, was_used: bool) -> Inspection | None:
    """None if it awaits an upgrade. Raises Failure if it cannot be used."""
    with dialect.failing_as(f"Cannot use {dialect.name}: {{}}."), dialect.inspected() as connection:
        if damage := dialect.damage_in(connection):
            raise Failure(f'it is damaged ({damage}). Stop the service, and run "lkr restore FILE"')
        if (revision := revision_of(connection)) is None and was_used:
            raise Failure('it is empty. Bring the data back with "lkr restore FILE"')
        if revision != revisions()[-1]:
            return None
        return Inspection(
            database_id(connection),
            connection.scalar(select(func.min(tokens.c.created_at))) or now(),
            read_workload(connection, OWNER),
            machine_statuses(connection, OWNER),
        )
