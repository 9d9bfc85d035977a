import json
import string
import tempfile
from pathlib import Path

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from collectors.gather import gather
from collectors.scrub import scrub
from collectors.snapshot import Snapshot
from collectors.source import Capture
from tests.collectors.captures import SECRET, ata, block, collected, lsblk, only_message
from tests.machines import component, snapshot


@st.composite
def identifiers(draw):
    random = draw(st.randoms(use_true_random=True))

    def text(alphabet, length):
        return "".join(random.choices(alphabet, k=length))

    mac = text("abcdef", 1) + text("0123456789abcdef", 11)
    return {
        "serial": text(string.ascii_uppercase + string.digits, draw(st.integers(8, 20))),
        "wwn": "5" + text("0123456789abcdef", 15),
        "uuid": "-".join(text("0123456789abcdef", length) for length in (8, 4, 4, 4, 12)),
        "fat": "-".join(text("0123456789ABCDEF", 4) for _ in range(2)),
        "bare_mac": mac,
        "mac": draw(st.sampled_from(":-")).join(mac[n : n + 2] for n in range(0, 12, 2)),
        "machine_id": text("0123456789abcdef", 32),
        "user": text(string.ascii_lowercase, 9),
        "ip": str(draw(st.ip_addresses(network=draw(st.sampled_from(["192.168.0.0/16", "fd12:3456::/32"]))))),
    }


def leaks(planted, output):
    return [value for value in planted.values() if value.lower() in output.decode().lower()]


@settings(max_examples=40)
@given(identifiers())
def test_no_planted_identifier_reaches_a_snapshot(planted):
    mounts = ("/media/{user}/{fat}", "/run/media/{user}/{uuid}", "/srv/{user}", "/mnt/{serial}", "/mnt/{ip}")
    children = [
        {"name": f"sda{n}", "type": "part", "uuid": "{uuid}", "mountpoint": mount, "fsused": 1}
        for n, mount in enumerate((*mounts, "/var/log/journal/{machine_id}", "/mnt/luks-{uuid}"), 1)
    ]
    files = {
        "lsblk.json": lsblk(block("sda", "{serial}", wwn="0x{wwn}", model="Bridge {serial}", children=children)),
        "smartctl-sda.json": ata("{serial}", logical_unit_id="0x{wwn}", text="Serial Number: {serial}"),
        "smartctl-sdb.json": only_message(
            "/dev/disk/by-id/ata-X_{serial} at nqn.2014-08.org.x:{uuid}: {mac} {ip} lost"
        ),
        "root/etc/passwd": "{user}:x:1000:1000::/home/{user}:/bin/sh",
        "root/proc/version": "Linux version 6.8.0 ({user}@host)",
        "root/sys/class/net/enx{bare_mac}/address": "{mac}",
        "root/sys/class/net/enx{bare_mac}/device/uevent": "DRIVER=r8152",
        "root/sys/class/hwmon/hwmon0/name": "hid-{mac}-battery",
        "root/sys/class/hwmon/hwmon0/temp1_input": 30000,
    }
    text = json.dumps(files)
    for name, value in planted.items():
        text = text.replace(f"{{{name}}}", value)
    with tempfile.TemporaryDirectory() as folder:
        result = collected(Path(folder), json.loads(text))
    assert {part.entity_type for part in result.components} == {"disk", "filesystem", "network_adapter", "sensor"}
    assert result.collectors["smart"].status == "failed"
    assert leaks(planted, msgspec.json.encode(result)) == []
    assert scrub(result, SECRET) == result


def test_the_service_scrubs_what_a_careless_collector_posts(fresh):
    planted = {
        "serial": "WX12D80N4KLP",
        "mac": "a4:bb:6d:10:22:fe",
        "name": "a4bb6d1022fe",
        "uuid": "3f2b8c1e-77aa-4d02-9b1c-5e6f7a8b9c0d",
        "ip": "192.168.11.20",
        "user": "someuser",
    }
    disk = component("disk", "sda", serial=planted["serial"], model=f"WDC {planted['serial']}", note=planted["uuid"])
    adapter = component("network_adapter", f"enx{planted['name']}", address=planted["mac"], via=planted["ip"])
    outcomes = {"smart": {"status": "failed", "detail": f"/home/{planted['user']}/bin/smartctl is missing"}}
    fresh.ok("POST", "/v1/snapshots", snapshot("nas", components=[disk, adapter], collectors=outcomes))
    assert fresh.get("/v1/namespaces/machines/entities/nas.sda")["facts"]["model"]["value"] == "WDC [hidden]"
    assert [value for value in planted.values() if value.encode() in fresh.stored_bytes()] == []


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("kernel.release", "5.15.153.1-microsoft-standard-WSL2"),
        ("bios.version", "1.2.0.3"),
        ("cpu.model", "Intel(R) Core(TM) i7-1370P CPU @ 1.90GHz"),
        ("model", "WDC WD140EDFZ-11A0VA0"),
        ("pci_id", "10de:28a0"),
    ],
)
def test_honest_values_are_left_alone(key, value):
    posted = msgspec.convert(snapshot("any", facts={key: value}), Snapshot)
    assert scrub(posted, SECRET).facts == {key: value}


def test_a_disks_key_follows_it_and_depends_on_the_machines_secret(tmp_path):
    def keys(first, second):
        result = collected(tmp_path, {"lsblk.json": lsblk(block("sda", first), block("sdb", second))})
        return [part.key for part in result.components]

    one, two = keys("SERIAL-1", "SERIAL-2")
    assert one != two
    assert keys("SERIAL-2", "SERIAL-1") == [two, one]
    assert {one, two}.isdisjoint(part.key for part in gather(Capture(tmp_path), "other", b"another", 30).components)
