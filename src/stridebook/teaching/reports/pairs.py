"""The page that sets shared answers side by side."""

from collections.abc import Mapping

from stridebook.teaching.reports.pages import Pages, render
from stridebook.teaching.term import Sheet


def pairs_page(sheets: Mapping[str, Sheet], pages: Pages) -> bytes:
    sections = []
    for title, sheet in sheets.items():
        by_key = {record.student.key: record for record in sheet.records}
        pairs = []
        for pair in sheet.pairs:  # a student may have been dropped since
            first, second = ([by_key[k] for k in side if k in by_key] for side in pair[:2])
            if first and second:
                pairs.append((first, second, pair.answers))
        if pairs:
            submissions = len({tuple(record.files) for record in sheet.records if record.files})
            sections.append((title, submissions, pairs))
    return render("pairs.html", sections=sections, page_of=pages.name_for)
