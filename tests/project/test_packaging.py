import subprocess
import sys
import zipfile

from tests.service import ME, ROOT


def test_a_wheel_built_from_the_sdist_serves_outside_the_checkout(stopped, tmp_path):
    for target, source in (("sdist", ROOT), ("wheel", tmp_path / "source")):
        command = [sys.executable, "-m", "hatchling", "build", "-t", target, "-d", tmp_path / target]
        subprocess.run(command, cwd=source, check=True, capture_output=True)
        [built] = (tmp_path / target).iterdir()
        if target == "sdist":
            (tmp_path / "source").mkdir()
            subprocess.run(["tar", "xf", built, "-C", tmp_path / "source", "--strip-components=1"], check=True)
    with zipfile.ZipFile(built) as wheel:
        wheel.extractall(site := tmp_path / "site")

    stopped.env["PYTHONPATH"] = str(site)
    where = [sys.executable, "-c", "import registry; print(registry.__file__)"]
    assert subprocess.check_output(where, env=stopped.env, cwd=tmp_path, text=True).startswith(str(site))
    stopped.start(cwd=tmp_path)
    assert stopped.get(ME)["key"] == "me"
    assert stopped.call("GET", "/docs").is_success
    assert "Type=notify" in stopped.output("service", "install", "--print")
