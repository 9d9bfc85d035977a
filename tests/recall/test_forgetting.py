import random
import re
import signal

import pytest

from tests.service import ME, wait_for

pytestmark = pytest.mark.only_on("sqlite")


def traces(service):
    try:
        return set(re.findall(rb"zq\d{4}qz", service.stored_bytes()))
    except FileNotFoundError:
        return traces(service)


def test_no_copy_of_a_forgotten_text_is_left_on_disk_even_after_a_crash(fresh):
    """Enough are deleted for the database to move rows between pages, which leaves stray copies."""
    dice = random.Random(1)
    words = [f"zq{number:04}qz" for number in range(1000)]
    ids = dict(zip(words, fresh.save(*(f"{word} {'pad ' * dice.randint(1, 60)}" for word in words)), strict=True))
    fresh.settle()
    for word in dice.sample(words, 700):
        fresh.ok("DELETE", f"/v1/memories/{ids.pop(word)}")
    fresh.stop(signal.SIGKILL)
    fresh.start()
    wait_for(lambda: traces(fresh) == {word.encode() for word in ids})
    assert [bool(fresh.hits(word)) for word in words[:30]] == [word in ids for word in words[:30]]


@pytest.mark.parametrize("kind", ["document", "namespace", "fact"])
def test_whatever_else_is_erased_leaves_the_disk_too(fresh, kind):
    fresh.ok("PUT", "/v1/namespaces/scratch", {})
    if kind == "fact":
        fresh.ok("PUT", path := f"{ME}/facts/word", {"value": "zq0001qz"})
    else:
        saved = fresh.ok("POST", "/v1/documents", {"title": "T", "text": "zq0001qz", "namespace": "scratch"})
        path = f"/v1/documents/{saved['id']}" if kind == "document" else "/v1/namespaces/scratch"
    assert fresh.hits("zq0001qz")
    fresh.ok("DELETE", path, erase=True)
    assert not fresh.hits("zq0001qz")
    wait_for(lambda: not traces(fresh))
