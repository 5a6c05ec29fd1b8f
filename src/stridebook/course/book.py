"""Build the web book, and serve it."""

import shutil
import subprocess
import sys
import tempfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import yaml

from stridebook.course.content import ROOT

PORT = 8000


def build(out: Path, solutions: bool = True) -> None:
    """Write the book's HTML to `out`, which must be new, empty or an earlier build."""
    if out.exists() and any(out.iterdir()) and not (out / ".buildinfo").exists():
        raise ValueError(f"{out} holds other files. Name a new or empty folder with --out.")
    with tempfile.TemporaryDirectory() as work:
        toc = yaml.safe_load((ROOT / "_toc.yml").read_bytes())
        toc["parts"] = [
            part for part in toc["parts"] if solutions or part["caption"] != "Solutions"
        ]
        toc_file = Path(work, "_toc.yml")
        toc_file.write_text(yaml.safe_dump(toc), encoding="utf-8")
        _jupyter_book(ROOT, "--toc", toc_file, "--path-output", work)
        for earlier in ("solutions", "_sources/solutions"):
            shutil.rmtree(out / earlier, ignore_errors=True)
        shutil.copytree(Path(work, "_build", "html"), out, dirs_exist_ok=True)


def _jupyter_book(*arguments: str | Path) -> None:
    program = [sys.executable, "-X", "utf8", "-c", "from jupyter_book.cli.main import main; main()"]
    strict = ["--warningiserror", "--nitpick", "--keep-going", "--quiet"]
    done = subprocess.run(
        [*program, "build", *arguments, *strict], capture_output=True, encoding="utf-8"
    )
    if done.returncode:
        raise ValueError(f"The book did not build:\n{done.stderr}")


def server(folder: Path) -> ThreadingHTTPServer:
    """A server for this machine only, on the usual port or, if that is taken, on a free one."""
    handler = partial(SimpleHTTPRequestHandler, directory=str(folder))
    try:
        return ThreadingHTTPServer(("127.0.0.1", PORT), handler)
    except OSError:
        return ThreadingHTTPServer(("127.0.0.1", 0), handler)
