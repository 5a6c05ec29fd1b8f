"""What markers work from: the page of answers, and the rows that the scores table still lacks."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from stridebook.teaching.course_file import WHOLE
from stridebook.teaching.reports.pages import Pages, render
from stridebook.teaching.scores import Scores
from stridebook.teaching.tables import for_spreadsheet, number
from stridebook.teaching.term import HandMark, Record, Sheet


class Entry(NamedTuple):
    """One answer, which is a student's or a group's."""

    records: list[Record]
    mark: HandMark
    is_wanted: bool


class Item(NamedTuple):
    assignment: str
    name: str
    prompt: str | None  # None unless it is a written question
    entries: list[Entry]


def marking_page(sheets: Mapping[str, Sheet], pages: Pages) -> bytes:
    return render("marking.html", items=list(_items(sheets)), page_of=pages.name_for)


def wanted_csv(sheets: Mapping[str, Sheet], scores: Scores) -> bytes:
    """Write the rows in the page's order, and with the table's own columns and separator."""
    table, columns = [scores.header], scores.columns
    decimal_sign = "," if scores.delimiter == ";" else "."
    for item in _items(sheets):
        for (record, *_), mark, is_wanted in item.entries:
            row = {
                # A number outlasts the revealing of names.
                "student": record.student.id if record.student.is_anonymous else record.label,
                "assignment": item.assignment,
                "item": item.name,
                "out_of": number(mark.points).replace(".", decimal_sign),
                "version": mark.version,
            }
            if is_wanted:
                table.append([row.get(column, "") for column in columns])
    return for_spreadsheet(table, scores.delimiter)


def _items(sheets: Mapping[str, Sheet]) -> Iterator[Item]:
    for title, sheet in sheets.items():
        others = [name for record in sheet.records for name in record.by_hand]
        for name in dict.fromkeys([*sheet.prompts, *others]):
            if entries := _entries(sheet, name):
                yield Item(title, name, sheet.prompts.get(name), entries)


def _entries(sheet: Sheet, item: str) -> list[Entry]:
    """List the answers to one item, those that want a mark first."""
    sharing: dict[object, list[Record]] = {}
    for record in sheet.records:
        if item in record.by_hand and record.status != "excused":
            is_shared = record.senders and item != WHOLE
            owner = tuple(record.senders) if is_shared else record.student.key
            sharing.setdefault(owner, []).append(record)
    entries = [
        Entry(records, records[0].by_hand[item], any(item in r.wanted for r in records))
        for records in sharing.values()
    ]
    return sorted(entries, key=lambda entry: not entry.is_wanted)
