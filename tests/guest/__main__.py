"""`make guest`: the installed product under a real systemd, in a QEMU guest with a SATA disk and an NVMe drive.

It needs Debian, with qemu-system-x86, busybox-static, cpio, kmod, pciutils, smartmontools and systemd, and takes a
few minutes. The guest has no network, and sees this machine's /usr, Python and checkout read-only.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from registry.providers.granite_files import model_folder
from tests.service import ROOT

HERE = Path(__file__).parent
MODULES = ("virtio_pci", "9pnet_virtio", "9p", "nvme", "ahci", "sd_mod", "drivetemp", "bochs", "e1000e")
SATA_SERIAL, NVME_SERIAL, BOARD_SERIAL = "GUESTSATA4471", "GUESTNVME9082", "GUESTBOARD5530"
WWN, EUI64, MAC = "5000c500a1b2c3d4", "0025385b71b0a9e2", "52:54:00:9a:7c:3e"
UUID = "7d1f0c52-38be-4a69-9e07-b4c2d8f1a6e3"
IDENTIFIERS = (SATA_SERIAL, NVME_SERIAL, BOARD_SERIAL, WWN, EUI64, MAC, MAC.replace(":", ""), UUID)


def shell(command, folder):
    return subprocess.check_output(command, shell=True, cwd=folder, text=True)


def unpacked_kernel():
    folder = Path(sys.prefix, "guest-kernel")
    if not (folder / "boot").exists():
        folder.mkdir(exist_ok=True)
        package = shell("apt-cache depends linux-image-amd64", folder).split("Depends: ")[1].split()[0]
        shell(f"apt-get download -qq {package} && dpkg-deb -x {package}*.deb . && rm *.deb", folder)
    [image] = folder.glob("boot/vmlinuz-*")
    return folder, image


def build_initramfs(work, kernel, release, shares):
    (tree := work / "initramfs").mkdir()
    shell(f"/sbin/depmod -b . {release}", kernel)
    needed = shell(f"/sbin/modprobe -d . -S {release} --show-depends -a {' '.join(MODULES)}", kernel).splitlines()
    modules = dict.fromkeys(line.split()[1] for line in needed if line.startswith("insmod"))
    for number, module in enumerate(modules):
        shutil.copy(kernel / module, tree / f"{number:02}.ko")
    for file in (shutil.which("busybox"), HERE / "init", HERE / "scenario"):
        shutil.copy(file, tree)
    (tree / "shares").write_text("".join(f"{tag} {path}\n" for tag, path in shares.items()))
    (tree / "environment").write_text(f"PATH={Path(sys.executable).parent}:/usr/bin:/bin\nLKR_TOOL_TIMEOUT=120\n")
    shell("find . | cpio --quiet -o -H newc > ../initramfs.cpio", tree)


def boot(work, image, shares):
    shell("truncate -s 1G sata.img nvme.img && mkdir out", work)
    options = [
        *("-M", "q35", "-m", "2G", "-smp", "2", "-cpu", "max", "-display", "none", "-no-reboot", "-serial", "stdio"),
        *(
            "-kernel",
            image,
            "-initrd",
            "initramfs.cpio",
            "-append",
            "console=ttyS0 quiet panic=-1 systemd.firstboot=no",
        ),
        *("-drive", "if=none,id=a,format=raw,file=sata.img", "-drive", "if=none,id=b,format=raw,file=nvme.img"),
        *("-device", f"ide-hd,drive=a,serial={SATA_SERIAL},wwn=0x{WWN}"),
        *("-device", f"nvme,serial={NVME_SERIAL}", "-device", f"nvme-ns,drive=b,eui64=0x{EUI64}"),
        *("-netdev", "hubport,id=n,hubid=0", "-device", f"e1000e,netdev=n,mac={MAC},romfile="),
        *("-smbios", f"type=1,serial={BOARD_SERIAL},uuid={UUID}"),
        *("-virtfs", "local,path=out,mount_tag=out,security_model=none"),
    ]
    for tag, path in shares.items():
        options += ["-virtfs", f"local,path={path},mount_tag={tag},security_model=none,readonly=on,multidevs=remap"]
    subprocess.run(["qemu-system-x86_64", *options], cwd=work, stdin=subprocess.DEVNULL, check=True, timeout=1800)


def faults(out):
    if not (out / "finished").exists():
        yield "the scenario stopped early"
        return
    if "denied" not in (out / "before").read_text():
        yield "an ordinary user was not told that SMART is denied"
    answer = (out / "answer").read_text()
    yield from (
        f"no health for {m}"
        for m in ("QEMU HARDDISK", "QEMU NVMe Ctrl")
        if f"({m}) on guest is in good health" not in answer
    )
    if "goldfish" not in (out / "recalled").read_text():
        yield "the embedder did not work under the unit"
    visible = (out / "visible").read_text().lower()
    yield from (f"the guest did not have {v}" for v in (SATA_SERIAL, NVME_SERIAL, WWN, MAC) if v.lower() not in visible)
    stored = b"".join(file.read_bytes() for file in (out / "kept").rglob("*") if file.is_file()).lower()
    if b"qemu harddisk" not in stored:
        yield "the data folder was not copied"
    yield from (f"{value} was stored" for value in IDENTIFIERS if value.lower().encode() in stored)


with tempfile.TemporaryDirectory() as scratch:
    work = Path(scratch)
    shutil.copytree(model_folder(), work / "models" / model_folder().name, copy_function=shutil.copyfile)
    for folder in (work, *(work / "models").glob("**")):
        folder.chmod(0o755)  # the guest's owner is not this machine's user
    shares = {"usr": "/usr", "python": sys.base_prefix, "project": ROOT, "models": work / "models"}
    kernel, image = unpacked_kernel()
    build_initramfs(work, kernel, image.name.removeprefix("vmlinuz-"), shares)
    boot(work, image, shares)
    found = list(faults(work / "out"))
sys.exit("\n".join(found) or print("The guest run holds."))
