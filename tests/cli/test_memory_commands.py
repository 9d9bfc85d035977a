import json


def test_a_memory_is_saved_recalled_shown_and_forgotten(fresh):
    memory_id = json.loads(fresh.output("save", "--json", "--at", "2025-03-04", "来週の月曜に織機を直す。\x1b[2J"))[
        "id"
    ]
    fresh.settle()
    assert f"{memory_id}  2025-03-04\n      来週の月曜に織機を直す。[2J\n" in fresh.output("recall", "織機")
    assert "- [2025-03-04 記憶] 来週" in fresh.output("context", "織機")
    assert f"{memory_id}  2025-03-04 00:00  analyzed  来週の月曜に織機を直す" in fresh.output("memory", "list")
    assert "2025-03-10  来週" in fresh.output("memory", "show", memory_id)
    assert fresh.cli("forget", memory_id, "mem_mistyped").stderr == "There is no memory mem_mistyped.\n"
    assert fresh.output("forget", memory_id) == f"Forgot {memory_id}.\n"
    nothing = fresh.cli("recall", "--json", "織機")
    assert (nothing.returncode, json.loads(nothing.stdout)["hits"]) == (1, [])


def test_a_file_is_added_and_adding_it_again_updates_it(fresh, tmp_path):
    file = tmp_path / "loom.md"
    file.write_bytes("Oil it weekly.\r\n".encode("utf-8-sig"))
    first = fresh.output("document", "add", file)
    file.write_text("Oil it monthly.")
    assert fresh.output("document", "add", file) == first
    [document] = json.loads(fresh.output("document", "list", "--json"))
    assert fresh.output("document", "show", document["id"]) == "Oil it monthly.\n"
    assert fresh.recalled("loom") == ["Oil it monthly."]
    fresh.output("document", "delete", document["id"])
    file.write_bytes("油".encode("shift_jis"))
    assert fresh.cli("document", "add", file).stderr == "The input is not UTF-8 text.\n"
