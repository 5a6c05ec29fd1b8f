"""Seeded random layouts, with size-1, empty and stride-0 axes well represented."""

import random

import torch

from stridebook.catalog._shared import laid_out


def random_tensor(rng):
    """Each element's value is its slot."""
    shape = [rng.choice([0, 1, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 6]) for _ in range(rng.randint(0, 4))]
    order = sorted(range(len(shape)), key=lambda axis: axis + rng.choice([0, 0, 0, 9]))
    stride = list(torch.empty_permuted(shape, order).stride())
    for axis in range(len(shape)):
        if rng.random() < 0.2:
            stride[axis] = rng.choice([0, stride[axis] * 2, rng.randint(1, 12)])
    return laid_out(shape, stride, rng.randint(0, 2))


def random_target(rng, count):
    """A shape that holds `count` elements."""
    shape = []
    for _ in range(rng.randint(0, 3)):
        shape.append(rng.choice([n for n in range(1, max(count, 3) + 1) if count % n == 0]))
        count //= shape[-1]
    if count != 1 or rng.random() < 0.3:
        shape.insert(rng.randint(0, len(shape)), count)
    return shape


def view_cases(count, seed=0):
    """A tensor, a target shape, and torch's view of it or None."""
    rng = random.Random(seed)
    for _ in range(count):
        x = random_tensor(rng)
        target = random_target(rng, x.numel())
        try:
            yield x, target, x.view(target)
        except RuntimeError:
            yield x, target, None
