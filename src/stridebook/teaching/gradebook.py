"""Turn all that was given for one assignment into a record for each student.

Records follow from the sheet's files and roster, the course file, the scores table and the stored
results. So it does not matter in which runs, or in which order, those were given. All that one
run's records pass on to the next is which versions each answer has had.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from textwrap import shorten

from stridebook.checking.verdict import RUNS, SYNTAX
from stridebook.execution.judging import Judgement
from stridebook.execution.limits import SECONDS
from stridebook.sections import SECTIONS
from stridebook.teaching.attempts import Attempt, Choice, attempts_among, choose, fitting
from stridebook.teaching.by_hand import Answer, HandMarks, version_of, whole_work, written_answer
from stridebook.teaching.copying import Answers, is_published, pairs_among
from stridebook.teaching.course_file import WHOLE, Adjustment, Course, Excusal
from stridebook.teaching.deadlines import Lateness, lateness
from stridebook.teaching.matching import Submission, submissions_of
from stridebook.teaching.people import Student, labels, pair, squash
from stridebook.teaching.scores import Scores
from stridebook.teaching.sent import SentFile
from stridebook.teaching.sites import Arrival, site_called
from stridebook.teaching.solutions import published
from stridebook.teaching.store import Store, result_key
from stridebook.teaching.tables import number
from stridebook.teaching.term import Flag, Mark, Record, Sheet

DRAFT = "It is a draft: the site does not have it as submitted. It is marked all the same."


class Gradebook:
    """Making one runs no code, and raises UserError for anything that has to be asked."""

    def __init__(
        self, title: str, sheet: Sheet, course: Course, scores: Scores, store: Store
    ) -> None:
        self.title, self.sheet, self.course, self._store = title, sheet, course, store
        self.points, self._plan = course.points(title), course.plan(title)
        self._questions, self._worths = course.questions(title), course.worths(title)
        self._notices = scores.notices_on(title)
        self._passed_over: dict[str, str] = {}
        self._submissions = submissions_of(title, sheet, course, self._notices)
        self._scores = scores.digest(title)
        self._hand_marks = HandMarks(title, scores, self._submissions, sheet.records)
        self._attempts: dict[str, list[Attempt]] = {}  # these two are by each student's key
        self._lateness: dict[str, dict[SentFile, Lateness]] = {}
        for own in self._submissions:
            names = [*self.points, *self._questions]
            attempts = attempts_among(self._fitting(own), own.files, names, store.load)
            self._attempts[own.student.key] = attempts
            self._lateness[own.student.key] = {
                file: lateness(file, own, self._plan, course) for file in self._fitting(own)
            }

    @property
    def seconds(self) -> float:
        return self.course.timeout or self.sheet.timeout or SECONDS

    @property
    def students(self) -> list[Student]:
        return [own.student for own in self._submissions]

    @property
    def attempts(self) -> list[Attempt]:
        """All that need a result."""
        return [attempt for own in self._attempts.values() for attempt in own]

    def key(self, attempt: Attempt) -> str:
        return result_key(self.sheet.seed, self.seconds, self.title, attempt.digest)

    def close(self) -> None:
        """Write the records into the sheet. The store must have every attempt's result."""
        self._solutions = {name: published(self.course, name) for name in self.points}
        self._code: dict[str, Answers] = {}  # by each student's key
        self._untimed = 0
        names = labels(self.students)
        records = self._with_those_carried_over(list(map(self._record, self._submissions, names)))
        sheet = self.sheet
        sheet.records = sorted(records, key=lambda r: (r.label.casefold(), r.student.key))
        sheet.notices = [*self._notices, *self._notices_on_the_whole()]
        sheet.passed_over = dict(sorted(self._passed_over.items()))
        sheet.terms, sheet.scores = self.course.terms(self.title), self._scores
        sheet.prompts = {question.name: question.prompt for question in self._questions.values()}
        work = [
            (r, stored_code(r, self._store) if r.is_carried_over else self._code[r.student.key])
            for r in sheet.records
            if r.is_carried_over or r.student.key in self._code
        ]
        sheet.pairs = pairs_among(work, self._solutions)
        for name in self.points:
            section = self.course.exercises[name].section
            sheet.sections[name] = str(SECTIONS.get(section, section))

    def _fitting(self, submission: Submission) -> list[SentFile]:
        return fitting(submission.files, self.title, self.course.names_in(self.title))

    def _record(self, submission: Submission, label: str) -> Record:
        record = Record(
            student=submission.student,
            label=label,
            assignment=self.title,
            max_score=self._worths[WHOLE],
            marks={name: Mark(points) for name, points in self.points.items()},
            senders=sorted({file.origin.sender.key for file in submission.files}),
            flags=list(submission.flags),
        )
        used: list[SentFile] = []
        answers = dict.fromkeys(self._worths, whole_work(submission))
        late_percent = 0.0
        if attempts := self._attempts[submission.student.key]:
            choice = self._enter_results(record, submission, attempts, answers)
            late_percent = self._enter_lateness(record, submission, choice)
            used = [
                f for attempt in choice.counted for f in (attempt.file, *attempt.modules.values())
            ]
        unused = [file for file in submission.files if file not in used]
        self._account_for(unused, record)
        for file in unused:
            if used and not file.content and all(file.is_later_than(other) for other in used):
                why = "It was sent last, but cannot be read. The mark is for the earlier work."
                record.flags.append(Flag(file.path, why))
        lapsed = self._hand_marks.enter(record, answers, self._worths, self._awaited(submission))
        self._sum_up(record, submission, late_percent)
        if record.status == "pending":
            record.flags += lapsed
        record.feedback_name = _feedback_name([*used, *submission.files], submission.student)
        return record

    def _enter_results(
        self,
        record: Record,
        submission: Submission,
        attempts: Sequence[Attempt],
        answers: dict[str, Answer],
    ) -> Choice:
        """Enter the checks' marks, and put in `answers` what was sent for each item."""
        results = {
            attempt: self._store.need(self.key(attempt)) if self.points else Judgement({}, {}, [])
            for attempt in attempts
        }
        choice = choose(results, self._fitting(submission), self.points, self._questions)
        lead = next(iter(choice.counted)).file
        record.status = "graded"
        record.files = [attempt.file.path for attempt in choice.counted]
        for note in filter(None, [choice.note, DRAFT if lead.origin.arrival.is_draft else ""]):
            record.notes.append(note)
            record.flags.append(Flag(lead.path, note))
        if lead.assignment in self.course.plans.keys() - {self.title}:
            record.flags.append(Flag(lead.path, f"It is the handout of {lead.assignment}."))

        code = dict.fromkeys(self.points, "")
        for attempt, counted in choice.counted.items():
            for key in self._questions.keys() & counted:
                answers[self._questions[key].name] = written_answer(
                    attempt.file, key, answers[WHOLE]
                )
            names = [name for name in counted if name in self.points]
            result, program = results[attempt], attempt.program(self._store.load)
            modules = [module.content for module in attempt.modules.values()]
            record.notes += result.notes
            record.flags += [Flag(attempt.file.path, why) for why in _other_causes(result, names)]
            for name in names:
                verdict, text = result.verdicts[name], program.with_helpers(result.code[name])
                answers[name] = Answer(text, attempt.file.path, version_of([text, *modules]))
                code[name] = program.with_helpers(result.code[name], self.course.exercises)
                known = [mistake.sentence for mistake in self.course.exercises[name].mistakes]
                mistake = verdict.cause if verdict.cause in known else ""
                points = self.points[name]
                earned = points if verdict.passed else 0
                record.marks[name] = Mark(
                    points, earned, verdict.status, self.key(attempt), mistake
                )
        if {mark.status for mark in record.marks.values()} == {"not attempted"}:
            why = "No exercise is attempted. Was it saved before it was sent?"
            record.flags.append(Flag(lead.path, why))
        self._code[record.student.key] = code
        record.is_published = is_published(code, self._solutions)
        return choice

    def _enter_lateness(self, record: Record, submission: Submission, choice: Choice) -> float:
        """Go by the latest file that counts. Return the percentage that it costs."""
        own = self._lateness[submission.student.key]
        files = [attempt.file for attempt in choice.counted]
        untimed = [file for file in files if file.origin.arrival == Arrival()]
        # A file that came by another way, with no time, does not undo what the site has recorded.
        latest = max([*files, *own] if untimed else files, key=lambda file: own[file].rank)
        found = own[latest]
        if latest not in files:
            why = f"It has no time, so it is taken to be as late as {latest.path}."
            record.flags.append(Flag(untimed[0].path, why))
        record.late, record.days_late = found.is_late, found.days
        record.notes += filter(None, [found.note])
        record.flags += [Flag(record.files[0], reason) for reason in found.flags]
        self._untimed += found.is_untimed
        return found.percent

    def _awaited(self, submission: Submission) -> list[str]:
        """List the items that need a mark by hand. Work that is missing needs none."""
        written = [question.name for question in self._questions.values()]
        if self.points:
            return written if self._attempts[submission.student.key] else []
        is_on_paper = not self.sheet.files
        return (written if submission.files or is_on_paper else []) if written else [WHOLE]

    def _account_for(self, unused: Sequence[SentFile], record: Record) -> None:
        """Say why each of a student's other files does not count."""
        causes = {file: self._why_unused(file) for file in unused}
        self._passed_over |= {file.path: cause for file, cause in causes.items()}
        if record.status != "graded" and not self.points:
            record.files = [file.path for file in unused]  # such as scans, to be marked by hand
        elif record.status != "graded" and unused:
            likeliest = max(unused, key=lambda file: (file.is_damaged, bool(file.content)))
            record.status, record.files = "not gradable", [likeliest.path]
            record.notes.append(f"The file {causes[likeliest]}.")
        for file, cause in causes.items():
            if file.is_damaged or record.status == "not gradable":
                record.flags.append(Flag(file.path, f"The file {cause}."))

    def _why_unused(self, file: SentFile) -> str:
        if file.problem:
            return file.problem
        if fitting([file], self.title, self.course.names_in(self.title)):
            return "gives way to another of the same student's"
        others = self.course.plans or self.course.assignments
        titles = [t for t in others if fitting([file], t, self.course.names_in(t))]
        if not file.named.intersection(self.course.names):
            return "defines no exercise's function"
        return f"has exercises of {' and '.join(titles) or 'the book'}, and none of {self.title}"

    def _sum_up(self, record: Record, submission: Submission, late_percent: float) -> None:
        adjustments = [e for e in submission.exceptions if isinstance(e, Adjustment)]
        record.adjustments = [(entry.points, entry.comment) for entry in adjustments]
        if voided := ", ".join(self._plan.voided):
            record.notes.append(f"Voided for everyone: {voided}.")
        if excusals := [entry for entry in submission.exceptions if isinstance(entry, Excusal)]:
            record.status = "excused"
            record.notes += filter(None, [excusals[-1].comment])
        elif record.whole_mark is not None:
            record.status, record.score, record.adjustments = "graded", record.whole_mark, []
            if adjustments or len(self._worths) > 1:
                mark = f"{number(record.score)} of {number(record.max_score)}"
                why = f"A row with no item sets the whole mark to {mark}"
                rest = "the adjustment is not applied" if adjustments else "its parts do not count"
                record.flags.append(Flag(record.label, f"{why}, so {rest}."))
        elif any(mark.earned is None for mark in record.by_hand.values()):
            record.status = "pending"
        elif record.status == "graded" or record.by_hand or adjustments:
            is_unread = record.files and not self._attempts[record.student.key]
            if is_unread and record.by_hand and self._plan.late_percent_per_day:
                why = "No file of theirs could be read, so no late penalty is worked out."
                record.flags.append(Flag(record.label, why))
            earned = sum(filter(None, record.earned().values()))
            record.penalty = min(record.max_score * late_percent / 100, earned)
            total = earned - record.penalty + sum(entry.points for entry in adjustments)
            record.status, record.score = "graded", max(total, 0)
            if total > record.max_score + 1e-9:
                why = f"With its adjustment it has {number(total)} of {number(record.max_score)}."
                record.flags.append(Flag(record.label, why))

    def _with_those_carried_over(self, records: list[Record]) -> list[Record]:
        """A record whose files were not kept stands, until those or better ones are given."""
        given = {file.path for file in self.sheet.files}
        old = [r for r in self.sheet.records if r.is_carried_over and not given.issuperset(r.files)]
        pairs = pair([record.student for record in old], [record.student for record in records])
        for at, record in enumerate(old):
            if at not in pairs:
                records.append(record)
            elif not self._attempts[(new := records[pairs[at]]).student.key]:
                records[pairs[at]] = record
            elif new.score is not None and new.score < (record.score or 0):
                why = f"It earns {new.mark}, which is less than the mark that is carried over."
                record.flags = list(dict.fromkeys([*record.flags, Flag(new.files[0], why)]))
                records[pairs[at]] = record
        return records

    def _notices_on_the_whole(self) -> Iterator[str]:
        if self._untimed:
            yield f"No time is given for {self._untimed} of the submissions, so those lose nothing."
        if old := [record.label for record in self.sheet.records if record.is_carried_over]:
            yield (
                f"{len(old)} of the marks are from an earlier release, which kept no files "
                f"({shorten(', '.join(old), 80, placeholder=' ...')}). No new excusal, adjustment "
                "or other change reaches them until you grade their download again. If one is "
                "not a student's, drop it with --forget-student."
            )
        sent = [record for record in self.sheet.records if record.files]
        unnamed = [record.label for record in sent if not record.feedback_name]
        if unnamed and len(unnamed) < len(sent):
            yield f"The site cannot deliver the feedback of {', '.join(unnamed)}. Send it yourself."
        if any(record.student.name == self.title for record in sent):
            yield (
                f"A file is taken to be from a student called {self.title}. If it is not, name it "
                "after its sender, and drop this one with --forget-file."
            )
        named = set().union(*(file.named for file in self.sheet.files))
        absent = [name for name in self.points if name not in named]
        if absent and self.title not in self.course.plans:
            yield (
                f"All of {self.title} counts, but no file has {', '.join(absent)}. "
                "To set only some exercises, list them in a course file."
            )


def stored_code(record: Record, store: Store) -> Answers:
    """Read a record's answers from its results, which do not have their helpers."""
    results = {key: store.get(key) for key in {mark.result for mark in record.marks.values()}}
    found = {name: results[mark.result] for name, mark in record.marks.items()}
    return {name: result.code.get(name, "") for name, result in found.items() if result}


def _feedback_name(files: Sequence[SentFile], student: Student) -> str:
    """Name the feedback as the site named the work, or else as it would have."""
    own = site_called(student.site).feedback_name(student)
    groups = set(map(squash, student.groups))
    for origin in (file.origin for file in files):
        # What goes back to a classmate who sent the group's work reaches nobody else.
        reaches_them = origin.sender.key == student.key or squash(origin.sender.name) in groups
        if origin.feedback_name and (reaches_them or not own):
            return origin.feedback_name
    return own


def _other_causes(result: Judgement, names: Sequence[str]) -> list[str]:
    """Name what lost a mark, where that was not a wrong answer."""
    exercises = defaultdict(list)
    for name in names:
        verdict = result.verdicts[name]
        if name in result.obstacles:
            exercises[result.obstacles[name]].append(name)
        elif verdict.broken_rule in (RUNS, SYNTAX):
            exercises[verdict.cause].append(name)
    return [f"{', '.join(found)}: {reason}" for reason, found in exercises.items()]
