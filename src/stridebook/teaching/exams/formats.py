"""An exam as pages to print, and as pools for a course site to import."""

import io
import zipfile
from pathlib import Path

from markupsafe import Markup

from stridebook.questions import forms
from stridebook.sections import SECTIONS
from stridebook.teaching.exams.paging import pages
from stridebook.teaching.exams.setting import Exam
from stridebook.teaching.exams.spellings import how_to_type, spellings
from stridebook.teaching.templating import templates_in

# What Moodle offers for every dtype, and for every shape or list of elements
DTYPES = [
    "bool",
    "uint8",
    "int8",
    "int16",
    "int32",
    "int64",
    "float16",
    "bfloat16",
    "float32",
    "float64",
]
LONGEST = 6


def _with_code(text: str) -> Markup:
    """What stands between backticks is code."""
    frames = [Markup("{}"), Markup("<code>{}</code>")]
    return Markup().join(frames[at % 2].format(part) for at, part in enumerate(text.split("`")))


_TEMPLATES = templates_in(
    Path(__file__).with_name("templates"),
    with_code=_with_code,
    pages=pages,
    spellings=spellings,
    how_to_type=how_to_type,
)
_TEMPLATES.globals.update(sections=SECTIONS, forms=forms, dtypes=DTYPES, longest=LONGEST)


def render(template: str, exam: Exam) -> bytes:
    return _TEMPLATES.get_template(template).render(exam=exam).encode()


def canvas_zip(exam: Exam) -> bytes:
    """QTI 1.2, in the form that Canvas exports. It holds no date, so a rerun gives equal bytes."""
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name in ("imsmanifest.xml", "qti.xml"):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, render(name, exam), zipfile.ZIP_DEFLATED)
    return data.getvalue()
