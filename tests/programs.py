"""Random playground programs, with what torch makes of each step."""

import random
import warnings
from math import prod

import torch

from tests.layouts import random_target

SIZES = [0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 4, 4, 5, 6]
NOT_FUNCTIONS = {"view", "contiguous", "expand", "repeat", "unfold"}
SPREADS = {"view", "reshape", "permute", "expand", "repeat", "flip"}
MAX_ELEMENTS = 400


def arguments(rng, x):
    """For each operation, a function that draws its arguments: mostly valid, sometimes not."""
    rank, slip = x.ndim, lambda: rng.random() < 0.04

    def axis(extra=0):
        n = max(rank + extra, 1) + slip()
        return rng.randrange(-n, n)

    def axes(count):
        return tuple(axis() if slip() else a - rank * rng.randint(0, 1) for a in order(count))

    def order(count):
        return rng.sample(range(rank), min(count, rank))

    def sizes(count):
        shape = random_target(rng, count + slip())
        for _ in range((rng.random() < 0.3) + slip() if shape else 0):
            shape[rng.randrange(len(shape))] = -1
        return tuple(shape)

    def small(low=0):
        return rng.randint(low - slip(), 3)

    def smalls(count):
        return tuple(small() if rng.random() < 0.3 else rng.randint(1, 2) for _ in range(count))

    def unflatten():
        dim = axis()
        return {"dim": dim, "sizes": sizes(x.shape[dim] if -rank <= dim < rank else 1)}

    def expand():
        kept = [small() if n == 1 or slip() else rng.choice([n, -1]) for n in x.shape]
        return {"size": (*smalls(rng.randint(0, 1)), *kept[slip() :])}

    def movedim(n):
        pair = (axes(n), axes(n)) if n else (axis(), axis())
        return dict(zip(["source", "destination"], pair))

    def formats():
        options = [torch.contiguous_format] + [torch.channels_last] * 3 * (rank == 4 or slip())
        return rng.choice([{}, {"memory_format": rng.choice(options)}])

    def some(**optional):
        return dict(list(optional.items())[: rng.randint(0, len(optional))])

    return {
        "view": lambda: {"size": sizes(x.numel())},
        "reshape": lambda: {"shape": sizes(x.numel())},
        "flatten": lambda: some(start_dim=axis(), end_dim=axis()),
        "unflatten": unflatten,
        "contiguous": formats,
        "clone": formats,
        "t": dict,
        "transpose": lambda: {"dim0": axis(), "dim1": axis()},
        "permute": lambda: {"dims": axes(rank - slip() * bool(rank))},
        "movedim": lambda: movedim(rng.randint(0, 2)),
        "squeeze": lambda: some(dim=rng.choice([axis(), axes(rng.randint(0, 2))])),
        "unsqueeze": lambda: {"dim": axis(1)},
        "expand": expand,
        "repeat": lambda: {"repeats": smalls(rank + rng.randint(0, 1) - slip())},
        "narrow": lambda: {
            "dim": axis(),
            "start": rng.randint(-2, 1),
            "length": small() // 2 + small() % 2,
        },
        "select": lambda: {"dim": axis(), "index": rng.randint(-2, 1)},
        "diagonal": lambda: some(offset=rng.randint(-2, 2), dim1=axis(), dim2=axis()),
        "unfold": lambda: {"dimension": axis(), "size": small(), "step": small(1)},
        "flip": lambda: {"dims": axes(rng.randint(0, 2))},
        "as_strided": lambda: (
            {"size": smalls(n := rng.randint(0, 3)), "stride": smalls(n + slip())}
            | some(storage_offset=small())
        ),
    }


def indexing(rng, x):
    def bound():
        return rng.choice(["", "", "", rng.randint(-3, 3)])

    def part():
        step = rng.choice(["", "", ":", ":2", ":2", ":3", f":{rng.randint(-1, 9)}"])
        return rng.choice([rng.randint(-2, 1), ":", *[f"{bound()}:{bound()}{step}"] * 3])

    parts = [part() for _ in range(rng.randint(0, x.ndim + (rng.random() < 0.1)))]
    for extra in ("None", "None", "..."):
        if rng.random() < 0.25:
            parts.insert(rng.randint(0, len(parts)), extra)
    return f"x[{', '.join(map(str, parts)) or '()'}]"


def operation(rng, x):
    """One step, in any of the spellings that torch allows."""
    drawers = arguments(rng, x)
    name = rng.choice([*drawers, "index", "index", "index", "permute", "reshape", "T", "mT"])
    if name in ("index", "T", "mT"):
        return indexing(rng, x) if name == "index" else f"x.{name}"
    given = drawers[name]()
    unnamed = 0 if "memory_format" in given else rng.choice([9, 9, rng.randint(0, 2)])
    words = [f"{v}" if at < unnamed else f"{k}={v}" for at, (k, v) in enumerate(given.items())]
    if name not in NOT_FUNCTIONS and rng.random() < 0.25:
        return f"torch.{name}({', '.join(['x', *words])})"
    if name in SPREADS and unnamed and rng.random() < 0.7:
        words = map(str, *given.values())
    return f"x.{name}({', '.join(words)})"


def random_program(rng):
    """Its text; each step's shape, strides, offset, view-ness and values; whether it raises."""
    shape = tuple(rng.choice(SIZES) for _ in range(rng.choice([0, 1, 2, 2, 3, 3, 4, 4])))
    first = [f"torch.arange({prod(shape)})", f"x.view({shape})"]
    if rng.random() < 0.1:
        first = [f"torch.{rng.choice(['zeros', 'ones'])}({shape})"]
    lines, steps, x = [], [], None
    for at in range(len(first) + rng.randint(1, 6)):
        lines.append(first[at] if at < len(first) else operation(rng, x))
        try:
            y = eval(lines[-1], {"torch": torch, "x": x})
            if min(y.shape, default=0) < 0:  # as_strided lets one through beside a size of 0
                raise ValueError("the playground refuses a negative size, and its page says so")
        except (RuntimeError, IndexError, ValueError, TypeError):
            if rng.random() < 0.3:
                return "\n".join(f"x = {line}" for line in lines), steps, True
            lines.pop()  # most programs should get further than their first error
            continue
        is_view = x is not None and y.untyped_storage() is x.untyped_storage()
        steps.append([[*y.shape], [*y.stride()], y.storage_offset(), is_view, y.flatten().tolist()])
        x = y
        if y.numel() > MAX_ELEMENTS:
            break
    return "\n".join(f"x = {line}" for line in lines), steps, False


def random_programs(seed, count):
    rng = random.Random(seed)
    with warnings.catch_warnings(action="ignore"):
        return [random_program(rng) for _ in range(count)]
