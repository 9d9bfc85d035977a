import os
import shutil
import time
from collections import namedtuple

import pytest

from registry.config import Config
from registry.ops.doctor import data
from tests.collectors.captures import tool
from tests.doctor.findings import findings, troubles
from tests.service import wait_for
from tests.stand_ins import StandIn

LONG_AGO = {"schema": 1, "machine": "vault", "collected_at": "2026-06-10T09:00:00Z"}


def files_of(service):
    return {path: (path.stat().st_mode, path.is_file() and path.read_bytes()) for path in service.home.rglob("*")}


def test_a_healthy_system_gives_no_warning_and_is_left_as_it_was(stopped, model):
    assert (troubles(stopped), stopped.home.exists()) == ("", False)
    stopped.set(embedder="builtin")
    stopped.start().save("A note.")
    stopped.settle()
    levels = {it["check"]: it["level"] for it in findings(stopped)}
    assert [levels[name] for name in ("settings", "permissions", "database", "service", "queue", "embedder")] == [
        "ok"
    ] * 6
    stopped.stop()
    before = files_of(stopped)
    assert stopped.output("doctor").endswith("Faults: 0. Warnings: 0.\n")
    assert files_of(stopped) == before


def test_a_bad_setting_is_named(stopped):
    assert "fault settings: LKR_PORT is not valid" in troubles(stopped, LKR_PORT="many")
    assert "meant to be LKR_LLM_URL?" in troubles(stopped, LKR_LM_URL="x")


def test_files_that_others_may_read_are_named(fresh):
    (fresh.home / "owner.token").chmod(0o644)
    assert troubles(fresh).endswith(f"chmod go= {fresh.home}/owner.token")
    fresh.home.chmod(0o755)
    (fresh.home / "config.toml").write_text('llm_key = "k"')
    (fresh.home / "config.toml").chmod(0o644)
    assert "the keys in" in troubles(fresh)


def test_a_database_that_is_newer_damaged_or_gone_is_named(fresh):
    fresh.stop()
    fresh.sql("UPDATE alembic_version SET version_num = '0001'")
    assert any("The next start brings" in it["text"] for it in findings(fresh))
    fresh.sql("UPDATE alembic_version SET version_num = '9999'")
    assert "newer release" in troubles(fresh)
    with (file := fresh.home / "registry.db").open("r+b") as content:
        content.seek(4096 * 3)
        content.write(b"\xff" * 8192)
    assert "is damaged" in troubles(fresh)
    file.write_bytes(b"")
    assert "it is empty" in troubles(fresh)
    file.unlink()
    assert "is missing" in troubles(fresh)


def test_postgresql_is_checked_too(stopped, postgres):
    assert "fault database" in troubles(stopped, LKR_DATABASE_URL=f"postgresql://u:hush@127.0.0.1:{stopped.port}/d")
    stopped.set(database_url=postgres.new_database())
    assert ({it["check"]: it["level"] for it in findings(stopped.start())}["database"], troubles(stopped)) == ("ok", "")


def test_a_full_disk_is_named(fresh, monkeypatch):
    monkeypatch.setenv("LKR_HOME", str(fresh.home))
    monkeypatch.setattr(shutil, "disk_usage", lambda _: namedtuple("Usage", "free")(5_000_000))
    assert "has 5 MB free" in data.database(Config())[1][-1].text


def test_a_backup_that_is_missing_old_or_damaged_is_named(fresh):
    fresh.sql(f"UPDATE tokens SET created_at = created_at - {10 * 86_400 * 10**6}")
    assert "warning backup: There is none" in troubles(fresh)
    (fresh.home / "backups").mkdir(0o700, exist_ok=True)
    fresh.output("backup", file := fresh.home / "backups/daily-2026-01-01.zip")
    assert troubles(fresh) == ""
    os.utime(file, (time.time() - 5.5 * 86_400,) * 2)
    assert "5 days old" in troubles(fresh)
    file.write_bytes(file.read_bytes()[:-200])
    assert f"fault backup: {file} is damaged" in troubles(fresh)
    file.with_name("daily-2026-01-02.zip").symlink_to("gone")
    assert "fault backup: Cannot read" in troubles(fresh)


def test_a_stuck_queue_and_failed_analyses_are_named(stopped):
    with StandIn(lambda *_: (503, b"")) as llm:
        stopped.set(llm_url=llm.url, llm_model="m")
        first, _ = stopped.start().save("One note.", "Another.")
        wait_for(lambda: stopped.get("/v1/status")["llm"] == "failed")
        stopped.sql(
            f"UPDATE jobs SET queued_at = queued_at - {86_400 * 10**6}",
            f"UPDATE memories SET status = 'analysis_failed' WHERE id = '{first}'",
        )
        said = troubles(stopped)
    assert ("have waited since" in said, "Failed analyses: 1." in said) == (True, True), said


def test_a_service_that_is_another_or_refuses_the_token_is_named(fresh, other):
    assert "fault service" in troubles(fresh, LKR_TOKEN="lkr_wrong")
    token = fresh.token_for("collector", machine="box")
    assert troubles(fresh, LKR_TOKEN=token, LKR_MACHINE="box") == ""
    assert "for the machine box" in troubles(fresh, LKR_TOKEN=token)
    assert "another database" in troubles(fresh, LKR_URL=other.start().url, LKR_TOKEN=other.token)
    with StandIn(lambda *_: {"ok": True}) as stranger:
        assert "not as a registry" in troubles(fresh, LKR_PORT=stranger.url.rpartition(":")[2])


def test_a_collector_that_fails_or_is_silent_is_named_with_its_command(fresh, tmp_path):
    fresh.ok("POST", "/v1/snapshots", LONG_AGO)
    said = troubles(fresh, LKR_COLLECT="true", PATH=tool(tmp_path / "bin", "lsblk", "echo broken >&2; exit 1"))
    assert ('Run "' in said, "broken" in said, "On vault, no snapshot has come" in said) == (True,) * 3


@pytest.mark.parametrize(
    ("state", "linger", "said"),
    [
        ("active", "yes", None),
        ("active", "no", "loginctl enable-linger"),
        ("inactive", "yes", "warning systemd"),
        ("failed", "yes", "journalctl"),
    ],
)
def test_the_unit_and_lingering_are_checked(stopped, tmp_path, state, linger, said):
    tool(tmp_path / "bin", "loginctl", f"echo {linger}")
    path = tool(tmp_path / "bin", "systemctl", f'[ "$2" = is-active ] && echo {state} || echo enabled')
    stopped.env |= {"PATH": path, "XDG_CONFIG_HOME": str(tmp_path)}
    stopped.output("service", "install")
    assert said in troubles(stopped) if said else not troubles(stopped)
    if not said:
        unit = tmp_path / "systemd/user/lkr.service"
        unit.write_text(unit.read_text().replace('ExecStart="', 'ExecStart="/gone'))
        assert "which is gone" in troubles(stopped)
