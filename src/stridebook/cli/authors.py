"""Commands that keep the book's stored results up to date."""

import os
import re
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, echo

from stridebook.cli.errors import plain_errors
from stridebook.course import content
from stridebook.course.requirements import require_extra
from stridebook.errors import UserError


@plain_errors()
def timings(
    device: Annotated[
        str | None, Option(help="cpu, mps, cuda or cuda:N.  [default: cuda if there is one]")
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            help="[default: timings-DEVICE.json; in a checkout, the book's record for that GPU]"
        ),
    ] = None,
) -> None:
    """Run the chapters' timing cells and record the results."""
    if device and not re.fullmatch(r"cpu|mps|cuda(:\d+)?", device):
        raise UserError(f"--device takes cpu, mps, cuda or cuda:N, not {device!r}.")
    if device == "cpu":
        os.environ["CUDA_VISIBLE_DEVICES"] = ""  # the cells take CUDA whenever they can see it
    import torch
    from rich.progress import track

    from stridebook.owned import owned_file
    from stridebook.timing import record

    chosen = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
    if (chosen.index or 0) >= torch.get_device_module(chosen).device_count():
        raise UserError(f"torch {torch.__version__} finds no device {chosen} on this machine.")
    if not out and chosen.type == "cuda" and content.IN_CHECKOUT:
        out = content.ROOT / content.GPU_RECORDS / record.file_name(chosen)
    out = out or Path(f"timings-{chosen.type}.json")
    cells = [cell for path in content.notebooks("notebooks") for cell in record.timing_cells(path)]
    with owned_file(out, record.is_record) as write:
        # No background redrawing: that thread would compete with the code being timed.
        results = record.record(track(cells, "Timing", auto_refresh=False), chosen)
        write(record.encoded(results))
    missed = [cell for cell in results["cells"].values() if "not_run" in cell]
    for cell in missed:
        echo(f"A cell of {cell['chapter']} did not run: {cell['not_run']}")
    echo(f"Recorded {len(cells) - len(missed)} cells on {results['device']} in {out}")


@plain_errors()
def refresh(
    paths: Annotated[list[Path] | None, Argument(help="[default: every notebook]")] = None,
    retime: Annotated[bool, Option(help="Rerun unchanged timing cells too.")] = False,
) -> None:
    """Rerun chapters and solutions, store their outputs, and regenerate the exercises."""
    require_extra("all", "jupyter_book", "Refreshing the notebooks")
    from stridebook.course import exercises
    from stridebook.course.refresh import refresh

    folders = ("book", "notebooks", "solutions")
    for path in paths or [path for folder in folders for path in content.notebooks(folder)]:
        echo(path)
        refresh(path, retime)
        if path.resolve().parent.name == "solutions":
            exercises.regenerate(path.resolve())


@plain_errors()
def pdf(
    out: Annotated[Path, Option(help="The file to write.")] = Path("_build/book.pdf"),
    solutions: Annotated[bool, Option(help="Include the solutions.")] = True,
) -> None:
    """Print the book with Chromium."""
    require_extra("book", "jupyter_book", "Printing the book")
    from stridebook.course.pdf import print_book

    print_book(out, solutions)
    echo(f"Printed {out}")
