"""Quantities, written for people."""


def duration(seconds: float) -> str:
    scales = [(1, "s"), (1e-3, "ms"), (1e-6, "µs")]
    scale, unit = next(((s, u) for s, u in scales if seconds >= s * 0.9995), (1e-9, "ns"))
    return f"{seconds / scale:.3g} {unit}"


def size(nbytes: int) -> str:
    scales = [(2**30, "GiB"), (2**20, "MiB"), (2**10, "KiB")]
    scale, unit = next(((s, u) for s, u in scales if nbytes >= s), (1, "B"))
    return f"{nbytes / scale:.4g} {unit}"
