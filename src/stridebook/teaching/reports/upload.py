"""The course site's own export, with the marks filled in."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

from stridebook.errors import UserError
from stridebook.teaching.course_file import Course
from stridebook.teaching.people import pair
from stridebook.teaching.roster import Roster
from stridebook.teaching.tables import number, plain, read_number, to_csv
from stridebook.teaching.term import Change, Record, Transcript

_LEFT_ALONE = {"ex": "excused", "n/a": "not given this assignment"}


class Upload:
    """Made before anything is graded, so that a missing column is reported at once."""

    def __init__(
        self, roster: Roster, titles: Sequence[str], course: Course, column: str | None
    ) -> None:
        self._roster, self._site, self._course = roster, roster.site, course
        self._suffix = re.compile(rf"\s*(?:{self._site.column_suffix})$")
        self._notices: list[str] = []
        self._changes: list[Change] = []
        self._pending = 0
        self._columns: dict[int, list[str]] = defaultdict(list)  # several assignments are summed
        for title in titles:
            self._columns[self._column(title, column, is_alone=len(titles) == 1)].append(title)
        for at, own in self._columns.items():
            parts = course.sharing_a_column(own[0])
            if not set(own) <= set(parts):
                self._notices.append(f"{' and '.join(own)} are summed in {roster.header[at]!r}.")
            own += [title for title in parts if title not in own]
            for cells in roster.cells.values():
                self._maximum(cells, at)

    def filled(
        self, transcripts: Sequence[Transcript], notices: list[str], changes: list[Change]
    ) -> bytes:
        """Write the upload. It adds to `notices`, and to `changes` each mark that it replaces."""
        roster = self._roster
        for at, titles in self._columns.items():
            marked = [t.records for t in transcripts if titles[0] in t.records]
            places = pair(roster.students, [records[titles[0]].student for records in marked])
            for listed, found in places.items():
                parts = {title: marked[found].get(title) for title in titles}
                self._fill(roster.cells[roster.students[listed].key], at, parts)
        if self._site.on_corrections and any(change.old[0].isdigit() for change in changes):
            notices.append(self._site.on_corrections)
        if self._pending:
            notices.append(f"{self._pending} of the marks are pending, so the upload lacks them.")
        notices += self._notices
        changes += self._changes
        table = self._site.for_upload([roster.header, *roster.rows], list(self._columns))
        delimiter = roster.delimiter if roster.delimiter in self._site.delimiters else ","
        return to_csv(table, delimiter).encode()

    def _fill(self, cells: list[str], at: int, parts: dict[str, Record | None]) -> None:
        old, label = cells[at].strip(), next(filter(None, parts.values())).label
        statuses = {title: self._status(title, part) for title, part in parts.items()}
        counted = {title: part for title, part in parts.items() if statuses[title] != "excused"}
        if not counted and self._site.excusal:
            new = self._site.excusal
        elif not counted:
            self._notices.append(f"Excuse {label} on the site as well: an upload cannot say so.")
            return
        elif "pending" in statuses.values():
            self._pending += 1
            if self._holds_a_mark(old):
                self._notices.append(f"{label} is pending, but the site still has the mark {old}.")
            return
        elif "graded" not in statuses.values() or "not gradable" in statuses.values():
            return
        elif reason := _LEFT_ALONE.get(plain(old)):
            self._notices.append(f"The export has {label} as {reason}, and that is kept.")
            return
        else:
            if missing := " and ".join(title for title in counted if statuses[title] == "missing"):
                self._notices.append(f"{label} has no {missing}, which counts as 0 in the upload.")
            score = sum(part.score or 0 for part in counted.values() if part)
            possible = sum(p.max_score if p else self._course.worth(t) for t, p in counted.items())
            new = self._scaled(score, possible, cells, at)
        if self._holds_a_mark(old) and old != new and read_number(old) != read_number(new):
            self._changes.append(Change(label, ", ".join(parts), "the export", old, new))
        cells[at] = new

    def _status(self, title: str, part: Record | None) -> str:
        """An exam with no record is not missing: nobody has been asked for its mark yet."""
        if part:
            return part.status
        return "missing" if self._course.points(title) else "pending"

    def _holds_a_mark(self, cell: str) -> bool:
        return not re.fullmatch(self._site.no_mark, plain(cell))

    def _scaled(self, score: float, possible: float, cells: list[str], at: int) -> str:
        """Put a score out of the site's own maximum, with the file's own decimal sign."""
        if self._site.caps_marks:
            score = min(score, possible)
        maximum = self._maximum(cells, at)
        score *= (read_number(maximum or "0") or possible) / possible
        has_decimal_comma = maximum.rfind(",") > maximum.rfind(".")
        return number(score).replace(".", "," if has_decimal_comma else ".")

    def _maximum(self, cells: list[str], at: int) -> str:
        roster = self._roster
        titles = list(map(plain, roster.header))
        text = self._site.maximum(titles, cells, at, roster.points_row).strip()
        if not 0 <= read_number(text or "0") < math.inf:
            raise UserError(
                f"{roster.path}: {text!r} is no maximum mark, for {roster.header[at]!r}. "
                "Set the assignment to be graded in points, not on a scale."
            )
        return text

    def _column(self, title: str, asked: str | None, is_alone: bool) -> int:
        roster, site = self._roster, self._site
        named = asked or self._course.plan(title).column
        found = self._called(named or title)
        if site.column and not asked and not found:
            found = self._called(site.column)
        if len(found) == 1:
            return found[0]
        # A lone, empty assignment can only be this one. Any other may hold marks for other work.
        own = [at for at, header in enumerate(roster.header) if self._suffix.search(plain(header))]
        held = {plain(cells[at]) for at in own for cells in roster.cells.values()}
        is_empty = not any(map(self._holds_a_mark, held - _LEFT_ALONE.keys()))
        is_lone = is_alone and len(own) == 1 and is_empty
        if found or named or not (is_lone or site.takes_new_columns):
            raise UserError(
                f"{roster.path} has no single column {named or title!r}. Name the one for the "
                f"marks with --column, from: {', '.join(map(repr, roster.header))}."
            )
        if is_lone:
            return own[0]
        if own:
            self._notices.append(f"No column is called {title!r}, so one is added. See --column.")
        roster.header.append(title)
        for cells in roster.rows:
            cells.append(number(self._course.worth(title)) if cells is roster.points_row else "")
        return len(roster.header) - 1

    def _called(self, text: str) -> list[int]:
        titles = enumerate(map(plain, self._roster.header))
        return [at for at, title in titles if plain(text) in (title, self._suffix.sub("", title))]
