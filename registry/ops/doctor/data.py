"""The database, its backups and its queue."""

import shutil
from collections.abc import Iterator
from datetime import timedelta

from collectors.errors import Failure
from collectors.settings import OWNER_TOKEN_FILE, data_folder
from registry.config import Config
from registry.model.time import now
from registry.ops.doctor.finding import Finding, Level
from registry.store.dialects import DATABASE_FILE, dialect_of
from registry.store.upkeep.backups import daily_backups, made_at, reads_back
from registry.store.upkeep.inspection import Inspection, inspect

LEAST_FREE_BYTES = 100 * 2**20
BACKUP_OVERDUE, JOB_OVERDUE = timedelta(days=2), timedelta(hours=1)


def database(config: Config) -> tuple[Inspection | None, list[Finding]]:
    folder = data_folder()
    file = folder / DATABASE_FILE
    try:
        was_used = not config.database_url and (folder / OWNER_TOKEN_FILE).exists()
        if not config.database_url and not file.exists():
            if was_used:
                raise Failure(f'{file} is missing. Bring it back with "lkr restore FILE".')
            text = f"It is at {config.url}." if config.url else 'There is none yet. "lkr serve" makes it.'
            return None, [Finding("database", "note", text)]
        stored = inspect(dialect := dialect_of(folder, config.database_url), was_used=was_used)
    except (Failure, OSError) as failure:
        return None, [Finding("database", "fault", str(failure))]
    if stored is None:
        found = [Finding("database", "note", f"The next start brings {dialect.name} up to this release.")]
    else:
        found = [Finding("database", "ok", f"Read {dialect.name}: it is sound, and of this release.")]
    size = file.stat().st_size if file.exists() else 0
    if config.database_url and size:
        found.append(Finding("database", "note", f"{file} is not used with PostgreSQL, and still holds its data."))
    # A backup copies the database, and so does the sweep that follows forgetting.
    if folder.exists() and (free := shutil.disk_usage(folder).free) < (needed := max(2 * size, LEAST_FREE_BYTES)):
        text = f"{folder} has {free // 10**6:,} MB free, and a backup needs {needed // 10**6:,}."
        found.append(Finding("database", "warning", text))
    return stored, found


def backups(config: Config, stored: Inspection | None) -> Iterator[Finding]:
    try:
        yield from _backups(config, stored)
    except OSError as error:
        yield Finding("backup", "fault", f"Cannot read {error.filename}: {error.strerror}.")


def _backups(config: Config, stored: Inspection | None) -> Iterator[Finding]:
    advice = 'The service makes one daily, and logs why if it cannot. Make one now with "lkr backup FILE".'
    newest = next(iter(daily_backups(data_folder())), None)
    if not config.backups:
        yield Finding("backup", "note", "Daily backups are off.")
    elif newest and not reads_back(newest):
        yield Finding("backup", "fault", f"{newest} is damaged. {advice}")
    elif newest:
        age = now() - made_at(newest)
        if age > BACKUP_OVERDUE:
            yield Finding("backup", "warning", f"The last is {age.days} days old. {advice}")
        else:
            yield Finding("backup", "ok", f"{newest} reads back whole.")
    elif stored and now() - stored.made_at > BACKUP_OVERDUE:
        yield Finding("backup", "warning", f"There is none in {data_folder()}. {advice}")
    else:
        yield Finding("backup", "note", "The first is made a day after the first start.")


def queue(stored: Inspection | None, *, is_up: bool) -> Iterator[Finding]:
    if stored is None:
        return
    work = stored.workload
    overdue = [it for it in work.queues if not it.is_bulk and now() - it.oldest > JOB_OVERDUE]
    for it in overdue:
        level: Level = "warning" if is_up else "note"
        cause = "See the LLM's checks, and the log." if is_up else "They go on when the service starts."
        since = f"{it.oldest.astimezone():%Y-%m-%d %H:%M}"
        yield Finding("queue", level, f"Jobs ({it.kind}) have waited since {since}: {it.depth:,}. {cause}")
    if work.failed_analyses:
        advice = 'Their text is kept. "lkr open" lists them, with the reasons.'
        yield Finding("queue", "warning", f"Failed analyses: {work.failed_analyses:,}. {advice}")
    elif not overdue:
        yield Finding("queue", "ok", f"Jobs waiting: {sum(it.depth for it in work.queues):,}.")
