import json
import os
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count, takewhile

import pytest

from tests.service import ME, wait_for
from tests.transfer import sample
from tests.transfer.exports import memories, written, zipped


@pytest.fixture
def backup(tmp_path):
    return tmp_path / "saved.backup"


def restored(service, *arguments):
    service.stop()
    report = json.loads(service.output("restore", *arguments, "--json"))
    service.start()
    return report


def test_a_backup_restores_on_a_new_machine_with_no_token_of_the_old(lasting, stopped, other, backup):
    old = lasting(sample.fill)
    token = old.token_for("assistant")
    old.output("backup", backup)
    assert "assistant" in restored(stopped, backup)["revoked"]
    sample.assert_holds(stopped, sample.everything(old))
    stopped.ok("PUT", "/v1/namespaces/default/entities/new", {"entity_type": "thing"})
    assert [stopped.call("GET", ME, token=it).status_code for it in (token, old.token)] == [401, 401]
    assert (stopped.home / "machine.secret").read_bytes() == (old.home / "machine.secret").read_bytes()
    restored(other, backup, "--keep-tokens")
    assert other.get(ME, token=token)


def test_a_backup_under_writes_is_of_one_moment(fresh, other, backup):
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(fresh.output, "backup", backup)
        for number in takewhile(lambda _: not running.done(), count()):
            fresh.save(f"{number} a", f"{number} b")
        running.result()
    restored(other, backup)
    kept = memories(other)
    assert kept
    assert set(kept) == {f"{number} {half}" for number in range(len(kept) // 2) for half in "ab"}


def test_a_restore_sets_the_present_aside_and_leaves_access_as_it_is(fresh, backup):
    tokens = {name: fresh.token_for(name) for name in ("assistant", "public")}
    fresh.save("before")
    fresh.output("backup", backup)
    fresh.save("after")
    fresh.output("token", "revoke", "assistant")
    tokens |= {"old owner": fresh.token, "later": fresh.token_for("owner")}
    fresh.output("token", "revoke", "owner.token")
    assert "lkr serve is using" in fresh.cli("restore", backup).stderr
    report = restored(fresh, backup)
    assert list(memories(fresh)) == ["before"]
    working = {name for name, token in tokens.items() if fresh.call("GET", "/v1/namespaces", token=token).is_success}
    assert working == {"public", "later"}
    restored(fresh, report["set_aside"])
    assert list(memories(fresh)) == ["after", "before"]


def flipped(content):
    return content[: len(content) // 2] + bytes([content[len(content) // 2] ^ 1]) + content[len(content) // 2 + 1 :]


def test_a_bad_file_changes_nothing(fresh, backup):
    fresh.save("kept")
    fresh.output("backup", backup)
    fresh.stop()
    with zipfile.ZipFile(backup) as archive:
        good, database = backup.read_bytes(), archive.read("registry.db")
    broken = database[:8192] + bytes(4096) + database[12288:]
    for bad in (flipped(good), good[:-50], b"", zipped({"a": "b"}), zipped({"registry.db": broken})):
        done = fresh.cli("restore", written(backup, bad))
        assert (done.returncode, done.stderr.endswith("Nothing was changed.\n")) == (1, True), done.stderr
    assert list(memories(fresh.start())) == ["kept"]


@pytest.mark.only_on("sqlite")
def test_a_database_too_damaged_to_read_is_still_set_aside(fresh, backup):
    fresh.save("kept")
    fresh.stop()
    fresh.output("backup", backup)
    written(fresh.home / "registry.db", "rubbish" * 999)
    assert "Cannot back up" in fresh.cli("backup", backup, "--force").stderr
    aside = restored(fresh, backup)["set_aside"]
    assert (list(memories(fresh)), (fresh.home / aside / "registry.db").read_text()[:7]) == (["kept"], "rubbish")


def test_the_database_of_another_service_is_not_taken_for_this_ones(fresh, other, backup):
    done = fresh.cli("backup", backup, LKR_URL=other.start().url, LKR_TOKEN=other.token)
    assert ("uses another" in done.stderr, backup.exists()) == (True, False)


def test_one_is_made_daily_and_a_few_are_kept(fresh, other):
    folder = fresh.home / "backups"
    fresh.save("kept")
    wait_for(lambda: fresh.sql("SELECT 1 FROM internals WHERE name = 'daily backup'"))
    fresh.stop()
    assert not folder.exists()
    for name, days in (("daily-a", 1), ("daily-b", 2), ("daily-c", 3), ("before-upgrade-from-0", 31), ("mine", 99)):
        os.utime(written(folder / f"{name}.zip", "old"), (time.time() - days * 86_400,) * 2)
    binary = "bytea" if "LKR_DATABASE_URL" in fresh.env else "BLOB"
    fresh.sql(f"UPDATE internals SET value = CAST('2020-01-01T00:00:00Z' AS {binary}) WHERE name = 'daily backup'")
    fresh.start()
    wait_for(lambda: not (folder / "daily-c.zip").exists())
    newest, *others = sorted(folder.iterdir())
    assert [file.stem for file in others] == ["daily-a", "daily-b", "mine"]
    restored(other, newest)
    assert list(memories(other)) == ["kept"]


def test_a_token_that_the_backup_knows_as_revoked_stays_so(fresh, other, backup):
    token = fresh.token_for("assistant")
    fresh.output("backup", backup)
    restored(other, backup, "--keep-tokens")
    fresh.output("token", "revoke", "assistant")
    fresh.output("backup", backup, "--force")
    restored(other, backup)
    assert other.call("GET", ME, token=token).status_code == 401
