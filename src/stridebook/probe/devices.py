"""A second device for machines that have only one."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress

import torch


@contextmanager
def second_device() -> Iterator[torch.device]:
    """Yield a device whose tensors refuse to mix with the CPU's, as a GPU's would.

    It is `meta` under fake tensors: plain `meta` lets a matmul with a CPU operand through, and fake
    `cuda` tensors cannot be indexed on a CPU build. Its tensors hold no values, so a block that
    asks for one ends there, without an error: it has proved nothing either way.
    """
    from torch._subclasses import fake_tensor as fake

    log = logging.getLogger(fake.__name__)  # prints a traceback for every error that it re-raises
    was_disabled, log.disabled = log.disabled, True
    needs_values = (fake.DataDependentOutputException, fake.DynamicOutputShapeException)
    try:
        with suppress(*needs_values), fake.FakeTensorMode(allow_non_fake_inputs=True):
            yield torch.device("meta")
    finally:
        log.disabled = was_disabled
