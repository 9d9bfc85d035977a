import pytest

from tests.gateway.household import Household


@pytest.fixture
def home(stopped):
    with Household(stopped) as household:
        yield household


@pytest.fixture(params=["ollama", "openai"])
def either(request, stopped):
    with Household(stopped, request.param) as household:
        yield household
