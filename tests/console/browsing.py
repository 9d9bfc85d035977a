from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.service import program


@contextmanager
def browser_of():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program("chromium"))


@contextmanager
def visiting(browser, service, **options):
    """A page, signed in. It must log no error and ask nothing of another site."""
    context = browser.new_context(base_url=service.url, **{"locale": "en-GB"} | options)
    context.set_default_timeout(10_000)
    page, asked, errors = context.new_page(), [], []
    page.on("request", lambda request: asked.append(request.url))
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    page.on("dialog", lambda dialog: errors.append(dialog.message))
    page.goto(service.output("open", "--print").strip())
    yield page
    context.close()
    assert [url for url in asked if not url.startswith((service.url, "data:"))] == []
    assert [error for error in errors if "status of 4" not in error] == []


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def follow(page, name):
    page.get_by_role("link", name=name).first.click()
