import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.openapi_file import FILE

STATEFUL_CASES = int(os.environ.get("STATEFUL", "1"))


def schemathesis(service, folder, *options):
    """How many cases it generated."""
    command = [Path(sys.executable).with_name("schemathesis"), "run", FILE, "--url", service.url, "--checks", "all"]
    command += ["--header", f"Authorization: Bearer {service.token}", "--generation-database", "none", *options]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert "Traceback" not in service.log.read_text()
    return int(re.search(r"(\d+) generated", done.stdout)[1])


# Its own token is the first that it finds in the list, so revoking is tried in a run of its own.
@pytest.mark.parametrize("selection", ["--exclude-operation-id", "--include-operation-id"])
def test_each_operation_keeps_to_its_schema(fresh, tmp_path, selection):
    options = ("--phases", "examples,coverage,fuzzing", "--seed", "1", "--max-examples", "15")
    assert schemathesis(fresh, tmp_path, *options, selection, "revoke_token")


def test_sequences_of_calls_keep_to_the_schema(fresh, tmp_path):
    cases, seed = 0, 0
    while cases < STATEFUL_CASES:
        options = (
            "--phases",
            "stateful",
            "--seed",
            str(seed := seed + 1),
            "--max-examples",
            "15" if seed == 1 else "200",
        )
        cases += schemathesis(fresh, tmp_path, *options, "--exclude-operation-id", "revoke_token")
    print(f"{cases:,} cases in {seed} runs")
