"""What a process works out from each write must be what it would work out from the whole database."""

from registry.store.index.revisits import KEPT
from tests.machines import component, snapshot
from tests.service import ME
from tests.transfer.exports import chatgpt, imported, written

WORLD = "/v1/namespaces/world/entities"
QUESTIONS = ("List all my projects", "What is the tern's colour?", "How big is my Samsung?", "How big is my Kioxia?")


def fill(lkr, tmp_path):
    lkr.ok("PUT", "/v1/namespaces/world", {})
    lkr.ok("PUT", "/v1/namespaces/scratch", {})
    for key in ("inn", "mill", "pier"):
        lkr.ok("PUT", f"{WORLD}/{key}", {"entity_type": "project", "visibility": "public"})
        for fact in ("bird", "colour"):
            lkr.ok("PUT", f"{WORLD}/{key}/facts/{fact}", {"value": "puffin", "visibility": "public"})
    lkr.save("A puffin flew by.", namespace="scratch")
    chats = [chatgpt(name, f"I decided to draw a puffin, {name}.", "A puffin!") for name in ("a", "b", "c")]
    imported(lkr, written(tmp_path / "chats.json", chats))


def writes(lkr):
    def document(name, text="The puffin dives.", **fields):
        return lkr.ok("POST", "/v1/documents", {"title": "T", "text": text, "external_id": name, **fields})["id"]

    def disk(day, model):
        parts = [component("disk", "sda", model=model, capacity_bytes=10**12)]
        lkr.ok("POST", "/v1/snapshots", snapshot("atelier", day, {"cpu.model": "Puffin"}, parts))

    turns, notes = lkr.get("/v1/memories", limit=3)["items"], lkr.save("Puffin one.", "Puffin two.")
    shown = [document(name, visibility="public") for name in "abc"]
    yield disk(1, "Samsung 870")
    yield disk(2, "Kioxia G2"), lkr.ok("PATCH", f"/v1/memories/{notes[0]}", {"sensitivity": "secret"})
    yield lkr.ok("PATCH", f"/v1/memories/{notes[0]}", {"sensitivity": "normal"}), document("a", visibility="private")
    yield lkr.ok("PUT", "/v1/namespaces/machines/entities/atelier.sda/facts/model", {"value": "Samsung 990"})
    yield lkr.ok("DELETE", f"/v1/memories/{notes[1]}"), lkr.ok("DELETE", f"/v1/documents/{shown[1]}")
    yield lkr.ok("PATCH", f"/v1/memories/{turns[0]['id']}", {"sensitivity": "secret"}), document("c", "A gull.")
    yield lkr.ok("DELETE", f"/v1/memories/{turns[1]['id']}"), lkr.ok("DELETE", f"/v1/documents/{turns[2]['chat_id']}")
    yield lkr.ok("PUT", f"{WORLD}/inn/facts/bird", {"value": "puffin", "visibility": "private"})
    yield lkr.ok("PUT", f"{WORLD}/inn", {"entity_type": "project", "aliases": ["tern"]})
    yield lkr.ok("PUT", f"{WORLD}/mill", {"entity_type": "project", "visibility": "private"})
    yield lkr.ok("DELETE", f"{WORLD}/pier"), lkr.ok("DELETE", "/v1/namespaces/machines/entities/atelier")
    yield lkr.ok("DELETE", "/v1/namespaces/scratch")


def test_after_any_write_a_running_service_replies_as_a_new_one_does(fresh, tmp_path):
    fill(fresh, tmp_path)
    tokens = [fresh.token, fresh.token_for("assistant"), fresh.token_for("public")]

    def replies():
        return [
            (fresh.hits("puffin gull", token, min_score=0, limit=100), [fresh.answer(it, token) for it in QUESTIONS])
            for token in tokens
        ]

    before = None
    for step, _ in enumerate(writes(fresh)):
        kept_up = replies()
        fresh.stop()
        fresh.start()
        assert before != kept_up == replies(), step
        before = kept_up


def test_more_changes_than_are_noted_are_not_missed(fresh):
    public = fresh.token_for("public")
    book = {"title": "Book", "external_id": "book", "text": "A puffin dives. " * 120_000, "visibility": "public"}
    note = {"title": "Note", "external_id": "note", "text": "A puffin."}
    for body in (book, note):
        fresh.ok("POST", "/v1/documents", body)
    fresh.ok("POST", "/v1/documents", book | {"visibility": "private"})
    assert fresh.hits("puffin", public) == []
    fresh.ok("POST", "/v1/documents", note | {"visibility": "public"})
    while fresh.sql("SELECT max(id) FROM revisits")[0][0] < 2 * KEPT:
        fresh.ok("POST", "/v1/documents", book | {"visibility": "private"})
    assert [hit["text"] for hit in fresh.hits("puffin", public)] == ["A puffin."]
    assert fresh.sql("SELECT count(*) FROM revisits")[0][0] <= KEPT


def test_an_import_does_not_put_off_the_indexing_of_what_was_acknowledged(fresh):
    fresh.ok("PUT", f"{ME}/facts/bird", {"value": "puffin"})
    fresh.ok("POST", "/v1/import", {"items": [{"type": "fact_row", "entity": "profile/me", "key": "k", "value": 1}]})
    assert fresh.recalled("puffin") == ["me, bird: puffin"]
