import json
from datetime import UTC, datetime, timedelta

import pytest

from collectors import spool
from collectors.errors import Unreachable
from collectors.snapshot import Snapshot
from collectors.spool import Spool
from collectors.transport import Transport

START = datetime(2026, 6, 1, tzinfo=UTC)


def taken(number, machine):
    return Snapshot(1, machine, START + timedelta(hours=number), {"kernel.release": f"6.{number}"})


def test_a_snapshot_that_cannot_be_sent_waits_for_the_next_run(stopped):
    away = stopped.cli("collect")
    assert away.returncode == 3
    assert "1 snapshot waits on disk" in away.stdout
    assert "Stored 2 snapshots" in stopped.start().output("collect")
    report = json.loads(stopped.output("collect", "--json"))
    assert (report["sent"], report["waiting"]) == (1, 0)


def test_print_syncs_nothing(stopped):
    assert json.loads(stopped.output("collect", "--print"))["machine"] == "atelier"
    assert not (stopped.home / "snapshots").exists()


def test_success_is_read_back(shared, name, tmp_path):
    class Forgetful(Transport):
        def call(self, method, path, body=None, **query):
            return super().call(method, path, body and taken(0, name), **query)

    waiting = Spool(tmp_path, name)
    delivery = waiting.deliver(taken(1, name), Forgetful(shared.url, shared.token))
    assert "reading it back gave another" in str(delivery.failure)
    assert len(waiting.waiting()) == 1


def test_a_damaged_file_is_set_aside_and_blocks_nothing(shared, name, tmp_path):
    waiting = Spool(tmp_path, name)
    (tmp_path / name / "waiting/0.json").write_text('{"schema": 1, "mach')
    delivery = waiting.deliver(taken(1, name), Transport(shared.url, shared.token))
    assert (delivery.sent, waiting.waiting()) == (1, [])
    assert "refused/0.json is not a snapshot" in str(delivery.failure)


@pytest.mark.parametrize("token", ["revoked", None])
def test_a_bad_token_loses_nothing(shared, name, tmp_path, token):
    waiting = Spool(tmp_path, name)
    assert waiting.deliver(taken(1, name), Transport(shared.url, token)).failure.status == 401
    assert len(waiting.waiting()) == 1


def test_files_are_bounded_through_an_outage_and_after_it(shared, stopped, name, tmp_path, monkeypatch):
    monkeypatch.setattr(spool, "KEPT_WAITING", 20)
    waiting = Spool(tmp_path / "spool", name)
    for number in range(60):
        assert isinstance(waiting.deliver(taken(number, name), Transport(stopped.url, "x")).failure, Unreachable)
    assert len(waiting.waiting()) <= 20
    assert waiting.deliver(taken(60, name), Transport(shared.url, shared.token)).failure is None
    history = shared.items(f"/v1/namespaces/machines/entities/{name}/facts/kernel.release/history")
    assert (history[0]["value"], history[-1]["value"]) == ("6.60", "6.0")
    assert len(list((tmp_path / "spool").rglob("*.json"))) == spool.KEPT_DONE
