"""What `peak_memory` gives: the figures, as text and as a picture."""

import base64
import io
from collections import Counter
from html import escape
from typing import NamedTuple

import torch

from stridebook.auditing.places import short_place
from stridebook.printing import Printable
from stridebook.units import duration, size

ROWS_SHOWN = 8


class Allocation(NamedTuple):
    """One storage, or a kernel's own buffer, and where it came from."""

    nbytes: int
    holder: str
    file: str  # these three are of the line that made it
    line: int
    code: str
    operation: str  # torch's name for the call, or for the step of the backward pass
    caller: str  # "file:line" of the user's own code, if `file` is a library's

    @property
    def origin(self) -> str:
        where = short_place(f"{self.file}:{self.line}")
        by = f", during {self.operation}" if self.operation else ""
        return where + by + (f", from {short_place(self.caller)}" if self.caller else "")


class Lifetime(NamedTuple):
    """When one allocation was alive. `made` and `freed` are positions in `Peak.timeline`."""

    allocation: Allocation
    made: int
    freed: int  # the length of the timeline, if it outlives the block


class Peak(Printable):
    """What `peak_memory` gives. It is filled in when the block ends.

    `nbytes` is the most that the block had allocated at once, on `device`. `allocations` lists what
    was alive then, largest first, each with `nbytes`, `holder`, `file`, `line`, `code`, `operation`
    and `caller`. `timeline` has the seconds and the bytes after each change. `lifetimes` has
    every allocation in order, with the positions in `timeline` at which it was `made` and `freed`.
    There, one counts as saved if a graph holds it at any time.

    A storage is *saved for the backward pass* if a graph holds it at the peak. The other holders
    say what becomes of it: *a gradient*, as in `.grad`; *pinned by a view*, if only views of at
    most half of it are left when a function or the block ends; *kept after the block*, as an
    optimiser's state is; and otherwise *a temporary*, which is freed before the block ends.
    """

    nbytes: int
    device: torch.device
    timeline: list[tuple[float, int]]

    def __init__(self) -> None:
        self.is_finished = False
        self.allocations: list[Allocation] = []
        self.lifetimes: list[Lifetime] = []
        self.reached_by: Allocation | None = None

    @property
    def holders(self) -> dict[str, int]:
        """Sum the bytes at the peak by what holds them, largest first."""
        totals: Counter[str] = Counter()
        for allocation in self.allocations:
            totals[allocation.holder] += allocation.nbytes
        return dict(totals.most_common())

    def __repr__(self) -> str:
        if not self.is_finished:
            return "The block has not ended yet."
        lines = [self._headline()]
        lines += [f"{size(nbytes):>11}  {holder}" for holder, nbytes in self.holders.items()]
        lines += ["", "The largest:"] if self.allocations else []
        for amount, holder, origin, code in self._rows():
            lines += [f"{amount:>11}  {holder}", *(f"{'':13}{t}" for t in (origin, code) if t)]
        return "\n".join(lines)

    def _repr_html_(self) -> str | None:
        if not self.allocations:
            return None
        left = '<td style="text-align: left">'
        sums = "; ".join(f"{holder}: {size(nbytes)}" for holder, nbytes in self.holders.items())
        rows = "".join(
            f'<tr><td style="white-space: nowrap">{amount}</td>'
            f"{left}{escape(holder)}</td>"
            f"{left}{escape(origin)}<br><code>{escape(code)}</code></td></tr>"
            for amount, holder, origin, code in self._rows()
        )
        return (
            f'<div class="sb-timing"><p>{escape(self._headline())}</p><img width="480" '
            f'alt="Memory over time. It peaks at {size(self.nbytes)}." '
            f'src="data:image/png;base64,{base64.b64encode(self._plot()).decode()}">'
            f"<p>Held as {sums}.</p>"
            f"<table><tr><th>Size</th><th>Held as</th><th>Made in</th></tr>{rows}</table></div>"
        )

    def _headline(self) -> str:
        if not self.reached_by:
            return f"The block allocated nothing on {self.device}."
        return f"Peak: {size(self.nbytes)} on {self.device}, reached in {self.reached_by.origin}."

    def _rows(self) -> list[tuple[str, str, str, str]]:
        """Put together what one line made for one holder, and sum up whatever is not shown."""
        groups: dict[Allocation, list[int]] = {}
        for allocation in self.allocations:
            groups.setdefault(allocation._replace(nbytes=0), []).append(allocation.nbytes)
        ranked = sorted(groups.items(), key=lambda group: -sum(group[1]))
        rows = []
        for first, sizes in ranked[:ROWS_SHOWN]:
            count = f" ({len(sizes)} storages)" if len(sizes) > 1 else ""
            rows.append((size(sum(sizes)), first.holder + count, first.origin, first.code))
        if rest := [nbytes for _, sizes in ranked[ROWS_SHOWN:] for nbytes in sizes]:
            rows.append((size(sum(rest)), f"in {len(rest)} more", "", ""))
        return rows

    def _plot(self) -> bytes:
        from matplotlib.figure import Figure
        from matplotlib.ticker import FuncFormatter

        seconds, totals = zip(*self.timeline)
        figure = Figure(figsize=(4.8, 2.2), layout="constrained")
        axes = figure.subplots()
        axes.fill_between(seconds, totals, step="post", facecolor="#9cc3ec", edgecolor="#2563a8")
        axes.plot([seconds[totals.index(self.nbytes)]], [self.nbytes], "o", color="#1b2a41")
        axes.set(xlabel="time", yticks=[0, self.nbytes // 2, self.nbytes], ylim=(0, None))
        axes.locator_params(axis="x", nbins=5)
        axes.xaxis.set_major_formatter(FuncFormatter(lambda t, _: duration(t) if t > 0 else "0"))
        axes.yaxis.set_major_formatter(FuncFormatter(lambda n, _: size(int(n)) if n else "0"))
        axes.spines[["right", "top"]].set_visible(False)
        figure.savefig(png := io.BytesIO(), format="png", dpi=150)
        return png.getvalue()
