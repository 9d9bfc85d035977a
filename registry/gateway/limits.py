"""How much a guest may ask. Every user of an Open WebUI shares one token, so each has a share of the token's limits."""

import base64
import time
from collections import deque
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

import msgspec

from registry.model.errors import TooLarge, TooMany

MOST_BODY_BYTES, MOST_TYPED_CHARACTERS = 512 * 2**10, 8000
MOST_TASK_CHARACTERS = 4 * MOST_TYPED_CHARACTERS  # a hidden call quotes the last few turns
WINDOW_SECONDS = 60
# Requests in the window, and at once. Whoever holds the token can name any user, so the token has limits too.
OF_USER, OF_TOKEN = (30, 2), (120, 8)


@dataclass
class _Use:
    begun: deque[float] = field(default_factory=deque)
    running: int = 0


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise TooLarge(f"A guest's {what} is limited to {limit:,}. Write less, or start a new chat.")


def user_of(headers: Mapping[str, str], named: str | None) -> str:
    """A signed name is read and not verified, since the token's holder vouches for it either way."""
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        claims = base64.urlsafe_b64decode(headers["x-openwebui-user-jwt"].split(".")[1] + "==")
        return str(msgspec.json.decode(claims)["sub"])[:200]
    return (headers.get("x-openwebui-user-id") or named or "")[:200]


class Limits:
    def __init__(self) -> None:
        self._uses: dict[tuple[str, str | None], _Use] = {}

    @contextmanager
    def turn(self, token: str, user: str) -> Iterator[None]:
        self._forget_before((moment := time.monotonic()) - WINDOW_SECONDS)
        uses = [self._uses.setdefault((token, name), _Use()) for name in (user, None)]
        for use, (most, at_once) in zip(uses, (OF_USER, OF_TOKEN), strict=True):
            if use.running >= at_once:
                raise TooMany(f"Guests may have {at_once} replies under way at once. Wait for one to end.")
            if len(use.begun) >= most:
                raise TooMany(f"Guests may send {most} requests a minute. Wait a moment.")
        for use in uses:
            use.begun.append(moment)
            use.running += 1
        try:
            yield
        finally:
            for use in uses:
                use.running -= 1

    def _forget_before(self, moment: float) -> None:
        for key, use in list(self._uses.items()):
            while use.begun and use.begun[0] < moment:
                use.begun.popleft()
            if not use.begun and not use.running:
                del self._uses[key]
