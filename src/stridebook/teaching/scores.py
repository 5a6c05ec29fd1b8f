"""Read the scores table, in which the instructor and assistants give marks by hand."""

import hashlib
import re
from dataclasses import dataclass

from stridebook.errors import UserError
from stridebook.teaching.course_file import WHOLE, Course, nearest
from stridebook.teaching.tables import number, plain, read_table

REQUIRED = ("student", "assignment", "item", "points")
COLUMNS = (*REQUIRED, "comment", "out_of", "version")
NUMBER = r"[0-9]*[.,]?[0-9]+"


@dataclass(frozen=True)
class Score:
    """A row that has points."""

    line: int
    student: str
    assignment: str
    item: str  # a written question, an exercise, or WHOLE
    points: float  # scaled to what the item is worth now
    comment: str
    version: str  # of the answer that was marked, if the row says


class Scores:
    """The table that the course file names, with all that can be checked without the students.

    A table that does not exist yet has no rows. Nothing ever writes to it.
    """

    def __init__(self, course: Course) -> None:
        self.path, self._course = course.scores, course
        self.header: list[str] = []  # the table's own titles, and then those that it lacks
        self.delimiter, self.notice = ",", ""
        self.rows: list[Score] = []
        self._only_comments: list[tuple[int, str]] = []  # each one's line and assignment
        self._scaled: dict[tuple[str, str], tuple[int, float]] = {}  # the first line, and out_of
        if not self.path or not self.path.exists():
            self.header = list(COLUMNS)
            return
        table = read_table(self.path, set(REQUIRED), ", ".join(REQUIRED), is_strict=True)
        self.delimiter, self.notice = table.delimiter, table.notice
        self._read_header(table.lines[0], table.rows[0])
        for line, cells in zip(table.lines[1:], table.rows[1:]):
            self._read_row(line, [cell.strip() for cell in cells])

    @property
    def columns(self) -> list[str]:
        """List the titles as they are spelt in COLUMNS."""
        titles = [plain(title).replace(" ", "_") for title in self.header]
        return ["comment" if title == "comments" else title for title in titles]

    def of(self, assignment: str) -> list[Score]:
        return [row for row in self.rows if row.assignment == assignment]

    def notices_on(self, assignment: str) -> list[str]:
        """Say which of an assignment's marks are not as they were typed."""
        passed_over = [
            f"Line {line} of the scores table has a comment but no points, so it gives no mark."
            for line, title in self._only_comments
            if plain(title) == plain(assignment)
        ]
        worths = self._course.worths(assignment)
        return passed_over + [
            f"The scores table gives {item or title} out of {number(out_of)}, as on line {line}. "
            f"Those marks are scaled to be out of {number(worths[item])}."
            for (title, item), (line, out_of) in self._scaled.items()
            if title == assignment
        ]

    def digest(self, assignment: str) -> str:
        """Hash an assignment's rows, in whatever order. It is empty if there are none."""
        rows = {(r.student, r.item, r.points, r.comment, r.version) for r in self.of(assignment)}
        return hashlib.sha256(ascii(sorted(rows)).encode()).hexdigest()[:16] if rows else ""

    def error(self, line: int, fault: str) -> UserError:
        return UserError(f"{self.path}, line {line}: {fault}.")

    def _read_header(self, line: int, titles: list[str]) -> None:
        self.header = list(titles)
        while not self.header[-1].strip():
            self.header.pop()
        for column in COLUMNS:
            if self.columns.count(column) > 1:
                raise self.error(line, f"two columns are called {column}")
            if column not in self.columns and column in REQUIRED:
                raise self.error(line, f"the header needs the columns {', '.join(REQUIRED)}")
            if column not in self.columns:  # rows pasted from wanted.csv have it there
                self.header.append(column)

    def _read_row(self, line: int, cells: list[str]) -> None:
        row = dict.fromkeys(COLUMNS, "") | dict(zip(self.columns, cells))
        is_a_header = all(plain(row[column]) == column for column in REQUIRED)
        if is_a_header:
            return
        if not row["points"]:
            self._require_no_stray_mark(line, row, cells)
            if row["comment"]:
                self._only_comments.append((line, row["assignment"]))
            return
        is_split = self.delimiter == "," and row["comment"].isdigit() and row["points"].isdigit()
        if is_split or any(cells[len(self.header) :]):
            fault = "a cell seems to be cut in two. Write 2.5 for 2,5, and put quotes round text"
            raise self.error(line, f"{fault} that has a comma")
        assignment = self._one_of(line, "assignment", row, list(self._course.assignments))
        worths = self._course.worths(assignment)
        voided = self._course.plan(assignment).voided
        item = self._one_of(line, "item", row, [*worths, *voided])
        if item not in voided:
            points, out_of = self._points(line, row, worths[item], item or assignment)
            if out_of != worths[item]:
                points *= worths[item] / out_of
                self._note_scale(line, assignment, item, out_of)
            version = plain(row["version"])
            self.rows.append(
                Score(line, row["student"], assignment, item, points, row["comment"], version)
            )

    def _require_no_stray_mark(self, line: int, row: dict[str, str], cells: list[str]) -> None:
        """Check that a row with no points is waiting for them, and has not mislaid them."""
        for other in ",;\t":
            if not row["assignment"] and any(cell.count(other) >= 3 for cell in cells):
                fault = f"its cells are separated by {other!r}, and the table's by"
                raise self.error(line, f"{fault} {self.delimiter!r}")
        if re.fullmatch(NUMBER, row["comment"]) or re.fullmatch(NUMBER, row["item"]):
            raise self.error(line, "it has no points, but has a number in the cell beside them")

    def _note_scale(self, line: int, assignment: str, item: str, out_of: float) -> None:
        """Allow an item one earlier worth. A spreadsheet's fill handle makes 8 into 9 and 10."""
        first, earlier = self._scaled.setdefault((assignment, item), (line, out_of))
        if earlier != out_of:
            worth = number(self._course.worths(assignment)[item])
            raise self.error(
                line,
                f"{item or assignment} is worth {worth}, but is out of {number(out_of)} here and "
                f"{number(earlier)} on line {first}. Mend out_of, or give the mark out of {worth}",
            )

    def _one_of(self, line: int, column: str, row: dict[str, str], choices: list[str]) -> str:
        text = row[column]
        if text in choices:
            return text
        found = [each for each in choices if plain(text) in (plain(each), plain(f"'{each}"))]
        if len(found) != 1:
            near = nearest(text, set(choices) - {WHOLE})
            raise self.error(line, f"the {column} {text!r} is unknown here{near}")
        return found[0]

    def _points(
        self, line: int, row: dict[str, str], worth: float, name: str
    ) -> tuple[float, float]:
        """Read a row's points, and what they are out of."""
        points = self._number(line, "points", row, worth)
        out_of = self._number(line, "out_of", row, worth) if row["out_of"] else worth
        if number(out_of) == number(worth):  # wanted.csv rounds it
            out_of = worth
        if round(points, 2) > round(out_of, 2):
            given = f"{row['student']} has {row['points']} for {name}"
            raise self.error(line, f"{given}, which is out of {number(out_of)}")
        return min(points, out_of), out_of or worth

    def _number(self, line: int, column: str, row: dict[str, str], worth: float) -> float:
        text = plain(row[column])
        if not re.fullmatch(NUMBER, text):
            fault = f"{column} must be a number such as 2 or 2.5, not {row[column]!r}"
            raise self.error(line, fault)
        if re.fullmatch(r"[1-9]\d?[.,]\d{3}", text) and int(re.sub(r"\D", "", text)) <= worth:
            raise self.error(line, f"{text} can be read in two ways. Write it with no separator")
        return float(text.replace(",", "."))
