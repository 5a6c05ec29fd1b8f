"""The program that runs other people's code. It is given cases, and never a reference or a seed.

As `worker once`, it does one job over standard input and output. As `worker fork`, it imports torch
once and forks a child for each pair of pipes that it is handed. It never reads those pipes itself,
so no child inherits another program.
"""

import ctypes
import gc
import os
import pickle
import signal
import socket
import sys
import tempfile
import traceback
from contextlib import suppress
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import IO, NoReturn

import torch

from stridebook.checking import observe
from stridebook.checking.budgets import load_ahead
from stridebook.checking.cases import Trial
from stridebook.execution import session, surroundings, wire
from stridebook.execution.sandbox import Sandbox, why_unavailable

if sys.platform != "win32":
    import resource

MEMORY_BUDGET = 512 * 2**20  # on top of what torch has mapped already
MAX_FILE_SIZE = 16 * 2**20
MANY = 20  # programs; for fewer, a quicker fork does not repay the time that it takes to set up
MADV_COLLAPSE = 25
NOBODY = 65534  # the user and group that own nothing


def do_job(
    jobs: IO[bytes], reports: IO[bytes], trials: dict[str, Trial], sandbox: Sandbox | None
) -> NoReturn:
    status = 1
    try:
        job: wire.Job = pickle.load(jobs)
        os.chdir(job.scratch)
        os.environ.update(dict.fromkeys(["HOME", "USERPROFILE", "TMPDIR", "TEMP"], job.scratch))
        tempfile.tempdir = job.scratch
        if sys.platform == "linux":
            _limit_resources()
        nowhere = os.open(os.devnull, os.O_RDWR)
        if job.drop_root and os.geteuid() == 0:
            _become_nobody(job.scratch)
        if job.confined:
            (sandbox or Sandbox()).enter(job.scratch)
        for stream in (0, 1, 2):
            os.dup2(nowhere, stream)
        session.Session(job, trials, partial(wire.send, reports)).run()
        status = 0
    except BaseException:
        traceback.print_exc()  # seen only if it comes before the program's code
    finally:
        os._exit(status)


def _become_nobody(scratch: str) -> None:
    os.chown(scratch, NOBODY, NOBODY)
    os.setgroups([])
    os.setgid(NOBODY)
    os.setuid(NOBODY)


def _limit_resources() -> None:
    mapped = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    for limit, value in [
        (resource.RLIMIT_AS, mapped + MEMORY_BUDGET),
        (resource.RLIMIT_FSIZE, MAX_FILE_SIZE),
        (resource.RLIMIT_CORE, 0),
    ]:
        resource.setrlimit(limit, (value, value))


def serve(grader: socket.socket) -> None:
    """A request is two pipes, answered by a child's pid; or a pid, answered by its exit status."""
    trials, programs = pickle.load(grader.makefile("rb"))
    _warm_up(trials)
    if programs >= MANY:
        import_module("torch.fx.experimental.symbolic_shapes")  # some torch calls load it
    sandbox = None if why_unavailable() else Sandbox()
    gc.freeze()  # or each child's collector would touch, and so copy, all of torch's objects
    if programs >= MANY:  # now, since any child would keep the old pages alive
        _use_huge_pages()
    children: set[int] = set()
    try:
        grader.sendall(bytes(4))
        while (request := socket.recv_fds(grader, 4, 2))[0]:
            message, pipes, *_ = request
            if not pipes:
                children.remove(pid := int.from_bytes(message))
                answer = _end(pid)
            elif answer := os.fork():
                children.add(answer)
                os.setpgid(answer, answer)
                for pipe in pipes:
                    os.close(pipe)
            else:
                do_job(os.fdopen(pipes[0], "rb"), os.fdopen(pipes[1], "wb"), trials, sandbox)
            grader.sendall(answer.to_bytes(4, signed=True))
    finally:
        for pid in children:
            _end(pid)


def _end(pid: int) -> int:
    with suppress(ProcessLookupError):
        os.killpg(pid, signal.SIGKILL)
    os.kill(pid, signal.SIGKILL)  # unconfined, it may have left its group
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


def _warm_up(trials: dict[str, Trial]) -> None:
    """Load what torch loads lazily, and fill the cases' caches, or every child would."""
    load_ahead(trials.values())
    for trial in trials.values():
        observe(lambda *arguments: arguments, replace(trial, drive=None))
    exec(surroundings.PREAMBLE, {})
    repr((torch.eye(2), torch.arange(2)))


def _use_huge_pages() -> None:
    """A fork copies an entry for each page, and an exit frees it. A refusal costs only speed."""
    advise = ctypes.CDLL(None).madvise
    for line in Path("/proc/self/maps").read_bytes().splitlines():
        span, rights, _, _, inode, *_ = line.split()
        if rights == b"rw-p" and inode == b"0":  # memory that is ours alone, and no file's
            start, end = (int(address, 16) for address in span.split(b"-"))
            advise(ctypes.c_void_p(start), ctypes.c_size_t(end - start), MADV_COLLAPSE)


if __name__ == "__main__":
    surroundings.silence_libraries()
    if sys.argv[1] == "fork":
        with suppress(ConnectionError, EOFError, pickle.UnpicklingError):  # the grader has gone
            grader = socket.socket(fileno=0)  # a child loses it when its standard input is replaced
            serve(grader)
        os._exit(0)
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    trials = pickle.load(requests).trials
    load_ahead(trials.values())
    do_job(requests, replies, trials, None)
