"""Questions about the household, model-written and model-labelled."""

import re
from pathlib import Path


def cases(name):
    """Each question, and the patterns that its answer has, or lacks if they begin with "!". None if it is declined."""
    lines = Path(__file__).with_name(f"{name}.txt").read_text().splitlines()
    split = [line.split(" | ") for line in lines if line]
    return [(question, None if patterns == ["-"] else patterns) for question, *patterns in split]


def verdict(patterns, answer):
    if not answer["answered"]:
        return "missed" if patterns else "declined"
    fits = patterns and all(bool(re.search(p.lstrip("!"), answer["text"])) != p.startswith("!") for p in patterns)
    return "right" if fits else "wrong"
