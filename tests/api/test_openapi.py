import pytest
import yaml
from playwright.sync_api import expect

from tests.console.browsing import browser_of
from tests.openapi_file import FILE


@pytest.fixture(scope="module")
def document():
    return yaml.safe_load(FILE.read_text("utf-8"))


def operations(document):
    return [(method, path, entry) for path, methods in document["paths"].items() for method, entry in methods.items()]


def test_the_file_is_what_the_service_serves(shared, document):
    assert shared.get("/openapi.json") == document, 'run "make openapi"'


def test_everything_is_described(document):
    for method, path, operation in operations(document):
        assert operation["description"], (method, path)
        assert all(parameter["description"] for parameter in operation.get("parameters", [])), (method, path)
    assert [name for name, schema in document["components"]["schemas"].items() if not schema.get("description")] == []


def test_every_request_body_has_an_example(document):
    for method, path, operation in operations(document):
        if body := operation.get("requestBody"):
            schema = body["content"]["application/json"]["schema"]
            name = schema.get("anyOf", [schema])[0]["$ref"].rpartition("/")[2]
            assert document["components"]["schemas"][name].get("examples"), (method, path)


def test_the_browser_authorises_and_sends_a_call_offline(shared):
    with browser_of() as browser:
        page = browser.new_page()
        asked, errors = [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.goto(f"{shared.url}/docs")
        page.get_by_role("button", name="Authorize").first.click()
        page.locator(".modal-ux input").fill(shared.token)
        page.get_by_role("button", name="Apply credentials").click()
        page.get_by_role("button", name="Close").click()
        page.get_by_text("Save memory", exact=True).click()
        page.get_by_role("button", name="Execute").click()
        expect(page.locator(".live-responses-table .response-col_status").last).to_have_text("201")
        expect(page.locator(".live-responses-table")).to_contain_text("raw_only")
    assert [url for url in asked if not url.startswith((shared.url, "data:"))] == []
    assert errors == []
