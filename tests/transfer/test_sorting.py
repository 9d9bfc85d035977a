"""The turns were written and labelled by a model that had not seen the rules. Tune on `tuned.txt` alone."""

from pathlib import Path

import pytest

from registry.enrich.sorting import category_of
from registry.enrich.statements import claims_in


@pytest.mark.parametrize(("name", "least_kept", "most_mistaken"), [("tuned", 0.95, 0.02), ("untouched", 0.85, 0.08)])
def test_lasting_turns_are_told_from_passing_talk(name, least_kept, most_mistaken):
    cases = [line.split("\t") for line in (Path(__file__).parent / f"turns/{name}.txt").read_text("utf-8").splitlines()]
    kept = {True: [], False: []}
    for label, text in cases:
        kept[label != "passing"].append(category_of(text.replace("\\n", "\n")) is not None)
    assert sum(kept[True]) >= least_kept * len(kept[True])
    assert sum(kept[False]) <= most_mistaken * len(kept[False])


@pytest.mark.parametrize(
    ("text", "claims"),
    [
        ("My name is Aki and I work at Harbour Freight as a buyer.", {"name": "Aki", "employer": "Harbour Freight"}),
        ("神戸に住んでいます。誕生日は3月4日です。", {"city": "神戸", "birthday": "3月4日"}),
        ("姉は神戸に住んでいます。", {}),
        ("神戸に住んでいません。", {}),
        ("If I live in Oslo, what tax do I pay?", {}),
        ("Translate: I live in Oslo.", {}),
    ],
)
def test_a_likely_fact_is_one_that_the_owner_states_of_themselves(text, claims):
    assert {claim.predicate: claim.object for claim in claims_in(text)} == claims
