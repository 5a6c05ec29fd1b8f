"""Build the web book, and serve it."""

import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import yaml

from stridebook.course.content import ROOT
from stridebook.errors import UserError
from stridebook.owned import OwnedFiles

PORT = 8000
SOLUTIONS = {"glob": "solutions/*"}  # their line in the table of contents
JUPYTER_BOOK = """
import atexit, gc
gc.set_threshold(100_000)  # a build keeps most of what it makes, so collecting often is a waste
atexit.register(gc.freeze)  # and so is collecting at the end
from jupyter_book.cli.main import main
main()
"""
TITLE = b"Shape, Stride, Storage"
FIRST_RELEASE = re.compile(  # the files of the site that it built
    r"""\.buildinfo | objects\.inv | searchindex\.js | (index|genindex|py-modindex|search)\.html
    | (_sources/)?(notebooks|exercises|solutions)/0[0-8]_[a-z_]+\.(html|ipynb)
    | (_sources/)?book/(welcome|practising|teaching|playground|drills)\.(html|ipynb|md)
    | (_sources/)?book/reference/(api|audit|credits|errors|glossary|myths|view_or_copy)\.\w+
    | _images/[0-9a-f]{64}\.png | _static/(images|locales|scripts|styles|vendor)/.+
    | _static/(basic|book|cheatsheet|check-solid|clipboard|copy-?button|design-tabs|doctools
        |documentation_options|file|language_data|minus|mystnb|play-solid|plus|print|pygments
        |(sbt-)?webpack-macros|searchtools|sphinx[-_]\w+|togglebutton|widgets)[._].+
    """,
    re.VERBOSE,
)


def build(out: Path, solutions: bool = True) -> None:
    """Write the book's HTML to `out`, which must be new, empty or an earlier build."""
    ours = OwnedFiles(out, ".written.json", _first_releases_files)
    if not ours.names and (other := next(out.glob("*"), None)):
        raise UserError(
            f"{out} holds other files, such as {other.name}. Name a new or empty folder with --out."
        )
    ours.claim(ours.names)
    with tempfile.TemporaryDirectory() as work:
        ours.replace_with(run_builder("html", Path(work), solutions))


def _first_releases_files(out: Path) -> Iterator[str]:
    """It kept no record, so its site is known by its pages, and its files by their places."""
    page = out / "notebooks" / "01_stride.html"
    if (out / ".buildinfo").is_file() and page.is_file() and TITLE in page.read_bytes():
        names = [path.relative_to(out).as_posix() for path in out.rglob("*") if path.is_file()]
        yield from filter(FIRST_RELEASE.fullmatch, names)


def run_builder(builder: str, work: Path, solutions: bool) -> Path:
    """Run one of Jupyter Book's builders in `work`, failing on any warning. Returns its output."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
    if not solutions:
        toc["parts"] = [part for part in toc["parts"] if SOLUTIONS not in part["chapters"]]
    (work / "_toc.yml").write_text(yaml.safe_dump(toc), encoding="utf-8")
    program = [sys.executable, "-X", "utf8", "-c", JUPYTER_BOOK]
    places = [str(ROOT), "--toc", str(work / "_toc.yml"), "--path-output", str(work)]
    options = ["--builder", builder, "--warningiserror", "--nitpick", "--keep-going", "--quiet"]
    command = [*program, "build", *places, *options]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise UserError(f"The book did not build:\n{done.stderr}")
    return work / "_build" / builder


def server(folder: Path) -> ThreadingHTTPServer:
    """A server for this machine only, on the usual port or, if that is taken, on a free one."""
    handler = partial(SimpleHTTPRequestHandler, directory=str(folder))
    try:
        return ThreadingHTTPServer(("127.0.0.1", PORT), handler)
    except OSError:
        return ThreadingHTTPServer(("127.0.0.1", 0), handler)
