"""Column types that read the same from every database. A read converts every value, so each takes one call."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

import msgspec
import numpy as np
from sqlalchemy import BigInteger, ColumnElement, Dialect, LargeBinary, Text, TypeDecorator, func
from sqlalchemy.types import TypeEngine, UserDefinedType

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


class _HalfVector(UserDefinedType[bytes]):
    """pgvector's type of 16-bit floats, which hold a byte's values exactly."""

    cache_ok = True

    def get_col_spec(self, **_: Any) -> str:
        return "halfvec"

    def bind_processor(self, dialect: Dialect) -> Callable[[Any], str]:
        return lambda vector: str(np.frombuffer(vector, np.int8).tolist())

    def column_expression(self, colexpr: ColumnElement[bytes]) -> ColumnElement[bytes]:
        return func.halfvec_send(colexpr, type_=self)

    def result_processor(self, dialect: Dialect, coltype: Any) -> Callable[[Any], bytes | None]:
        return lambda sent: sent and np.frombuffer(sent, ">f2", offset=4).astype(np.int8).tobytes()


class Vector(TypeDecorator[bytes]):
    """A signed byte for each dimension."""

    impl = LargeBinary
    cache_ok = True

    def load_dialect_impl(self, dialect: Dialect) -> TypeEngine[bytes]:
        return _HalfVector() if dialect.name == "postgresql" else LargeBinary()
