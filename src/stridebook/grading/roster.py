"""A course site's gradebook export: who is in the class, and which row a file belongs to."""

import csv
import io
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

from bs4.dammit import UnicodeDammit

from stridebook.grading.files import printable
from stridebook.grading.naming import Student

NAME_COLUMNS = ("student", "full name", "name")
HANDLE_COLUMNS = ("id", "sis user id", "sis login id", "id number", "email address", "email")
SUMMARY_ROWS = ("total", "totals", "grand total", "average", "class average")
_PARTICIPANT = re.compile(r"\D+?(\d+)")  # Moodle's first column, in any language


class Roster:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.delimiter, (self.header, *self.rows) = _table(path)
        titles = list(map(plain, self.header))
        people = [row for row in self.rows if self._is_person(row, 0)]
        if {"student", "id"} <= set(titles):
            self.site = "canvas"
        elif people and all(_PARTICIPANT.fullmatch(row[0].strip()) for row in people):
            self.site = "moodle" if titles[0] not in NAME_COLUMNS else ""
        else:
            self.site = ""
        named = [titles.index(title) for title in NAME_COLUMNS if title in titles]
        if not named and self.site != "moodle":
            raise ValueError(f"{path} has no Student, Full name or Name column. Is it the export?")
        # A translated worksheet has its names second; a blind one has only identifiers.
        name_column = named[0] if named else int(titles[0] != "identifier" and len(titles) > 1)
        self.students: dict[Student, list[str]] = {}
        self._by_key: dict[str, set[Student]] = defaultdict(set)
        for row in self.rows:
            if self._is_person(row, name_column):
                self._add(row, row[name_column].strip(), dict(zip(titles, row)))
        if not self.students:
            raise ValueError(f"{path} lists no students.")

    @property
    def points_row(self) -> list[str] | None:
        return next(filter(self._is_points_row, self.rows), None)

    def candidates(self, sender: Student) -> set[Student]:
        """Everyone whom a file's naming fits. The site's own id settles it, where there is one."""
        if sender.site and sender.site == self.site:
            return self._by_key.get(f"#{sender.id}", set())
        return self._by_key.get(_squash(re.sub(r" ?\(\d+\)$", "", sender.name)), set())

    def _add(self, row: list[str], name: str, cells: dict[str, str]) -> None:
        handles = [cells[title].strip() for title in HANDLE_COLUMNS if cells.get(title, "").strip()]
        number = handles[0].removesuffix(".0") if handles else ""
        if self.site == "moodle":
            number = re.sub(r"\D", "", row[0])
        student = Student(printable(name), number, self.site)
        if student in self.students:
            raise ValueError(f"{self.path} lists {student.name} twice, with nothing to tell by.")
        self.students[student] = row
        words = name.split(",") if "," in name else name.rsplit(maxsplit=1)
        spellings = [name, "".join(reversed(words)), *handles, *(h.split("@")[0] for h in handles)]
        for key in [f"#{number}", *filter(None, map(_squash, spellings))]:
            self._by_key[key].add(student)

    def _is_person(self, row: list[str], column: int) -> bool:
        return plain(row[column]) not in ("", *SUMMARY_ROWS) and not self._is_points_row(row)

    @staticmethod
    def _is_points_row(row: list[str]) -> bool:
        return "points possible" in map(plain, row)


def plain(cell: str) -> str:
    """A cell's text without regard to case, spacing or the width of its characters."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def _squash(name: str) -> str:
    """Only letters and digits, without case or accents."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).casefold()))


def _table(path: Path) -> tuple[str, list[list[str]]]:
    """The delimiter, and the rows from the header on, all of one length."""
    data = path.read_bytes()
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup or ""
    if decoded.contains_replacement_characters or data.startswith(b"PK") or "\0" in text:
        raise ValueError(f"{path} is not CSV text. In the spreadsheet, save it as CSV UTF-8.")
    body = re.sub(r"\A\W*sep=.\W*\n", "", text)
    try:
        tables = {d: list(csv.reader(io.StringIO(body, newline=""), delimiter=d)) for d in ",;\t"}
    except csv.Error as error:
        raise ValueError(f"{path} cannot be read as CSV: {error}.") from None
    # The header is the first row that names a known column; failing that, the first full one.
    for titled in (True, False):
        for delimiter, rows in tables.items():
            for at, row in enumerate(rows[:10]):
                filled = [plain(cell) for cell in row if cell.strip()]
                if {*filled} & {*NAME_COLUMNS, "identifier"} if titled else len(filled) > 3:
                    kept = [r for r in rows[at:] if any(map(str.strip, r))]
                    width = max(map(len, kept))
                    return delimiter, [r + [""] * (width - len(r)) for r in kept]
    raise ValueError(f"{path} has no header row with a Student, Full name or Name column.")
