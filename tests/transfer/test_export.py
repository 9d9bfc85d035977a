import json
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from registry.model.timeline import merge, place
from tests.service import ME
from tests.transfer import sample
from tests.transfer.exports import documents, imported, memories, written


def exported(service, file):
    service.output("export", file, "--force")
    return file.read_text("utf-8").splitlines()[1:]


@pytest.fixture
def filled(lasting):
    return lasting(sample.fill)


def test_an_export_reads_back_whole_and_once(filled, fresh, tmp_path):
    token = filled.token_for("public")
    lines = exported(filled, file := tmp_path / "all.jsonl")
    assert (file.stat().st_mode & 0o777, "tok_" in file.read_text()) == (0o600, False)
    counts = imported(fresh, file, "--dry-run")["counts"]
    assert imported(fresh, file)["counts"] == counts
    sample.assert_holds(fresh, sample.everything(filled))
    assert {outcome for it in imported(fresh, file)["counts"].values() for outcome in it} == {"already_there"}
    assert [line for line in exported(fresh, file) if line not in lines and '"key":"me"' not in line] == []
    assert fresh.call("GET", ME, token=token).status_code == 401


@pytest.mark.only_on("sqlite")
def test_it_is_the_way_to_postgresql_and_back(filled, stopped, other, postgres, tmp_path):
    stopped.set(database_url=postgres.new_database())
    for source, target in ((filled, stopped.start()), (stopped, other.start())):
        exported(source, tmp_path / "all.jsonl")
        imported(target, tmp_path / "all.jsonl")
        sample.assert_holds(target, sample.everything(filled))


def test_it_merges_with_what_the_new_registry_has_collected_meanwhile(filled, fresh, tmp_path):
    fresh.ok("POST", "/v1/snapshots", sample.snapshot(25, "7.0", ["sda"]))
    fresh.ok("PUT", f"{ME}/facts/city", {"value": "Nara", "valid_from": "2026-01-01T00:00:00Z"})
    exported(filled, tmp_path / "all.jsonl")
    imported(fresh, tmp_path / "all.jsonl")
    kernels = fresh.items("/v1/namespaces/machines/entities/atelier/facts/kernel.release/history")
    assert [(span["value"], span["valid_to"] and span["valid_to"][:10]) for span in kernels] == [
        ("7.0", None),
        ("6.9", "2026-06-25"),
        ("6.8", "2026-06-02"),
    ]
    assert [span["value"] for span in fresh.items(f"{ME}/facts/city/history")] == ["Mars", "Nara", "Osaka", "Kobe"]
    assert [point["value"] for point in fresh.items("/v1/machines/atelier.sda/readings/temperature_c")] == [
        55,
        50,
        32,
        31,
    ]


def test_it_does_not_bring_back_what_was_deleted_since(filled, fresh, tmp_path):
    exported(filled, file := tmp_path / "all.jsonl")
    imported(fresh, file)
    fresh.output("forget", memories(fresh)["I live in Sendai."]["id"], documents(fresh)[0]["id"])
    fresh.ok("DELETE", "/v1/namespaces/世界")
    fresh.ok("DELETE", f"{ME}/facts/city", erase=True)
    fresh.settle()
    before = exported(fresh, tmp_path / "before.jsonl")
    imported(fresh, file)
    assert exported(fresh, tmp_path / "after.jsonl") == before
    assert imported(fresh, file, "--revive")["counts"]["namespaces"]["stored"] == 1
    sample.assert_holds(fresh, sample.everything(filled))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda lines: lines[:-3], "cut off"),
        (lambda lines: [*lines[:-3], lines[-1]], "altered"),
        (lambda lines: [json.dumps(json.loads(lines[0]) | {"version": 99}), *lines[1:]], "newer release"),
        (
            lambda lines: [lines[0], '{"type": "namespace"}', *lines[2:]],
            "record 1: Object missing required field `name`",
        ),
    ],
    ids=["cut", "altered", "newer", "bad"],
)
def test_a_damaged_export_is_an_error_that_names_the_cause(filled, tmp_path, damage, cause):
    exported(filled, file := tmp_path / "all.jsonl")
    done = filled.cli("import", written(file, "\n".join(damage(file.read_text("utf-8").splitlines()))))
    assert (done.returncode, cause in done.stderr) == (1, True), done.stderr


def test_no_file_is_replaced_unasked(filled, tmp_path):
    for command in ("export", "backup"):
        assert filled.cli(command, kept := written(tmp_path / "kept", "mine")).returncode == 1
        assert kept.read_text() == "mine"


@given(st.dictionaries(st.integers(0, 25), st.tuples(st.sampled_from("ab"), st.booleans())))
def test_merged_histories_are_those_of_one_registry_that_heard_everything(assertions):
    whole, sides = [], {True: [], False: []}
    for day, (value, side) in assertions.items():
        moment = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(day)
        whole, sides[side] = place(whole, moment, value), place(sides[side], moment, value)
    assert merge(sides[True], sides[False]) == whole
    assert merge(whole, sides[False]) == whole


def test_an_export_makes_nothing_public_and_a_value_set_after_an_erasure_arrives(fresh, other, tmp_path):
    def carry_over():
        exported(fresh, tmp_path / "all.jsonl")
        imported(other, tmp_path / "all.jsonl")

    other.start()
    fresh.ok("PUT", ME, {"entity_type": "person", "visibility": "public"})
    for value, visibility in (("chess", "public"), ("golf", "private")):
        fresh.ok("POST", "/v1/documents", {"title": "T", "text": value, "external_id": "x", "visibility": visibility})
        fresh.ok("PUT", f"{ME}/facts/hobby", {"value": value, "visibility": "public"})
        carry_over()
        other.ok("PUT", ME, {"entity_type": "person", "visibility": "private"})
        fresh.ok("DELETE", f"{ME}/facts/hobby", erase=True)
    fresh.ok("PUT", f"{ME}/facts/hobby", {"value": "sailing"})
    carry_over()
    assert [(it["text"], it["visibility"]) for it in documents(other)] == [("golf", "private")]
    assert (other.get(ME)["visibility"], other.get(ME)["facts"]["hobby"]["value"]) == ("private", "sailing")
