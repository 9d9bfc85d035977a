"""English words, less their endings."""

import re
import threading
from functools import lru_cache

import Stemmer

from registry.language.text import word_files

_FAMILIES = [re.split("[:,]", family) for family in word_files(__package__)["en"]["irregular"].split()]
_REGULAR = {form: word for word, *forms in _FAMILIES for form in forms}
_stemmer, _stemming = Stemmer.Stemmer("english", 0), threading.Lock()


@lru_cache(20_000)
def stem(word: str) -> str:
    with _stemming:
        return str(_stemmer.stemWord(_REGULAR.get(word, word)))
