"""grades.csv, and the course site's own export with the marks filled in."""

import csv
import io
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from stridebook.grading.gradebook import Gradebook, Row
from stridebook.grading.naming import Student
from stridebook.grading.roster import Roster, plain

_CANVAS_NUMBER = re.compile(r"\s*\(\d+\)$")  # after an assignment's title


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def grades_csv(book: Gradebook) -> bytes:
    exercises = [name for title in book.assignments for name in book.course.points(title)]
    fixed = ["student", "assignment", "score", "max_score", "status"]
    table = [[*fixed, *exercises, "adjustment", "late", "id", "file", "note"]]
    for row in book.rows:
        file, late = (
            (row.attempt.file.path, row.attempt.origin.late) if row.attempt else ("", False)
        )
        adjustment = sum(a.points for a in row.adjustments) if row.adjustments else None
        note = " ".join([*row.notes, *(a.comment for a in row.adjustments)])
        marks = [number(row.score), number(row.max_score or None), row.status]
        marks += [*(number(row.earned.get(name)) for name in exercises), number(adjustment)]
        table.append([row.label, row.assignment, *marks, "late" * late, row.student.id, file, note])
    text = _csv(table, ",")
    # Excel misreads UTF-8 that has no byte-order mark; other readers trip over one.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


class Upload:
    """Made before anything is graded, so that a missing column is reported at once."""

    def __init__(self, roster: Roster, book: Gradebook, column: str | None) -> None:
        self.roster, self.book = roster, book
        self.columns: dict[int, list[str]] = defaultdict(list)  # several assignments are summed
        for title in book.expected:
            plan = book.course.plans.get(title)
            self.columns[self._column(title, column or (plan.column if plan else None))].append(
                title
            )

    def filled(self) -> bytes:
        marks: dict[Student, dict[str, Row]] = defaultdict(dict)
        for row in self.book.rows:
            marks[row.student][row.assignment] = row
        for column, titles in self.columns.items():
            possible = sum(sum(self.book.course.points(title).values()) for title in titles)
            for student, cells in self.roster.students.items():
                rows = [marks[student][title] for title in titles]
                statuses = {row.status for row in rows}
                excused = cells[column].strip().upper() == "EX"
                if "graded" in statuses and "not gradable" not in statuses and not excused:
                    cells[column] = self._mark(
                        sum(r.score or 0 for r in rows), possible, cells, column
                    )
        return _csv([self.roster.header, *self.roster.rows], self.roster.delimiter).encode()

    def _mark(self, score: float, possible: float, cells: list[str], column: int) -> str:
        """Scaled to the site's own maximum, and written with the file's own decimal sign."""
        if self.roster.site == "moodle":  # it skips a mark above the maximum, in the next column
            score, maximum = min(score, possible), "".join(cells[column + 1 : column + 2])
        else:
            maximum = self.roster.points_row[column] if self.roster.points_row else ""
        try:
            top = float(plain(maximum).replace(",", ".") or 0) or possible
        except ValueError:
            top = math.nan
        if not 0 < top < math.inf:
            title = self.roster.header[column]
            raise ValueError(f"{self.roster.path}: {maximum!r} is no maximum mark, for {title!r}.")
        score *= top / possible
        return number(score).replace(".", "," if "," in maximum else ".")

    def _column(self, title: str, asked: str | None) -> int:
        roster = self.roster
        wanted = asked or ("Grade" if roster.site == "moodle" else title)
        names = [{h, _CANVAS_NUMBER.sub("", h)} for h in map(plain, roster.header)]
        found = [at for at, spellings in enumerate(names) if plain(wanted) in spellings]
        if len(found) == 1:
            return found[0]
        if found or asked or roster.site == "moodle":
            raise ValueError(
                f"{roster.path} has no single column {wanted!r}. Name the one for the marks with "
                f"--column, from: {', '.join(map(repr, roster.header))}."
            )
        # A lone, empty assignment can only be this one. Any other may hold marks for other work.
        own = [at for at, h in enumerate(roster.header) if _CANVAS_NUMBER.search(plain(h))]
        blank = not any(cells[at].strip() for at in own for cells in roster.students.values())
        if len(own) == len(self.book.expected) == 1 and blank:
            return own[0]
        roster.header.append(title)
        possible = number(sum(self.book.course.points(title).values()))
        for cells in roster.rows:
            cells.append(possible if cells is roster.points_row else "")
        return len(roster.header) - 1


def _csv(table: Iterable[Sequence[str]], delimiter: str) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(map(_as_text, row) for row in table)
    return text.getvalue()


def _as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    formula = cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula and not re.fullmatch(r"\s*-?[\d.,]*", cell) else cell
