"""What only NVIDIA's own tool knows about its cards: the retail name, memory, temperature and driver version."""

import re
from typing import TYPE_CHECKING

from collectors.finding import Finding, Part
from collectors.probes.pci import full_slot
from collectors.source import Source, Tool, Unavailable

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

NVIDIA_SMI = Tool(("nvidia-smi", "-q", "-x"), "NVIDIA's driver if there is an NVIDIA card", "nvidia-smi.xml")


def collect(source: Source) -> Finding:
    text = source.output(NVIDIA_SMI)
    from xml.etree.ElementTree import ParseError, fromstring  # only machines with the tool pay for the import

    try:
        log = fromstring(text.strip())
    except ParseError:
        raise Unavailable("failed", 'nvidia-smi printed no valid XML. Run "nvidia-smi -q -x" to see it.') from None
    cards = log.findall("gpu")
    return Finding(
        parts=[_part(card, log, f"gpu{number}") for number, card in enumerate(cards)],
        identifiers=[card.findtext(field) for card in cards for field in ("serial", "uuid", "pdi")],
    )


def _part(card: "Element", log: "Element", name: str) -> Part:
    def number(path: str) -> int | None:
        match = re.match(r"\d+", card.findtext(path, ""))  # "12288 MiB", or "N/A"
        return int(match[0]) if match else None

    ids = card.findtext("pci/pci_device_id", "").lower().removeprefix("0x")  # the device's, then the vendor's
    pci_id = f"{ids[4:]}:{ids[:4]}" if len(ids) == 8 else None
    model = card.findtext("product_name")
    slot = card.findtext("pci/pci_bus_id") or card.get("id")
    memory = number("fb_memory_usage/total")
    return Part(
        "gpu",
        name,
        {
            "model": model,
            "pci_id": pci_id,
            "driver": "nvidia",
            "driver_version": log.findtext("driver_version"),
            "cuda_version": log.findtext("cuda_version"),
            "memory_bytes": memory and memory * 2**20,
            "temperature_c": number("temperature/gpu_temp"),
        },
        identity=pci_id or model or name,
        handles=(f"slot:{full_slot(slot)}",) if slot else (),
    )
