"""A page for each student, and one for the class."""

import hashlib
import re
from collections import Counter
from pathlib import Path
from statistics import median

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from stridebook.grading.exports import number
from stridebook.grading.gradebook import Gradebook, Row
from stridebook.grading.store import Store, write_whole

BANDS = 10
MISTAKES_SHOWN = 10
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page_name(row: Row) -> str:
    """Safe on any system, and different for different students even where case is ignored."""
    readable = re.sub(r"\W+", "-", row.label).strip("-")[:40]
    unique = hashlib.sha256(ascii(row.student).encode()).hexdigest()[:8]
    return f"{readable or 'student'}-{unique}.html"


_TEMPLATES.filters.update(number=number, page_name=page_name)


def write_reports(book: Gradebook, store: Store, out: Path) -> None:
    folder = out / "students"
    folder.mkdir(exist_ok=True)
    pages: dict[str, list[Row]] = {}
    for row in book.rows:
        pages.setdefault(page_name(row), []).append(row)
    exercises = {e.name: e for found in book.course.assignments.values() for e in found}
    passes: Counter[str] = Counter()
    mistakes: dict[str, Counter[tuple[str, str]]] = {title: Counter() for title in book.assignments}
    for name, rows in pages.items():
        results = [(row, store.get(row.runnable) if row.runnable else None) for row in rows]
        _render("student.html", folder / name, results=results, exercises=exercises)
        for row, result in results:
            for verdict in (result.verdicts[e] for e in row.points if result):
                passes[verdict.exercise] += verdict.passed
                if verdict.status == "failed":
                    mistakes[row.assignment][verdict.exercise, verdict.cause] += 1
    for earlier in folder.glob(f"*-{'[0-9a-f]' * 8}.html"):
        if earlier.name not in pages:
            earlier.unlink()
    summaries = [
        _summary(book, title) | {"mistakes": mistakes[title].most_common(MISTAKES_SHOWN)}
        for title in book.assignments
    ]
    shown = {"book": book, "summaries": summaries, "passes": passes, "exercises": exercises}
    _render("class.html", out / "class.html", seed=store.seed, **shown)


def _summary(book: Gradebook, title: str) -> dict[str, object]:
    rows = [row for row in book.rows if row.assignment == title]
    scores = [row.score for row in rows if row.score is not None]
    bands = Counter(min(int(BANDS * score / rows[0].max_score), BANDS - 1) for score in scores)
    return {
        "title": title,
        "points": rows[0].points,
        "statuses": Counter(row.status for row in rows),
        "ran": sum(bool(row.runnable) for row in rows),
        "median": median(scores) if scores else None,
        "bands": [(100 * n // BANDS, bands[n]) for n in reversed(range(BANDS))],
    }


def _render(template: str, path: Path, **values: object) -> None:
    write_whole(path, _TEMPLATES.get_template(template).render(values).encode(errors="replace"))
