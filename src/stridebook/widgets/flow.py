"""The shapes that pass through a model, with a slider over its input."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from torch import Tensor

from stridebook.widgets.base import Widget, table

Steps = Callable[[int], Iterable[tuple[str, Tensor, str]]]


def shape_flow(
    steps: Steps, *, label: str = "batch size", low: int = 1, high: int = 8, start: int = 4
) -> Widget:
    """Run `steps(n)` for every `n` on the slider, and draw the shapes as they came out.

    `steps` yields a name, a tensor and its axis names (such as "N C H W") for each stage. A tensor
    whose rank does not fit its names is flagged, and an error ends that run and is shown.
    """
    if not low <= start <= high:
        raise ValueError(f"start={start} is not between low={low} and high={high}.")
    runs = [list(_run(steps, n)) for n in range(low, high + 1)]
    rows = (
        [s["name"], s.get("error") or s["shape"], " ".join(s["axes"])] for s in runs[start - low]
    )
    state = {"label": label, "first": low, "start": start, "runs": runs}
    return Widget("shape_flow", state, table([f"{label} {start}", "shape", "axes"], rows))


def _run(steps: Steps, n: int) -> Iterator[dict[str, Any]]:
    try:
        for name, x, axes in steps(n):
            yield {"name": name, "shape": tuple(x.shape), "axes": axes.split()}
    except (RuntimeError, ValueError, IndexError) as error:
        yield {"name": "error", "axes": [], "error": f"{type(error).__name__}: {error}"}
