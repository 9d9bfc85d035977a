"""kill -9 at random moments. `make kills` runs 200 of them."""

import os
import random
import shutil
import signal
import subprocess
import threading
import time
import zipfile
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from itertools import count

import httpx
import pytest

from tests.machines import snapshot
from tests.service import LKR, wait_for
from tests.transfer.exports import chatgpt, imported, written
from tests.transfer.released import expected, install
from tests.transfer.sample import FORMATS, assert_holds

KILLS = int(os.environ.get("KILLS", "10")) // 5  # of each kind
START = datetime(2026, 1, 1, tzinfo=UTC)


@pytest.fixture
def dice(request):
    return random.Random(request.node.name)


def assert_sound(service):
    assert (service.sql("PRAGMA integrity_check"), service.sql("PRAGMA foreign_key_check")) == ([("ok",)], [])


def begin(service, *arguments):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([LKR, *map(str, arguments)], env=service.env, process_group=0, **quiet)


def kill(process):
    """Whether it was still running."""
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    return process.wait() == -signal.SIGKILL


def acknowledged_until_killed(service, dice, write, writers):
    acknowledged, numbers = [], count()

    def keep_writing():
        with suppress(httpx.TransportError):
            while True:
                write(number := next(numbers))
                acknowledged.append(number)

    for _ in range(KILLS):
        service.start()
        threads, before = [threading.Thread(target=keep_writing) for _ in range(writers)], len(acknowledged)
        for thread in threads:
            thread.start()
        wait_for(lambda before=before: len(acknowledged) > before)
        time.sleep(dice.uniform(0, 0.3))
        service.stop(signal.SIGKILL)
        for thread in threads:
            thread.join()
    service.start().settle()
    assert_sound(service)
    return acknowledged


def test_during_saves(stopped, dice):
    saved = acknowledged_until_killed(stopped, dice, lambda number: stopped.save(f"Note {number}."), 4)
    analysed = {text for (text,) in stopped.sql("SELECT text FROM memories WHERE status = 'analyzed'")}
    assert {f"Note {number}." for number in saved} <= analysed
    assert stopped.sql("SELECT count(*), count(DISTINCT memory_id) FROM entries WHERE memory_id > ''") == [
        (len(analysed),) * 2
    ]


def test_during_snapshots(stopped, dice):
    def post(number):
        facts = {"kernel.release": f"{number}", "os.name": f"{number}"}
        stopped.ok("POST", "/v1/snapshots", snapshot("box", START + timedelta(minutes=number), facts))

    posted = acknowledged_until_killed(stopped, dice, post, 1)
    kernels, systems = (
        {int(it["value"]) for it in stopped.items(f"/v1/namespaces/machines/entities/box/facts/{key}/history")}
        for key in ("kernel.release", "os.name")
    )
    assert set(posted) <= kernels == systems


def test_during_imports(stopped, other, dice, tmp_path):
    def chat(number):
        return chatgpt(f"c{number}", f"I decided to move project {number} to Debian.", "Good. " * 200)

    def counts(service):
        return service.get("/v1/status")["counts"]

    stopped.start()
    for round_ in range(KILLS):
        file = written(tmp_path / f"{round_}/conversations.json", [chat(round_ * 600 + n) for n in range(600)])
        before, importer = counts(stopped)["documents"], begin(stopped, "import", file)
        wait_for(lambda before=before: counts(stopped)["documents"] > before)
        time.sleep(dice.uniform(0, 0.2))
        stopped.stop(signal.SIGKILL)
        kill(importer)
        stopped.start().output("import", file)
    stopped.settle(600)
    assert_sound(stopped)
    imported(other.start(), tmp_path / "0/conversations.json")
    for kind in ("documents", "memories", "proposals"):
        assert counts(stopped)[kind] == KILLS * counts(other)[kind]
    assert counts(other)["memories"] == 600


@pytest.mark.parametrize("round_", range(KILLS))
def test_during_a_migration(stopped, dice, tmp_path, round_):
    seconds = dice.uniform(0, 0.4)
    while not stopped.home.exists() or stopped.sql("SELECT * FROM alembic_version") != [("0001",)]:  # it was too late
        shutil.rmtree(stopped.home, ignore_errors=True)
        install(stopped, "0001", tmp_path)
        starting = begin(stopped, "serve")
        wait_for((stopped.home / "backups").exists)  # the upgrade's first step
        time.sleep(seconds := seconds / 2)
        assert kill(starting)
    assert_holds(stopped.start(), expected(FORMATS / "0001"))
    assert_sound(stopped)


def test_during_backups(fresh, other, dice, tmp_path):
    fresh.save(*(dice.randbytes(4000).hex(" ", 4) for _ in range(500)))
    fresh.output("backup", file := tmp_path / "backup.zip")
    while len(list(tmp_path.glob(".backup.zip.*"))) < KILLS:  # a kill that came in time leaves the draft
        process = begin(fresh, "backup", "--force", file)
        wait_for(lambda it=process: it.poll() is not None or list(tmp_path.glob(f".backup.zip.{it.pid}")))
        time.sleep(dice.uniform(0, 0.15))
        assert kill(process) or process.returncode == 0
        with zipfile.ZipFile(file) as archive:
            assert archive.testzip() is None
    assert_sound(fresh)
    other.output("restore", file)
    assert other.start().get("/v1/status")["counts"]["memories"] == 500
