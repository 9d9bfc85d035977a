"""The service's settings. docs/settings.md describes each, and a test keeps the two in step."""

from typing import Annotated, Literal

from msgspec import Meta

from collectors.errors import Failure
from collectors.names import TOKEN_PATTERN, URL_PATTERN
from collectors.settings import LOOPBACK_NAMES, Settings

Url = Annotated[str, Meta(pattern=URL_PATTERN)]
ApiKey = Annotated[str, Meta(pattern=TOKEN_PATTERN)]


class Config(Settings, frozen=True, kw_only=True, forbid_unknown_fields=True):
    allowed_hosts: list[str] | str = ""
    database_url: Annotated[str, Meta(pattern="^postgres(ql)?://")] | None = None
    backups: Annotated[int, Meta(ge=0, le=1000)] = 3
    collect: bool = True
    collect_minutes: Annotated[float, Meta(gt=0, le=525_600)] = 15
    embedder: Literal["builtin", "none", "ollama", "openai"] = "builtin"
    embedder_url: Url | None = None
    embedder_model: str | None = None
    embedder_key: ApiKey | None = None
    embedder_timeout: Annotated[float, Meta(gt=0, le=600)] = 1
    llm_url: Url | None = None
    llm_model: str | None = None
    llm_api: Literal["ollama", "openai"] = "ollama"
    llm_key: ApiKey | None = None
    llm_context: Annotated[int, Meta(ge=256, le=2**24)] | None = None
    searxng_url: Url | None = None
    fetch_hosts: list[str] | str = ""

    def __post_init__(self) -> None:
        if self.embedder in ("ollama", "openai") and not (self.embedder_url and self.embedder_model):
            raise Failure(f"LKR_EMBEDDER is {self.embedder}, so LKR_EMBEDDER_URL and LKR_EMBEDDER_MODEL must be set.")
        if bool(self.llm_url) != bool(self.llm_model):
            raise Failure("LKR_LLM_URL and LKR_LLM_MODEL go together. Set both, or neither.")

    def host_names(self) -> frozenset[str]:
        """The names that the service answers to."""
        return LOOPBACK_NAMES | {host_name(name) for name in (*listed(self.allowed_hosts), self.local_host)}


def listed(setting: list[str] | str) -> list[str]:
    """A variable holds a list as names with commas between."""
    return [name.strip() for name in (setting.split(",") if isinstance(setting, str) else setting) if name.strip()]


def host_name(address: str) -> str:
    """The name in a Host header, an origin or a URL."""
    host = address.strip().lower().rpartition("://")[2].partition("/")[0]
    if host.startswith("["):
        return host[1:].partition("]")[0]
    return host if host.count(":") > 1 else host.partition(":")[0]
