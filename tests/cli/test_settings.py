import pytest

from collectors.errors import Failure
from collectors.settings import Settings, config_file, data_folder
from registry.config import Config


@pytest.fixture
def write(tmp_path, monkeypatch):
    for name in Config.__struct_fields__:
        monkeypatch.delenv(f"LKR_{name.upper()}", raising=False)
    monkeypatch.setenv("LKR_HOME", str(tmp_path))
    return (tmp_path / "config.toml").write_bytes


def test_a_variable_wins_over_the_file(write, monkeypatch):
    write(b'port = 9000\nmachine = "atelier"\nallowed_hosts = ["https://LKR.example:8443/"]')
    monkeypatch.setenv("LKR_PORT", "9001")
    monkeypatch.setenv("LKR_COLLECT", "False")
    config = Config.load()
    assert (config.port, config.machine, config.collect) == (9001, "atelier", False)
    assert "lkr.example" in config.host_names()


def test_a_file_saved_on_windows_reads_the_same(write):
    write(b"\xef\xbb\xbfPort = 9000\r\n\r\ncollect-minutes = 5\r\n")
    assert (Config.load().port, Config.load().collect_minutes) == (9000, 5)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"port = 0", "port in .*config.toml"), (b"prot = 1", "`prot`"), (b"port: 1", "line 1")]
)
def test_a_bad_file_names_the_cause(write, content, cause):
    write(content)
    with pytest.raises(Failure, match=cause):
        Config.load()


def test_a_bad_variable_is_named(write, monkeypatch):
    monkeypatch.setenv("LKR_PORT", "many")
    with pytest.raises(Failure, match="LKR_PORT is not valid"):
        Config.load()


def test_without_a_home_files_go_to_the_xdg_folders(monkeypatch, tmp_path):
    monkeypatch.delenv("LKR_HOME", raising=False)
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "c"))
    assert (config_file(), data_folder()) == (tmp_path / "c/lkr/config.toml", tmp_path / ".local/share/lkr")


def test_the_owners_token_never_goes_to_another_machine(write, tmp_path):
    (tmp_path / "owner.token").write_text("lkr_own\n")
    assert Settings().bearer_token() == "lkr_own"
    assert Settings(url="http://vault.example:8557").bearer_token() is None
