"""The messages in `routes/`, with their labels."""

from pathlib import Path


def cases(name):
    lines = (
        line.split("\t", 2) for line in (Path(__file__).parent / f"routes/{name}.txt").read_text("utf-8").splitlines()
    )
    return [(route, thought == "think", message.replace("\\n", "\n")) for route, thought, message in lines]
