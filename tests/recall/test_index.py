import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from registry.language.text import passages
from registry.recall.indexer import FEWEST_WORTH_DROPPING
from registry.recall.postings import Postings
from registry.recall.vectors import Vectors, quantised
from tests.service import ME


@given(st.text("ab 。.\n#あ🙂", max_size=400), st.integers(8, 100))
def test_passages_fit_and_lose_nothing_but_white_space(text, most_bytes):
    pieces = passages(text, most_bytes)
    assert all(0 < len(piece.encode()) <= most_bytes for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


def test_passages_end_where_sections_and_sentences_do():
    sections = [f"# Part {number}\n" + "これは文です。" * 9 for number in range(3)]
    assert passages("\n".join(sections), 260) == sections
    assert all(piece.endswith("。") for piece in passages("これは文です。" * 90, 200))


@given(st.lists(st.lists(st.lists(st.integers(0, 9), max_size=6), max_size=5), max_size=12), st.randoms())
def test_postings_hold_exactly_what_was_added(batches, dice):
    postings, entries = Postings(), []
    for batch in batches:
        postings.add(len(entries), [np.array(terms, np.uint32).tobytes() for terms in batch])
        entries += batch
    scope = np.array([dice.random() < 0.7 for _ in entries], bool)
    found = zip(*(part.tolist() for part in postings.find(np.arange(11, dtype=np.uint32), scope)), strict=True)
    expected = {(term, at, terms.count(term)) for at, terms in enumerate(entries) for term in terms if scope[at]}
    assert sorted(found) == sorted(expected)


@pytest.mark.parametrize("width", [100, 384])
def test_the_first_look_by_signs_keeps_a_near_vector(width):
    dice, vectors = np.random.default_rng(0), Vectors()
    rows = dice.normal(size=(5000, width)).astype(np.float32)
    vectors.make_room(len(rows))
    vectors.put(np.arange(len(rows)), quantised(rows))
    scope = np.arange(len(rows)) % 5 > 0
    for target in range(1, 100, 5):
        near = vectors.near(rows[target] + dice.normal(size=width), scope, 200)
        assert target in near
        assert scope[near].all()
        assert len(near) == 200


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM entries",
        "DELETE FROM entries WHERE entity_id IS NULL",
        "UPDATE entries SET terms = details; UPDATE internals SET value = '0' WHERE name = 'index version'",
    ],
)
def test_an_index_that_is_lost_or_stale_is_rebuilt(fresh, damage):
    fresh.save("A puffin nests here.")
    fresh.ok("POST", "/v1/documents", {"title": "Coast", "text": "The puffin dives."})
    fresh.ok("PUT", f"{ME}/facts/bird", {"value": "puffin"})
    before = sorted(fresh.recalled("puffin"))
    fresh.stop()
    fresh.sql(*damage.split("; "))
    assert sorted(fresh.start().recalled("puffin")) == before
    assert len(before) == 3


def test_recall_goes_on_after_most_of_the_index_is_deleted(fresh):
    fresh.ok("PUT", "/v1/namespaces/scratch", {})
    for _ in range(2):
        fresh.save(*["A puffin."] * FEWEST_WORTH_DROPPING, namespace="scratch")
    fresh.save("The puffin stays.")
    assert len(fresh.hits("puffin", limit=100)) == 100
    fresh.ok("DELETE", "/v1/namespaces/scratch")
    for count in range(1, 30):
        assert len(fresh.hits("puffin", limit=100, min_score=0)) == count
        fresh.save("Another puffin.")
