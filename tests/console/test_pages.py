"""Each page's main action, in Chromium."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.answers.household import move_in
from tests.console.browsing import follow, press, visiting
from tests.machines import component, snapshot
from tests.service import ME
from tests.stand_ins import StandIn, chat

HTML = '<img src=x onerror=alert(1)><b id="got">x</b>'


def main(page):
    return page.locator("main")


def test_a_question_is_answered_and_a_bad_disk_leads_to_its_machine(fresh, page):
    move_in(fresh)
    page.get_by_label("Question").fill("How much RAM does cellar have?")
    page.keyboard.press("Enter")
    expect(page.get_by_label("Answer")).to_contain_text("8 Gi")
    follow(page, "is degraded")
    expect(page.locator("section", has_text="WD60EFRX")).to_contain_text("312")
    page.goto("/console/machines/studio")
    expect(page.get_by_role("img")).to_have_count(2)
    expect(page.locator(".timeline")).to_contain_text("Fedora Linux 41")


def test_a_memory_is_saved_found_corrected_previewed_and_forgotten(fresh, page):
    follow(page, "Memories")
    page.get_by_label("New memory").fill("The boiler was serviced by Zanzibar Heating.")
    press(page, "Save")
    fresh.settle()
    page.reload()
    page.get_by_label("Title").fill("Boiler service")
    press(page, "Correct")
    press(page, "Analyse again")
    fresh.settle()
    [memory] = fresh.items("/v1/memories")
    assert (memory["title"], memory["corrected"]) == ("Boiler service", ["title"])
    follow(page, "Preview")
    page.get_by_label("A chat message").fill(message := "Who serviced the boiler?")
    press(page, "Preview")
    assert page.locator("#block").text_content() == fresh.ok("POST", "/v1/context", {"query": message})["text"]
    follow(page, "Memories")
    page.get_by_label("Search").fill("boiler")
    press(page, "Search")
    expect(page.get_by_label("Score")).to_have_count(1)
    follow(page, "Zanzibar")
    page.get_by_text("Forget…").click()
    press(page, "Forget for good")
    assert fresh.items("/v1/memories") == []


def test_a_fact_is_edited_made_public_and_seen_as_a_guest_sees_it(fresh, page):
    move_in(fresh)
    page.goto("/console/facts/projects/hotaru")
    follow(page, "port")
    page.get_by_label("Value").fill("8444")
    page.get_by_label("Public").check()
    press(page, "Save")
    page.get_by_label("Public").last.check()
    press(page, "Save")
    follow(page, "port")
    expect(page.locator("ol")).to_contain_text("8443")
    fact = fresh.get("/v1/namespaces/projects/entities/hotaru/facts/port", token=fresh.token_for("public"))
    assert (fact["value"], fresh.get("/v1/namespaces/projects/entities/hotaru")["aliases"]) == (8444, ["蛍アプリ"])
    press(page, "View as the public assistant")
    expect(main(page)).not_to_contain_text("tsubame")
    follow(page, "hotaru")
    expect(main(page)).to_contain_text("8444")
    expect(main(page)).not_to_contain_text("nightly")
    assert page.goto("/console/machines/studio").status == 404
    press(page, "Back to your own view")
    expect(main(page)).to_contain_text("studio")


def test_a_relation_is_added_and_ended(fresh, page):
    move_in(fresh)
    page.goto("/console/facts/projects/tsubame")
    page.get_by_label("Predicate").fill("built_on")
    page.get_by_label("To (").fill("machines/studio")
    press(page, "Add relation")
    follow(page, "built_on")
    press(page, "End now")
    expect(page.get_by_role("status")).to_contain_text("Ended")
    assert "built_on" not in str(fresh.items("/v1/relations"))


@contextmanager
def analysed(service, reply, model="m"):
    with StandIn(lambda *_: chat(reply)) as llm:
        service.stop()
        service.set(llm_url=llm.url, llm_model=model)
        service.start()
        yield
        service.settle()


def test_proposals_are_accepted_and_rejected(fresh, page):
    claims = [{"subject": "I", "predicate": verb, "object": it} for verb, it in (("live in", "Porto"), ("use", "zsh"))]
    with analysed(fresh, {"claims": claims}):
        fresh.save("I live in Porto and I use zsh.")
    page.reload()
    follow(page, "Proposed facts to review: 2")
    press(page, "Accept")
    press(page, "Reject")
    expect(main(page)).to_contain_text("No proposed fact")
    assert len(fresh.get(ME)["facts"]) == 1


def test_a_token_is_created_and_revoked(fresh, page):
    follow(page, "Tokens")
    page.get_by_label("Name", exact=True).fill("phone")
    press(page, "Create")
    token = page.locator("#token").text_content()
    assert fresh.call("GET", "/v1/namespaces", token=token).status_code == 200
    page.locator("li", has_text="phone").get_by_text("Revoke…").click()
    press(page, "Revoke now")
    assert fresh.call("GET", "/v1/namespaces", token=token).status_code == 401


def test_html_in_what_is_stored_stays_text(fresh, page):
    with analysed(fresh, {"title": "Otters"}, model=HTML):
        [memory] = fresh.save(f"Otters {HTML}")
    fresh.ok("PUT", f"{ME}/facts/nickname", {"value": HTML})
    document = fresh.ok("POST", "/v1/documents", {"title": HTML, "text": f"Otters {HTML}"})["id"]
    disk = component("disk", "sda", model=HTML, health="degraded")
    fresh.ok("POST", "/v1/snapshots", snapshot("box", facts={"cpu.model": HTML}, components=[disk]))
    fresh.settle()
    assert fresh.get(f"/v1/memories/{memory}")["analyzer"] == HTML
    pages = ("memories", "memories?q=otters", f"memories/{memory}", f"documents/{document}", "facts/profile/me")
    for path in ("/?q=What is my nickname?", "/console/machines/box", *(f"/console/{it}" for it in pages)):
        page.goto(path)
        expect(main(page)).to_contain_text('<b id="got">')
        expect(page.locator("#got, img")).to_have_count(0)


def test_bad_input_is_explained_and_what_was_typed_is_kept(fresh, page):
    page.goto("/console/facts/profile/me")
    page.get_by_label("Key", exact=True).fill("no/slashes")
    page.get_by_label("Value").fill("precious")
    press(page, "Set fact")
    expect(main(page)).to_contain_text("not valid")
    expect(page.get_by_label("What you typed")).to_have_value("precious")


def test_it_speaks_the_browsers_language_until_told_otherwise_and_fits_a_phone(fresh, browser):
    move_in(fresh)
    with visiting(browser, fresh, locale="ja-JP", viewport={"width": 360, "height": 700}) as page:
        for path in ("/", "/console/machines/cellar", "/console/facts/machines/studio", "/console/tokens"):
            page.goto(path)
            expect(page.locator("html")).to_have_attribute("lang", "ja")
            assert page.evaluate("document.documentElement.scrollWidth") == 360
        press(page, "English")
        press(page, "Dark")
        expect(page.locator("html[lang=en][data-theme=dark] h1")).to_have_text("Tokens")


def test_a_fact_that_is_saved_unchanged_stays_as_it_was_and_a_unit_can_go(fresh, page):
    for value in (" 12", "12", "a\r\nb", "a\nb", "\n\nx", " ", "a\0b", [1, "2"], 3.5):
        fresh.ok("PUT", f"{ME}/facts/odd", {"value": value, "unit": "cm"})
        page.goto("/console/facts/profile/me/fact/odd")
        page.get_by_label("Unit").fill("")
        press(page, "Save")
        expect(page.get_by_role("status")).to_have_text("Saved.")
        assert [fresh.get(f"{ME}/facts/odd")[name] for name in ("value", "unit")] == [value, None]


def test_a_new_entity_does_not_replace_one_and_a_name_keeps_its_comma(fresh, page):
    page.goto("/console")
    follow(page, "Facts")
    page.get_by_label("Key").fill("me")
    page.get_by_label("Type").fill("project")
    press(page, "Add")
    expect(main(page)).to_contain_text("exists already")
    [memory] = fresh.save("A note.")
    fresh.ok("PATCH", f"/v1/memories/{memory}", {"people": ["Smith, John"]})
    page.goto(f"/console/memories/{memory}")
    page.get_by_label("People").fill("Smith, John, Ann")
    press(page, "Analyse again")
    expect(page.get_by_role("status")).to_contain_text("analysed again")
    assert fresh.get(f"/v1/memories/{memory}")["people"] == ["Smith, John", "Ann"]
