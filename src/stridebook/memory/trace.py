"""Replay the profiler's allocations, and join them to the lines and holders that were noted."""

import linecache
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec
import torch

from stridebook.auditing.places import Place
from stridebook.memory.peak import Allocation, Lifetime, Peak
from stridebook.memory.watching import GRADIENT, MARK, PINNED, SAVED, Moment

TEMPORARY, KEPT = "a temporary", "kept after the block"
_BACKWARD_STEP = "autograd::engine::evaluate_function: "
_DEVICE_TYPES = {0: "cpu", 1: "cuda", 12: "xpu", 13: "mps"}  # as c10 numbers them


class _Details(msgspec.Struct):
    address: int = msgspec.field(default=0, name="Addr")
    nbytes: int = msgspec.field(default=0, name="Bytes")  # negative where it is freed
    kind: int = msgspec.field(default=0, name="Device Type")
    index: int = msgspec.field(default=-1, name="Device Id")
    step: int = msgspec.field(default=-1, name="Sequence number")  # autograd's, for an operation
    is_backward: int = msgspec.field(default=0, name="Fwd thread id")


class _Event(msgspec.Struct):
    name: str = ""
    cat: str = ""
    ts: float = 0  # microseconds
    dur: float = 0
    tid: int | str = 0
    args: _Details = msgspec.field(default_factory=_Details)


class _Trace(msgspec.Struct):
    traceEvents: list[_Event]


class _Progress(NamedTuple):
    """How far autograd has come."""

    passes: int = 0  # backward passes that have ended
    step: int = -1  # the number of the latest step of a graph


@dataclass(eq=False)
class _Block:
    nbytes: int
    place: Place
    operation: str
    made: int  # these two count the changes on its device
    freed: int | None = None
    holders: set[str] = field(default_factory=set)
    saves: list[_Progress] = field(default_factory=list)  # when a step saved it


@dataclass
class _Device:
    blocks: list[_Block] = field(default_factory=list)
    alive: dict[int, _Block] = field(default_factory=dict)  # by address
    timeline: list[tuple[float, int]] = field(default_factory=lambda: [(0, 0)])
    most: int = 0
    highest: _Block | None = None  # the one whose allocation made the peak
    at_peak: _Progress = field(default_factory=_Progress)

    def change(
        self, event: _Event, seconds: float, place: Place, operation: str, now: _Progress
    ) -> None:
        address, nbytes, total = event.args.address, event.args.nbytes, self.timeline[-1][1]
        if old := self.alive.pop(address, None):
            old.freed, total = len(self.timeline), total - old.nbytes
        if nbytes > 0:
            self.alive[address] = block = _Block(nbytes, place, operation, len(self.timeline))
            self.blocks.append(block)
            total += nbytes
            if total > self.most:
                self.most, self.highest, self.at_peak = total, block, now
        self.timeline.append((seconds, total))


def read_trace(
    profile: torch.profiler.profile,
    moments: Sequence[Moment],
    wanted: torch.device | None,
    peak: Peak,
) -> None:
    """Fill in `peak`, for the wanted device or else the busiest."""
    devices = _replay(_events(profile), moments)
    if wanted:
        fitting = [d for d in devices if d.type == wanted.type and wanted.index in (None, d.index)]
    else:
        fitting = [device for device in devices if device.type != "cpu"] or list(devices)
    name = max(fitting, key=lambda d: devices[d].most, default=wanted or torch.device("cpu"))
    device = devices[name]
    peak.device, peak.nbytes, peak.timeline = name, device.most, device.timeline
    peak.is_finished = True
    end = len(device.timeline)
    peak.lifetimes = [
        Lifetime(_allocation(block, bool(block.saves)), block.made, block.freed or end)
        for block in device.blocks
    ]
    if highest := device.highest:
        alive = [b for b in device.blocks if b.made <= highest.made < (b.freed or end)]
        found = [_allocation(block, _is_saved(block, device.at_peak)) for block in alive]
        peak.reached_by = found[-1]
        peak.allocations = sorted(found, key=lambda allocation: -allocation.nbytes)


def _events(profile: torch.profiler.profile) -> list[_Event]:
    with TemporaryDirectory(prefix="stridebook-") as folder:
        profile.export_chrome_trace(path := str(Path(folder, "trace.json")))
        events = msgspec.json.decode(Path(path).read_bytes(), type=_Trace).traceEvents
    wanted = [e for e in events if e.cat == "cpu_op" or e.name == "[memory]"]
    return sorted(wanted, key=lambda event: event.ts)


def _replay(events: list[_Event], moments: Sequence[Moment]) -> dict[torch.device, _Device]:
    devices: dict[torch.device, _Device] = defaultdict(_Device)
    outermost: dict[int | str, _Event] = {}  # the operation that each thread is in
    place, passes, step = Place("<torch>", 0), 0, -1
    # Operations show the number of the next step, so it is the last with a number that makes it.
    makers = {event.args.step: event for event in events if not event.args.is_backward}
    for event in events:
        if makers.get(event.args.step) is event:
            step = max(step, event.args.step)
        running = outermost.get(event.tid)
        if running and event.ts > running.ts + running.dur:
            running = None
        if event.name.startswith(MARK):
            moment = moments[int(event.name.removeprefix(MARK))]
            place, passes = moment.place or place, passes + moment.ends_backward
            for alive in (device.alive for device in devices.values()):
                for address in moment.holders.keys() & alive.keys():
                    alive[address].holders.add(moment.holders[address])
                for address in moment.saved.keys() & alive.keys():
                    alive[address].saves.append(_Progress(passes, moment.saved[address]))
        elif event.name == "[memory]":
            name = (
                running.name.removeprefix("aten::").removeprefix(_BACKWARD_STEP) if running else ""
            )
            seconds = (event.ts - events[0].ts) / 1e6
            devices[_device_of(event.args)].change(
                event, seconds, place, name, _Progress(passes, step)
            )
        elif not running:
            outermost[event.tid] = event
    return devices


def _device_of(details: _Details) -> torch.device:
    kind = _DEVICE_TYPES.get(details.kind) or str(torch.accelerator.current_accelerator())
    return torch.device(kind, details.index) if details.index >= 0 else torch.device(kind)


def _is_saved(block: _Block, now: _Progress) -> bool:
    """A backward pass lets go of what was saved, and a later step has not saved anything yet."""
    return any(save.passes == now.passes and save.step <= now.step for save in block.saves)


def _allocation(block: _Block, is_saved: bool) -> Allocation:
    seen = block.holders | ({SAVED} if is_saved else set())
    otherwise = TEMPORARY if block.freed else KEPT
    holder = next((each for each in (GRADIENT, SAVED, PINNED) if each in seen), otherwise)
    file, line, caller = block.place
    code = linecache.getline(file, line).strip()
    called_from = f"{caller.file}:{caller.line}" if caller else ""
    return Allocation(block.nbytes, holder, file, line, code, block.operation, called_from)
