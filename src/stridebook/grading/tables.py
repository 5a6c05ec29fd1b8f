"""CSV as spreadsheets save it, and CSV that a spreadsheet will not run."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Sequence, Set
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from stridebook.errors import UserError

SAVE_AS = "In the spreadsheet, save it as CSV UTF-8."
# Excel's plain CSV does not say its encoding. Read as Western European, another alphabet shows as
# symbols or as runs of accents.
_GARBLED = re.compile(r"[^\0-\x7f\xa0À-ÖØ-öø-ÿ]|[À-ÿ]{3}|[a-zà-ÿ][À-Þ]|\b[À-ÿ]{2}\b")


class Table(NamedTuple):
    delimiter: str
    rows: list[list[str]]  # from the header on, all of one length
    is_unicode: bool


def plain(cell: str) -> str:
    """A cell's text without regard to case, spacing or the width of its characters."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def read_table(path: Path, titles: Set[str]) -> Table:
    """The header is the first row with one of these titles; failing that, the first full one."""
    data = path.read_bytes()
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text = decoded.unicode_markup or ""
    if data.startswith(b"PK") or "\0" in text:
        raise UserError(f"{path} is not CSV text. {SAVE_AS}")
    is_unicode = str(decoded.original_encoding).startswith("utf") or not data
    if decoded.contains_replacement_characters or (not is_unicode and _GARBLED.search(text)):
        raise UserError(f"{path} is not UTF-8, and its names cannot be read for sure. {SAVE_AS}")
    body = re.sub(r"\A\W*sep=.\W*\n", "", text)
    try:
        tables = {d: list(csv.reader(io.StringIO(body, newline=""), delimiter=d)) for d in ",;\t"}
    except csv.Error as error:
        raise UserError(f"{path} cannot be read as CSV: {error}.") from None
    for titled in (True, False):
        for delimiter, rows in tables.items():
            for at, row in enumerate(rows[:10]):
                filled = [plain(cell) for cell in row if cell.strip()]
                if titles & {*filled} if titled else len(filled) > 3:
                    kept = [r for r in rows[at:] if any(map(str.strip, r))]
                    width = max(map(len, kept))
                    return Table(delimiter, [r + [""] * (width - len(r)) for r in kept], is_unicode)
    raise UserError(f"{path} has no header row with a Student, Full name or Name column.")


def number(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def as_text(cell: str) -> str:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    formula = cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if formula and not re.fullmatch(r"\s*-?[\d.,]*", cell) else cell


def to_csv(table: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(table)
    return text.getvalue()


def for_spreadsheet(table: Iterable[Sequence[str]]) -> bytes:
    text = to_csv([as_text(cell) for cell in row] for row in table)
    # Excel misreads UTF-8 that has no byte-order mark; other readers trip over one.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")


def in_points(worth: float) -> str:
    return f"{number(worth)} {'point' if worth == 1 else 'points'}"
