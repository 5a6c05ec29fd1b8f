"""Look for wrong answers that pass: mutate each solution, and set the survivors beside it.

    python benchmarks/mutants.py [--survivors] [PREFIX ...]

A prefix is the start of a chapter's or an exercise's name, such as `05` or `layer_norm`.
A *hole* is a mutant that passes on some seed, yet differs from the solution on an input that the
exercise can draw. A *doubt* differs only once the floats are made signed, tiny, huge, offset,
float64 or non-finite, which the task may rule out: add a case, or see that the task does.
Read the `--survivors` too: a kind of input that the exercise never draws shows only there.
"""

import argparse
import difflib
import inspect
import signal
from collections import Counter
from dataclasses import replace

import nbformat
import torch
from mutations import NotATensor, mutants, slip_functions

from stridebook import catalog
from stridebook.checking import Draw, Judge, observe
from stridebook.checking.cases import Case
from stridebook.checking.properties import GRADIENT, result_properties
from stridebook.course.content import ROOT

SEEDS = range(4)  # a mutant has to fail on each
FURTHER_DRAWS = 4  # times the exercise's own number of cases
VARIED_CASES = 14
PATIENCE = 2  # seconds of CPU time for one trial, which takes a solution under 0.1
VARIATIONS = {
    "signed": lambda x: torch.randn(len(x)).to(x.dtype),
    "tiny": lambda x: x * 1e-9,
    "huge": lambda x: x * 100,
    "offset": lambda x: x + 1000,
    "float64": lambda x: x.double() * (1 + 1e-9),
}
NON_FINITE = {"non-finite": lambda x: (x - x.mean()) / 0}  # for tasks that only move elements


class Endless(BaseException):
    pass


def give_up(*_):
    raise Endless


def observe_or_give_up(answer, trial):
    signal.setitimer(signal.ITIMER_VIRTUAL, PATIENCE)
    try:
        return observe(answer, trial)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


class Probe:
    """Cases, with what a right answer did on each. Unlike a judge, it stops at a difference."""

    def __init__(self, exercise, trial, cases, right):
        self.rules = result_properties(exercise.tolerance)
        self.rules += [rule for rule in exercise.rules if not rule.watch]
        if exercise.gradients:
            self.rules.append(GRADIENT)
        watch = trial.watch & {"gradient"}
        trials = [replace(trial, cases=[case], watch=watch, grown={}) for case in cases]
        self.pairs = [(one, observe(right, one)[0]) for one in trials]

    def difference(self, answer, pairs=None):
        for trial, expected in pairs or self.pairs:
            (got,) = observe_or_give_up(answer, trial)
            for rule in self.rules:
                if rule.test(expected, got):
                    return rule.name
        return ""

    def keep_where_it_agrees(self, reference):
        """Where the solution and the reference differ or raise, the input is not a legal one."""
        agreed = [pair for pair in self.pairs if not self.difference(reference, [pair])]
        self.pairs = [(trial, seen) for trial, seen in agreed if not seen.raised]


class Examiner:
    def __init__(self, exercise, solution):
        self.judges = [Judge(exercise, seed) for seed in SEEDS]
        trial = self.judges[0].trial
        self.quick = [Probe(exercise, j.trial, j.trial.cases, solution) for j in self.judges]
        self.drawn = Probe(exercise, trial, further_cases(exercise, trial), solution)
        self.varied = {}
        for name, vary in (VARIATIONS | NON_FINITE if exercise.exact else VARIATIONS).items():
            self.varied[name] = Probe(exercise, trial, varied_cases(trial, vary), solution)
            self.varied[name].keep_where_it_agrees(exercise.reference)

    def __call__(self, mutant):
        """The outcome, and a few words on it."""
        passes = []
        for judge, quick in zip(self.judges, self.quick):
            agrees = not quick.difference(mutant)
            passes.append(agrees and judge(observe_or_give_up(mutant, judge.trial)))
        if not any(passes):
            return "failed", ""
        if not all(passes):
            return "hole", f"passes on {sum(map(bool, passes))} of {len(SEEDS)} seeds"
        if rule := self.drawn.difference(mutant):
            return "hole", f"'{rule}' differs on a further draw"
        if names := [name for name, probe in self.varied.items() if probe.difference(mutant)]:
            return "doubt", f"differs on {', '.join(names)} values"
        return "equivalent", "no difference found"


def further_cases(exercise, trial):
    """Drawn from another seed, and half of them with larger sizes."""
    for number in range(FURTHER_DRAWS * exercise.count):
        arguments = exercise.case(Draw("further", number, growth=number // exercise.count % 2))
        yield Case.of(dict(zip(trial.cases[0].arguments, arguments)))


def varied_cases(trial, vary):
    for case in trial.cases[:VARIED_CASES]:
        storages = case.fresh_storages()
        if any(storage.is_floating_point() for storage in storages):
            # torch does no arithmetic on eight-bit floats, so those stay as they are.
            varied = [vary(x) if x.is_floating_point() and x.itemsize > 1 else x for x in storages]
            yield Case.of(case.build(varied))


def solutions(chapter):
    """The names that the notebook defines, and the source of each answer's cell."""
    names, sources = {"__name__": "solutions"}, {}
    for cell in nbformat.read(ROOT / "solutions" / f"{chapter}.ipynb", as_version=4).cells:
        tags = cell.metadata.get("tags", [])
        if (
            cell.cell_type == "code"
            and "explanation" not in tags
            and "sb.check(" not in cell.source
        ):
            known = dict(names)
            exec(cell.source, names)
            for name, value in names.items():
                if "answer" in tags and inspect.isfunction(value) and known.get(name) is not value:
                    sources[name] = cell.source
    return names, sources


def examine(exercise, names, source, shown):
    examiner, outcomes = Examiner(exercise, names[exercise.name]), Counter()
    if examiner(names[exercise.name])[0] != "equivalent":
        raise SystemExit(f"The solution of {exercise.name} does not pass on every seed.")
    original, programs = mutants(source)
    for program in programs:
        scope = names | slip_functions()
        try:
            exec(program, scope)
            outcome, remark = examiner(scope[exercise.name])
        except (NotATensor, SyntaxError):
            continue
        except Endless:
            outcome, remark = "failed", ""
        outcomes[outcome] += 1
        if outcome in shown:
            lines = difflib.ndiff(original.splitlines(), program.splitlines())
            change = " ".join(line[1:].strip() for line in lines if line.startswith("+"))
            print(f"{outcome}, {exercise.name}: {change}  # {remark}", flush=True)
    return outcomes


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("prefixes", nargs="*", default=[""])
    parser.add_argument("--survivors", action="store_true", help="list the equivalent ones too")
    options = parser.parse_args()
    shown = ["hole", "doubt", "equivalent"] if options.survivors else ["hole", "doubt"]
    prefixes, total = tuple(options.prefixes), Counter()
    signal.signal(signal.SIGVTALRM, give_up)
    torch.manual_seed(0)
    for chapter, exercises in catalog.assignments().items():
        chosen = [
            e for e in exercises if chapter.startswith(prefixes) or e.name.startswith(prefixes)
        ]
        if chosen:
            names, sources = solutions(chapter)
            counts = sum((examine(e, names, sources[e.name], shown) for e in chosen), Counter())
            print(f"{chapter}: {counts.total()} mutants, {dict(counts)}", flush=True)
            total += counts
    print(f"in all: {total.total()} mutants, {dict(total)}")
    return bool(total["hole"])


if __name__ == "__main__":
    raise SystemExit(main())
