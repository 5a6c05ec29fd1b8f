"""feedback.zip: a file for each submission, named so that the site hands it to the right people."""

import html
import io
import json
import re
from collections import defaultdict
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from stridebook.grading.exports.pages import page_name, student_page
from stridebook.grading.gradebook.rows import Gradebook
from stridebook.grading.intake.attempts import Attempt
from stridebook.grading.marking.store import Store
from stridebook.grading.sites import SITES
from stridebook.grading.term.sheets import Entry, Sheet


def write_feedback(path: Path, book: Gradebook, sheets: dict[str, Sheet], store: Store) -> None:
    entries = {(e.person, e.assignment): e for sheet in sheets.values() for e in sheet.entries}
    sections = {name: text for sheet in sheets.values() for name, text in sheet.sections.items()}
    readers: dict[str, list[Entry]] = defaultdict(list)  # by the name of their file
    senders: dict[str, str] = {}
    names: dict[object, str] = {}
    for row in book.rows:
        is_in_doubt = row.student.site == "unmatched" and row.student.id == ""
        if row.attempt and not is_in_doubt:
            entry = entries[row.person, row.assignment]
            name = names.setdefault(row.attempt.origin.student, _name(row.attempt, entry))
            readers[name].append(entry)
            senders[name] = row.attempt.origin.student.name
    with ZipFile(path, "w") as archive:
        for name, own in readers.items():
            first = [entry for entry in own if entry.person == own[0].person]
            page = student_page(first, sections, store, senders[name] if first != own else "")
            archive.writestr(ZipInfo(name), _in_format_of(name, page), ZIP_DEFLATED)


def _name(attempt: Attempt, entry: Entry) -> str:
    name = SITES[attempt.origin.student.site].feedback_name(attempt.file, attempt.origin)
    return name or page_name(entry.label, entry.student)


def _in_format_of(name: str, page: bytes) -> bytes:
    """Canvas shows the student this file under the name of the one that they sent."""
    if name.endswith(".html"):
        return page
    if name.lower().endswith(".zip"):
        with ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr(ZipInfo("feedback.html"), page)
        return packed.getvalue()
    body = page.decode().partition("<main>")[2].partition("</main>")[0]
    text = html.unescape(re.sub("<[^>]*>", "", re.sub("<h[23]>", "\n", body))).strip()
    if re.search(r"\.ipynb(?!.*\.txt$)", name, re.I):
        from nbformat.v4 import new_code_cell, new_notebook, new_output  # takes over a second

        output = new_output("display_data", {"text/html": body, "text/plain": text})
        cell = new_code_cell("# Your feedback", id="feedback", outputs=[output])
        return json.dumps(new_notebook(cells=[cell]), indent=1).encode()
    margin = "# " if name.lower().endswith(".py") else ""
    return "".join(f"{margin}{line}\n" for line in text.splitlines()).encode()
