"""Sends the items of an import in batches. The next is read while one is being stored."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

import msgspec

from registry.client import Client
from registry.model.imports import Item, Tally
from registry.model.names import MAX_BATCH

BATCH_BYTES = 256 * 2**10  # so that none keeps another request waiting for long

Batch = list[tuple[msgspec.Raw, str]]


def batches(items: Iterable[tuple[Item, str]]) -> Iterator[Batch]:
    """Each item comes with where it was found."""
    batch: Batch = []
    size = 0
    for item, where in items:
        batch.append((encoded := msgspec.Raw(msgspec.json.encode(item)), where))
        if (size := size + len(encoded)) >= BATCH_BYTES or len(batch) == MAX_BATCH:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def send(client: Client, batch: Batch, **options: bool) -> Tally:
    return msgspec.convert(client.call("POST", "/v1/import", {"items": [item for item, _ in batch], **options}), Tally)


def send_all(
    client: Client, items: Iterable[tuple[Item, str]], on_stored: Callable[[Batch, Tally], Any], **options: bool
) -> None:
    """In order, because a record may belong to one before it."""
    sent: tuple[Batch, Future[Tally]] | None = None
    with ThreadPoolExecutor(1) as sender:
        for batch in batches(items):
            if sent:
                on_stored(sent[0], sent[1].result())
            sent = batch, sender.submit(send, client, batch, **options)
        if sent:
            on_stored(sent[0], sent[1].result())
