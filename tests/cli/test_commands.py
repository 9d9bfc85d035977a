import json
import re
import socket
import subprocess
import sys

import pytest

from registry.cli import COMMANDS
from tests.machines import ATELIER


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_explains_itself(stopped, command):
    assert re.search(rf"Usage: lkr {command}.*\n\n  [A-Z]", stopped.output(command, "--help"))


def test_client_commands_do_not_import_the_server():
    code = "import sys, registry.cli.ask, registry.cli.save, registry.cli.fact; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert "click" in modules
    assert not modules & {"litestar", "sqlalchemy", "psutil", "asyncio"}


def test_ask_prints_the_answer_or_declines_with_status_1(shared):
    shared.ok("POST", "/v1/snapshots", ATELIER)
    assert "7840U" in shared.output("ask", "What", "CPU", "do", "I", "have?")
    declined = shared.cli("ask", "--json", "What is a CPU?")
    assert (declined.returncode, json.loads(declined.stdout)["answered"]) == (1, False)


def test_save_takes_an_argument_or_standard_input(shared):
    memory_id = re.fullmatch(r"Saved (mem_\w+)\.\n", shared.output("save", "We deploy only on Tuesdays."))[1]
    assert shared.get(f"/v1/memories/{memory_id}")["text"] == "We deploy only on Tuesdays."
    saved = json.loads(
        shared.output("save", "--json", "--at", "2024年4月1日", stdin="\ufeff一行目\n二行目\n", TZ="JST-9")
    )
    assert (saved["text"], saved["occurred_at"]) == ("一行目\n二行目\n", "2024-03-31T15:00:00Z")
    assert shared.cli("save", stdin=" \n").stderr == "There is no text to save.\n"


def test_an_assistant_can_save_a_secret_that_it_cannot_read_back(shared):
    assert "secret" in shared.output("save", "The PIN is 4821", LKR_TOKEN=shared.token_for("assistant"))


def test_facts_are_set_read_and_ended(shared, name):
    entity = f"{name}/kaiten"
    assert "--type" in shared.cli("fact", "set", entity, "branch", "main").stderr
    shared.output("fact", "set", entity, "branch", "main", "--type", "project", "--since", "2024")
    shared.output("fact", "set", entity, "branch", "release", "--since", "2025/6/1")
    assert shared.output("fact", "get", entity, "branch", "--as-of", "2025-01-01") == "main\n"
    assert shared.output("fact", "list", entity) == "branch  release\n"
    assert entity in shared.output("fact", "list")
    assert shared.output("fact", "history", entity, "branch").splitlines() == [
        "FROM              TO                SOURCE  VALUE",
        "2025-06-01 00:00                    owner   release",
        "2024-01-01 00:00  2025-06-01 00:00  owner   main",
    ]
    shared.output("fact", "delete", entity, "branch")
    assert shared.cli("fact", "get", entity, "branch").stderr == f"{entity} has no fact branch.\n"


@pytest.mark.parametrize(("typed", "stored"), [("-5", -5), ("true", True), ("3.10", "3.10"), ("0120", "0120")])
def test_a_typed_value_is_json_only_if_that_loses_nothing(shared, name, typed, stored):
    assert json.loads(shared.output("fact", "set", "me", name, typed, "--json"))["value"] == stored


def test_stored_text_cannot_command_the_terminal(shared, namespace, entity):
    shared.ok("PUT", f"{entity}/facts/f", {"value": "a\x1b]0;title\x07b"})
    assert shared.output("fact", "get", f"{namespace}/thing", "f") == "a]0;titleb\n"


def test_tokens_are_made_listed_and_revoked(shared, name):
    token = shared.output("token", "create", name, "--role", "scoped", "--namespace", "profile").strip()
    assert shared.output("fact", "list", LKR_TOKEN=token).startswith("profile/me")
    assert re.search(rf"{name} +scoped +profile", shared.output("token", "list"))
    shared.output("token", "revoke", name)
    assert "unknown or revoked" in shared.cli("fact", "list", LKR_TOKEN=token).stderr
    assert shared.cli("token", "create", name, "--role", "scoped").returncode == 2
    assert shared.output("token", "show").strip() == shared.token


def test_status_shows_each_machine(shared):
    shared.ok("POST", "/v1/snapshots", ATELIER)
    assert "atelier, collected 2026-06-10 09:00" in shared.output("status")
    assert json.loads(shared.output("status", "--json"))["embedder"] == "off"


@pytest.mark.parametrize("command", [["ask", "x"], ["save", "x"], ["status"], ["fact", "list"], ["token", "list"]])
def test_a_service_that_is_down_is_one_line_and_status_3(stopped, command):
    done = stopped.cli(*command)
    line = f'Cannot reach the registry at {stopped.url}: Connection refused. Start it with "lkr serve".\n'
    assert (done.returncode, done.stdout, done.stderr) == (3, "", line)


def test_a_taken_port_is_one_line(stopped):
    with socket.create_server(("127.0.0.1", stopped.port)):
        done = stopped.cli("serve")
    assert done.returncode == 1
    assert re.fullmatch(rf"Port {stopped.port} is taken\..*LKR_PORT\.\n", done.stderr)
