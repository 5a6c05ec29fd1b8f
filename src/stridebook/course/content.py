"""Where the course's files are, and how a learner gets a copy."""

import shutil
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
IN_CHECKOUT = not (_PACKAGE / "content").is_dir()
ROOT = _PACKAGE.parent.parent if IN_CHECKOUT else _PACKAGE / "content"
GPU_RECORD = Path("book", "timings", "cuda.json")  # under ROOT


def notebooks(folder: str) -> list[Path]:
    """The notebooks in "book", "notebooks", "exercises" or "solutions", in the book's order."""
    found = (ROOT / folder).rglob("*.ipynb")
    return sorted(path for path in found if path.parent.name != ".ipynb_checkpoints")


def copy_for_learner(target: Path) -> tuple[list[Path], list[Path]]:
    """Copy the chapters, exercises and the pages they link to. Returns the new and the kept."""
    copied, kept = [], []
    linked = [ROOT / "book" / "practising.md", *sorted(ROOT.glob("book/reference/[!.]*"))]
    for source in [*notebooks("notebooks"), *notebooks("exercises"), *linked]:
        destination = target / source.relative_to(ROOT)
        if destination.exists():
            kept.append(destination)
        else:
            destination.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, destination)
            copied.append(destination)
    return copied, kept
