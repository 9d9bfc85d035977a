from pathlib import Path

import pytest

from tests.collectors.captures import LSPCI, NVIDIA_SMI, block, collected, lsblk, lscpu, parts


def under(folder, **files):
    return {f"root/{folder}/{name}": content for name, content in files.items()}


def topology(*cores, packages=None):
    """Each core is the list of its CPUs."""
    files = {}
    for number, core in enumerate(cores):
        for cpu in core:
            files |= under(
                f"sys/devices/system/cpu/cpu{cpu}/topology",
                thread_siblings_list=",".join(map(str, core)),
                physical_package_id=packages[number] if packages else 0,
            )
    return files


def counts(snapshot):
    return [snapshot.facts[f"cpu.{name}"] for name in ("logical_cpus", "physical_cores", "threads_per_core", "sockets")]


def test_a_hybrid_cpu_is_counted_and_not_multiplied(tmp_path):
    kinds = under("sys/devices", **{"cpu_core/cpus": "0-3", "cpu_atom/cpus": "4-6"})
    snapshot = collected(tmp_path, topology([0, 1], [2, 3], [4], [5], [6]) | kinds)
    assert counts(snapshot) == [7, 5, 2, 1]
    assert (snapshot.facts["cpu.performance_cores"], snapshot.facts["cpu.efficiency_cores"]) == (2, 3)


def test_offline_cpus_are_not_counted(tmp_path):
    files = topology([0, 2], [1, 3], packages=[0, 1]) | under("sys/devices/system/cpu", online="0-2")
    assert counts(collected(tmp_path, files)) == [3, 2, 2, 2]


def test_big_little_is_one_socket_with_both_names(tmp_path):
    names = lscpu(("Model name", "Cortex-A55"), ("Model name", "Cortex-A76"), ("Flags", "fp asimd asimddp"))
    snapshot = collected(tmp_path, topology([0], [1], [2], packages=[0, 0, 1]) | {"lscpu.json": names})
    assert counts(snapshot) == [3, 3, 1, 1]
    assert snapshot.facts["cpu.model"] == "Cortex-A55 + Cortex-A76"
    assert snapshot.facts["cpu.instruction_sets"] == ["NEON", "DotProd"]


def test_nested_lscpu_with_clusters_is_read_alone(tmp_path):
    cores = lscpu(("Thread(s) per core", "2"), ("Core(s) per cluster", "4"), ("Cluster(s)", "2"), ("L3", "32 MiB"))
    listing = lscpu(("On-line CPU(s) list", "0-15"))
    listing["lscpu"][1]["children"] = cores["lscpu"]
    facts = collected(tmp_path, {"lscpu.json": listing}).facts
    assert (facts["cpu.physical_cores"], facts["cpu.cache.l3_bytes"]) == (8, 32 * 2**20)


def test_translated_lscpu_is_refused_with_advice(tmp_path):
    snapshot = collected(tmp_path, {"lscpu.json": {"lscpu": [{"field": "アーキテクチャ:", "data": "x86_64"}]}})
    assert "LC_ALL=C" in snapshot.collectors["cpu"].detail


@pytest.mark.parametrize(
    ("cpuinfo", "model", "sets"),
    [
        ("model name\t: Example 5600G\nflags\t\t: fpu avx avx2 fma\n", "Example 5600G", ["AVX", "AVX2", "FMA"]),
        ("isa\t\t: rv64imafdcv_zicsr\nuarch\t\t: thead,c910\n", "thead,c910", ["RVV"]),
    ],
)
def test_without_lscpu_the_model_comes_from_cpuinfo(tmp_path, cpuinfo, model, sets):
    facts = collected(tmp_path, under("proc", cpuinfo=f"processor\t: 0\n{cpuinfo}")).facts
    assert (facts["cpu.model"], facts["cpu.instruction_sets"]) == (model, sets)


@pytest.mark.parametrize("files", [{}, dict.fromkeys(("lsblk.json", "lspci.txt", "nvidia-smi.xml"), "")])
def test_an_empty_capture_holds_nothing_of_this_machine_and_retires_nothing(tmp_path, files):
    snapshot = collected(tmp_path, files)
    assert (snapshot.facts, snapshot.components) == ({}, [])
    assert {outcome.status for outcome in snapshot.collectors.values()} == {"absent"}


def test_memory_and_swap(tmp_path):
    meminfo = "MemTotal: 8000 kB\nMemFree: 1000 kB\nMemAvailable: 5000 kB\nSwapTotal: 2000 kB\nSwapFree: 1500 kB"
    assert collected(tmp_path, under("proc", meminfo=meminfo)).facts == {
        "memory.total_bytes": 8000 * 1024,
        "memory.available_bytes": 5000 * 1024,
        "swap.total_bytes": 2000 * 1024,
        "swap.used_bytes": 500 * 1024,
    }


def test_a_board_makers_placeholders_are_not_facts(tmp_path):
    dmi = under(
        "sys/class/dmi/id",
        sys_vendor="To Be Filled By O.E.M.",
        product_name="Default string",
        board_name="B650M Pro",
        bios_date="03/14/2025",
        chassis_type=3,
    )
    expected = {"board.model": "B650M Pro", "bios.date": "2025-03-14", "machine.kind": "desktop"}
    assert collected(tmp_path, dmi).facts == expected


def test_an_arm_board_is_named_by_its_device_tree(tmp_path):
    files = under("sys/firmware/devicetree/base", model="Raspberry Pi 5 Model B Rev 1.0\0")
    assert collected(tmp_path, files).facts["machine.model"] == "Raspberry Pi 5 Model B Rev 1.0"


def test_a_card_that_two_tools_report_is_one_gpu(tmp_path):
    snapshot = collected(tmp_path, {"lspci.txt": LSPCI, "nvidia-smi.xml": NVIDIA_SMI})
    assert [(gpu["model"], gpu["driver"], gpu.get("memory_bytes")) for gpu in parts(snapshot, "gpu").values()] == [
        ("Intel Raptor Lake-P [Iris Xe Graphics]", "i915", None),
        ("NVIDIA GeForce RTX 4060 Laptop GPU", "nvidia", 8188 * 2**20),
    ]
    assert list(parts(snapshot, "network_adapter").values()) == [
        {"model": "Intel Wi-Fi 6 AX200", "kind": "wifi", "driver": "iwlwifi"}
    ]


def test_an_integrated_radeon_has_its_retail_name_and_memory(tmp_path):
    uevent = "DRIVER=amdgpu\nPCI_CLASS=30000\nPCI_ID=1002:15BF\nPCI_SLOT_NAME=0000:c4:00.0"
    files = under("sys/bus/pci/devices/0000:c4:00.0", uevent=uevent, revision="0xc4", mem_info_vram_total=2**31)
    files["root/usr/share/libdrm/amdgpu.ids"] = "15BF,\tC3,\tAMD Radeon 760M\n15BF,\tC4,\tAMD Radeon 780M"
    [gpu] = parts(collected(tmp_path, files), "gpu").values()
    assert (gpu["model"], gpu["driver"], gpu["memory_bytes"]) == ("AMD Radeon 780M", "amdgpu", 2**31)


def test_partitions_and_filesystems_through_luks_and_over_two_disks(tmp_path):
    home = {"name": "vg-home", "type": "lvm", "fstype": "ext4", "mountpoints": ["/home"], "fsused": "700"}
    swap = {"name": "nvme0n1p1", "type": "part", "size": 50, "fstype": "swap", "mountpoint": "[SWAP]"}
    luks = {"name": "nvme0n1p2", "type": "part", "size": 900, "fstype": "crypto_LUKS", "children": [home]}
    devices = (block("nvme0n1", children=[swap, luks]), block("sda", children=[home]), block("zram0"))
    snapshot = collected(tmp_path, {"lsblk.json": lsblk(*devices)})
    disks = parts(snapshot, "disk")
    assert disks.keys() == {"nvme0n1", "sda"}
    assert disks["nvme0n1"].items() >= {"partitions": 2, "partition.2.size_bytes": 900}.items()
    assert disks["nvme0n1"]["partition.2.mount_points"] == ["/home"]
    assert parts(snapshot, "filesystem") == {"/home": {"mount_point": "/home", "kind": "ext4", "used_bytes": 700}}


def test_sensors_of_one_name_stay_apart_and_unwired_ones_have_no_reading(tmp_path):
    files = {}
    for number, chip in enumerate(
        [
            {"name": "nvme", "device": Path("../../nvme0"), "temp1_input": 31850, "temp1_label": "Composite"},
            {"name": "nvme", "device": Path("../../nvme1"), "temp1_input": 44850, "temp1_label": "Composite"},
            {
                "name": "k10temp",
                "temp1_input": 71000,
                "temp1_label": "Tctl",
                "temp2_input": 51000,
                "temp2_label": "Tdie",
            },
            {"name": "it8688", "temp1_input": -128000, "fan1_input": 940},
            {"name": "drivetemp", "temp1_input": 30000},
        ]
    ):
        files |= under(f"sys/class/hwmon/hwmon{number}", **chip)
    snapshot = collected(tmp_path, files)
    assert {name: facts.get("temperature_c") for name, facts in parts(snapshot, "sensor").items()} == {
        "nvme0 Composite": 31.85,
        "nvme1 Composite": 44.85,
        "k10temp Tctl": 71,
        "k10temp Tdie": 51,
        "it8688 temp1": None,
    }
    assert len({part.key for part in snapshot.components}) == len(snapshot.components)
    assert parts(snapshot, "fan")["it8688 fan1"]["speed_rpm"] == 940
    assert snapshot.facts["cpu.temperature_c"] == 51


def test_a_thermal_zone_gives_the_cpu_temperature_when_hwmon_does_not(tmp_path):
    files = under("sys/class/thermal/thermal_zone0", type="cpu-thermal", temp=48200)
    assert collected(tmp_path, files).facts == {"cpu.temperature_c": 48}
