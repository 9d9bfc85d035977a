"""The REST API from Python. The commands use it too, so it imports nothing of the service."""

from collections.abc import Iterator
from datetime import datetime
from http import HTTPStatus
from typing import Any, Self, TypedDict, TypeVar, Unpack

import msgspec

from collectors.errors import Failure, Refused, Unreachable
from collectors.settings import Settings
from collectors.transport import Transport, path_of
from registry.model.answer import Answer
from registry.model.knowledge import EntityWithFacts, Fact
from registry.model.memory import Memory, SavedMemory
from registry.model.names import Language, Visibility, split_reference
from registry.model.recall import Context, Hits, Kind
from registry.model.route import Route

__all__ = ["Client", "Failure", "Refused", "Unreachable"]

T = TypeVar("T")


class Narrowing(TypedDict, total=False):
    namespace: str | None
    thread_id: str | None
    kind: Kind | None
    tag: str | None
    since: datetime | None
    until: datetime | None
    min_score: float | None
    limit: int | None


class MemoryFields(TypedDict, total=False):
    namespace: str | None
    occurred_at: datetime | None
    thread_id: str | None
    conversation_id: str | None
    speaker: str | None
    external_id: str | None


class FactFields(TypedDict, total=False):
    unit: str | None
    labels: list[str] | None
    visibility: Visibility | None
    valid_from: datetime | None
    source: str | None


class Client(Transport):
    """Every method raises Refused or Unreachable, which are both a Failure. `call` reaches any other operation."""

    @classmethod
    def from_settings(cls) -> Self:
        settings = Settings.load()
        return cls(settings.registry_url, settings.bearer_token())

    def ask(self, question: str, language: Language | None = None) -> Answer:
        return self._post(Answer, "/v1/answer", question=question, language=language)

    def route(self, message: str) -> Route:
        return self._post(Route, "/v1/route", message=message)

    def recall(self, query: str, **narrowing: Unpack[Narrowing]) -> Hits:
        return self._post(Hits, "/v1/recall", query=query, **narrowing)

    def context(self, query: str, max_bytes: int | None = None, **narrowing: Unpack[Narrowing]) -> Context:
        return self._post(Context, "/v1/context", query=query, max_bytes=max_bytes, **narrowing)

    def save(self, text: str, **fields: Unpack[MemoryFields]) -> SavedMemory:
        return self._post(SavedMemory, "/v1/memories", text=text, **fields)

    def memory(self, memory_id: str) -> Memory:
        return self._typed(Memory, self.call("GET", path_of("memories", memory_id)))

    def forget(self, record_id: str) -> None:
        """A memory, a chat or a document."""
        self.delete(record_path(record_id))

    def entity(self, reference: str, as_of: datetime | None = None) -> EntityWithFacts:
        """`reference` is `namespace/key`."""
        return self._typed(EntityWithFacts, self.call("GET", entity_path(reference), as_of=as_of))

    def set_fact(self, reference: str, key: str, value: object, **fields: Unpack[FactFields]) -> Fact:
        return self._typed(Fact, self.call("PUT", entity_path(reference, "facts", key), {"value": value, **fields}))

    def items(self, path: str, **query: object) -> Iterator[Any]:
        """Every item of a list, a page at a time."""
        page = self.call("GET", path, **query)
        yield from page["items"]
        while page["next"]:
            page = self.call("GET", path, **query, cursor=page["next"])
            yield from page["items"]

    def delete(self, path: str, **query: object) -> None:
        """Delete a record, and see that it is gone."""
        self.call("DELETE", path, **query)
        try:
            self.call("GET", path)
        except Refused as error:
            # A token that has just revoked itself is no longer let in to look.
            if error.status in (HTTPStatus.NOT_FOUND, HTTPStatus.UNAUTHORIZED):
                return
            raise
        raise Failure("The registry accepted the deletion, but the record can still be read.")

    def _post(self, reply_type: type[T], path: str, /, **fields: object) -> T:
        given = {name: value for name, value in fields.items() if value is not None}
        return self._typed(reply_type, self.call("POST", path, given))

    def _typed(self, reply_type: type[T], reply: object) -> T:
        try:
            return msgspec.convert(reply, reply_type)
        except msgspec.ValidationError as error:
            raise Unreachable(f"{self.url} answered, but not as a registry of this release does: {error}.") from None


def entity_path(reference: str, *rest: str) -> str:
    namespace, key = split_reference(reference)
    return path_of("namespaces", namespace, "entities", key, *rest)


def record_path(record_id: str) -> str:
    return path_of("documents" if record_id.startswith("doc_") else "memories", record_id)
