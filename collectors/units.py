"""Sizes as people read them."""

_SOLD_IN_TENS = ("capacity_bytes", "size_bytes", "written_bytes", "filesystem.")


def size_of_fact(key: str, count: float) -> str:
    """The key of a component's fact has its type in front."""
    return decimal_size(count) if any(part in key for part in _SOLD_IN_TENS) else binary_size(count)


def binary_size(count: float) -> str:
    """Memory is sold in powers of two: 64 GiB."""
    return _scaled(count, 1024, ("B", "KiB", "MiB", "GiB", "TiB", "PiB")).replace(".0 ", " ")


def decimal_size(count: float) -> str:
    """Disks are sold in powers of ten: 2.0 TB."""
    return _scaled(count, 1000, ("B", "kB", "MB", "GB", "TB", "PB"))


def _scaled(count: float, step: int, units: tuple[str, ...]) -> str:
    power = 0
    while round(count) >= step and power < len(units) - 1:
        count /= step
        power += 1
    return f"{count:.{1 if power and count < 100 else 0}f} {units[power]}"
