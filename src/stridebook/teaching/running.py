"""Run those of an assignment's attempts that have no result yet, and store what comes of them."""

from collections.abc import Callable, Collection
from contextlib import closing

from stridebook.checking import Judge
from stridebook.checking.validation import require_sound
from stridebook.execution.judging import judge_programs, require_portable
from stridebook.execution.runner import Runner
from stridebook.teaching.attempts import Attempt
from stridebook.teaching.gradebook import Gradebook
from stridebook.teaching.store import Store

Progress = Callable[[int, int], None]  # is told how many programs are done, of how many


class Batch:
    """What is left to run for one gradebook. Making it tests the instructor's own exercises.

    `again` has the `content` of the files that are to be run even if they have a result.
    """

    def __init__(self, book: Gradebook, store: Store, again: Collection[str]) -> None:
        self._book, self._store = book, store
        self._versions = {n: v for n, v in book.course.own_versions().items() if n in book.points}
        # A reference that is sound on the public cases may still go wrong on the secret ones.
        self._judges = {n: Judge(book.course.exercises[n], book.sheet.seed) for n in self._versions}
        self.warnings = [
            warning for judge in self._judges.values() for warning in require_sound(judge)
        ]
        for judge in self._judges.values():
            require_portable(judge)
        self.jobs: dict[str, tuple[Attempt, list[str]]] = {}  # by their keys in the store
        for attempt in book.attempts:
            key = book.key(attempt)
            names = list(book.points) if attempt.file.content in again else self._unjudged(key)
            if names:
                self.jobs[key] = attempt, names

    def run(self, sandbox: bool, on_progress: Progress) -> None:
        if not self.jobs:
            return
        book, exercises = self._book, self._book.course.exercises
        runner = Runner(sandbox, book.seconds, programs=len(self.jobs))
        on_progress(0, len(self.jobs))
        needed = sorted({name for _, names in self.jobs.values() for name in names})
        judges = [self._judges.get(name) or exercises[name] for name in needed]
        programs = (
            (key, attempt.program(self._store.load), [exercises[name] for name in names])
            for key, (attempt, names) in self.jobs.items()
        )
        with closing(judge_programs(programs, judges, book.sheet.seed, runner)) as results:
            for done, (key, result) in enumerate(results, start=1):
                result.versions = {n: v for n, v in self._versions.items() if n in result.verdicts}
                self._store.put(key, result)
                on_progress(done, len(self.jobs))

    def _unjudged(self, key: str) -> list[str]:
        """List the exercises with no verdict, or with one from before they were edited."""
        known = self._store.get(key)
        if not known:
            return list(self._book.points)
        return [
            name
            for name in self._book.points
            if name not in known.verdicts or known.versions.get(name) != self._versions.get(name)
        ]
