import asyncio
import logging
import platform
import socket
from datetime import UTC, datetime, timedelta
from functools import partial

from registry.app.logs import _Formatter
from registry.worker import schedule
from tests.service import ME, free_port, wait_for

HERE = "/v1/namespaces/machines/entities/atelier"


def test_it_tells_systemd_when_it_is_ready_and_stops_cleanly(stopped):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"\0lkr-test-{stopped.port}")
        manager.settimeout(30)
        stopped.env["NOTIFY_SOCKET"] = f"@lkr-test-{stopped.port}"
        stopped.start().ok("POST", "/v1/memories", {"text": "a note"})
        assert manager.recv(100) == b"READY=1"
        assert stopped.stop() == 0
        assert manager.recv(100) == b"STOPPING=1"
    assert not (stopped.home / "registry.db-wal").exists()
    assert f"listening on {stopped.url}" in stopped.log.read_text()


def test_two_services_cannot_share_a_data_folder(fresh):
    done = fresh.cli("serve", LKR_PORT=str(free_port()))
    assert (done.returncode, done.stderr[:20]) == (1, "Another lkr serve is")


def test_it_collects_at_start_and_on_the_interval(stopped):
    stopped.set(collect="true", collect_minutes=0.01)
    stopped.start()
    wait_for(lambda: stopped.call("GET", HERE).is_success)
    first = stopped.get(f"{HERE}/facts/kernel.release")
    assert first["value"] == platform.release()
    wait_for(lambda: stopped.get(f"{HERE}/facts/kernel.release")["confirmed_at"] != first["confirmed_at"])
    assert len(stopped.items(f"{HERE}/facts/kernel.release/history")) == 1
    assert platform.release() in stopped.output("ask", "俺のPC構成を教えて")


def test_runs_missed_in_a_suspend_are_made_up_by_one(time_machine, monkeypatch):
    monkeypatch.setattr(schedule, "WAKE_SECONDS", 0.02)

    async def run():
        runs = asyncio.Queue()
        with schedule.every((900, partial(runs.put, "ran"))):
            await asyncio.wait_for(runs.get(), 10)
            time_machine.move_to(datetime.now(UTC) + timedelta(hours=8, minutes=5))  # timers stand still
            await asyncio.wait_for(runs.get(), 10)
            await asyncio.sleep(0.2)
        return runs.qsize()

    assert asyncio.run(run()) == 0


def test_the_log_holds_no_token_and_no_text(fresh):
    fresh.ok("POST", "/v1/memories", {"text": "tanuki-text"})
    fresh.ok("PUT", f"{ME}/facts/tanuki-key", {"value": "tanuki-value"})
    fresh.refusal("POST", "/v1/memories", {"text": "tanuki-text", "tanuki-field": 1})
    fresh.refusal("GET", "/v1/tanuki-path", token="tanuki-token")
    fresh.stop()
    log = fresh.log.read_text()
    assert "listening" in log
    assert "tanuki" not in log
    assert fresh.token not in log


def test_a_logged_error_says_where_but_not_what_was_handled():
    text = "tanuki"
    try:
        int(text)
    except ValueError as error:
        record = logging.makeLogRecord({"msg": "failed", "exc_info": (ValueError, error, error.__traceback__)})
    logged = _Formatter().format(record)
    assert "int(text)" in logged
    assert logged.endswith("ValueError")
    assert text not in logged
