"""The tables for the instructor: the term's marks, their totals, and what has changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from stridebook.teaching.course_file import FIRST_COLUMNS, LAST_COLUMNS, WHOLE
from stridebook.teaching.people import is_within
from stridebook.teaching.tables import for_spreadsheet, number
from stridebook.teaching.term import Change, Record, Sheet, Term, Transcript


def in_order(transcripts: Sequence[Transcript]) -> list[Record]:
    records = [record for transcript in transcripts for record in transcript.records.values()]
    return sorted(records, key=lambda r: (r.label.casefold(), r.assignment, r.student.key))


def grades_csv(transcripts: Sequence[Transcript]) -> bytes:
    records = in_order(transcripts)
    by_assignment = sorted(records, key=lambda record: record.assignment)
    items = list(dict.fromkeys(item for record in by_assignment for item in record.earned()))
    table = [[*FIRST_COLUMNS, *items, *LAST_COLUMNS]]
    for r in records:
        cells = [r.label, r.assignment, number(r.score), number(r.max_score or None), r.status]
        earned = {item: number(points) for item, points in r.earned().items()}
        earned |= dict.fromkeys(r.wanted, "pending")
        cells += [earned.get(item, "") for item in items]
        adjustment = sum(points for points, _ in r.adjustments) if r.adjustments else None
        comments = [comment for _, comment in r.adjustments]
        if r.whole_mark is not None and r.score is not None:
            comments += [
                "The whole mark is set by hand." if earned else "",
                r.by_hand[WHOLE].comment,
            ]
        note = " ".join([*r.notes, *comments]).strip()
        cells += [number(adjustment), "late" if r.late else "", r.student.id, "; ".join(r.files)]
        table.append([*cells, note, number(r.days_late), number(r.penalty or None)])
    return for_spreadsheet(table)


def totals_csv(term: Term, transcripts: Sequence[Transcript]) -> bytes:
    """Work that is missing or not gradable counts as 0. Excused and unlinked work is left out.

    A student with a pending mark has no total yet.
    """
    unlinked = _unlinked(term, transcripts)
    possible = {t: max((r.max_score for r in s.records), default=0) for t, s in term.sheets.items()}
    rows = []
    for transcript in transcripts:
        own = [transcript.records.get(title) for title in term.sheets]
        latest = next(filter(None, reversed(own)), None)
        if not latest or not _has_a_total(transcript, term):
            continue
        notes, max_score, is_pending = [], 0.0, False
        for title, record in zip(term.sheets, own):
            status: str = record.status if record else _without_a_record(term.sheets[title])
            is_pending |= status == "pending"
            if not record and any(_may_be_theirs(r, latest) for r in unlinked.get(title, [])):
                status = "left out, as it cannot be linked"
            elif status != "excused":
                max_score += record.max_score if record else possible[title]
            notes += [f"{title} {status}"] if status != "graded" else []
        scores = [record.score if record else None for record in own]
        score = sum(filter(None, scores))
        sums = [score, max_score, 100 * score / max_score if max_score else None]
        if is_pending:
            sums = [None, max_score, None]
        rows.append(
            [latest.label, latest.student.id, *map(number, scores + sums), "; ".join(notes)]
        )
    header = ["student", "id", *term.sheets, "score", "max_score", "percent", "note"]
    rows.sort(key=lambda row: (row[0].casefold(), row[1]))
    if footnote := " ".join(left_out_of_totals(term, transcripts)):
        rows.append([""] * (len(header) - 1) + [footnote])
    return for_spreadsheet([header, *rows])


def left_out_of_totals(term: Term, transcripts: Sequence[Transcript]) -> Iterator[str]:
    for title, records in _unlinked(term, transcripts).items():
        who = ", ".join(sorted(record.label for record in records)[:3])
        yield (
            f"{len(records)} of the marks for {title} are left out of the totals ({who}"
            f"{', …' if len(records) > 3 else ''}): they are anonymous, or share a name, and have "
            f"no lasting id. Grade {title} again, with a download that shows the names and a "
            f"roster with email addresses. If anonymous rows then stay, add --forget {title}."
        )


def changes_csv(changes: Sequence[Change]) -> bytes:
    return for_spreadsheet([Change._fields, *changes])


def _without_a_record(sheet: Sheet) -> str:
    """An exam that took its class from the term lacks a newcomer until it is graded again."""
    is_from_the_term = not sheet.has_roster and not any(r.files for r in sheet.records)
    return "pending" if is_from_the_term and any(r.by_hand for r in sheet.records) else "missing"


def _has_a_total(transcript: Transcript, term: Term) -> bool:
    return transcript.is_certain or len(term.sheets) == 1


def _unlinked(term: Term, transcripts: Sequence[Transcript]) -> dict[str, list[Record]]:
    found = defaultdict(list)
    for title in term.sheets:
        for transcript in transcripts:
            if title in transcript.records and not _has_a_total(transcript, term):
                found[title].append(transcript.records[title])
    return found


def _may_be_theirs(unlinked: Record, theirs: Record) -> bool:
    return unlinked.student.is_anonymous or is_within(theirs.student.name, unlinked.student.name)
