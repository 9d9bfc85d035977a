import os
import shlex
import subprocess
import sys

import pytest

from tests.collectors.captures import tool
from tests.service import ROOT, program


def verify(*units):
    command = [program("systemd-analyze"), "verify", "--user", "--recursive-errors=no", *units]
    environment = os.environ | {"XDG_RUNTIME_DIR": str(units[0].parent)}
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.fixture
def systemctl(stopped, tmp_path):
    """Stands in for the user's manager, which a test must not change. It lists its calls."""
    calls = tmp_path / "calls"
    script = f'echo "$*" >> {shlex.quote(str(calls))}\n[ -z "$FAULT" ] || ! echo "$FAULT" >&2'
    stopped.env |= {"PATH": tool(tmp_path / "bin", "systemctl", script), "XDG_CONFIG_HOME": str(tmp_path)}
    return lambda: calls.read_text().splitlines()


def test_the_installed_unit_is_valid_and_runs_this_installation(stopped, systemctl, tmp_path):
    assert "loginctl enable-linger" in stopped.output("service", "install", LKR_ALLOWED_HOSTS='a "b" 100%')
    unit = tmp_path / "systemd/user/lkr.service"
    assert f'ExecStart="{sys.executable}" -P -m registry serve' in unit.read_text()
    assert r'Environment="LKR_ALLOWED_HOSTS=a \"b\" 100%%"' in unit.read_text()
    assert systemctl()[-3:] == [f"--user {verb} lkr.service" for verb in ("enable", "restart", "is-active")]
    verified = verify(unit)
    assert (verified.returncode, verified.stderr) == (0, "")

    unit.write_text(unit.read_text().replace("Restart=", "Restrat="))
    assert verify(unit).returncode != 0


def test_uninstall_stops_it_and_removes_the_unit(stopped, systemctl, tmp_path):
    stopped.output("service", "install")
    assert "Removed" in stopped.output("service", "uninstall")
    assert "--user disable --now lkr.service" in systemctl()
    assert list((tmp_path / "systemd/user").iterdir()) == []
    assert stopped.output("service", "uninstall") == "No unit is installed.\n"


def test_with_no_user_manager_nothing_is_written(stopped, systemctl, tmp_path):
    done = stopped.cli("service", "install", FAULT="Failed to connect to bus")
    assert (done.returncode, "Failed to connect to bus" in done.stderr) == (1, True)
    assert not (tmp_path / "systemd").exists()


def test_the_collectors_timer_is_installed_only_after_a_snapshot_has_arrived(
    shared, stopped, systemctl, tmp_path, name
):
    assert "--role collector --machine atelier" in stopped.cli("service", "install", "--collector").stderr
    stopped.set(url=shared.url, token=shared.token_for("collector", machine=name))
    assert f"for the machine {name}" in stopped.cli("service", "install", "--collector").stderr
    assert not (tmp_path / "systemd").exists()

    stopped.output("service", "install", "--collector", LKR_MACHINE=name)
    assert shared.get(f"/v1/machines/{name}/snapshot")["machine"] == name
    assert "--user enable lkr-collect.timer" in systemctl()
    units = sorted((tmp_path / "systemd/user").iterdir())
    assert [(unit.name, unit.stat().st_mode & 0o777) for unit in units] == [
        ("lkr-collect.service", 0o600),
        ("lkr-collect.timer", 0o600),
    ]
    verified = verify(*units)
    assert (verified.returncode, verified.stderr) == (0, "")


def test_the_root_timers_units_are_valid():
    units = [ROOT / "systemd" / name for name in ("lkr-smart.service", "lkr-smart.timer")]
    done = subprocess.run([program("systemd-analyze"), "verify", "--recursive-errors=no", *units], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")


def test_the_root_timer_says_what_it_does_and_waits_for_a_yes(stopped, systemctl):
    done = stopped.cli("service", "smart", stdin="n\n")
    assert done.returncode == 1
    assert "no serial number" in done.stderr
    assert "install -D -o root -g root -m 644 -t /usr/local/lib/lkr-smart/collectors " in done.stdout
    with pytest.raises(FileNotFoundError):
        systemctl()
