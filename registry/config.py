"""The service's settings. docs/settings.md describes each, and a test keeps the two in step."""

from typing import Annotated

from msgspec import Meta

from collectors.settings import LOOPBACK_NAMES, Settings


class Config(Settings, frozen=True, kw_only=True, forbid_unknown_fields=True):
    allowed_hosts: list[str] | str = ""
    collect: bool = True
    collect_minutes: Annotated[float, Meta(gt=0, le=525_600)] = 15

    def host_names(self) -> frozenset[str]:
        """The names that the service answers to. A variable holds a list as names with commas between."""
        extra = self.allowed_hosts.split(",") if isinstance(self.allowed_hosts, str) else self.allowed_hosts
        return LOOPBACK_NAMES | {host_name(name) for name in (*extra, self.local_host) if name.strip()}


def host_name(address: str) -> str:
    """The name in a Host header, an origin or a URL."""
    host = address.strip().lower().rpartition("://")[2].partition("/")[0]
    if host.startswith("["):
        return host[1:].partition("]")[0]
    return host if host.count(":") > 1 else host.partition(":")[0]
