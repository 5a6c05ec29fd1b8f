"""All that a run writes for people: the tables, the upload, the pages and the feedback."""

from collections.abc import Iterator, Sequence

import msgspec

from stridebook.teaching.reports import tables
from stridebook.teaching.reports.class_report import class_report
from stridebook.teaching.reports.feedback import feedback_zip
from stridebook.teaching.reports.marking import marking_page, wanted_csv
from stridebook.teaching.reports.pages import Pages
from stridebook.teaching.reports.pairs import pairs_page
from stridebook.teaching.reports.upload import Upload
from stridebook.teaching.scores import Scores
from stridebook.teaching.store import Store
from stridebook.teaching.term import FILE, Change, Term

FILES = ("grades.csv", "totals.csv", "changes.csv", "upload.csv", "class.html", "feedback.zip")
OCCASIONAL = ("marking.html", "wanted.csv", "pairs.html")  # written when they would not be empty


def to_be_replaced(written: Sequence[str], has_upload: bool) -> list[str]:
    """List what a run will write over, given what the last one wrote, so as to refuse it early."""
    pages = [name for name in written if name.startswith("students/")] or ["students/a.html"]
    others = [name for name in OCCASIONAL if name in written]
    return [*(name for name in FILES if has_upload or name != "upload.csv"), *others, *pages]


def files(
    term: Term,
    latest: Sequence[str],
    store: Store,
    scores: Scores,
    upload: Upload | None,
    notices: list[str],
    changes: list[Change],
) -> Iterator[tuple[str, bytes]]:
    """Yield each file's name and content. `latest` are the assignments that were just graded.

    What the upload and the totals have to say is added to `notices` and `changes`.
    """
    transcripts = term.transcripts()
    pages = Pages(term, transcripts, store)
    if upload:
        yield "upload.csv", upload.filled(transcripts, notices, changes)
    notices += tables.left_out_of_totals(term, transcripts)
    yield FILE, msgspec.json.encode(term)
    yield "grades.csv", tables.grades_csv(transcripts)
    yield "totals.csv", tables.totals_csv(term, transcripts)
    yield "changes.csv", tables.changes_csv(changes)
    sheets = dict(sorted(term.sheets.items(), key=lambda item: item[0] not in latest))
    records = [record for sheet in sheets.values() for record in sheet.records]
    if any(record.by_hand for record in records):
        yield "marking.html", marking_page(sheets, pages)
    if any(record.wanted for record in records):
        yield "wanted.csv", wanted_csv(sheets, scores)
    if any(sheet.pairs for sheet in sheets.values()):
        yield "pairs.html", pairs_page(sheets, pages)
    yield "class.html", class_report(sheets, transcripts, pages, notices, changes)
    yield "feedback.zip", feedback_zip([r for t in latest for r in term.sheets[t].records], pages)
    for transcript in transcripts:
        records = list(transcript.records.values())
        yield f"students/{pages.name_for(records[0])}", pages.page(records)
