"""Which kinds of question an exam asks, and in what order."""

import re
from itertools import cycle, islice, zip_longest
from random import Random
from typing import NamedTuple

from stridebook.errors import UserError
from stridebook.questions import KINDS, Kind, kinds_of
from stridebook.sections import OPTIONAL


class Choice(NamedTuple):
    """What an instructor asks for. A field that is None was left out."""

    chapters: list[int] | None = None
    kinds: list[str] | None = None  # in place of chapters
    drop: list[str] | None = None
    optional: bool | None = None

    def after(self, earlier: "Choice") -> "Choice":
        """Fill what was left out from an earlier run. Chapters and kinds replace each other."""
        if self.chapters and self.kinds:
            raise UserError("Give --chapters or --kinds, not both. --drop leaves a kind out.")
        named = self if self.chapters or self.kinds else earlier
        return Choice(
            named.chapters or [],
            named.kinds or [],
            earlier.drop if self.drop is None else self.drop,
            earlier.optional if self.optional is None else self.optional,
        )

    def on_offer(self) -> list[Kind]:
        """List the kinds that were named, or else all those of the chapters."""
        if self.kinds:
            return [KINDS[name] for name in self.kinds]
        return [kind for chapter in self.chapters or [] for kind in kinds_of(chapter)]

    def why_left_out(self, kind: Kind) -> str:
        if kind.name in (self.drop or []):
            return "dropped"
        asked_for = self.optional or kind.name in (self.kinds or [])
        return "optional" if kind.section in OPTIONAL and not asked_for else ""


def usual_choice() -> Choice:
    return Choice(sorted({kind.chapter for kind in KINDS.values()}), [], [], False)


def read_chapters(text: str) -> list[int]:
    """Read numbers and ranges, such as "1,2,5" or "0-4, 9"."""
    chapters: set[int] = set()
    for part in re.split(r"[,;\s]+", re.sub(r"\s*[-–]\s*", "-", text).strip(", ")):
        found = re.fullmatch(r"(\d{1,3})(?:-(\d{1,3}))?", part)
        span = range(int(found[1]), int(found[2] or found[1]) + 1) if found else []
        if not span:
            raise UserError(f"--chapters takes numbers, such as 1,2,5 or 0-8, and not {part!r}.")
        chapters.update(span)
    return sorted(chapters)


def read_kinds(text: str) -> list[str]:
    """Read names of kinds, separated by commas."""
    names = sorted(set(re.findall(r"[^,;\s]+", text)))
    for name in names:
        if name not in KINDS:
            raise UserError(f"No kind of question is called {name!r}. --list-kinds names them.")
    return names


def plan(choice: Choice, questions: int, seed: int) -> list[Kind]:
    """Give each place a kind. Chapters take turns, and none comes twice until all have come."""
    by_chapter: dict[int, list[Kind]] = {}
    for kind in choice.on_offer():
        if not choice.why_left_out(kind):
            by_chapter.setdefault(kind.chapter, []).append(kind)
    if not by_chapter:
        raise UserError("That leaves no kind of question to ask. --list-kinds shows why.")
    dice = Random(f"plan {seed}")
    shuffled = [dice.sample(kinds, len(kinds)) for kinds in by_chapter.values()]
    dice.shuffle(shuffled)
    turns = [kind for turn in zip_longest(*shuffled) for kind in turn if kind]
    return sorted(islice(cycle(turns), questions), key=lambda kind: kind.chapter)
