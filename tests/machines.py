"""Small snapshots to post."""

COVERED = {"all": {"status": "ok", "covers": ["cpu.", "os.", "kernel.", "memory.", "disk", "gpu"]}}


def day(number):
    return f"2026-06-{number:02}T09:00:00Z"


def component(entity_type, name, /, **facts):
    return {"entity_type": entity_type, "key": name, "name": name, "facts": facts}


def snapshot(machine, when=10, facts=(), components=(), collectors=COVERED):
    return {
        "schema": 1,
        "machine": machine,
        "collected_at": day(when) if isinstance(when, int) else when.isoformat(),
        "facts": dict(facts),
        "components": list(components),
        "collectors": collectors,
    }


ATELIER = snapshot(
    "atelier",
    facts={
        "os.name": "Linux Mint 22.1",
        "kernel.release": "6.8.0-60-generic",
        "cpu.model": "AMD Ryzen 7 7840U",
        "cpu.physical_cores": 8,
        "cpu.logical_cpus": 16,
        "memory.total_bytes": 64 * 2**30,
    },
    components=[
        component("disk", "nvme0n1", model="WD Black SN770", kind="nvme", capacity_bytes=2_000_398_934_016),
        component("gpu", "gpu0", model="AMD Radeon 780M", driver="amdgpu", memory_bytes=4 * 2**30),
    ],
)
