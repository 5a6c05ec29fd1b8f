"""The figure of a block's memory over time, with the line that made each allocation."""

from typing import TYPE_CHECKING, Any

from stridebook.errors import UserError
from stridebook.units import size
from stridebook.widgets.base import Widget, table

if TYPE_CHECKING:
    from stridebook.memory import Peak

SMALLEST_SHARE = 0.005  # of the peak. A smaller allocation is counted, but not drawn by itself.


def memory_timeline(**peaks: "Peak") -> Widget:
    """Draw what `peak_memory` recorded, with a band for each allocation. Several share one scale.

    Time is counted in changes of memory, not in seconds, so the picture is the same on every run.

    >>> import torch, stridebook as sb
    >>> with sb.peak_memory() as peak:
    ...     total = torch.ones(1000).exp().sum()
    >>> memory_timeline(one_line=peak)
    <memory_timeline figure>
    """
    if not peaks:
        raise UserError("Give it what peak_memory recorded, as in memory_timeline(step=peak).")
    for name, peak in peaks.items():
        if not getattr(peak, "lifetimes", None):
            raise UserError(f"{name} must come from a finished peak_memory block that allocated.")
    runs = [_run(name.replace("_", " "), peak) for name, peak in peaks.items()]
    rows = [[run["name"], size(max(run["totals"]))] for run in runs]
    return Widget("memory_timeline", {"runs": runs}, table(["run", "peak"], rows))


def _run(name: str, peak: "Peak") -> dict[str, Any]:
    """Keep the moments at which a large allocation is made or freed, and that of the peak."""
    totals = [total for _, total in peak.timeline]
    least = SMALLEST_SHARE * peak.nbytes
    drawn = [life for life in peak.lifetimes if life.allocation.nbytes >= least]
    changes = {change for life in drawn for change in (life.made, life.freed)}
    kept = sorted(changes | {0, totals.index(peak.nbytes), len(totals) - 1, len(totals)})
    moment_of = {change: moment for moment, change in enumerate(kept)}
    sources: dict[tuple[str, str, str], int] = {}
    blocks = []
    for allocation, made, freed in drawn:
        key = allocation.holder, allocation.code, allocation.operation
        source = sources.setdefault(key, len(sources))
        blocks.append([allocation.nbytes, moment_of[made], moment_of[freed], source])
    return {
        "name": name,
        "totals": [totals[change] for change in kept[:-1]],
        "blocks": blocks,
        "sources": list(sources),
    }
