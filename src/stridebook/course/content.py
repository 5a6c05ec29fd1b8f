"""Where the course's files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
IN_CHECKOUT = not (_PACKAGE / "content").is_dir()
ROOT = _PACKAGE.parent.parent if IN_CHECKOUT else _PACKAGE / "content"
GPU_RECORDS = Path("book", "timings")  # under ROOT; it has a file for each kind of GPU


def gpu_records(root: Path) -> list[Path]:
    return sorted((root / GPU_RECORDS).glob("[!.]*.json"))


def pages(folder: str) -> list[Path]:
    """The pages in "book", "notebooks", "exercises" or "solutions", in the book's order."""
    found = [path for path in (ROOT / folder).rglob("*") if path.suffix in (".ipynb", ".md")]
    return sorted(path for path in found if path.parent.name != ".ipynb_checkpoints")


def notebooks(folder: str) -> list[Path]:
    return [path for path in pages(folder) if path.suffix == ".ipynb"]
