"""A request, with who made it and what serves it."""

from functools import cache
from typing import Any, cast

import msgspec
from litestar import Request
from litestar.datastructures import State
from litestar.exceptions import HTTPException
from litestar.status_codes import HTTP_415_UNSUPPORTED_MEDIA_TYPE

from registry.assistant import Assistant
from registry.model.access import Caller
from registry.model.errors import Invalid
from registry.model.names import MAX_VALUE_DEPTH, in_words
from registry.store import Store


class Call(Request[Caller, None, State]):
    """Attributes, not injected dependencies: resolving two of those costs more than a cached read."""

    @property
    def caller(self) -> Caller:
        return self.user

    @property
    def store(self) -> Store:
        return cast("Store", self.app.state["store"])

    @property
    def assistant(self) -> Assistant:
        return cast("Assistant", self.app.state["assistant"])

    async def json(self) -> Any:
        """Decode straight into the handler's type. Litestar's own way is lax, and takes "5" for 5."""
        if self.content_type[0] != "application/json":
            detail = 'Send the body as JSON, with the header "Content-Type: application/json".'
            raise HTTPException(detail, status_code=HTTP_415_UNSUPPORTED_MEDIA_TYPE)
        try:
            return _decoder(self.route_handler.parsed_fn_signature.parameters["data"].annotation).decode(
                await self.body()
            )
        except msgspec.ValidationError as error:
            raise Invalid(f"The body is not valid: {in_words(str(error))}.") from None
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise Invalid(f"The body is not JSON in UTF-8: {error}.") from None
        except RecursionError:
            raise Invalid(f"The body is nested too deeply. A value may be {MAX_VALUE_DEPTH} levels deep.") from None


@cache
def _decoder(kind: Any) -> msgspec.json.Decoder[Any]:
    return msgspec.json.Decoder(kind)
