"""Who sent a file, going by the way that course sites and people name them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from stridebook.grading.files import File

_MOODLE = re.compile(r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_\w")
_CANVAS = re.compile(
    r"(?P<name>\w*?)_(?P<late>(?i:LATE_))?(?P<id>[1-9]\d*)_(?P<file>[1-9]\d*|text|link)[_.]"
)
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[^\W_]+)_(?P<file>\d+)_")
_ENDING = re.compile(r"\.(ipynb|py)\b.*$|\.\w+$", re.I)
LONG_ID = 4  # digits that make a name Canvas's even inside a folder, which could be a student's


class Student(NamedTuple):
    name: str
    id: str = ""
    site: str = ""  # whose id it is: "canvas", "moodle" or ""


class Origin(NamedTuple):
    student: Student
    late: bool = False
    upload_number: int = 0  # Canvas numbers files in the order in which they arrive


def origins(files: list[File], zipped: bool) -> Iterator[tuple[File, Origin]]:
    """Pair each submitted file with its sender. In nbgrader's tree, only `submitted/` counts."""
    if any(
        "submitted" in f.parts[:2] and len(f.parts) > f.parts.index("submitted") + 2 for f in files
    ):
        for file in files:
            if "submitted" in file.parts[:2]:
                yield file, _origin(file.parts[file.parts.index("submitted") + 1 :])
        return
    # Zipping a class's folder puts that folder around everything.
    tops, seconds = {f.parts[0] for f in files}, {f.parts[1:2] for f in files}
    wrapped = zipped and len(tops) == 1 and len(seconds) > 1 and not _MOODLE.match(min(tops))
    for file in files:
        yield file, _origin(file.parts[wrapped:])


def _origin(parts: tuple[str, ...]) -> Origin:
    for part in parts:
        if found := _MOODLE.match(part):
            return Origin(Student(found["name"], found["id"], "moodle"))
    found = _CANVAS_ANONYMOUS.match(parts[-1]) or _CANVAS.match(parts[-1])
    if found and (len(parts) == 1 or min(len(found["id"]), len(found["file"])) >= LONG_ID):
        number = int(found["file"]) if found["file"].isdigit() else 0
        student = Student(found["name"] or found["id"], found["id"], "canvas")
        return Origin(student, bool(found["late"]), number)
    return Origin(Student(parts[0] if len(parts) > 1 else _ENDING.sub("", parts[0], count=1)))
