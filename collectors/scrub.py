"""Takes identifiers out of a snapshot. The collector runs it before writing, and the service again on arrival."""

import hmac
import ipaddress
import re
import secrets
from collections.abc import Callable, Iterable
from pathlib import Path

from msgspec.structs import replace

from collectors.files import locked, write_private
from collectors.snapshot import MAX_TEXT, Component, Outcome, Snapshot, Value

MACHINE_SECRET_FILE = "machine.secret"
HIDDEN = "[hidden]"
SHORTEST_KNOWN_VALUE = 5  # shorter "serials" are placeholders such as 0000, and occur in honest text

_HEX = "[0-9a-f]"
_SHAPES = re.compile(
    "|".join(
        (
            rf"{_HEX}{{8}}(?:[-_]{_HEX}{{4}}){{3}}[-_]{_HEX}{{12}}",  # UUID
            r"(?<![a-z0-9])[a-z0-9]{6}(?:-[a-z0-9]{4}){5}-[a-z0-9]{6}",  # LVM's UUID
            rf"(?<!{_HEX}){_HEX}{{2}}(?:[-:_]{_HEX}{{2}}){{5,}}",  # MAC, EUI-64
            rf"(?<!{_HEX}){_HEX}{{4}}(?:\.{_HEX}{{4}}){{2}}(?!{_HEX})",  # MAC, as switches write it
            rf"(?:(?<=enx)|(?<=wlx)|(?<=wwx)){_HEX}{{12}}",  # MAC, as an interface's name
            rf"(?<![a-z0-9])(?!\d{{12}}){_HEX}{{12}}(?![a-z0-9])",  # MAC, bare
            rf"(?:0x)?(?<!{_HEX})(?!\d{{16,19}}\ bytes){_HEX}{{16,}}",  # WWN, NGUID, machine-id, container id
            rf"(?<![a-z0-9]){_HEX} {_HEX}{{6}} {_HEX}{{9}}(?![a-z0-9])",  # WWN, as smartctl writes it
            rf"(?<=[/=]){_HEX}{{4}}-{_HEX}{{4}}(?![\w-])",  # FAT's UUID
            r"(?<![a-z])[ni]qn\.\d{4}-\d\d\.\S+",  # NVMe and iSCSI names, which hold the serial
            r"/dev/disk/by-[\w-]+/[^\s:]+",
        )
    ),
    re.IGNORECASE,
)
_LABELLED = re.compile(r"(?i)(\b(?:serial(?:[ _]?(?:number|no\.?))?|s/n|sn|wwn|uuid)\s?[:=#]\s{0,20})[\w.-]+")
_USER_FOLDER = re.compile(r"(/(?:home|homes|Users|run/media)/)(?!\[hidden])[^/\s:]+|(/media/)[^/\s:]+(?=/)")
_IPV4 = re.compile(r"(?<![\d.])(?:(?:25[0-5]|2[0-4]\d|1?\d?\d)\.){3}(?:25[0-5]|2[0-4]\d|1?\d?\d)(?!\.?\d)")
_MAYBE_IPV6 = re.compile(r"(?<![0-9a-z])(?:[0-9a-f]{0,4}:){2,7}(?:[0-9a-f]{1,4}|(?<=::))(?![0-9a-z])", re.IGNORECASE)
_IDENTIFYING_KEY = re.compile(
    r"(?i)(?:^|[._-])(?:serial(?:number|no)?|sn|mac|hwaddr|bssid|ssid|wwn|wwid|eui(?:64)?|(?:sub|host)?nqn|n?guid"
    r"|(?:part|pt)?uuid|ip(?:v[46])?|ips|machine[_-]?id|boot[_-]?id|asset[_-]?tag|user(?:name)?)(?:$|[._-])"
)
# A version such as 5.15.153.1 has the shape of an address.
_VERSION_KEY = re.compile(r"(?:release|version|firmware)$")


def machine_secret(folder: Path) -> bytes:
    """The key of the hashes that stand in for identifiers. It is made on first use and stays in the folder."""
    path = folder / MACHINE_SECRET_FILE
    if not path.exists():
        with locked(folder / "machine.secret.lock"):
            if not path.exists():
                write_private(path, secrets.token_bytes(32))
    return path.read_bytes()


def keyed_hash(secret: bytes, identifier: str) -> str:
    return hmac.digest(secret, identifier.encode(errors="replace"), "sha256").hex()[:8]


def scrub(snapshot: Snapshot, secret: bytes, identifiers: Iterable[str] = (), users: Iterable[str] = ()) -> Snapshot:
    """Drop facts that are identifiers, and hide identifiers in all other text: by shape, and by known value."""
    declared = [
        str(item)
        for facts in snapshot.all_facts()
        for key, value in facts.items()
        if _IDENTIFYING_KEY.search(key) and not isinstance(value, bool)
        for item in (value if isinstance(value, list) else [value])
    ]
    scrubber = _Scrubber(secret, [*identifiers, *declared], users)
    return replace(
        snapshot,
        facts=scrubber.facts(snapshot.facts),
        components=[scrubber.component(component) for component in snapshot.components],
        collectors={scrubber.key(name): scrubber.outcome(outcome) for name, outcome in snapshot.collectors.items()},
    )


class _Scrubber:
    def __init__(self, secret: bytes, identifiers: Iterable[str], users: Iterable[str]) -> None:
        self._secret = secret
        values = {value.strip() for value in identifiers if len(value.strip()) >= SHORTEST_KNOWN_VALUE}
        known = [re.escape(value) for value in sorted(values, key=len, reverse=True)]
        known += [rf"(?<=/){re.escape(user)}(?![^/\s:])" for user in users]
        self._known = re.compile("|".join([re.escape(HIDDEN), *known]), re.IGNORECASE)

    def text(self, text: str, stand_in: Callable[[str], str] = lambda _: HIDDEN, *, is_version: bool = False) -> str:
        def hide(match: re.Match[str]) -> str:
            return HIDDEN if match[0] == HIDDEN else stand_in(match[0])

        text = _SHAPES.sub(hide, self._known.sub(hide, text))
        text = _LABELLED.sub(lambda match: match[1] + HIDDEN, text)
        text = _USER_FOLDER.sub(lambda match: (match[1] or match[2]) + HIDDEN, text)
        if not is_version:
            text = _IPV4.sub(hide, text)
        return _MAYBE_IPV6.sub(lambda match: hide(match) if _is_ipv6(match[0]) else match[0], text)[:MAX_TEXT]

    def key(self, key: str) -> str:
        """Two keys that differ only in an identifier must stay apart, so a hash stands in for it."""
        return self.text(key, lambda identifier: keyed_hash(self._secret, identifier.lower()))

    def facts(self, facts: dict[str, Value]) -> dict[str, Value]:
        kept = ((key, value) for key, value in facts.items() if not _IDENTIFYING_KEY.search(key))
        return {self.key(key)[:200]: self._value(key, value) for key, value in kept}

    def _value(self, key: str, value: Value) -> Value:
        if isinstance(value, list):
            return [self.text(item) for item in value]
        return self.text(value, is_version=bool(_VERSION_KEY.search(key))) if isinstance(value, str) else value

    def component(self, component: Component) -> Component:
        return replace(
            component,
            entity_type=self.key(component.entity_type)[:200],
            key=self.key(component.key)[:99],
            name=self.text(component.name)[:200],
            facts=self.facts(component.facts),
            found_by=component.found_by and self.key(component.found_by)[:200],
            tentative=[self.key(key)[:200] for key in component.tentative],
        )

    def outcome(self, outcome: Outcome) -> Outcome:
        covers = [self.key(cover)[:200] for cover in outcome.covers]
        return replace(outcome, covers=covers, detail=outcome.detail and self.text(outcome.detail))


def _is_ipv6(text: str) -> bool:
    try:
        return not ipaddress.IPv6Address(text).is_unspecified
    except ValueError:
        return False
