import pytest

from tests.answers.household import move_in
from tests.service import Service


@pytest.fixture(scope="session")
def home(tmp_path_factory):
    """The household. No test changes it."""
    with Service(tmp_path_factory.mktemp("household") / "home", machine="studio") as service:
        move_in(service)
        yield service
