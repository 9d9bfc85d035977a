"""One of everything, and all that can be read of it. `python -m tests.transfer.sample` stores it in each format."""

import json
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from registry.model.export import FORMAT_VERSION
from registry.store.upkeep.revisions import revisions
from tests.service import ME, Service
from tests.transfer.exports import chatgpt, imported, written

FORMATS = Path(__file__).with_name("formats")
VALUES = {"whole": 1, "float": 1.0, "flag": True, "none": None, "big": 2**70, "nested": {"a": ["\0", "é"]}}


def snapshot(day, kernel, disks):
    parts = [{"entity_type": "disk", "key": key, "name": key, "facts": {"temperature_c": 30 + day}} for key in disks]
    return {
        "schema": 1,
        "machine": "atelier",
        "collected_at": f"2026-06-{day:02}T09:00:00Z",
        "facts": {"kernel.release": kernel},
        "components": parts,
        "collectors": {"disks": {"status": "ok", "covers": ["disk"]}},
    }


def fill_records(service):
    service.ok("PUT", ME, {"entity_type": "person", "aliases": ["ぼく"]})
    service.ok("PUT", "/v1/namespaces/世界", {})
    service.ok("PUT", inn := "/v1/namespaces/世界/entities/inn", {"entity_type": "place", "visibility": "public"})
    for key, value in VALUES.items():
        service.ok("PUT", f"{inn}/facts/{key}", {"value": value, "visibility": "public"})
    for year, city in ((2020, "Kobe"), (2022, "Kobe"), (2024, "Osaka"), (2999, "Mars")):
        service.ok(
            "PUT", f"{ME}/facts/city", {"value": city, "labels": ["住まい"], "valid_from": f"{year}-04-01T00:00:00Z"}
        )
    service.ok("PUT", f"{ME}/facts/weight", {"value": 60, "unit": "kg"})
    service.ok("DELETE", f"{ME}/facts/weight")
    service.ok("POST", "/v1/relations", {"subject": "profile/me", "predicate": "owns", "object": "世界/inn"})
    for state in ((1, "6.8", ["sda", "sdb"]), (2, "6.9", ["sda"]), (20, "6.9", ["sda"])):
        service.ok("POST", "/v1/snapshots", snapshot(*state))
    first, *_ = service.save(" 東京で寿司を食べた。\r\n", "The wifi password is tanuki-2026.")
    service.save("We deploy on Tuesdays.", namespace="世界", thread_id="t", speaker="Owner", external_id="x")
    service.ok("PATCH", f"/v1/memories/{first}", {"tags": ["食事"], "title": "寿司"})
    service.ok("POST", "/v1/documents", {"title": "Lore", "text": "Wyverns fear bells.", "visibility": "public"})
    service.settle()


def fill(service):
    fill_records(service)
    chat = chatgpt("move", "I live in Sendai.", "A fine city.", "I decided to sell the boat.", "Noted.")
    imported(service, written(service.home.with_name("chats.json"), [chat]))
    service.output("forget", service.items("/v1/memories")[0]["id"])
    service.settle()


def everything(service):
    """By the path that reads it."""
    read = {}

    def items(path):
        read[path] = service.items(path)
        return read[path]

    for namespace in items("/v1/namespaces"):
        for entity in items(entities := f"/v1/namespaces/{namespace['name']}/entities"):
            facts = f"{entities}/{entity['key']}/facts"
            keys = [fact["key"] for fact in items(facts)]
            for key in [*keys, *(["weight"] if entity["key"] == "me" else [])]:
                items(f"{facts}/{key}/history")
            if entity["entity_type"] == "disk":
                items(f"/v1/machines/{entity['key']}/readings/temperature_c")
    for relation in items("/v1/relations"):
        items(f"/v1/relations/{relation['id']}/history")
    for path in ("/v1/memories", "/v1/proposals", "/v1/changes"):
        items(path)
    paths = [f"/v1/documents/{document['id']}" for document in items("/v1/documents")]
    return read | {path: [service.get(path)] for path in (*paths, "/v1/machines/atelier/snapshot")}


def assert_holds(service, expected):
    """A later release may add fields. Compared as JSON, so that 1, 1.0 and true differ."""
    service.settle()
    found = everything(service)
    assert found.keys() == expected.keys()
    for path, items in expected.items():
        kept = [{name: now[name] for name in then} for then, now in zip(items, found[path], strict=True)]
        assert json.dumps(kept) == json.dumps(items), path
    assert service.recalled("寿司") == ["東京で寿司を食べた。"]
    assert service.recalled("wyverns") == ["Wyverns fear bells."]


def keep_database(service, revision):
    (FORMATS / f"{revision}.json").write_text(json.dumps(everything(service), ensure_ascii=False) + "\n")
    service.stop()
    with closing(sqlite3.connect(service.home / "registry.db")) as database:
        (FORMATS / f"{revision}.sql").write_text("\n".join(database.iterdump()) + "\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, Service(Path(folder, "home")) as lkr:
        fill(lkr)
        lkr.output("export", FORMATS / f"{revisions()[-1]}.v{FORMAT_VERSION}.jsonl", "--force")
        lkr.output("backup", FORMATS / f"{revisions()[-1]}.zip", "--force")
        keep_database(lkr, revisions()[-1])
