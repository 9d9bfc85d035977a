"""Runs every collector at once, joins what they found, and scrubs it into a snapshot."""

import threading
import time
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

import msgspec

from collectors.finding import Finding, Part, RawFacts
from collectors.probes import COLLECTORS, Collector
from collectors.scrub import keyed_hash, scrub
from collectors.snapshot import Component, Facts, Outcome, Snapshot, Value
from collectors.source import Source, Unavailable, text_of

KEY_PREFIXES = {"network_adapter": "net", "filesystem": "fs"}
FIRST_LOGIN_UID = 1000


def deadline_of(tool_timeout: float) -> float:
    """The longest chain is a scan, then a disk, then the same disk through another tool."""
    return 3 * tool_timeout + 1


def gather(source: Source, machine: str, secret: bytes, deadline_seconds: float) -> Snapshot:
    collected_at = datetime.now(UTC)
    findings = _run_all(source, deadline_seconds)
    snapshot = Snapshot(
        1,
        machine,
        collected_at,
        {key: value for finding in findings.values() for key, value in _tidy(finding.facts).items()},
        _components(findings, secret),
        {collector.name: _outcome(collector, findings[collector.name]) for collector in COLLECTORS},
    )
    identifiers = [value for finding in findings.values() for value in finding.identifiers if value]
    snapshot = scrub(snapshot, secret, identifiers, _login_names(source))
    for facts in snapshot.all_facts():
        for key in [key for key, value in facts.items() if not _is_valid(key, value)]:
            del facts[key]
    return snapshot


def _is_valid(key: str, value: Value) -> bool:
    """One garbled value would have the registry refuse the whole snapshot."""
    try:
        msgspec.convert({key: value}, Facts)
    except msgspec.ValidationError:
        return False
    return True


def _run_all(source: Source, deadline_seconds: float) -> dict[str, Finding]:
    late = Unavailable("failed", f"It did not finish in {deadline_seconds:g} s. A device or mount may be hanging.")
    findings = {collector.name: Finding(problem=late) for collector in COLLECTORS}

    def run(collector: Collector) -> None:
        findings[collector.name] = _run(collector, source)

    # Daemon threads, not a pool: a read that hangs in the kernel must not keep the process alive.
    threads = [threading.Thread(target=run, args=[collector], daemon=True) for collector in COLLECTORS]
    for thread in threads:
        thread.start()
    deadline = time.monotonic() + deadline_seconds
    for thread in threads:
        thread.join(max(0, deadline - time.monotonic()))
    return dict(findings)


def _run(collector: Collector, source: Source) -> Finding:
    try:
        return collector.collect(source)
    except Unavailable as problem:
        return Finding(problem=problem)
    except PermissionError as error:
        return Finding(problem=Unavailable("denied", f"Cannot use {error.filename}: permission denied."))
    except Exception as error:  # noqa: BLE001 - whatever a tool prints, the other collectors go on
        # The error's own message may quote the input, identifiers and all.
        detail = f"Its input could not be understood ({type(error).__name__}). Please report it, with a capture."
        return Finding(problem=Unavailable("failed", detail))


def _outcome(collector: Collector, finding: Finding) -> Outcome:
    if finding.problem:
        return Outcome(finding.problem.status, detail=str(finding.problem))
    return Outcome("ok", list(collector.covers) if finding.is_roll_call else [], finding.note)


@dataclass(eq=False)
class _Joined:
    """The views that several collectors have of one component."""

    found_by: str
    first: Part
    seen_by: set[str] = field(default_factory=set)
    facts: dict[str, Value] = field(default_factory=dict)
    tentative: set[str] = field(default_factory=set)

    def add(self, collector: str, part: Part) -> None:
        facts = {
            key: value for key, value in _tidy(part.facts).items() if key not in self.facts.keys() & part.fallbacks
        }
        self.seen_by.add(collector)
        self.facts |= facts
        self.tentative = (self.tentative - facts.keys()) | (facts.keys() & part.tentative)


def _join(findings: dict[str, Finding]) -> list[_Joined]:
    joined: list[_Joined] = []
    by_handle: dict[tuple[str, str], list[_Joined]] = {}
    for collector, finding in findings.items():
        for part in finding.parts:
            keys = [(part.entity_type, handle) for handle in part.handles]
            # Two parts from one collector are two components, even if they claim one serial.
            matches = [other for key in keys for other in by_handle.get(key, []) if collector not in other.seen_by]
            if not matches and part.identity is None:
                continue
            component = max(matches, key=matches.count) if matches else _Joined(collector, part)
            if not matches:
                joined.append(component)
            component.add(collector, part)
            for key in keys:
                if component not in by_handle.setdefault(key, []):
                    by_handle[key].append(component)
    return joined


def _components(findings: dict[str, Finding], secret: bytes) -> list[Component]:
    components = []
    twins: Counter[str] = Counter()
    for joined in _join(findings):
        kind = joined.first.entity_type
        identity = f"{kind} {joined.first.identity}"
        twins[identity] += 1
        key = f"{KEY_PREFIXES.get(kind, kind)}-{keyed_hash(secret, f'{identity} {twins[identity]}')}"
        name = _one_line(joined.first.name) or key
        components.append(Component(kind, key, name, joined.facts, joined.found_by, sorted(joined.tentative)))
    return components


def _tidy(facts: RawFacts) -> dict[str, Value]:
    tidied = {key: _one_line(value) if isinstance(value, str) else value for key, value in facts.items()}
    return {key: value for key, value in tidied.items() if value is not None and value not in ("", [])}


def _one_line(text: str) -> str:
    return " ".join("".join(character if character.isprintable() else " " for character in text).split())


def _login_names(source: Source) -> list[str]:
    accounts = (line.split(":") for line in (text_of(source.root / "etc/passwd") or "").splitlines())
    return [row[0] for row in accounts if row[2:] and row[2].isdecimal() and int(row[2]) >= FIRST_LOGIN_UID]
