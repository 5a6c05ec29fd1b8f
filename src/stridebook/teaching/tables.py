"""Read CSV as spreadsheets save it, and write CSV that a spreadsheet will not run."""

import csv
import io
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence, Set
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bs4.dammit import UnicodeDammit

from stridebook.errors import UserError

SAVE_AS = "In the spreadsheet, save it as CSV UTF-8."
HEADER_ROWS = 10  # a title and blank rows may stand above the header
WIDE = 4  # filled cells that make a row the header, where its language is unknown


class Table(NamedTuple):
    delimiter: str
    rows: list[list[str]]  # from the header on, all of one length
    notice: str  # which code page it was read in, if it is not Unicode
    lines: list[int]  # the line of the file on which each row begins


def plain(cell: str) -> str:
    """Fold a cell's case, spacing and the width of its characters."""
    return " ".join(unicodedata.normalize("NFKC", cell).casefold().split())


def read_table(path: Path, titles: Set[str], needs: str, is_strict: bool = False) -> Table:
    """Read a table whose header is the first row with one of these titles, or else a wide one.

    `needs` tells the user what a header has. `is_strict` refuses a quote that is left open.
    """
    data = path.read_bytes()
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"])
    text, encoding = decoded.unicode_markup or "", str(decoded.original_encoding)
    if not text.strip():
        raise UserError(f"{path} is empty.")
    if data.startswith(b"PK") or "\0" in text:
        raise UserError(f"{path} is not CSV text. {SAVE_AS}")
    body = re.sub(r"\A\W*sep=.\W*\n", "", text)
    first_line = 1 + text.count("\n") - body.count("\n")

    def numbered(delimiter: str, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
        reader = csv.reader(io.StringIO(body, newline=""), delimiter=delimiter, strict=strict)
        line = first_line
        try:
            for row in reader:
                yield line, row
                line = first_line + reader.line_num
        except csv.Error as error:
            raise UserError(f"{path}, line {line}: this cannot be read as CSV: {error}.") from None

    starts = [
        (delimiter, at, [plain(cell) for cell in row if cell.strip()])
        for delimiter in ",;\t"
        for at, row in islice(numbered(delimiter), HEADER_ROWS)
    ]
    starts.sort(key=lambda start: (start[1], -len(start[2])))  # the highest, and then the widest
    headers = [start for start in starts if titles & set(start[2])]
    headers += [start for start in starts if len(start[2]) >= WIDE]
    if not headers:
        raise UserError(f"{path} has no header row with {needs}.")
    delimiter, at, _ = headers[0]
    rows = {n: row for n, row in numbered(delimiter, is_strict) if n >= at and "".join(row).strip()}
    width = max(map(len, rows.values()))
    notice = ""
    if not encoding.startswith("utf"):
        notice = (
            f"{path.name} is not Unicode, so it was read in the code page {encoding}. "
            f"Check any names with accents. If they are wrong: {SAVE_AS}"
        )
    padded = [row + [""] * (width - len(row)) for row in rows.values()]
    return Table(delimiter, padded, notice, list(rows))


def read_number(cell: str) -> float:
    """Read a number whose last point or comma is its decimal sign. Anything else gives nan."""
    text = plain(cell).replace(" ", "").replace(",", ".")
    try:
        return float(text.replace(".", "", text.count(".") - 1))
    except ValueError:
        return math.nan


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


def for_spreadsheet(table: Iterable[Sequence[str]], delimiter: str = ",") -> bytes:
    text = to_csv(([as_text(cell) for cell in row] for row in table), delimiter)
    # Excel misreads UTF-8 that has no byte-order mark; other readers trip over one.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="replace")


def in_points(worth: float) -> str:
    return f"{number(worth)} {'point' if worth == 1 else 'points'}"
