"""`lkr export`, `lkr backup` and `lkr restore`."""

from contextlib import suppress
from pathlib import Path

import click
import msgspec

from collectors.errors import Failure, Refused, Unreachable
from collectors.files import drafted
from collectors.settings import data_folder
from collectors.terminal import json_option, report, say, say_json
from collectors.units import decimal_size
from registry.client import Client
from registry.config import Config

file_argument = click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")


def _target(file: Path, force: bool) -> Path:
    target = file.resolve()
    if str(file) == "-" or (target.exists() and not target.is_file()):
        raise Failure(f"{file} is not an ordinary file. What is written is read back, so it cannot go to a pipe.")
    is_own = target.name.startswith(("registry.db", "owner.", "machine.", "config.")) or target.suffix == ".lock"
    if is_own and target.parent == data_folder().resolve():
        raise Failure(f"{file} is one of the registry's own files.")
    if target.exists() and not force:
        raise Failure(f"{file} exists. Give another name, or add --force.")
    return target


@click.command()
@file_argument
@force_option
@json_option
def export(file: Path, force: bool, as_json: bool) -> None:
    """Write everything but tokens as JSON Lines, which "lkr import" reads into either database."""
    with drafted(target := _target(file, force)) as draft:
        with draft.open("wb") as out:
            out.writelines(Client.from_settings().download("/v1/export"))
        records = _records_in(draft)
    size = target.stat().st_size
    written = {"file": str(target), "records": records, "bytes": size}
    report(written, f"Wrote {records:,} records to {file} ({decimal_size(size)}).", as_json)


def _records_in(file: Path) -> int:
    count, last = -2, b""  # the header and the end are no records
    with file.open("rb") as lines:
        for line in lines:
            count, last = count + 1, line
    with suppress(msgspec.DecodeError):
        if msgspec.json.decode(last) == {"type": "end", "records": count}:
            return count
    raise Failure("The export was cut off, so no file was written. The service's log may say why.")


@click.command()
@file_argument
@force_option
@json_option
def backup(file: Path, force: bool, as_json: bool) -> None:
    """Write a checked copy of the database, tokens included. The service may be running or not."""
    from registry.store.dialects import dialect_of
    from registry.store.upkeep.backups import write_backup

    target, served = _target(file, force), None
    with suppress(Unreachable, Refused):
        served = Client.from_settings().call("GET", "/v1/status")["database_id"]
    write_backup(dialect_of(data_folder(), Config.load().database_url), data_folder(), target, expected_id=served)
    size = target.stat().st_size
    report({"file": str(target), "bytes": size}, f"Wrote and checked {file} ({decimal_size(size)}).", as_json)


@click.command()
@click.argument("file", type=click.Path(exists=True, path_type=Path))
@click.option("--keep-tokens", is_flag=True, help="Trust the backup's tokens, though some may have been revoked since.")
@json_option
def restore(file: Path, keep_tokens: bool, as_json: bool) -> None:
    """Put a backup in the place of the present data, which is set aside. Stop the service first."""
    from registry.store.dialects import dialect_of
    from registry.store.upkeep.restore import restore as restore_backup

    done = restore_backup(
        dialect_of(data_folder(), Config.load().database_url), data_folder(), file, keep_tokens=keep_tokens
    )
    if as_json:
        say_json(
            {"memories": done.memories, "set_aside": done.set_aside and str(done.set_aside), "revoked": done.revoked}
        )
        return
    say(f"Restored {file}. Memories: {done.memories:,}. Whatever was forgotten after the backup is back.")
    if done.set_aside:
        say(f'What was here is in {done.set_aside}, which "lkr restore" also takes.')
    if done.revoked:
        say(f"These tokens may have been revoked since, so make them again: {', '.join(done.revoked)}.")
