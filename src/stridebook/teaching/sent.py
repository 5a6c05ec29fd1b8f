"""What is kept of each file that a student sent."""

import hashlib
import re
import shlex
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import PurePath

import msgspec

from stridebook.errors import UserError
from stridebook.execution.program import Program
from stridebook.execution.reading import is_notebook, read_source
from stridebook.files import File, is_zip
from stridebook.teaching.sites import Origin, site_called
from stridebook.teaching.written import answers_in

_COPY = re.compile(r" ?(?:\(|-)(\d{1,3})\)?(?=(?:\.\D+)?$)")  # hw (2).ipynb, hw-2.ipynb
COPYING_SECONDS = 60  # files that are zipped or copied together get dates up to this far apart


class SentFile(msgspec.Struct, omit_defaults=True, eq=False):
    path: str  # in its download
    origin: Origin
    modified: float
    problem: str = ""  # why it cannot be run; it completes "The file ..."
    is_damaged: bool = False  # whether it may have been meant as an answer, for all that
    content: str = ""  # the hash under which its code is stored
    digest: str = ""  # of its code, so that no other change causes a rerun; or else of its bytes
    assignment: str = ""  # as its metadata names it
    named: frozenset[str] = frozenset()  # all that it defines or asks, stubs and blanks included
    written: frozenset[str] = frozenset()
    checked: frozenset[str] = frozenset()
    answers: dict[str, str] = {}  # to written questions, by their keys
    download: str = ""  # where the folder, zip or file that held it was
    came_with: int = 0  # the highest upload number of its sender's in a download that held it
    had_roster: bool = False  # whether one came with such a download

    @property
    def sent_as(self) -> tuple[str, ...]:
        """Its own path, without the number that a site or a browser gives to a second copy."""
        *folders, name = self.origin.sent_as
        return *folders, _COPY.sub("", name)

    @property
    def copy_number(self) -> int:
        found = _COPY.search(self.origin.sent_as[-1])
        return int(found[1]) if found else 0

    def is_later_than(self, other: "SentFile") -> bool:
        """Go by the site's time or order, else by the files' dates, else by a number like (1)."""
        own, others = self.origin, other.origin
        if own.sender.site != others.sender.site:  # a site's file may bear the date of the download
            return False
        if own.arrival.time and others.arrival.time and own.arrival.time != others.arrival.time:
            return own.arrival.time > others.arrival.time
        if own.upload_number and others.upload_number:
            return own.upload_number > others.upload_number
        if abs(self.modified - other.modified) > COPYING_SECONDS:
            return self.modified > other.modified
        return self.sent_as == other.sent_as and self.copy_number > other.copy_number


def read_file(file: File, origin: Origin, code: dict[str, bytes]) -> SentFile:
    """Note what a file defines, and put its code, without any outputs, in `code`."""
    sent = SentFile(file.path, origin, file.modified)
    if not file.holds_code:
        sent.problem = "is neither a notebook nor a Python file"
        with suppress(UserError):  # it may be marked by hand, so a change to it must show
            sent.digest = hashlib.sha256(file.read()).hexdigest()
        return sent
    try:
        sent.digest = hashlib.sha256(data := file.read()).hexdigest()
        source = read_source(file.parts[-1], data)
    except UserError as error:
        sent.problem, sent.is_damaged = str(error), True
        return sent
    program = Program.of(source)
    if program.is_chapter:
        sent.problem = "is a chapter of the book, not its exercises"
        return sent
    data = source.as_notebook() if is_notebook(file.parts[-1]) else data
    sent.answers = answers_in(source.in_order)
    prose = ascii(sent.answers).encode() if sent.answers else b""
    sent.content = hashlib.sha256(data + prose).hexdigest()[:32]
    sent.digest = hashlib.sha256(ascii(source.cells + source.text_cells).encode()).hexdigest()
    sent.assignment = source.assignment or ""
    sent.named = frozenset(program.names()).union(sent.answers)
    sent.written = frozenset(program.written()).union(k for k, text in sent.answers.items() if text)
    sent.checked = frozenset(program.checked())
    code[sent.content] = data
    return sent


def merged(stored: Sequence[SentFile], incoming: Sequence[SentFile]) -> list[SentFile]:
    """Add a download's files to an assignment's.

    A file takes the place of its own earlier copy. Another download's file of the same name and
    other code stays beside it, as a further attempt.
    """
    by_place: dict[object, list[SentFile]] = defaultdict(list)
    for file in stored:
        for place in _places(file):
            by_place[place].append(file)
    files = dict.fromkeys(stored)
    for file in incoming:
        alike = [old for place in _places(file) for old in by_place[place]]
        copies = [o for o in alike if o.content == file.content or o.download == file.download]
        came_with = max(each.came_with for each in (file, *copies))
        had_roster = any(each.had_roster for each in (file, *copies))
        for each in (file, *copies):
            each.came_with, each.had_roster = came_with, had_roster
        if any(_says_more(old, file) for old in copies):
            continue
        for old in copies:
            files.pop(old, None)
        if any(old.path == file.path for old in alike if old not in copies):
            file = msgspec.structs.replace(file, path=f"{PurePath(file.download).name}/{file.path}")
        files[file] = None
    return sorted(files, key=lambda file: (file.path, file.content))


def require_one_version(stored: Sequence[SentFile], incoming: Sequence[SentFile]) -> None:
    """Refuse work that has changed while the worksheet's time for it has not."""
    sent: dict[object, list[SentFile]] = defaultdict(list)
    for file in incoming:
        if file.origin.arrival.time and site_called(file.origin.sender.site).has_worksheet:
            sent[file.origin.sender.key, file.origin.arrival.time].append(file)
    for old in stored:
        now = sent.get((old.origin.sender.key, old.origin.arrival.time))
        if not now or not old.content or any(file.content == old.content for file in now):
            continue
        # A folder may be a part of a download, or one in which the instructor has mended a file.
        is_whole, is_elsewhere = is_zip(now[0].download), now[0].download != old.download
        if is_whole or (is_elsewhere and any(file.sent_as == old.sent_as for file in now)):
            raise UserError(
                f"{old.origin.sender.name}'s work is not what was graded before, yet its time is "
                "the same. So one download was older or newer than its worksheet. Get both again "
                f"now. If these two do match, give --forget-file {shlex.quote(old.path)}."
            )


def _places(file: SentFile) -> list[object]:
    """Say where a file stands: for its sender, and by its path in case that is read anew."""
    origin = file.origin
    return [(origin.sender.key, origin.attempt, origin.sent_as), (file.path, file.content)]


def _says_more(old: SentFile, new: SentFile) -> bool:
    then, now = old.origin.arrival.time, new.origin.arrival.time
    return bool(then and (then > now if now else old.content == new.content))
