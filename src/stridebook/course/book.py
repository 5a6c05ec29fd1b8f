"""Build the web book, and serve it."""

import shutil
import subprocess
import sys
import tempfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import yaml

from stridebook.course import colab
from stridebook.course.content import ROOT

PORT = 8000


def build(out: Path, solutions: bool = True) -> None:
    """Write the book's HTML to `out`, which must be new, empty or an earlier build."""
    if out.exists() and any(out.iterdir()) and not (out / ".buildinfo").exists():
        raise ValueError(f"{out} holds other files. Name a new or empty folder with --out.")
    with tempfile.TemporaryDirectory() as work:
        site = run_builder("html", Path(work), solutions)
        for earlier in ("solutions", "_sources/solutions", colab.FOLDER):
            shutil.rmtree(out / earlier, ignore_errors=True)
        shutil.copytree(site, out, dirs_exist_ok=True)


def run_builder(builder: str, work: Path, solutions: bool) -> Path:
    """Run one of Jupyter Book's builders in `work`, failing on any warning. Returns its output."""
    toc = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
    toc["parts"] = [part for part in toc["parts"] if solutions or part["caption"] != "Solutions"]
    (work / "_toc.yml").write_text(yaml.safe_dump(toc), encoding="utf-8")
    program = [sys.executable, "-X", "utf8", "-c", "from jupyter_book.cli.main import main; main()"]
    places = [str(ROOT), "--toc", str(work / "_toc.yml"), "--path-output", str(work)]
    options = ["--builder", builder, "--warningiserror", "--nitpick", "--keep-going", "--quiet"]
    command = [*program, "build", *places, *options]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise ValueError(f"The book did not build:\n{done.stderr}")
    return work / "_build" / builder


def server(folder: Path) -> ThreadingHTTPServer:
    """A server for this machine only, on the usual port or, if that is taken, on a free one."""
    handler = partial(SimpleHTTPRequestHandler, directory=str(folder))
    try:
        return ThreadingHTTPServer(("127.0.0.1", PORT), handler)
    except OSError:
        return ThreadingHTTPServer(("127.0.0.1", 0), handler)
