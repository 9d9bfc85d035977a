import secrets
import subprocess
import sys
from collections import Counter
from contextlib import ExitStack

import pytest
from hypothesis import settings

from tests.postgres import Postgres
from tests.service import Service, missing

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


ON_BOTH_DATABASES = {"api", "memories", "recall", "store", "transfer", "test_schemathesis.py"}


def pytest_generate_tests(metafunc):
    if "backend" in metafunc.fixturenames and not ON_BOTH_DATABASES.isdisjoint(metafunc.definition.path.parts[-2:]):
        only = metafunc.definition.get_closest_marker("only_on")
        metafunc.parametrize("backend", only.args if only else ["sqlite", "postgresql"], indirect=True)


def pytest_terminal_summary(terminalreporter):
    reasons = Counter(report.longrepr[2] for report in terminalreporter.stats.get("skipped", []))
    for reason, count in reasons.items():
        terminalreporter.write_line(f"{reason} ({count} tests)")


@pytest.fixture
def backend(request):
    return getattr(request, "param", "sqlite")


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def new_database(backend, request):
    """Gives the settings for an empty database."""
    server = request.getfixturevalue("postgres") if backend == "postgresql" else None
    return lambda: {"database_url": server.new_database()} if server else {}


@pytest.fixture(scope="session")
def _lasting():
    with ExitStack() as running:
        yield running, {}


@pytest.fixture
def lasting(_lasting, backend, new_database, tmp_path_factory):
    """Gives the service that a function has filled. It is made once for each database."""
    running, services = _lasting

    def service_of(fill, **settings):
        if (fill, backend) not in services:
            home = tmp_path_factory.mktemp("lasting") / "home"
            fill(service := running.enter_context(Service(home, **new_database(), **settings)))
            services[fill, backend] = service
        return services[fill, backend]

    return service_of


def _leave_empty(_service):
    pass


@pytest.fixture
def shared(lasting):
    """A service for tests that keep to names of their own."""
    return lasting(_leave_empty)


@pytest.fixture(scope="session")
def model():
    """The built-in embedding model, in the user's cache."""
    done = subprocess.run([sys.executable, "-m", "registry.providers.granite_setup"], capture_output=True, text=True)
    if done.returncode:
        missing(done.stderr)


@pytest.fixture
def stopped(tmp_path, new_database):
    """A service that the test starts itself, or not at all."""
    service = Service(tmp_path / "home", **new_database())
    yield service
    service.__exit__()


@pytest.fixture
def other(tmp_path, new_database):
    """A second one, with a database of its own."""
    service = Service(tmp_path / "other", **new_database())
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
