"""What an operation is given. `{name}` in it stands for what the method of that name gives, which differs each time."""

import random
import re
from datetime import UTC, datetime
from itertools import count

from benchmarks.collector import workstation
from benchmarks.filler import paragraphs
from benchmarks.stores import KEYS, thing
from registry.language.text import language_of
from tests.answers.cases import cases
from tests.service import ME, wait_for
from tests.transfer.exports import chatgpt, written

_numbers = count()


class Inputs:
    def __init__(self, lkr, language, folder):
        self.lkr, self.language, self._folder = lkr, language, folder
        self._dice = random.Random(language)
        self._texts = [text for text in paragraphs(20_000) if language_of(text) == language and "{" not in text]
        self._questions = [it for it, _ in cases("untouched") if language_of(it) == language and lkr.answer(it)["text"]]
        self._things = len(lkr.items("/v1/namespaces/stock/entities", limit=1000))
        self._listed = {
            kind: lkr.get(f"/v1/{kind}", limit=1000)["items"] for kind in ("memories", "documents", "relations")
        }

    def fill(self, value):
        if isinstance(value, dict):
            return {name: self.fill(item) for name, item in value.items()}
        if isinstance(value, list):
            return [self.fill(item) for item in value]
        if not isinstance(value, str):
            return value
        if whole := re.fullmatch(r"{(\w+)}", value):
            return getattr(self, whole[1])()
        return re.sub(r"{(\w+)}", lambda name: getattr(self, name[1])(), value)

    def write_a_little(self):
        """What a quarter of an hour brings, so that no cache of it is warm."""
        self.lkr.ok("POST", "/v1/snapshots", self.snapshot())
        self.lkr.ok("PUT", f"{ME}/facts/mood", {"value": self.name()})
        self.lkr.ok("PATCH", f"/v1/memories/{self.new_memory()}", {"sensitivity": "secret"})

    def token(self, role):
        """A "new guest" is one whose rights no caller has had before."""
        if role not in ("scoped", "new guest"):
            return self.lkr.token_for(role) if role else self.lkr.token
        return self.lkr.token_for("scoped", namespaces=["stock", "projects" if role == "scoped" else self.name()])

    def name(self):
        return f"n{next(_numbers)}"

    def text(self):
        return f"{self._dice.choice(self._texts)} {self.name()}"

    def words(self):
        return self._dice.choice(self._texts)[: 50 if self.language == "en" else 20]

    def question(self):
        return self._dice.choice(self._questions)

    def tag(self):
        return self._dice.choice([tag for memory in self._listed["memories"] for tag in memory["tags"]])

    def item(self):
        return thing(self._dice.randrange(self._things)).partition("/")[2]

    def key(self):
        return self._dice.choice(KEYS)

    def memory(self):
        return self._dice.choice(self._listed["memories"])["id"]

    def document(self):
        return self._dice.choice(self._listed["documents"])["id"]

    def relation(self):
        return self._dice.choice(self._listed["relations"])["id"]

    def snapshot(self):
        return workstation(0, datetime.now(UTC), self._dice)

    def batch(self):
        return [{"text": self.text()} for _ in range(20)]

    def rows(self):
        entity = f"scratch/{self.name()}"
        return [{"type": "fact_row", "entity": entity, "key": key, "value": self.name()} for key in KEYS]

    def chat(self, *texts):
        turns = zip(texts or (self.text(), self.text()), (None, "AI"), strict=False)
        at = datetime.now(UTC).isoformat()
        said = [{"id": self.name(), "model": model, "at": at, "text": text} for text, model in turns]
        times = {"created_at": at, "updated_at": at}
        return {"type": "chat", "external_id": self.name(), "title": "Chat", "turns": said, **times}

    def new_memory(self):
        return self.lkr.save(self.text())[0]

    def new_document(self):
        return self.lkr.ok("POST", "/v1/documents", {"title": self.name(), "text": self.text()})["id"]

    def new_namespace(self):
        return self.lkr.ok("PUT", f"/v1/namespaces/{self.name()}", {})["name"]

    def new_entity(self):
        return self.lkr.ok("PUT", f"/v1/namespaces/default/entities/{self.name()}", {"entity_type": "thing"})["key"]

    def new_fact(self):
        return self.lkr.ok("PUT", f"{ME}/facts/{self.name()}", {"value": 1})["key"]

    def new_relation(self):
        ends = {"subject": f"stock/{self.item()}", "object": f"stock/{self.item()}"}
        return self.lkr.ok("POST", "/v1/relations", ends | {"predicate": self.name()})["id"]

    def new_token(self):
        return self.lkr.ok("POST", "/v1/tokens", {"name": self.name(), "role": "public"})["id"]

    def new_link(self):
        return self.lkr.ok("POST", "/v1/sign-in-links")["path"].partition("=")[2]

    def new_proposal(self):
        def proposed():
            [memory] = self.lkr.get("/v1/memories", limit=1)["items"]
            return self.lkr.get("/v1/proposals", memory_id=memory["id"])["items"]

        self.lkr.ok("POST", "/v1/import", {"items": [self.chat("I live in Sendai.")]})
        return wait_for(proposed)[0]["id"]

    def note_file(self):
        return str(written(self._folder / f"{self.name()}.md", self.text()))

    def chat_file(self):
        return str(written(self._folder / f"{self.name()}.json", [chatgpt(self.name(), self.text(), self.text())]))

    def output(self):
        return str(self.lkr.home.with_suffix(".out"))
