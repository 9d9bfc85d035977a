"""Tells from patterns how private a text is. It runs at the save, so it must stay quick on any input."""

import re

from registry.language.text import any_of, fold, word_files
from registry.model.memory import Sensitivity
from registry.model.names import Language

_WORDS = word_files(__package__)
_EN, _JA = _WORDS["en"]["secret"], _WORDS["ja"]["secret"]

_KEY_SHAPES = re.compile(
    r"-----begin [a-z ]{0,20}private key"
    r"|\b(?:akia[a-z0-9]{16}\b|(?:gh[pousr]_|github_pat_|glpat-|sk-|[sr]k_live_|xox[abprs]-|hf_|lkr_|aiza)[\w-]{20}"
    r"|eyj[\w-]{8,200}\.eyj|age-secret-key-1|bearer [\w.~+/-]{20})"
    r"|(?:password|passwd)=[^\s$<]{4}"
    r"|://[^\s/:@]{0,64}:[^\s/@]{1,128}@",
    re.ASCII,
)
_NAME = re.compile(rf"(?<![a-z])(?:{any_of(_EN['names'] + _JA['names'])})(?![a-z])")
_WEAK_NAMES = {*_EN["weak_names"], *_JA["weak_names"]}
_ASSIGNED = r"""["'*`]{0,2}\s?[:=→]\s*"""
_LINK = f"(?:{_ASSIGNED}|{_EN['link']}|{_JA['link']})"
# Letters with a digit or a sign among them, or four digits. A path is neither.
_CREDENTIAL = r"""["'`「]?(?![/~.])(?:(?=[!-~]{0,64}[\d!@#$%&*])[!-~]{6}|\d{4})"""
_AFTER_WEAK_NAME = re.compile(rf"(?:{_LINK}|\s)(?!\d+(?:まで|以[上下内]|個)){_CREDENTIAL}")
_AFTER_NAME = re.compile(
    rf"(?!{_LINK}{_JA['kept_in']})(?:{_LINK}(?!(?:{any_of(_EN['not_values'])})\b)[!-~]{{3}}|{_ASSIGNED}\S"
    rf"|[、,]?\s?{_CREDENTIAL}|{_JA['link']}(?:{_JA['spelled_value']}))"
    # Soon after it, a word of letters, digits and signs.
    r"|(?s:.{0,40}?)(?<![!-~])(?=[!-~]{0,30}\d)(?=[!-~]{0,30}[a-z])[a-z\d]{1,30}[#$%&*!][a-z\d]"
)
_BEFORE_NAME = re.compile(_EN["reversed"])
_HINT = re.compile(
    rf"(?<![a-z]){any_of(_EN['hints'])}|{any_of(_JA['hints'])}|\d{{4}}|[a-z][\d#$%&*@]|\d[a-z]", re.ASCII
)
_CARD_NUMBER = re.compile(r"(?<![\d-])[3-6]\d{3}(?:[ -]?\d){11,12}(?![\d-])", re.ASCII)


def _topic_words(language: Language) -> str:
    return any_of(word for words in _WORDS[language]["sensitive"].values() for word in words)


# Apart, and with a literal in front where one can be, they let a search skip ahead to where they could match.
_SENSITIVE = [
    re.compile(pattern, re.ASCII)
    for pattern in (
        rf"\b{_topic_words('en')}\b",
        _topic_words("ja"),
        r"@(?<=\w@)(?<!git@)[a-z][\w-]{0,60}\.[a-z]{2}",
        r"0(?<!\w0)[789]0-?\d{4}-?\d{4}\b",
    )
]


def sensitivity_of(text: str) -> Sensitivity:
    folded = fold(text)
    if is_secret(folded):
        return "secret"
    return "sensitive" if any(pattern.search(folded) for pattern in _SENSITIVE) else "normal"


def is_secret(folded: str) -> bool:
    return (
        bool(_KEY_SHAPES.search(folded)) or _names_a_secret(folded) or any(map(_is_card, _CARD_NUMBER.findall(folded)))
    )


def could_be_secret(folded: str) -> bool:
    return bool(_NAME.search(folded) or _HINT.search(folded))


def _names_a_secret(folded: str) -> bool:
    return any(
        (_AFTER_WEAK_NAME if name[0] in _WEAK_NAMES else _AFTER_NAME).match(folded, name.end())
        or _BEFORE_NAME.search(folded, max(0, name.start() - 60), name.end())
        for name in _NAME.finditer(folded)
    )


def _is_card(number: str) -> bool:
    """Luhn's checksum."""
    digits = [int(digit) for digit in reversed(number) if digit.isdecimal()]
    return sum(digits[::2] + [sum(divmod(2 * digit, 10)) for digit in digits[1::2]]) % 10 == 0
