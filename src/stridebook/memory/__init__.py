"""`peak_memory`: what is alive when a block has the most memory, and what holds it."""

import os
import sys
from types import TracebackType

import torch

from stridebook.errors import UserError
from stridebook.memory.peak import Allocation, Lifetime, Peak
from stridebook.memory.trace import read_trace
from stridebook.memory.watching import Watcher
from stridebook.probe.graphs import is_profiling

__all__ = ["Allocation", "Lifetime", "Peak", "peak_memory"]


class peak_memory:
    """Measure the most memory that a block has allocated at once, and list what holds it then.

    `with sb.peak_memory() as peak:` gives a `Peak`, which is filled in when the block ends, even by
    an error. Print it for the largest storages, each with the line that made it. A notebook also
    draws the memory over time. The block runs once, with its usual results.

    It counts what torch allocates inside the block, as torch's profiler reports it, kernels' own
    buffers included. It leaves out tensors that were there before, NumPy's memory, and threads
    that the block starts. A debugger cannot stop inside the block. If the block frees an older
    tensor, torch may log a warning about a "block of unknown size", which does no harm.

    :param device: The device to report on. By default it is the accelerator on which the block
        allocated most, or else the CPU.

    >>> x = torch.ones(256, 256)
    >>> with peak_memory() as peak:
    ...     total = x.exp().sin().sum()
    >>> peak.nbytes == 2 * x.nbytes
    True
    """

    def __init__(self, device: str | torch.device | None = None) -> None:
        self._device = None if device is None else torch.device(device)

    def __enter__(self) -> Peak:
        if is_profiling():
            raise UserError("peak_memory cannot run inside torch's profiler, or inside itself.")
        self._peak, self._watcher = Peak(), Watcher()
        cpu = [torch.profiler.ProfilerActivity.CPU]  # its memory events are for every device
        self._profile = torch.profiler.profile(activities=cpu, profile_memory=True)
        os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # or it logs each start and stop
        self._profile.start()
        self._watcher.start(sys._getframe(1))
        return self._peak

    def __exit__(
        self, kind: type | None, error: BaseException | None, frames: TracebackType | None
    ) -> None:
        try:
            self._watcher.stop()
        finally:
            self._profile.stop()
        read_trace(self._profile, self._watcher.moments, self._device, self._peak)
