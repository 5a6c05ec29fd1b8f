"""feedback.zip: a file for each submission, named so that the site hands it to the right people."""

import html
import io
import re
from collections import defaultdict
from collections.abc import Sequence
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from stridebook.course.notebooks import code_cell, new_notebook, text_of
from stridebook.files import is_zip
from stridebook.teaching.reports.pages import Pages
from stridebook.teaching.term import Record


def feedback_zip(records: Sequence[Record], pages: Pages) -> bytes:
    readers: dict[str, list[Record]] = defaultdict(list)  # by the name of their file
    for record in records:
        if record.files or (record.by_hand and record.feedback_name):
            readers[record.feedback_name or pages.name_for(record)].append(record)
    with ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, sharing in readers.items():
            own = [record for record in sharing if record.student.key == sharing[0].student.key]
            group = "" if own == sharing else "; ".join(dict.fromkeys(r.label for r in sharing))
            archive.writestr(
                ZipInfo(name), _in_format_of(name, pages.page(own, group)), ZIP_DEFLATED
            )
    return packed.getvalue()


def _in_format_of(name: str, page: bytes) -> bytes:
    """A site may show the student this file under the name of the one that they sent."""
    if name.endswith(".html"):
        return page
    if is_zip(name):
        with ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr(ZipInfo("feedback.html"), page)
        return packed.getvalue()
    body = page.decode().partition("<main>")[2].partition("</main>")[0]
    text = html.unescape(re.sub("<[^>]*>", "", re.sub("<h[23]>", "\n", body))).strip()
    if re.search(r"\.ipynb(?!.*\.txt$)", name, re.I):
        output = {"output_type": "display_data", "metadata": {}}
        output["data"] = {"text/html": body, "text/plain": text}
        return text_of(new_notebook([code_cell("# Your feedback", outputs=[output])])).encode()
    margin = "# " if name.lower().endswith(".py") else ""
    return "".join(f"{margin}{line}\n" for line in text.splitlines()).encode()
