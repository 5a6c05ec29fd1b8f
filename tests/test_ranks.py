"""Threads as gloo ranks: they are real, stay on loopback, cannot hang, and leave nothing behind."""

import sys
from pathlib import Path

import pytest
import torch
import torch.distributed as dist

from stridebook.errors import UserError
from stridebook.ranks import on_ranks


def total_of_ranks(rank):
    x = torch.tensor([rank])
    dist.all_reduce(x)
    return dist.get_rank(), dist.get_world_size(), x.item()


@pytest.mark.parametrize("count", [1, 2, 4])
def test_each_rank_has_its_own_default_group(count):
    wanted = {f"rank {rank}": (rank, count, sum(range(count))) for rank in range(count)}
    assert on_ranks(total_of_ranks, count) == wanted


def test_a_ranks_own_error_is_raised_and_nothing_is_left_behind():
    def work(rank):
        if rank == 1:
            raise KeyError("mine")
        dist.all_reduce(torch.ones(1))

    hook = sys.excepthook
    with pytest.raises(KeyError, match="mine"):
        on_ranks(work)
    assert not dist.is_initialized() and sys.excepthook is hook
    assert on_ranks(total_of_ranks)["rank 0"] == (0, 2, 1)


def test_a_collective_with_no_partner_gives_up():
    with pytest.raises(RuntimeError):
        on_ranks(lambda rank: rank and dist.all_reduce(torch.ones(1)), timeout=0.2)


@pytest.mark.parametrize("options", [{"count": 0}, {"timeout": 0}])
def test_no_ranks_or_no_time_is_an_error(options):
    with pytest.raises(UserError, match="must be"):
        on_ranks(total_of_ranks, **options)


def own_tcp_addresses():
    """The local address of each of this process's TCP sockets, as Linux writes it."""
    links = {path.resolve().name for path in Path("/proc/self/fd").iterdir()}
    rows = [
        line.split()
        for table in Path("/proc/self/net").glob("tcp*")
        for line in table.read_text().splitlines()[1:]
    ]
    return {row[1] for row in rows if f"socket:[{row[9]}]" in links}


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_every_socket_is_on_loopback_and_is_closed():
    def work(rank):
        dist.all_reduce(torch.ones(1))
        return own_tcp_addresses() if rank == 0 else None

    before = own_tcp_addresses()
    opened = on_ranks(work)["rank 0"] - before
    assert {address.partition(":")[0] for address in opened} == {"0100007F"}
    assert not opened & own_tcp_addresses()
