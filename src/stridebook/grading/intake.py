"""Sort a download's files into attempts: who sent each, and which assignment it answers."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from stridebook.catalog import Assignments
from stridebook.grading.files import File, files_in, opened
from stridebook.grading.naming import Origin, origins
from stridebook.grading.program import Program

IS_CHAPTER = "is a chapter of the book, not its exercises"
HAS_NO_ANSWERS = "defines no exercise's function"


@dataclass(frozen=True)
class Attempt:
    """Small, so that a large class fits in memory. The file is read again when its turn comes."""

    file: File
    origin: Origin
    assignment: str = ""  # empty if there is a problem
    digest: str = ""  # of its code
    problem: str = ""  # completes "The file ..."

    def program(self) -> Program:
        return Program.read(self.file.parts[-1], self.file.read())

    @property
    def recency(self) -> tuple[object, ...]:
        """Sorts a student's attempts from first to latest."""
        copy = re.search(r"(?:\(|-)(\d{1,3})\)?(?:\.\D+)?$", self.file.parts[-1])
        return self.origin.upload_number, self.file.modified, int(copy[1]) if copy else 0


def attempts_in(source: Path, known: Assignments, skip: Path | None = None) -> Iterator[Attempt]:
    zipped = source.is_file()
    for file, origin in origins(files_in(source, skip), zipped):
        yield from attempts_of(file, origin, known)


def attempts_of(upload: File, origin: Origin, known: Assignments) -> Iterator[Attempt]:
    try:
        files = opened(upload)
    except ValueError as error:
        yield Attempt(upload, origin, problem=str(error))
        return
    for file in files:
        try:
            if not file.holds_code:
                raise ValueError("is neither a notebook nor a Python file")
            program = Program.read(file.parts[-1], file.read())
            if not (titles := program.assignments(known)):
                raise ValueError(IS_CHAPTER if program.is_chapter else HAS_NO_ANSWERS)
        except ValueError as error:
            yield Attempt(file, origin, problem=str(error))
            continue
        text = ascii([[s.as_written for s in program.statements], program.syntax_errors])
        for title in titles:
            yield Attempt(file, origin, title, hashlib.sha256(text.encode()).hexdigest())
