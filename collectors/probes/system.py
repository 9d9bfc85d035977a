"""The operating system and its kernel."""

import shlex

from collectors.finding import Finding
from collectors.source import Source, Unavailable, assignments, text_of


def collect_os(source: Source) -> Finding:
    text = text_of(source.root / "etc/os-release") or text_of(source.root / "usr/lib/os-release")
    if text is None:
        raise Unavailable("absent", "There is no /etc/os-release.")
    # The file is written as shell assignments, quotes and escapes included.
    fields = {
        name: " ".join(shlex.split(value))
        for name, value in assignments(text).items()
        if name in ("PRETTY_NAME", "NAME", "ID", "VERSION_ID")
    }
    name = fields.get("PRETTY_NAME") or f"{fields['NAME']} {fields.get('VERSION_ID', '')}"
    return Finding(
        {"os.name": name, "os.id": fields.get("ID"), "os.version": fields.get("VERSION_ID")},
        identifiers=[text_of(source.root / "etc/machine-id")],
    )


def collect_kernel(source: Source) -> Finding:
    kernel = source.root / "proc/sys/kernel"
    # /proc/version also names whoever built the kernel, so only its third word is taken.
    banner = (text_of(source.root / "proc/version") or "").split()
    release = text_of(kernel / "osrelease") or next(iter(banner[2:3]), None)
    if release is None:
        raise Unavailable("absent", "There is no /proc/sys/kernel/osrelease.")
    return Finding({"kernel.release": release, "kernel.architecture": text_of(kernel / "arch")})
