import json

import pytest

from registry.importers import Reading, read_all
from tests.service import ME
from tests.transfer.exports import documents, imported, written

CLEAN = """entity,key,value,unit,valid_from
me,city,大阪,,2024-04-01
home/nas,bays,4,slots,
home/nas,raid,true,,
home/nas,firmware,3.10,,
"""
YAML = """
- {entity: me, key: city, value: 大阪, since: 2024-04-01}
- {entity: home/nas, key: bays, value: 4, unit: slots}
- {entity: home/nas, key: raid, value: true}
- {entity: home/nas, key: firmware, value: 3.10}
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="facts.csv", **options):
        found = list(read_all([written(tmp_path / name, content)], reading := Reading(**options)))
        return [repr(item) for item, _ in found], "".join(reading.failures)

    return read


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + CLEAN.replace("\n", "\r\n").encode(),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        "Our things,,,,\n,,,,\n" + CLEAN.replace("\n", ",\n\n") + ",,,,\n",
        CLEAN.replace("entity,key,value,unit,valid_from", "Entity, Key, VALUE, Unit, Valid From").replace(
            "true", "TRUE"
        ),
        CLEAN.replace("entity,key,value,unit,valid_from", "対象,項目,値,単位,開始日").replace(
            "2024-04-01", "2024年4月1日"
        ),
        CLEAN.replace("2024-04-01", "2024/4/1 0:00"),
        CLEAN.replace("2024-04-01", '"Apr 1, 2024"'),
    ],
    ids=range(8),
)
def test_a_table_reads_the_same_however_it_was_saved(read, saved):
    assert read(saved) == read(CLEAN)


def test_yaml_and_another_encoding_give_the_same_as_a_clean_table(read):
    facts, failures = read(CLEAN)
    assert (len(facts), failures, "value='3.10'" in facts[3], "value=True" in facts[2]) == (4, "", True, True)
    assert read(YAML, "facts.yaml") == read(CLEAN.encode("cp932"), encoding="cp932") == (facts, "")


def test_yaml_by_entity_keeps_text_as_typed(read):
    facts, _ = read('me:\n  country: NO\n  zip: 0120\n  pin: "7"\n  ports: [22, 80]\n', "facts.yml")
    assert [fact.partition("value=")[2].partition(", unit")[0] for fact in facts] == [
        "'NO'",
        "'0120'",
        "'7'",
        "[22, 80]",
    ]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", CLEAN.encode("cp932"), "--encoding cp932"),
        ("a.csv", CLEAN.encode("utf-16-le"), "--encoding"),
        ("a.csv", CLEAN.replace("2024-04-01", "01/04/2024"), 'line 2: "01/04/2024"'),
        ("a.csv", "key;value\nheight;1,75\n", "line 2: 1,75"),
        ("a.csv", "key,value\ncity,Osaka, Japan\n", "line 2 has a cell under no heading"),
        ("a.csv", "key,value\ncity,Osaka\ncity,Kobe\n", "line 3: line 2 gives city another value"),
        ("a.csv", "entty,key,value\nhome/nas,bays,4\n", '"entty" is not known'),
        ("a.csv", "entity,key,value\nhome/nas,bays,4\n,raid,true\n", "line 3: the entity is missing"),
        ("a.csv", "item,price\nmilk,200\n", "names the columns key and value"),
        ("a.yaml", "services:\n  web: nginx\n", '"services" should be an entity'),
        ("a.yaml", "me: {a: &x [1], b: *x}", "alias"),
        ("a.yaml", "me: {a: " + "[" * 40 + "]" * 40 + "}", "nested"),
        ("a.yaml", "me:\n\tcity: Osaka", "line 2 is not valid YAML"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 40 else "",
)
def test_a_file_that_cannot_be_read_one_way_names_the_cause_and_gives_nothing(read, name, content, cause):
    facts, failures = read(content, name)
    assert (facts, cause in failures) == ([], True), failures


def test_facts_are_stored_once_and_what_was_changed_here_stays(fresh, tmp_path):
    table, nas = written(tmp_path / "facts.csv", CLEAN), "/v1/namespaces/home/entities/nas"
    assert imported(fresh, table)["counts"] == {"facts": {"stored": 4}}
    assert fresh.get(ME)["facts"]["city"]["valid_from"] == "2024-04-01T00:00:00Z"
    before = fresh.get(nas)
    assert (imported(fresh, table)["counts"], fresh.get(nas)) == ({"facts": {"already_there": 4}}, before)
    fresh.ok("PUT", f"{nas}/facts/bays", {"value": 8})
    fresh.ok("DELETE", f"{nas}/facts/raid", erase=True)
    counts = imported(fresh, written(table, CLEAN.replace("3.10", "3.20")))["counts"]
    assert counts == {"facts": {"already_there": 1, "forgotten": 2, "updated": 1}}
    assert {key: fact["value"] for key, fact in fresh.get(nas)["facts"].items()} == {"bays": 8, "firmware": "3.20"}


def test_a_folder_of_notes_is_followed_as_it_changes_and_moves(fresh, tmp_path):
    notes = tmp_path / "notes"
    files = {"海.md": b"\xef\xbb\xbfThe puffin\r\ndives.", "a/b.TXT": "Bins go out.", "keys.txt": "password: hunter-22"}
    for name, content in (files | {".git/x.md": "no", "budget.csv": "no", "old.txt": "猫".encode("cp932")}).items():
        written(notes / name, content)
    report = imported(fresh, notes)
    assert (report["counts"], report["passed_over"], len(report["skipped"])) == ({"notes": {"stored": 3}}, 1, 1)
    visible = documents(fresh, token=fresh.token_for("assistant"))
    assert {item["title"]: item["text"] for item in visible} == {"海": "The puffin\ndives.", "b": "Bins go out."}
    fresh.output("forget", next(item["id"] for item in visible if item["title"] == "b"))
    written(notes / "海.md", "The puffin flies.")
    assert imported(fresh, notes)["counts"] == {"notes": {"updated": 1, "forgotten": 1, "already_there": 1}}
    assert fresh.recalled("puffin") == ["The puffin flies."]
    report = json.loads(fresh.output("import", notes.rename(tmp_path / "moved"), "--json"))
    assert report["counts"] == {"notes": {"forgotten": 1, "already_there": 2}}


def test_a_dated_row_replaces_no_correction_and_a_secret_is_refused(fresh, tmp_path):
    imported(fresh, table := written(tmp_path / "facts.csv", CLEAN))
    fresh.output("fact", "set", "me", "city", "京都", "--since", "2024-04-01")
    done = fresh.cli("import", written(table, CLEAN + "me,wifi_password,hunter2-Xy9!,,\n"))
    assert (done.returncode, "line 6: It looks like a secret" in done.stderr) == (1, True)
    assert {key: fact["value"] for key, fact in fresh.get(ME)["facts"].items()} == {"city": "京都"}
