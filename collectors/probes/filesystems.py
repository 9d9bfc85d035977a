"""Mounted filesystems and how full they are. Network mounts are left alone, since a dead one hangs whoever asks."""

from collections.abc import Iterator
from contextlib import suppress

import psutil

from collectors.finding import Finding, Part
from collectors.probes.lsblk import block_devices
from collectors.source import Capture, Source

IMAGES = ("squashfs", "erofs", "iso9660", "udf", "swap")
# Containers and snapshots, which come and go by the hundred on ZFS.
TRANSIENT = ("/var/lib/docker/", "/var/lib/containers/", "/var/lib/kubelet/", "/.zfs/")


def collect(source: Source) -> Finding:
    parts = _captured(source) if isinstance(source, Capture) else _mounted()
    return Finding(parts=list({part.name: part for part in parts}.values()))


def _mounted() -> Iterator[Part]:
    # Subvolumes and bind mounts repeat a device, which goes by its shortest mount point.
    mounts = sorted(psutil.disk_partitions(), key=lambda mount: (len(mount.mountpoint), mount.mountpoint), reverse=True)
    for mount in reversed({mount.device: mount for mount in mounts}.values()):
        if mount.fstype not in IMAGES and not any(place in mount.mountpoint for place in TRANSIENT):
            with suppress(OSError):  # another user's, or gone since
                usage = psutil.disk_usage(mount.mountpoint)
                yield _part(mount.mountpoint, mount.fstype, usage.total, usage.used, usage.free)


def _captured(source: Source) -> Iterator[Part]:
    for device in (device for top in block_devices(source) for device in top.walk()):
        if device.mounts and device.fstype not in IMAGES:
            yield _part(device.mounts[0], device.fstype, device.fssize, device.fsused, device.fsavail)


def _part(mount_point: str, kind: str | None, size: int | None, used: int | None, available: int | None) -> Part:
    facts = {
        "mount_point": mount_point,
        "kind": kind,
        "size_bytes": size,
        "used_bytes": used,
        "available_bytes": available,
    }
    return Part("filesystem", mount_point, facts, identity=mount_point)
