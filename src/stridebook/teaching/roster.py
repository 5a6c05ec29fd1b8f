"""Read a course site's gradebook export, or a plain list of names."""

from collections import Counter
from pathlib import Path

from stridebook.errors import UserError
from stridebook.teaching.people import Student
from stridebook.teaching.sites import PLAIN, SITES, Arrival
from stridebook.teaching.sites.site import NAME_COLUMNS, name_in
from stridebook.teaching.tables import plain, read_table

SUMMARY_ROWS = ("total", "totals", "grand total", "average", "class average")
_HEADER = {*NAME_COLUMNS, "identifier", "lastname", "last name", "orgdefinedid", "username"}


class Roster:
    """`students` are in the file's order. `cells` and `arrivals` are by each one's key."""

    def __init__(self, path: Path) -> None:
        self.path = path
        table = read_table(path, _HEADER, "a Student, Full name or Name column")
        self.delimiter, self.notice = table.delimiter, table.notice
        self.header, *self.rows = table.rows
        titles = list(map(plain, self.header))
        self.site = next((s for s in SITES.values() if s.has_exported(titles, self.rows)), PLAIN)
        self.points_row = next((r for r in self.rows if "points possible" in map(plain, r)), [])
        self.students: list[Student] = []
        self.cells: dict[str, list[str]] = {}
        self.arrivals: dict[str, Arrival] = {}
        for cells in self.rows:
            row = {title: " ".join(cell.split()) for title, cell in zip(titles, cells)}
            is_a_sum = cells is self.points_row or plain(name_in(row)) in SUMMARY_ROWS
            if not is_a_sum and (student := self.site.student(row)):
                self._require_new(student)
                self.students.append(student)
                self.cells[student.key], self.arrivals[student.key] = cells, self.site.arrival(row)
        if not self.students:
            raise UserError(f"{path} lists no students. It needs a column of their names.")
        self._drop_shared_ids()

    def _require_new(self, student: Student) -> None:
        if student.key in self.cells and student.id:
            raise UserError(f"{self.path} has the id {student.id} twice, once for {student.name}.")
        if student.key in self.cells:
            raise UserError(f"{self.path} lists {student.name} twice. Add a column of ID or Email.")

    def _drop_shared_ids(self) -> None:
        """What two students have in common, such as "n/a", is the id of neither."""
        counts = Counter(each for s in self.students for each in s.lasting_ids.items())
        for student in self.students:
            own = [each for each in student.lasting_ids.items() if counts[each] == 1]
            student.lasting_ids = dict(own)
