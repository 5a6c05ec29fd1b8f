"""The private parts of `torch.distributed` that let threads be ranks, on the loopback address."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import torch
import torch.distributed as dist


def loopback_gloo(store: Any, rank: int, count: int, timeout: timedelta) -> Any:
    """Make one rank's gloo back end. Left to itself, gloo listens at the host name's address."""
    gloo: Any = dist.ProcessGroupGloo
    options = gloo._Options()
    options._devices = [gloo.create_device(hostname="127.0.0.1")]
    options._timeout = timeout
    return gloo(store, rank, count, options)


@contextmanager
def groups_by_thread() -> Iterator[None]:
    """Give each thread a default process group of its own, as each process usually has."""
    from torch.testing._internal.distributed.multi_threaded_pg import ThreadLocalWorld

    c10d: Any = dist.distributed_c10d
    compiled: Any = torch._C._distributed_c10d
    world, hook = c10d._world, sys.excepthook  # init_process_group wraps the hook each time
    c10d._world = ThreadLocalWorld()
    compiled._set_thread_isolation_mode(True)
    try:
        yield
    finally:
        compiled._set_thread_isolation_mode(False)
        c10d._world, sys.excepthook = world, hook
