import pytest

from tests.console.browsing import browser_of, visiting


@pytest.fixture(scope="module")
def browser():
    with browser_of() as launched:
        yield launched


@pytest.fixture
def page(browser, fresh):
    with visiting(browser, fresh) as signed_in:
        yield signed_in
