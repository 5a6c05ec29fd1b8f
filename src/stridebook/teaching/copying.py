"""Find pairs of submissions that share answers which are rare in the class. No mark changes."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from stridebook.teaching.shapes import Shape, shape_of
from stridebook.teaching.term import Pair, Record, SharedAnswer

Answers = Mapping[str, str]  # code, by exercise
PAIRS_KEPT = 50
# Sizes of a shape: `return x` has 2, `return x[..., 1::2]` has 8.
TRIVIAL, ONE_LINE, LONG = 4, 15, 50
MOST_SHARING = 30  # an answer that more submissions have is not rare, in a class of any size
SMALL_CLASS = 10  # an answer of more than a line is taken to be as rare as in a class of this size
BY_CHANCE = 0.1  # a pair is listed if the class is expected to hold fewer like it than this


class _Match(NamedTuple):
    """A rare answer that several submissions have."""

    exercise: str
    sharing: int  # how many have it
    chance: float  # that any two submissions share an answer to this exercise that is as rare
    is_enough: bool  # by itself, being long where answers hardly ever agree


def is_published(answers: Answers, solutions: Answers) -> bool:
    """Tell whether every one of the book's exercises has the book's solution."""
    books = [name for name, code in solutions.items() if code]
    return bool(books) and all(shape_of(answers[n]) == shape_of(solutions[n]) for n in books)


def pairs_among(work: Sequence[tuple[Record, Answers]], solutions: Answers) -> list[Pair]:
    """List the pairs, those with the most and the rarest shared answers first."""
    by_files: dict[tuple[str, ...], list[tuple[Record, Answers]]] = defaultdict(list)
    for record, answers in work:  # a group's members have one submission between them
        by_files[tuple(record.files)].append((record, answers))
    members = [[record for record, _ in group] for group in by_files.values()]
    code = [group[0][1] for group in by_files.values()]

    shared: dict[tuple[int, int], list[_Match]] = defaultdict(list)
    for exercise, solution in solutions.items():
        for match, holders in _rare_answers(
            exercise, [own.get(exercise, "") for own in code], solution
        ):
            for both in combinations(holders, 2):
                shared[both].append(match)

    ranked = []
    for (first, second), matches in shared.items():
        matches.sort(key=lambda match: match.chance)
        is_one_group = not set(members[first][0].senders).isdisjoint(members[second][0].senders)
        if not is_one_group and _is_beyond_chance(matches, len(code), len(solutions)):
            rarity = sum(math.log(len(code) / (match.sharing - 1)) for match in matches)
            ranked.append((-rarity, first, second))
    pairs: list[Pair] = []
    for _, first, second in sorted(ranked):
        is_shown = len(pairs) < PAIRS_KEPT
        side_by_side = [
            SharedAnswer(m.exercise, m.sharing, code[first][m.exercise], code[second][m.exercise])
            for m in (shared[first, second] if is_shown else [])
        ]
        keys = [[record.student.key for record in members[side]] for side in (first, second)]
        pairs.append(Pair(keys[0], keys[1], side_by_side))
    return pairs


def _rare_answers(
    exercise: str, answers: Sequence[str], solution: str
) -> Iterator[tuple[_Match, list[int]]]:
    """Yield each shared answer that is neither obvious nor published, and who has it."""
    holders: dict[Shape, list[int]] = defaultdict(list)
    for at, code in enumerate(answers):
        if (shape := shape_of(code)).size > TRIVIAL:
            holders[shape].append(at)
    attempted = sum(map(len, holders.values()))
    holders.pop(shape_of(solution), None)
    counts = [len(own) for own in holders.values() if len(own) > 1]
    hardly_agree = sum(counts) <= max(4, attempted / 10)
    for shape, own in holders.items():
        if shape.size <= ONE_LINE:
            most, among = max(2, attempted / 10), attempted
        else:
            most, among = max(3, attempted / 5), max(attempted, SMALL_CLASS)
        if 1 < len(own) <= min(most, MOST_SHARING):
            as_rare = sum(math.comb(count, 2) for count in counts if count <= len(own))
            chance = as_rare / math.comb(among, 2)
            yield _Match(exercise, len(own), chance, hardly_agree and shape.size >= LONG), own


def _is_beyond_chance(matches: Sequence[_Match], submissions: int, exercises: int) -> bool:
    """Estimate how many pairs would share as much if all worked alone. The rarest come first."""
    chance = matches[0].chance
    for count, match in enumerate(matches[1:], start=2):
        chance *= match.chance
        if math.comb(submissions, 2) * math.comb(exercises, count) * chance < BY_CHANCE:
            return True
    return any(match.is_enough for match in matches)
