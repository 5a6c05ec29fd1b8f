"""Turn observations into a verdict, by setting them beside the reference's."""

from collections.abc import Sequence
from typing import NamedTuple

from stridebook.checking.budgets import load_ahead
from stridebook.checking.cases import Case
from stridebook.checking.facts import Observation, Raised, Value
from stridebook.checking.properties import differ
from stridebook.checking.rule import About, Mismatch, Rule
from stridebook.checking.specification import Exercise, Mistake
from stridebook.checking.symptoms import symptom
from stridebook.checking.verdict import Verdict, explain

Failures = dict[int, Mismatch]  # by case number


class Broken(NamedTuple):
    rule: Rule
    earlier: list[Rule]  # these hold
    failures: Failures


class Judge:
    """Judges any number of answers to one exercise, on the cases of one seed."""

    def __init__(self, exercise: Exercise, seed: int) -> None:
        self.exercise = exercise
        self.trial = exercise.trial(seed)
        load_ahead([self.trial])
        self.expected = exercise.observations_of(exercise.reference, self.trial)
        self._rules = exercise.all_rules()
        self._failures_of: dict[Mistake, Failures] = {}

    def __call__(self, seen: Sequence[Observation]) -> Verdict:
        name = self.exercise.name
        if all(observation.raised and observation.raised.stub == name for observation in seen):
            return Verdict(name, "not attempted")
        if not (broken := self.first_broken(seen)):
            held = ", ".join(map(str, filter(self._applies, self._rules)))
            return Verdict(name, "passed", [f"{len(seen)} cases: {held}"])
        rule, earlier, failures = broken
        number = min(failures, key=lambda n: self.trial.cases[n].size)
        tally = f"{len(seen) - len(failures)} of {len(seen)}"
        case, mismatch = self.trial.cases[number], failures[number]
        cause = unwritten_part(mismatch.got) or self._known_cause(rule, failures) or mismatch.advice
        if not cause and rule.about is not About.TASK:
            pairs = [(self.expected[n], seen[n]) for n in failures]
            cause = symptom(rule.name, pairs, *self._failing_and_passing(seen))
            if cause and rule.about is About.INPUTS:
                cause = f"{rule.advice} {cause}"
        cause = cause or rule.advice
        details = explain(list(filter(self._applies, earlier)), rule, tally, case, mismatch)
        return Verdict(name, "failed", details, rule.name, cause)

    def first_broken(self, seen: Sequence[Observation]) -> Broken | None:
        for at, rule in enumerate(self._rules):
            if failures := self._failures(rule, seen):
                return Broken(rule, self._rules[:at], failures)
        return None

    def _applies(self, rule: Rule) -> bool:
        """Whether a rule tested anything here, and so deserves a mention."""
        if rule.about is About.TENSORS:
            return any(expected.result.arrays() for expected in self.expected)
        if rule.about is About.INPUTS:
            return any(case.storages for case in self.trial.cases)
        if rule.about is About.GRADIENT:
            return any(expected.gradient for expected in self.expected)
        return rule.about is not About.OUTCOME

    def _failures(self, rule: Rule, seen: Sequence[Observation]) -> Failures:
        pairs = enumerate(zip(self.expected, seen, strict=True))
        return {number: found for number, pair in pairs if (found := rule.mismatch(*pair))}

    def _failing_and_passing(self, seen: Sequence[Observation]) -> tuple[list[Case], list[Case]]:
        failing: list[Case] = []
        passing: list[Case] = []
        for case, *pair in zip(self.trial.cases, self.expected, seen):
            is_wrong = any(rule.mismatch(*pair) for rule in self._rules)
            (failing if is_wrong else passing).append(case)
        return failing, passing

    def _known_cause(self, rule: Rule, failures: Failures) -> str:
        """The sentence of a known mistake that fails on the same cases, in the same way."""
        for mistake in self.exercise.mistakes:
            if mistake.breaks != rule.name:
                continue
            if mistake not in self._failures_of:
                seen = self.exercise.observations_of(mistake.answer, self.trial)
                self._failures_of[mistake] = self._failures(rule, seen)
            theirs = self._failures_of[mistake]
            if theirs.keys() == failures.keys() and all(
                _alike(theirs[number].got, failures[number].got) for number in failures
            ):
                return mistake.sentence
        return ""


def unwritten_part(got: object) -> str:
    """Name the stub that an answer has reached, if that is why it failed."""
    if not isinstance(got, Raised) or str(got) != "NotImplementedError":
        return ""
    if got.stub:
        return f"It calls {got.stub}, which is not written yet: it only raises NotImplementedError."
    return "It reaches a `raise NotImplementedError`. Return before that line, or delete it."


def _alike(a: object, b: object) -> bool:
    """Whether an answer's `b` is what the known mistake's `a` is, up to rounding and wording."""
    if isinstance(a, Raised) and isinstance(b, Raised):
        return a.kinds == b.kinds and a.message in ("", b.message)
    if isinstance(a, Value) and isinstance(b, Value):
        return differ(a, b) is None
    return a == b
