"""Commands for reading the book and working through it."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

from stridebook.cli.errors import plain_errors


@plain_errors()
def read(
    out: Annotated[Path, Option(help="Where to write the pages.")] = Path("_build/html"),
    serve: Annotated[bool, Option(help="Serve the book once it is built.")] = True,
    solutions: Annotated[bool, Option(help="Include the solutions.")] = True,
) -> None:
    """Build the web book and serve it on localhost."""
    from stridebook.course import book

    echo("Building the book...")
    book.build(out, solutions)
    echo(f"Built {out / 'index.html'}")
    if serve:
        with book.server(out) as server, suppress(KeyboardInterrupt):
            echo(f"Read it at http://localhost:{server.server_port}/ (Ctrl-C stops the server)")
            server.serve_forever()


@plain_errors()
def start(
    folder: Annotated[Path, Argument(help="Your own copy of the course.")] = Path(
        "stridebook-work"
    ),
    open_lab: Annotated[bool, Option("--open/--no-open", help="Open JupyterLab.")] = True,
) -> None:
    """Copy the chapters and exercises, and open JupyterLab. Your work is never overwritten."""
    from stridebook.course import content

    copied, kept = content.copy_for_learner(folder)
    echo(f"{folder}: {len(copied)} files copied, {len(kept)} already there and left alone.")
    if open_lab:
        first = content.notebooks("notebooks")[0].relative_to(content.ROOT).as_posix()
        opening = [f"--LabApp.default_url=/lab/tree/{first}"] if not kept else []
        lab = subprocess.Popen([sys.executable, "-m", "jupyterlab", *opening], cwd=folder)
        while lab.returncode is None:
            with suppress(KeyboardInterrupt):  # JupyterLab gets Ctrl-C too, and asks what to do
                lab.wait()
        raise Exit(lab.returncode)
