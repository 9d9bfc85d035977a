"""A request of the REST API, and its JSON body."""

from functools import cache
from typing import Any

import msgspec
from litestar.exceptions import HTTPException
from litestar.status_codes import HTTP_415_UNSUPPORTED_MEDIA_TYPE

from registry.assistant.served import Served
from registry.model.errors import Invalid
from registry.model.names import MAX_VALUE_DEPTH, in_words


class Call(Served):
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
