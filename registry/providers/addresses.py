"""Which addresses are the public internet's. A chat must not be a way into the home network."""

from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from socket import AF_INET, AF_INET6

import psutil

# Ways of writing an IPv4 address within an IPv6 one: NAT64, and the old compatible and translated forms.
_WRAPPERS = [ip_network(prefix) for prefix in ("64:ff9b::/96", "::/96", "::ffff:0:0:0/96")]
_GLOBAL_UNICAST = ip_network("2000::/3")
HOME_PREFIX = 56  # what a provider delegates to one household


def is_public(text: str) -> bool:
    address = _unwrapped(ip_address(text.partition("%")[0]))
    if isinstance(address, IPv6Address) and (address not in _GLOBAL_UNICAST or address.teredo):
        return False
    return address.is_global and not address.is_multicast and not _is_on_own_network(address)


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    if isinstance(address, IPv4Address):
        return address
    if any(address in wrapper for wrapper in _WRAPPERS):
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_on_own_network(address: IPv4Address | IPv6Address) -> bool:
    """With IPv6, every device in a home has a global address."""
    for own in (own for addresses in psutil.net_if_addrs().values() for own in addresses):
        if own.family == (AF_INET if address.version == 4 else AF_INET6):
            size = HOME_PREFIX if address.version == 6 else own.netmask or 32
            if address in ip_network(f"{own.address.partition('%')[0]}/{size}", strict=False):
                return True
    return False
