"""Real `torch.distributed` in one notebook, for chapter 15: each rank is a thread that runs gloo.

torch's simulated groups follow a tensor's strides, so they would hide what the chapter teaches.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from tempfile import TemporaryDirectory
from typing import TypeVar

import torch.distributed as dist

from stridebook.cells import running_shell
from stridebook.errors import UserError
from stridebook.probe.groups import groups_by_thread, loopback_gloo

BACKEND = "loopback_gloo"
NOTICE = "Not run: this cell needs gloo, which could not be started here."
Result = TypeVar("Result")


def on_ranks(
    work: Callable[[int], Result], count: int = 2, timeout: float = 30
) -> dict[str, Result]:
    """Call `work(rank)` on `count` ranks at once, and return the results as "rank 0" and so on.

    Inside `work`, the default process group is gloo's, on this machine's loopback address. A rank
    gives up after it has waited `timeout` seconds for another. If ranks raise, so does this call,
    with the error that came first. The ranks share the caller's variables and random numbers.
    """
    if count < 1:
        raise UserError(f"count must be at least 1, not {count}.")
    if timeout < 0.001:  # gloo counts milliseconds, and takes 0 to mean no limit
        raise UserError(f"timeout must be at least 0.001 seconds, not {timeout}.")
    dist.Backend.register_backend(BACKEND, loopback_gloo, devices=["cpu"])
    patience = timedelta(seconds=timeout)
    errors: list[Exception] = []

    def run(rank: int, meeting_place: str) -> Result:
        store = dist.FileStore(meeting_place, count)  # type: ignore[attr-defined]
        store.set_timeout(patience)
        dist.init_process_group(BACKEND, store=store, rank=rank, world_size=count, timeout=patience)
        try:
            result = work(rank)
            dist.barrier()  # a rank that left early could cut off another's last message
            return result
        except Exception as error:
            errors.append(error)
            raise
        finally:
            dist.destroy_process_group()

    with TemporaryDirectory() as folder, groups_by_thread(), ThreadPoolExecutor(count) as pool:
        runs = [pool.submit(run, rank, f"{folder}/store") for rank in range(count)]
    if errors:
        raise errors[0]
    return {f"rank {rank}": each.result() for rank, each in enumerate(runs)}


def skip_without_gloo() -> None:
    """If gloo cannot start, make each later cell that calls `on_ranks` say so, and not run."""
    try:
        on_ranks(lambda rank: None)
    except (AttributeError, RuntimeError) as error:  # no gloo, or it finds no device
        print(f"Cannot start gloo: {error}")
        shell = running_shell()
        if shell and _notice_if_on_ranks not in shell.input_transformers_post:
            shell.input_transformers_post.append(_notice_if_on_ranks)


def _notice_if_on_ranks(lines: list[str]) -> list[str]:
    return [f"print({NOTICE!r})\n"] if "on_ranks(" in "".join(lines) else lines
