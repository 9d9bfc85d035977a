MANUAL = "\n\n".join(
    f"# {part}\n" + f"The {part} is serviced as the maker advises. " * 15 for part in ("burner", "flue", "pump")
)


def test_a_document_is_recalled_a_passage_at_a_time(shared, namespace):
    saved = shared.ok("POST", "/v1/documents", {"title": "Boiler", "text": MANUAL, "namespace": namespace})
    hit = shared.hits("boiler flue", namespace=namespace)[0]
    assert (hit["id"], hit["kind"], hit["origin"], hit["is_whole"]) == (saved["id"], "passage", "Boiler", False)
    assert hit["text"].startswith("# flue")
    assert "pump" not in hit["text"]
    assert shared.get(f"/v1/documents/{saved['id']}") == saved | {"text": MANUAL}
    assert shared.items("/v1/documents", namespace=namespace) == [saved]


def test_an_external_id_updates_and_an_unchanged_document_is_left_alone(fresh):
    def post(text, **more):
        saved = fresh.ok("POST", "/v1/documents", {"title": "Rota", "text": text, "external_id": "rota", **more})
        fresh.settle()
        return saved, fresh.sql("SELECT id FROM entries")

    first, entries = post("Bins go out on Monday.", visibility="public")
    assert post("Bins go out on Monday.") == (first, entries)
    second, _ = post("Bins go out on Thursday.")
    assert (second["id"], second["visibility"]) == (first["id"], "public")
    assert second["hash"] != first["hash"]
    assert fresh.recalled("bins") == ["Bins go out on Thursday."]


def test_only_those_who_may_see_a_document_find_or_read_it(shared, namespace):
    body = {"title": "Lore", "text": "Wyverns fear bells.", "namespace": namespace, "external_id": "lore"}
    path = "/v1/documents/" + shared.ok("POST", "/v1/documents", body)["id"]
    public, inside = shared.token_for("public"), shared.token_for("scoped", namespaces=[namespace])
    outside = shared.token_for("scoped", namespaces=["default"])

    def sees(token):
        found = bool(shared.hits("wyverns", token=token, namespace=namespace))
        assert shared.call("GET", path, token=token).status_code == (200 if found else 404)
        assert len(shared.items("/v1/documents", token=token, namespace=namespace)) == found
        return found

    assert (sees(public), sees(inside), sees(outside)) == (False, True, False)
    shared.ok("POST", "/v1/documents", body | {"visibility": "public"})
    assert sees(public)
    shared.ok("POST", "/v1/documents", body | {"visibility": "private"})
    assert not sees(public)
    assert shared.refusal("POST", "/v1/documents", body, token=shared.token_for("assistant"))[0] == 403
