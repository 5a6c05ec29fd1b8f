"""The class report, for the instructor."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from statistics import median

from stridebook.teaching.reports.pages import Pages, render
from stridebook.teaching.reports.tables import in_order
from stridebook.teaching.term import Change, Record, Sheet, Transcript

BANDS = 10
MISTAKES_SHOWN = 10


def class_report(
    sheets: Mapping[str, Sheet],
    transcripts: Sequence[Transcript],
    pages: Pages,
    notices: Sequence[str],
    changes: Sequence[Change],
) -> bytes:
    summaries = [Summary(title, sheet) for title, sheet in sheets.items()]
    shown = {"summaries": summaries, "notices": notices, "changes": changes}
    return render("class.html", records=in_order(transcripts), page_of=pages.name_for, **shown)


class Summary:
    """One assignment, as the class report tells it."""

    def __init__(self, title: str, sheet: Sheet) -> None:
        self.title, self.sheet = title, sheet
        self.records = sheet.records
        self.scores = [record.score for record in self.records if record.score is not None]
        self.max_score = max((record.max_score for record in self.records), default=0)
        self.median = median(self.scores) if self.scores else None
        self.statuses = Counter(record.status for record in self.records)

    def people(self) -> dict[str, list[Record]]:
        found = defaultdict(list)
        for record in self.records:
            passed = sum(mark.status == "passed" for mark in record.marks.values())
            if record.status != "graded":
                found[record.status.capitalize()].append(record)
            was_checked = any(mark.status for mark in record.marks.values())
            if (
                record.status in ("graded", "pending")
                and was_checked
                and passed < len(record.marks) / 2
            ):
                found["Stuck"].append(record)
            if record.late and record.status != "excused":
                found["Late"].append(record)
        order = ("Pending", "Missing", "Not gradable", "Late", "Stuck", "Excused")
        return {heading: found[heading] for heading in order if heading in found}

    def unused(self) -> list[tuple[str, str]]:
        return sorted((self.sheet.unused | self.sheet.passed_over).items())

    def bands(self) -> list[tuple[int, int]]:
        counts = Counter(min(int(BANDS * s / self.max_score), BANDS - 1) for s in self.scores)
        return [(100 * band // BANDS, counts[band]) for band in reversed(range(BANDS))]

    def outcomes(self) -> dict[str, Counter[str]]:
        found: dict[str, Counter[str]] = defaultdict(Counter)
        for record in self.records:
            for name, mark in record.marks.items():
                if mark.status:
                    found[name][mark.status] += 1
        return found

    def misconceptions(self) -> list[tuple[tuple[str, str], list[Record]]]:
        found = defaultdict(list)
        for record in self.records:
            for name, mark in record.marks.items():
                if mark.misconception:
                    found[name, mark.misconception].append(record)
        return sorted(found.items(), key=lambda item: -len(item[1]))[:MISTAKES_SHOWN]
