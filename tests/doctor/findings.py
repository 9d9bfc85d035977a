import json


def findings(service, **variables):
    done = service.cli("doctor", "--json", **{"XDG_CONFIG_HOME": str(service.home.parent)} | variables)
    assert done.stdout, done.stderr
    found = json.loads(done.stdout)["findings"]
    assert (done.returncode, done.stderr) == (any(it["level"] == "fault" for it in found), "")
    return found


def troubles(service, **variables):
    """Its warnings and faults, a line each."""
    found = findings(service, **variables)
    return "\n".join("{level} {check}: {text}".format(**it) for it in found if it["level"] in ("warning", "fault"))
