import re
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from registry.client import Client, Refused
from tests.service import ROOT


def test_replies_come_as_records(shared, name):
    client, then = Client(f"{shared.url}/", shared.token), datetime(2020, 1, 1, tzinfo=UTC)
    saved = client.save(f"{name} was bought.", occurred_at=then)
    assert (client.recall(name, limit=1).hits[0].at, client.context(name).sources[0].id) == (then, saved.id)
    client.set_fact("profile/me", name, 1.0, valid_from=then)
    assert client.entity("profile/me", as_of=then).facts[name].valid_from == then
    assert (client.route("/web x").route, client.ask("Why?").answered) == ("web", False)
    client.forget(saved.id)
    with pytest.raises(Refused, match="no memory") as refusal:
        client.memory(saved.id)
    assert refusal.value.status == 404


def test_the_documented_gateway_carries_on_when_the_registry_is_down(fresh):
    [example] = re.findall(r"(?s)```python\n(.*?)```", (ROOT / "docs/client.md").read_text("utf-8"))

    def run(*messages):
        script = f"{example}\nfor message in {messages}: print(reply(message, lambda prompt: 'model: ' + prompt))"
        env = fresh.env | {"LKR_TOKEN": fresh.token}
        return subprocess.check_output(
            [sys.executable, "-c", script.replace("8557", str(fresh.port))], env=env, text=True
        )

    fresh.save("The boiler is old.")
    assert re.fullmatch(
        r"(?s)[^:]*day[^:]*\nmodel: <registry-context>.*is old.*boiler\n", run("What day is it?", "boiler")
    )
    fresh.stop()
    assert run("boiler") == "model: boiler\n"
