"""Sound input, damaged at random."""

import copy
import json
import os
import random

ROUNDS = int(os.environ.get("FUZZ", "300"))
PIECES = [
    *" \t\r\n\0\x1b\x7f\x85\xa0\u2028\ufeff\u0301\u202e\"'`\\/.,:;|&*#%$@!?+-=_~<>()[]{}09²٣０。、「」年月日十〇İßﷺ🙂",
    *(
        "",
        "\r\n",
        "```",
        "://",
        "1e999",
        "-0",
        "9" * 30,
        "9" * 5000,
        "null",
        "true",
        "NaN",
        "\\ud800",
        "&a ",
        "*a",
        "---",
    ),
    *("0000", "9999", "0001-01-01", "9999-12-31", "2月30日", "999 years ago", "令和元年", "x" * 300),
]
VALUES = [None, True, 0, -1, 2**70, 1.5, 1e308, -1e308, [], {}, [None], [[]], {"": None}, "\ud800", *PIECES]


def damaged_text(dice, text):
    for _ in range(dice.randint(1, 4)):
        start = dice.randint(0, len(text))
        end = min(len(text), start + dice.choice((0, 1, 1, 3, 10, 80)))
        middle = dice.choice((dice.choice(PIECES), dice.choice(PIECES), text[start:end] * 2, ""))
        text = text[:start] + middle + text[end:]
    return text


def _places(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from _places(value[key])


def damaged_value(dice, value):
    value = copy.deepcopy(value)
    for _ in range(dice.randint(1, 3)):
        if places := list(_places(value)):
            (holder, key), (other, its_key) = dice.choice(places), dice.choice(places)
            if (how := dice.random()) < 0.2:
                del holder[key]
            elif how < 0.5 and isinstance(holder[key], str):
                holder[key] = damaged_text(dice, holder[key])
            else:
                holder[key] = copy.deepcopy(other[its_key] if how > 0.85 else dice.choice(VALUES))
    return value


def damaged(dice, sample):
    """As text. JSON is mostly damaged in its structure, so that it gets past the decoder."""
    if isinstance(sample, bytes):
        return damaged_text(dice, sample.decode("latin-1")).encode("latin-1", "ignore")
    if isinstance(sample, str):
        return damaged_text(dice, sample)
    return json.dumps(damaged_value(dice, sample)) if dice.random() < 0.8 else damaged_text(dice, json.dumps(sample))


def fuzz(check, *samples):
    for number in range(ROUNDS):
        dice = random.Random(number)
        given = damaged(dice, dice.choice(samples))
        try:
            check(given)
        except BaseException as error:
            error.add_note(f"In round {number}, given {given!r:.3000}")
            raise
