"""What a released version stored must open in every later one. Never edit or delete a file in `formats/`."""

import pytest

from collectors.errors import Failure
from registry.model.export import FORMAT_VERSION
from registry.store.dialects import dialect_of
from registry.store.upkeep import revisions
from registry.store.upkeep.migrate import migrate
from tests.transfer.exports import imported
from tests.transfer.released import expected, install
from tests.transfer.sample import FORMATS, assert_holds


def test_the_newest_formats_have_their_samples():
    newest = revisions.revisions()[-1]
    assert (FORMATS / f"{newest}.zip").exists(), 'run "python -m tests.transfer.sample"'
    assert (FORMATS / f"{newest}.v{FORMAT_VERSION}.jsonl").exists()


@pytest.mark.parametrize("revision", revisions.revisions())
def test_a_database_of_every_revision_opens_whole_after_a_backup(stopped, other, tmp_path, revision):
    install(stopped, revision, tmp_path)
    assert_holds(stopped.start(), expected(FORMATS / revision))
    if revision != revisions.revisions()[-1]:
        other.output("restore", stopped.home / f"backups/before-upgrade-from-{revision}.zip")
        assert_holds(other.start(), expected(FORMATS / revision))


@pytest.mark.parametrize("file", sorted(FORMATS.glob("*.jsonl")), ids=lambda file: file.name)
def test_every_export_imports(fresh, file):
    imported(fresh, file)
    assert_holds(fresh, expected(file))


@pytest.mark.parametrize("file", sorted(FORMATS.glob("*.zip")), ids=lambda file: file.name)
def test_every_backup_restores(stopped, file):
    stopped.output("restore", file)
    assert_holds(stopped.start(), expected(file))


def test_a_migration_that_fails_leaves_the_old_data_whole(stopped, tmp_path, monkeypatch):
    def upgrade(connection):
        revisions.upgrade(connection)
        connection.exec_driver_sql("DELETE FROM proposals")
        connection.exec_driver_sql("DELETE FROM facts")
        raise RuntimeError

    install(stopped, "0001", tmp_path)
    monkeypatch.setitem(migrate.__globals__, "upgrade", upgrade)
    with pytest.raises(Failure, match="It is unchanged"):
        migrate(dialect_of(stopped.home, stopped.env.get("LKR_DATABASE_URL")), stopped.home)
    assert stopped.sql("SELECT * FROM alembic_version") == [("0001",)]
    assert_holds(stopped.start(), expected(FORMATS / "0001"))


def test_with_no_room_for_a_backup_there_is_no_migration(stopped, tmp_path):
    install(stopped, "0001", tmp_path)
    (stopped.home / "backups").write_text("in the way")
    done = stopped.cli("serve")
    assert (done.returncode, "It is unchanged" in done.stderr) == (1, True)
    assert stopped.sql("SELECT * FROM alembic_version") == [("0001",)]


def test_a_database_from_a_newer_release_is_refused_untouched(fresh):
    fresh.stop()
    fresh.sql("UPDATE alembic_version SET version_num = '9999'")
    before = fresh.stored_bytes()
    done = fresh.cli("serve")
    assert (done.returncode, fresh.stored_bytes(), fresh.sql("SELECT * FROM alembic_version")) == (
        1,
        before,
        [("9999",)],
    )
    assert "newer release" in done.stderr
