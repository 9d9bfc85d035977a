"""Network adapters that are hardware. Bridges, tunnels and containers' links are not."""

from pathlib import Path

from collectors.finding import Finding, Part
from collectors.probes.pci import PciDevice, from_uevent, pci_devices
from collectors.source import Source, assignments, link_name, number_in, text_of

NETWORK_CLASS = "02"
KINDS = {"0200": "ethernet", "0280": "wifi"}
ETHERNET_FRAMES = 1


def collect(source: Source) -> Finding:
    cards, problem = pci_devices(source, NETWORK_CLASS)
    finding = Finding(problem=problem)
    unclaimed = dict(cards)
    for interface in sorted((source.root / "sys/class/net").glob("*")):
        device = interface / "device"
        if device.exists():
            # A virtio adapter is the child of its PCI device.
            on_bus = from_uevent(device) or from_uevent(device / "..")
            card = cards.get(on_bus.slot, on_bus) if on_bus else None
            finding.parts.append(_interface(interface, card))
            finding.identifiers.append(text_of(interface / "address"))
            unclaimed.pop(card.slot if card else "", None)
    finding.parts += [_card(card) for card in unclaimed.values()]
    return finding


def _interface(interface: Path, card: PciDevice | None) -> Part:
    device = interface / "device"
    driver = assignments(text_of(device / "uevent")).get("DRIVER") or link_name(device / "driver")
    usb_model = " ".join(filter(None, (text_of(device / ".." / name) for name in ("manufacturer", "product"))))
    wireless = (interface / "wireless").exists() or (interface / "phy80211").exists()
    speed = None if wireless else number_in(interface / "speed")
    return Part(
        "network_adapter",
        interface.name,
        {
            "model": card.model if card else usb_model,
            "kind": "wifi" if wireless else "ethernet" if number_in(interface / "type") == ETHERNET_FRAMES else None,
            "driver": driver,
            "link_up": text_of(interface / "carrier") == "1",
            "link_speed_mbps": speed if speed and speed > 0 else None,
        },
        # Not the MAC: Wi-Fi changes it for every network.
        identity=card.id if card else usb_model or driver or interface.name,
    )


def _card(card: PciDevice) -> Part:
    """A card with no interface: its driver is missing, or it belongs to a virtual machine."""
    facts = {"model": card.model, "kind": KINDS.get(card.device_class), "driver": card.driver}
    return Part("network_adapter", card.slot, facts, identity=card.id)
