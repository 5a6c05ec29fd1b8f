"""Decide which of a student's files count for an assignment."""

import hashlib
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from stridebook.execution.judging import Judgement
from stridebook.execution.program import Program
from stridebook.execution.reading import MAX_CODE
from stridebook.teaching.sent import SentFile

Load = Callable[[str], bytes]  # gives a file's code, from its `content`


@dataclass(eq=False)
class Attempt:
    """A file to run, and the Python files that it may import, by their paths."""

    file: SentFile
    modules: dict[str, SentFile]
    digest: str  # of all that code

    def program(self, load: Load) -> Program:
        program = Program.read(self.file.path.rpartition("/")[2], load(self.file.content))
        modules = {path: load(module.content) for path, module in self.modules.items()}
        return replace(program, modules=modules)


class Choice(NamedTuple):
    counted: dict[Attempt, list[str]]  # what each counts for, the latest first
    note: str  # on any answers that do not count


def fitting(sent: Sequence[SentFile], title: str, names: Collection[str]) -> list[SentFile]:
    """Pick the files that have one of an assignment's exercises, or say that they are for it."""
    return [file for file in sent if file.assignment == title or file.named.intersection(names)]


def attempts_among(
    files: Sequence[SentFile], sent: Sequence[SentFile], names: Collection[str], load: Load
) -> list[Attempt]:
    """List those of `files` that no later one replaces. `sent` is all that they may import from.

    A later submission replaces the whole of an earlier one. A file of stubs replaces nothing.
    """
    answering = [file for file in files if file.written.intersection(names)] or files
    standing = [a for a in answering if not any(_replaces(b, a, names) for b in answering)]
    return [_with_modules(file, sent, load) for file in standing or answering]


def choose(
    results: Mapping[Attempt, Judgement],
    files: Sequence[SentFile],
    points: Mapping[str, float],
    questions: Collection[str] = (),
) -> Choice:
    """Pool the attempts: for each exercise and question, the latest that answers it counts.

    Where nothing says which of two is the later, the one with the higher score goes first.
    """

    def rank(attempt: Attempt) -> tuple[int, float, str]:
        later = sum(other.file.is_later_than(attempt.file) for other in results)
        score = sum(points[name] for name in points if results[attempt].verdicts[name].passed)
        return later, -score, attempt.file.path

    ranked, names = sorted(results, key=rank), [*points, *questions]
    counted: dict[Attempt, list[str]] = {ranked[0]: []}
    for name in names:
        if source := next((a for a in ranked if name in a.file.written), None):
            counted.setdefault(source, []).append(name)
    source_of = {name: attempt.file for attempt, own in counted.items() for name in own}
    for name in names:
        if name not in source_of:  # it goes with its stub, so that it is not taken for absent
            counted[next((a for a in counted if name in a.file.named), ranked[0])].append(name)

    beaten_by = {
        file: {source_of.get(name, ranked[0].file) for name in file.written.intersection(names)}
        for file in files
    }
    passed_over = [file for file in files if beaten_by[file] - {file}]
    tied = [f for f in passed_over if not all(b is f or b.is_later_than(f) for b in beaten_by[f])]
    notes = []
    if earlier := [file for file in passed_over if file not in tied]:
        notes.append(f"A later file's answers count in place of those in {_listed(earlier)}.")
    if tied:
        why = "Nothing says which file is the latest, so the better one counts"
        notes.append(f"{why}, not {_listed(tied)}.")
    return Choice(counted, " ".join(notes))


def _listed(files: Sequence[SentFile]) -> str:
    return ", ".join(file.path for file in files)


def _replaces(later: SentFile, earlier: SentFile, names: Collection[str]) -> bool:
    if not later.is_later_than(earlier):
        return False
    is_one_senders = later.origin.sender.key == earlier.origin.sender.key
    times = {later.origin.arrival.time, earlier.origin.arrival.time} - {None}
    came_apart = 0 < earlier.came_with < later.origin.upload_number <= later.came_with
    if is_one_senders and (len(times) == 2 or came_apart):
        return True
    shared = later.written.intersection(earlier.written, names)
    return later.sent_as == earlier.sent_as and bool(shared)


def _with_modules(file: SentFile, sent: Sequence[SentFile], load: Load) -> Attempt:
    folder = file.sent_as[:-1]
    scripts = [f for f in sent if f.content and f.sent_as[-1].endswith(".py")]
    ages = {f: sum(f.is_later_than(other) for other in scripts) for f in scripts}
    scripts.sort(key=lambda f: (ages[f], f.download == file.download))  # the last of a name counts
    modules, digest, room = {}, hashlib.sha256(file.digest.encode()), MAX_CODE
    for script in scripts:
        parts = script.sent_as
        path = "/".join(parts[len(folder) :] if parts[: len(folder)] == folder else parts[-1:])
        if parts != file.sent_as and (room := room - len(source := load(script.content))) >= 0:
            modules[path] = script
            digest.update(path.encode() + source)
    return Attempt(file, modules, digest.hexdigest() if modules else file.digest)
