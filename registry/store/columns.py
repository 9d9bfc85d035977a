"""Column types that are the same in every database. A read converts every value, so each takes one call."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

import msgspec
from sqlalchemy import BigInteger, Dialect, Text, TypeDecorator

from registry.model.time import EPOCH, TICK, ticks


class Json(TypeDecorator[Any]):
    """JSON in a text column. The databases' own JSON types turn 1.0 into 1, and round large integers."""

    impl = Text
    cache_ok = True

    def bind_processor(self, dialect: Dialect) -> Callable[[Any], str]:
        return lambda value: msgspec.json.encode(value).decode()

    def result_processor(self, dialect: Dialect, coltype: Any) -> Callable[[Any], Any]:
        decode = msgspec.json.Decoder().decode
        return lambda text: None if text is None else decode(text)


class Time(TypeDecorator[datetime]):
    """Microseconds since 1970. SQLite has no type for times, and would keep them as text with no zone."""

    impl = BigInteger
    cache_ok = True

    def bind_processor(self, dialect: Dialect) -> Callable[[datetime | None], int | None]:
        return lambda moment: None if moment is None else ticks(moment)

    def result_processor(self, dialect: Dialect, coltype: Any) -> Callable[[Any], datetime | None]:
        return lambda count: None if count is None else EPOCH + count * TICK
