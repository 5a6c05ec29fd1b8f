"""The private parts of `torch.distributed` that let threads be ranks, on the loopback address."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

import torch
import torch.distributed as dist
from torch._subclasses.fake_tensor import FakeTensorMode

_TABLES = "pg_map pg_names pg_group_ranks pg_backend_config pg_coalesce_state pg_to_tag tags_to_pg"


def loopback_gloo(store: Any, rank: int, count: int, timeout: timedelta) -> Any:
    """Make one rank's gloo back end. Left to itself, gloo listens at the host name's address."""
    gloo: Any = dist.ProcessGroupGloo
    options = gloo._Options()
    options._devices = [gloo.create_device(hostname="127.0.0.1")]
    options._timeout = timeout
    return gloo(store, rank, count, options)


class _WorldByThread(threading.local):
    """Stands in for torch's record of a process's groups. Each thread gets empty tables."""

    def __init__(self) -> None:
        self.default_pg = None
        self.group_count = 0
        self.comms: list[Any] = []
        for table in _TABLES.split():
            setattr(self, table, {})


@contextmanager
def groups_by_thread() -> Iterator[None]:
    """Give each thread a default process group of its own, as each process usually has."""
    # DTensor uses this mode. On a CUDA build with no GPU, torch 2.11 lets the first thread to enter
    # it own a stand-in for the device, and crashes once that thread ends. So this one goes first.
    with FakeTensorMode():
        pass
    c10d: Any = dist.distributed_c10d
    compiled: Any = torch._C._distributed_c10d
    world, hook = c10d._world, sys.excepthook  # init_process_group wraps the hook each time
    c10d._world = _WorldByThread()
    compiled._set_thread_isolation_mode(True)
    try:
        yield
    finally:
        compiled._set_thread_isolation_mode(False)
        c10d._world, sys.excepthook = world, hook
