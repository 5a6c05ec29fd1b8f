"""Grading with no code run, to test who gets which mark. An answer fails only if it says WRONG."""

import csv
from contextlib import contextmanager
from unittest.mock import patch

from stridebook.checking import Verdict
from stridebook.execution.judging import Judgement
from stridebook.teaching import running
from stridebook.teaching.course_file import Course
from stridebook.teaching.pipeline import Options, grade
from tests.teaching.submissions import write_folder

CANVAS = """Student,ID,Section,Homework 1 (7),Homework 2 (8)
    Points Possible,,,10.00,10.00
Ann,1,A,,
Bo,2,A,,
Cy,3,A,,
"""


def _judged_by_reading(programs, exercises, seed, runner):
    for key, program, wanted in programs:
        code = {exercise.name: program.answer(exercise.name) or "" for exercise in wanted}
        statuses = {
            n: "failed" if "WRONG" in text else "passed" for n, text in code.items() if text
        }
        yield (
            key,
            Judgement({n: Verdict(n, statuses.get(n, "not attempted")) for n in code}, code, []),
        )


@contextmanager
def no_code_run():
    with (
        patch.object(running, "judge_programs", _judged_by_reading),
        patch.object(running, "Runner"),
    ):
        yield


def graded(root, files, roster=None, course=None, assignment=None, **options):
    """Grade `files` as a further download into `root`/out, or None for no download.

    The roster and the course are text.
    """
    root.mkdir(exist_ok=True)
    for name, data in {"roster.csv": roster, "course.toml": course}.items():
        (root / name).write_bytes(data if isinstance(data, bytes) else (data or "").encode())
    if isinstance(files, dict):
        files = write_folder(root / f"in{len(list(root.glob('in*')))}", files)
    options |= {"assignments": [assignment] if isinstance(assignment, str) else assignment or []}
    options |= {"roster": None if roster is None else root / "roster.csv", "sandbox": False}
    with no_code_run():
        settings = Course(root / "course.toml" if course else None)
        return grade(files, root / "out", settings, Options(**options))


def uploaded(root, *arguments, **options):
    """What the run did, and the upload's text."""
    return graded(root, *arguments, **options), (root / "out" / "upload.csv").read_bytes().decode()


def marked(root, *arguments, **options):
    """What the run did, and for each student the upload's cells that may hold marks."""
    done, text = uploaded(root, *arguments, **options)
    header, *rows = csv.reader(text.splitlines())
    titles = [title for title in header if title.startswith(("Homework", "Grade"))]
    name = next(header.index(t) for t in ("Student", "Full name", "Last Name") if t in header)
    cells = {row[name]: {title: row[header.index(title)] for title in titles} for row in rows}
    cells.pop("    Points Possible", None)
    return done, cells


def told(done):
    """All that the run brought to the instructor's attention."""
    notices = [notice for sheet in done.sheets.values() for notice in sheet.notices]
    return [*done.notices, *notices, *(f.reason for record in done.records for f in record.flags)]


def scores(done):
    return {record.label: record.score for record in done.records}


def unused(done):
    [sheet] = done.sheets.values()
    return sheet.unused | sheet.passed_over


def worksheet(*people, more=""):
    """A Moodle worksheet. Each person is a number, a name, an address, a time, and `more` cells."""
    header = "Identifier,Full name,Email address,Grade,Maximum grade,Last modified (submission)"
    rows = [
        ",".join(f'"{cell}"' for cell in (f"Participant {n}", name, address, "", "10", *rest))
        for n, name, address, *rest in people
    ]
    return "\n".join([header + more, *rows])
