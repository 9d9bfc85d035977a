"""The REST API, as the commands call it."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any, Self

from collectors.errors import Failure, Refused
from collectors.settings import Settings
from collectors.transport import Transport


class Client(Transport):
    @classmethod
    def from_settings(cls) -> Self:
        settings = Settings.load()
        return cls(settings.registry_url, settings.bearer_token())

    def items(self, path: str, **query: object) -> Iterator[Any]:
        """Every item of a list, a page at a time."""
        page = self.call("GET", path, **query)
        yield from page["items"]
        while page["next"]:
            page = self.call("GET", path, **query, cursor=page["next"])
            yield from page["items"]

    def delete(self, path: str, **query: object) -> None:
        """Delete a record, and see that it is gone."""
        self.call("DELETE", path, **query)
        try:
            self.call("GET", path)
        except Refused as error:
            # A token that has just revoked itself is no longer let in to look.
            if error.status in (HTTPStatus.NOT_FOUND, HTTPStatus.UNAUTHORIZED):
                return
            raise
        raise Failure("The registry accepted the deletion, but the record can still be read.")
