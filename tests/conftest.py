import secrets
import subprocess
import sys

import pytest
from hypothesis import settings

from tests.service import Service, missing

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared(tmp_path_factory):
    """A service for tests that keep to names of their own."""
    with Service(tmp_path_factory.mktemp("shared") / "home") as service:
        yield service


@pytest.fixture(scope="session")
def model():
    """The built-in embedding model, in the user's cache."""
    done = subprocess.run([sys.executable, "-m", "registry.providers.granite_setup"], capture_output=True, text=True)
    if done.returncode:
        missing(done.stderr)


@pytest.fixture
def stopped(tmp_path):
    """A service that the test starts itself, or not at all."""
    service = Service(tmp_path / "home")
    yield service
    service.__exit__()


@pytest.fixture
def fresh(stopped):
    return stopped.start()


@pytest.fixture
def name():
    return f"n{secrets.token_hex(3)}x"


@pytest.fixture
def namespace(shared, name):
    shared.ok("PUT", f"/v1/namespaces/{name}", {})
    return name


@pytest.fixture
def entity(shared, namespace):
    """The path of a new entity."""
    path = f"/v1/namespaces/{namespace}/entities/thing"
    shared.ok("PUT", path, {"entity_type": "project"})
    return path
