"""The household that the questions are about. The owner's machine is `studio`."""

from datetime import UTC, datetime

from tests.machines import component, snapshot
from tests.service import ME

GIB = 2**30
SOUND = {"smart.state": "read", "smart.passed": True, "health": "good"}

STUDIO = {
    "os.name": "Fedora Linux 42",
    "kernel.release": "6.14.9-300.fc42",
    "kernel.architecture": "x86_64",
    "cpu.model": "AMD Ryzen 9 7900",
    "cpu.physical_cores": 12,
    "cpu.logical_cpus": 24,
    "cpu.sockets": 1,
    "cpu.threads_per_core": 2,
    "cpu.max_mhz": 5400,
    "cpu.cache.l3_bytes": 64 * 2**20,
    "cpu.temperature_c": 47,
    "cpu.instruction_sets": ["AVX2", "AVX-512"],
    "memory.total_bytes": 96 * GIB,
    "memory.kind": "DDR5",
    "memory.available_bytes": 71 * GIB,
    "swap.total_bytes": 8 * GIB,
    "board.vendor": "ASRock",
    "board.model": "B650M Pro RS",
    "bios.version": "3.25",
}
STUDIO_PARTS = [
    component("gpu", "gpu0", model="GeForce RTX 4070", driver="nvidia", memory_bytes=12 * GIB, temperature_c=58),
    component(
        "disk",
        "nvme0n1",
        **{"model": "KIOXIA EXCERIA PRO", "kind": "nvme", "capacity_bytes": 1_000_204_886_016, **SOUND},
        temperature_c=44,
        power_on_hours=5230,
        percentage_used=7,
        media_errors=0,
    ),
    component("filesystem", "root", mount_point="/", kind="btrfs", size_bytes=990 * 10**9, available_bytes=415 * 10**9)
    | {"name": "/"},
    component("network_adapter", "eno1", model="Intel I226-V", kind="ethernet", driver="igc", link_speed_mbps=2500),
    component("network_adapter", "wlp9s0", model="MediaTek MT7922", kind="wifi", driver="mt7921e"),
    component("fan", "fan1", speed_rpm=860),
]
CELLAR = {
    "os.name": "Ubuntu 24.04 LTS",
    "kernel.release": "6.8.0-79-generic",
    "cpu.model": "Intel Celeron J4125",
    "cpu.physical_cores": 4,
    "cpu.logical_cpus": 4,
    "memory.total_bytes": 8 * GIB,
}
CELLAR_PARTS = [
    component(
        "disk",
        "sda",
        **{"model": "TOSHIBA MG08ACA16TE", "kind": "hdd", "capacity_bytes": 16_000_900_661_248, **SOUND},
        temperature_c=33,
        power_on_hours=12_800,
        reallocated_sectors=0,
    ),
    component(
        "disk",
        "sdb",
        **{"model": "WDC WD60EFRX", "kind": "hdd", "capacity_bytes": 6_001_175_126_016, **SOUND, "health": "degraded"},
        temperature_c=38,
        power_on_hours=51_900,
        reallocated_sectors=312,
        pending_sectors=9,
    ),
]
NO_SENSORS = {"sensors": {"status": "absent", "detail": "The kernel shows no sensors."}}
EARLIER = {"kernel.release": "6.13.5-200.fc41", "os.name": "Fedora Linux 41", "memory.total_bytes": 48 * GIB}

SNAPSHOTS = [
    snapshot("studio", datetime(2026, 3, 2, 9, tzinfo=UTC), STUDIO | EARLIER, STUDIO_PARTS),
    snapshot("studio", datetime(2026, 8, 20, 9, tzinfo=UTC), STUDIO, STUDIO_PARTS),
    snapshot("cellar", datetime(2026, 8, 20, 9, tzinfo=UTC), CELLAR, CELLAR_PARTS, NO_SENSORS),
]
PROFILE = {
    "nickname": {"value": "Kitsune"},
    "birthday": {"value": "1988-11-03"},
    "shell": {"value": "zsh", "labels": ["シェル"]},
    "favorite_food": {"value": "okonomiyaki", "labels": ["好きな食べ物"]},
}
PROJECTS = {
    "hotaru": {
        "backup_schedule": {"value": "nightly at 03:00", "labels": ["バックアップ予定"]},
        "license_renewal": {"value": "2027-05-14", "labels": ["ライセンス更新日"]},
        "port": {"value": 8443, "labels": ["ポート"]},
    },
    "tsubame": {"port": {"value": 9090, "labels": ["ポート"]}},
}
RELATIONS = [
    ("projects/hotaru", "runs_on", "machines/cellar", ["稼働先"]),
    ("projects/tsubame", "depends_on", "projects/hotaru", ["依存先"]),
]
SINCE = {"valid_from": "2026-01-15T09:00:00Z"}


def move_in(service):
    for taken in SNAPSHOTS:
        service.ok("POST", "/v1/snapshots", taken)
    service.ok(
        "PUT", "/v1/namespaces/machines/entities/cellar", {"entity_type": "machine", "aliases": ["NAS", "倉庫サーバー"]}
    )
    service.ok("PUT", f"{ME}/facts/city", {"value": "Kobe", **SINCE})
    service.ok("PUT", f"{ME}/facts/city", {"value": "Sapporo", "valid_from": "2026-07-01T09:00:00Z"})
    for key, fact in PROFILE.items():
        service.ok("PUT", f"{ME}/facts/{key}", fact | SINCE)
    service.ok("PUT", "/v1/namespaces/projects", {})
    for project, facts in PROJECTS.items():
        path = f"/v1/namespaces/projects/entities/{project}"
        service.ok("PUT", path, {"entity_type": "project", "aliases": ["蛍アプリ"] if project == "hotaru" else []})
        for key, fact in facts.items():
            service.ok("PUT", f"{path}/facts/{key}", fact | SINCE)
    for relation in RELATIONS:
        service.ok(
            "POST",
            "/v1/relations",
            dict(zip(("subject", "predicate", "object", "labels"), relation, strict=True)) | SINCE,
        )
