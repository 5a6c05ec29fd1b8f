"""Enter the stored results in the gradebook's rows, and close those as sheets of the term."""

from collections import defaultdict

from stridebook.checking.verdict import RUNS, SYNTAX
from stridebook.grading.gradebook.row import Judged, Row
from stridebook.grading.gradebook.rows import Gradebook
from stridebook.grading.marking.judging import Result
from stridebook.grading.marking.store import Store
from stridebook.grading.program.likeness import likeness, published
from stridebook.grading.settings import Syllabus
from stridebook.grading.tables import number
from stridebook.grading.term.sheets import Entry, Sheet, Term
from stridebook.sections import SECTIONS


def recognise(book: Gradebook, term: Term) -> None:
    """Moodle's people are known by their address, or by name where no worksheet gave one."""
    earlier = [entry for sheet in term.sheets.values() for entry in sheet.entries]
    everyone: list[Row | Entry] = [*earlier, *book.rows]
    by_label = defaultdict(list)
    for marked in everyone:
        if marked.student.site == "moodle":
            by_label[marked.label].append(marked)
    for label, namesakes in by_label.items():
        addresses = sorted({marked.person for marked in namesakes} - {label})
        if len(addresses) > 1:
            both = " and ".join(addresses)
            book.doubt(f"{label} has the addresses {both}, and so has a total under each.")
        elif addresses:
            for marked in namesakes:
                marked.person = addresses[0]
    _doubt_doubles(book, [e for e in earlier if e.assignment not in book.expected])


def _doubt_doubles(book: Gradebook, kept: list[Entry]) -> None:
    """Without a roster, a group's member who sent nothing is known only by a name."""
    everyone: list[Row | Entry] = [*kept, *book.rows]
    known = {marked.student.name: marked.person for marked in everyone if marked.student.site}
    doubles = {
        marked.student.name
        for marked in everyone
        if not marked.student.site
        and known.get(marked.student.name, marked.person) != marked.person
    }
    for name in sorted(doubles):
        book.doubt(
            f"{name} has two totals. If they are one person's, grade each assignment with --roster."
        )


def enter_results(book: Gradebook, store: Store) -> None:
    solutions = {title: _Solutions(book.course, title) for title in book.assignments}
    for row in book.rows:
        if row.parts:
            _enter(row, book.course, store, solutions[row.assignment])
        if (row.score or 0) > row.max_score + 1e-9:
            row.flag(f"With its adjustment it has {number(row.score)} of {number(row.max_score)}.")
        if voided := ", ".join(book.course.plan(row.assignment).voided):
            row.notes.append(f"Voided for everyone: {voided}.")
        if row.excusal and row.excusal.comment:
            row.notes.append(row.excusal.comment)


def sheets_of(book: Gradebook) -> dict[str, Sheet]:
    course, titles = book.course, book.expected or [""]
    sheets = {title: Sheet([], terms=course.terms(title)) for title in titles}
    sheets[titles[0]].doubts = book.doubts
    for row in book.rows:
        sheet = sheets.get(row.assignment, sheets[titles[0]])
        sheet.entries.append(Entry.of(row))
        for name in row.points.keys() - sheet.sections.keys():
            section = course.exercises[name].section
            sheet.sections[name] = str(SECTIONS.get(section, section))
    return sheets


def doubt_the_rest(book: Gradebook, term: Term) -> None:
    """The folder's other assignments are left as they are, even where that may not be meant."""
    course = book.course
    graded = {name for title in book.expected for name in course.points(title)}
    for title, sheet in term.sheets.items():
        if title in book.expected:
            continue
        if title in course.plans and sheet.terms not in ("", course.terms(title)):
            book.doubt(f"The course file has changed for {title}. To apply that, grade it again.")
        is_alike = any(graded.intersection(entry.marks) for entry in sheet.entries[:1])
        if title not in course.plans and is_alike:
            book.doubt(
                f"The totals also count {title}, which has some of the same exercises. "
                "If it is the same work, drop it with --forget."
            )


class _Solutions:
    """The published answers to those of an assignment's exercises that are the book's."""

    def __init__(self, course: Syllabus, title: str) -> None:
        answers = {name: published(course.source_of(name), name) for name in course.points(title)}
        self.names = [name for name, code in answers.items() if code]
        self.likeness = likeness(answers[name] for name in self.names)


def _enter(row: Row, course: Syllabus, store: Store, solutions: _Solutions) -> None:
    code = dict.fromkeys(row.points, "")
    for attempt, names in row.parts.items():
        key = store.key(row.assignment, attempt)
        result = store.get(key)
        assert result
        row.notes += result.notes
        for reason in _reasons_to_look(result, names):
            row.flag(reason, attempt)
        for name in names:
            verdict, code[name] = result.verdicts[name], result.code[name]
            row.earned[name] = row.points[name] if verdict.passed else 0
            is_known = verdict.cause in [m.sentence for m in course.exercises[name].mistakes]
            row.judged[name] = Judged(verdict.status, key, verdict.cause if is_known else "")
    if {judged.status for judged in row.judged.values()} == {"not attempted"}:
        row.flag("No exercise is attempted. Was it saved before it was sent?")
    row.likeness = of_the_book = likeness(code.values())
    if solutions.names != list(code):
        of_the_book = likeness(code[name] for name in solutions.names)
    row.is_published = of_the_book == solutions.likeness != ""


def _reasons_to_look(result: Result, names: list[str]) -> list[str]:
    """Marks that were lost to something other than a wrong answer, or that a regrade would move."""
    exercises = defaultdict(list)
    for name in names:
        verdict = result.verdicts[name]
        if name in result.overruled:
            stands = f"An earlier release's {verdict.status!r} stands"
            exercises[f"{stands}; --regrade gives {result.overruled[name]!r}."].append(name)
        elif name in result.obstacles:
            exercises[result.obstacles[name]].append(name)
        elif verdict.broken_rule in (RUNS, SYNTAX):
            exercises[verdict.cause].append(name)
    return [f"{', '.join(found)}: {reason}" for reason, found in exercises.items()]
