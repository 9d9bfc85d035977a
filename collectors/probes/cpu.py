"""The processor: names and caches from lscpu, counts from sysfs, features from py-cpuinfo."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from collectors.finding import Finding, RawFacts
from collectors.source import Source, Tool, Unavailable, number_in, text_of

LSCPU = Tool(("lscpu", "-J"), "util-linux", "lscpu.json")
# Not all of "cpu.": the temperature is the sensor collector's.
COVERS = (
    *("cpu.model", "cpu.vendor", "cpu.cache.", "cpu.instruction_sets", "cpu.hypervisor", "cpu.max_mhz"),
    *("cpu.performance_cores", "cpu.efficiency_cores", "cpu.offline_cpus"),
)

# The kernel's flags that decide which build of a model runtime runs, and how fast, with their usual names.
INSTRUCTION_SETS = {
    "sse4_2": "SSE4.2",
    "avx": "AVX",
    "avx2": "AVX2",
    "fma": "FMA",
    "f16c": "F16C",
    "avx_vnni": "AVX-VNNI",
    "avx512f": "AVX-512",
    "avx512_vnni": "AVX-512 VNNI",
    "avx512_bf16": "AVX-512 BF16",
    "avx512_fp16": "AVX-512 FP16",
    "amx_int8": "AMX INT8",
    "amx_bf16": "AMX BF16",
    "neon": "NEON",
    "asimd": "NEON",
    "asimdhp": "FP16",
    "asimddp": "DotProd",
    "i8mm": "I8MM",
    "bf16": "BF16",
    "sve": "SVE",
    "sve2": "SVE2",
    "sme": "SME",
    "lsx": "LSX",
    "lasx": "LASX",
    "vx": "VX",
    "vxe": "VXE",
}

Fields = dict[str, list[str]]


def collect(source: Source) -> Finding:
    problem = None
    try:
        fields = parse_lscpu(source.output(LSCPU))
    except Unavailable as error:
        fields, problem = {}, error
    except (ValueError, LookupError, TypeError):
        fields, problem = {}, Unavailable("failed", 'lscpu printed no valid JSON. Run "lscpu -J" to see it.')
    cpuinfo = text_of(source.root / "proc/cpuinfo") or ""
    facts = _known(_from_cpuinfo(cpuinfo))
    facts |= _known(_from_lscpu(fields))
    facts |= _known(_from_sysfs(source.root / "sys/devices"))
    # Before Linux 6.0, each cluster of a big.LITTLE chip is numbered as a package of its own.
    if len(set(fields.get("Model name") or [])) > 1 or len(set(re.findall(r"CPU part\s*: (\S+)", cpuinfo))) > 1:
        facts["cpu.sockets"] = 1
    return Finding(facts, problem=problem)


def _known(facts: RawFacts) -> dict[str, Any]:
    return {key: value for key, value in facts.items() if value}


def parse_lscpu(text: str) -> Fields:
    """Every value of every field. A machine with several kinds of core repeats some fields for each."""

    def walk(entries: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
        for entry in entries:
            yield entry
            yield from walk(entry.get("children", []))

    fields = defaultdict(list)
    for entry in walk(json.loads(text)["lscpu"]):
        if entry["data"] not in (None, "", "-"):
            fields[entry["field"].strip().removesuffix(":")].append(" ".join(str(entry["data"]).split()))
    if "Architecture" not in fields:
        raise Unavailable("failed", 'The output of lscpu is translated. Capture it with "LC_ALL=C lscpu -J".')
    return dict(fields)


def _from_lscpu(fields: Fields) -> RawFacts:
    def numbers(*names: str) -> list[int]:
        values = next((fields[name] for name in names if name in fields), [])
        return [round(float(value)) for value in values if re.fullmatch(r"\d+(\.\d+)?", value)]

    def first(*names: str) -> str:
        return next((fields[name][0] for name in names if name in fields), "")

    logical = len(_cpu_list(first("On-line CPU(s) list")))
    threads = max(numbers("Thread(s) per core"), default=0)
    sockets = max(numbers("Socket(s)"), default=0)
    groups = zip(numbers("Core(s) per socket", "Core(s) per cluster"), numbers("Socket(s)", "Cluster(s)"), strict=False)
    cores = sum(each * count for each, count in groups)
    return {
        "cpu.model": " + ".join(dict.fromkeys(fields.get("Model name", []))),
        "cpu.vendor": " + ".join(dict.fromkeys(fields.get("Vendor ID", []))),
        "cpu.hypervisor": first("Hypervisor vendor"),
        "cpu.max_mhz": max(numbers("CPU max MHz"), default=0),
        "cpu.logical_cpus": logical,
        "cpu.offline_cpus": len(_cpu_list(first("Off-line CPU(s) list"))),
        "cpu.threads_per_core": threads,
        "cpu.sockets": sockets,
        # lscpu multiplies out an even layout, which offline CPUs and mainframe partitions do not have.
        "cpu.physical_cores": logical if threads == 1 else cores if cores <= logical <= cores * threads else None,
        "cpu.instruction_sets": _instruction_sets(first("Flags").split()),
        **{f"cpu.cache.{n.lower()}_bytes": _bytes(first(f"{n} cache", n)) for n in ("L1d", "L1i", "L2", "L3")},
    }


def _from_sysfs(devices: Path) -> RawFacts:
    """Counted, never multiplied: an i7-1370P has 20 CPUs and 2 threads a core, but 14 cores."""
    folder = devices / "system/cpu"
    online = _cpu_list(text_of(folder / "online") or "")
    topologies = {
        number: path
        for path in folder.glob("cpu[0-9]*/topology")
        if (number := int(path.parent.name.removeprefix("cpu"))) in online
        or (not online and text_of(path.parent / "online") != "0")
    }
    cores = {_siblings(path, "thread").intersection(topologies) or frozenset([n]) for n, path in topologies.items()}
    # Some firmware numbers no packages; the CPUs that share one still list each other.
    packages = {number_in(path / "physical_package_id") for path in topologies.values()}
    sockets = packages if packages.isdisjoint({None, -1}) else {_siblings(p, "core") for p in topologies.values()}

    def cores_of(kind: str) -> int:
        cpus = _cpu_list(text_of(devices / kind / "cpus") or "")
        return sum(core <= cpus for core in cores)

    return {
        "cpu.logical_cpus": len(topologies),
        "cpu.physical_cores": len(cores),
        "cpu.threads_per_core": max(map(len, cores), default=0),
        "cpu.sockets": len(sockets - {frozenset()}),
        "cpu.performance_cores": cores_of("cpu_core"),
        "cpu.efficiency_cores": cores_of("cpu_atom"),
    }


def _siblings(topology: Path, level: str) -> frozenset[int]:
    mask = int((text_of(topology / f"{level}_siblings") or "0").replace(",", ""), 16)
    listed = _cpu_list(text_of(topology / f"{level}_siblings_list") or "")
    return listed or frozenset(cpu for cpu in range(mask.bit_length()) if mask >> cpu & 1)


def _from_cpuinfo(text: str) -> RawFacts:
    if not text:
        return {}
    # py-cpuinfo's public call starts a second Python and sleeps for a second. This is the parser inside it.
    from cpuinfo import cpuinfo

    cpuinfo.DataSource.has_proc_cpuinfo = staticmethod(lambda: True)
    cpuinfo.DataSource.cat_proc_cpuinfo = staticmethod(lambda: (0, text))
    info = cpuinfo._get_cpu_info_from_proc_cpuinfo()
    # RISC-V has no model name and no flags, but a core name and the letters of its extensions.
    core = re.search(r"(?m)^uarch\s*: (.+)", text)
    vector = re.search(r"(?m)^isa\s*: rv\d+[a-z]*v", text)
    return {
        "cpu.model": info.get("brand_raw") or (core and core[1]),
        "cpu.vendor": info.get("vendor_id_raw"),
        "cpu.family": info.get("family"),
        "cpu.model_number": info.get("model"),
        "cpu.stepping": info.get("stepping"),
        "cpu.instruction_sets": ["RVV"] if vector else _instruction_sets(info.get("flags", [])),
    }


def _instruction_sets(flags: list[str]) -> list[str]:
    return list(dict.fromkeys(name for flag, name in INSTRUCTION_SETS.items() if flag in flags))


def _cpu_list(text: str) -> frozenset[int]:
    """The CPUs in a list such as 0-3,8."""
    ranges = re.findall(r"(\d{1,5})(?:-(\d{1,5}))?", text)
    return frozenset(cpu for low, high in ranges for cpu in range(int(low), int(high or low) + 1))


def _bytes(size: str) -> int | None:
    """lscpu rounds to one decimal. Before 2.34 it wrote "32K" for one instance, which is not the total."""
    match = re.match(r"([\d.]+) ([KMG])iB", size)
    return round(float(match[1]) * 1024 ** ("KMG".index(match[2]) + 1)) if match else None
