"""Where files live, and the settings that every command shares: `config.toml`, overridden by `LKR_` variables."""

import os
import re
import socket
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Self
from urllib.parse import SplitResult, urlsplit

import msgspec
from msgspec import Meta, Struct

from collectors.errors import Failure
from collectors.names import ShortKey, with_patterns_in_words

OWNER_TOKEN_FILE = "owner.token"
LOOPBACK_NAMES = frozenset({"localhost", "127.0.0.1", "::1"})
LOOPBACK_OF_WILDCARD = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def xdg_folder(variable: str, default: str) -> Path:
    return Path(os.environ.get(variable) or Path.home() / default)


def _own_folder(variable: str, default: str) -> Path:
    if home := os.environ.get("LKR_HOME"):
        return Path(home).expanduser().absolute()
    return xdg_folder(variable, default) / "lkr"


def config_file() -> Path:
    return _own_folder("XDG_CONFIG_HOME", ".config") / "config.toml"


def data_folder() -> Path:
    return _own_folder("XDG_DATA_HOME", ".local/share")


def address_of(url: str) -> SplitResult:
    with suppress(ValueError):
        if (address := urlsplit(url)).scheme in ("http", "https") and address.hostname and address.port != 0:
            return address
    raise Failure(f"{url} is not a registry's address. It should look like http://127.0.0.1:8557.")


class Settings(Struct, frozen=True, kw_only=True):
    """Which registry to talk to, as whom, and about which machine."""

    host: str = "127.0.0.1"
    port: Annotated[int, Meta(ge=1, le=65535)] = 8557
    url: str | None = None
    token: str | None = None
    machine: ShortKey = msgspec.field(default_factory=socket.gethostname)
    tool_timeout: Annotated[float, Meta(gt=0, le=600)] = 10

    @classmethod
    def load(cls) -> Self:
        path = config_file()
        values = {key.lower().replace("-", "_"): value for key, value in _read_toml(path).items()}
        variables = {name: text for name in cls.__struct_fields__ if (text := os.environ.get(f"LKR_{name.upper()}"))}
        try:
            return msgspec.convert(values | variables, cls, strict=False)
        except msgspec.ValidationError as error:
            reason, _, place = str(error).partition(" - at `$.")
            name = re.split(r"\W", place)[0]
            origin = f"LKR_{name.upper()}" if name in variables else f"{name or 'A setting'} in {path}"
            raise Failure(f"{origin} is not valid: {with_patterns_in_words(reason)}.") from None

    @property
    def local_host(self) -> str:
        """The address at which this machine reaches its own service."""
        return LOOPBACK_OF_WILDCARD.get(self.host, self.host)

    @property
    def local_url(self) -> str:
        host = f"[{self.local_host}]" if ":" in self.local_host else self.local_host
        return f"http://{host}:{self.port}"

    @property
    def registry_url(self) -> str:
        return (self.url or self.local_url).rstrip("/")

    def bearer_token(self) -> str | None:
        if self.token:
            return self.token.strip()
        # The owner token opens everything here, so it never goes to another machine.
        if address_of(self.registry_url).hostname not in {*LOOPBACK_NAMES, self.local_host}:
            return None
        path = data_folder() / OWNER_TOKEN_FILE
        return path.read_text().strip() if path.exists() else None


def _read_toml(path: Path) -> dict[str, Any]:
    if not path.exists():
        return {}
    import tomllib  # most commands run with no file, and start faster without this

    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise Failure(f"Cannot read {path}, which must be TOML in UTF-8: {error}") from None
