"""The rules on memory count what is really alive, whatever holds it, and wherever they run."""

import base64
import gc
import pickle
import runpy
import zlib
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import torch
from torch.utils.checkpoint import checkpoint

import stridebook as sb
from stridebook import catalog
from stridebook.checking import Exercise, Judge, observe, rules
from stridebook.checking.sealed import seal, unseal
from stridebook.checking.validation import validate
from stridebook.course.content import ROOT
from stridebook.execution.judging import judge_programs
from stridebook.execution.program import Program
from stridebook.execution.runner import Runner
from stridebook.execution.sandbox import why_unavailable

again = partial(checkpoint, use_reentrant=False)
BOTH = [rules.KEPT_WITHIN_BUDGET, rules.PEAK_WITHIN_BUDGET]


def sine(x):
    return x.sin()


def on_a_hundred_floats(**details):
    return Exercise(sine, lambda draw: (torch.ones(10, 10),), count=1, **details)


def observed(answer):
    return observe(answer, on_a_hundred_floats(rules=BOTH).trial(0))[0]


def verdict(exercise, answer):
    judge = Judge(exercise, 0)
    return judge(observe(answer, judge.trial))


class Stashing(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.signs = (x > 0).numpy()
        return x.sum()


class StashingNumpysOwn(torch.autograd.Function):
    @staticmethod
    def forward(ctx, x):
        ctx.signs = x.detach().numpy() > 0
        return x.sum()


def with_garbage(x):
    circle = [x.exp()]
    circle.append(circle)
    return x.sum()


INPUT = {"in the storage of x": 400}
KEPT = {
    "a view": (lambda x: x[0], INPUT),
    "a view of one number": (lambda x: x[0, 0], INPUT),
    "a copy": (lambda x: x[0].clone(), {"made by clone": 40}),
    "one number": (lambda x: x.sum(), {}),
    "a saved input": (lambda x: x.sin().sum(), INPUT),
    "a storage saved twice": (lambda x: x.exp().sin().sum(), {"made by exp": 400}),
    "a checkpoint": (lambda x: again(lambda h: h.exp().sum(), x), INPUT),
    "a closure": (lambda x: again(lambda: x.exp().sum()), INPUT),
    "an array on ctx": (Stashing.apply, {"made by gt": 100}),
    "NumPy's own on ctx": (lambda x: StashingNumpysOwn.apply(x) + 1, {"on a ctx": 100}),
    "through NumPy and back": (lambda x: torch.from_numpy(x.detach().numpy()[3]), INPUT),
    "NumPy's own": (lambda x: [np.zeros(50)[:1]], {"in the result": 400}),
    "garbage": (with_garbage, {}),
}


@pytest.mark.parametrize(("answer", "by_origin"), KEPT.values(), ids=KEPT)
def test_what_a_result_keeps_alive(answer, by_origin):
    kept = observed(answer).kept
    assert (kept.by_origin, kept.raised) == (by_origin, None)
    assert gc.isenabled()


@pytest.mark.parametrize("length", [1, 3, 12])
def test_the_peak_is_the_profilers_but_for_single_numbers_and_random_states(length):
    def answer(x):
        for _ in range(12 // length):
            x = again(torch.nn.Sequential(*[torch.nn.Tanh()] * length), x)
        return x

    counted = sum(observed(answer).peak.by_origin.values())
    x = torch.ones(512, 512, requires_grad=True)
    with sb.peak_memory() as peak:
        torch.autograd.grad(answer(x).sum(), x)
    assert counted / 400 == round(peak.nbytes / x.nbytes)


def test_a_failure_shows_the_bytes_and_the_budget_is_inclusive():
    def budgeted(nbytes):
        return on_a_hundred_floats(rules=BOTH[:1], budget=lambda x: nbytes)

    assert verdict(budgeted(800), sine).passed
    assert verdict(budgeted(799), sine).details[-2:] == [
        "Expected: at most 799 bytes kept alive by the result",
        "Got:      800 bytes  (400 in the storage of x, 400 made by sin)",
    ]


def test_an_answer_that_raises_while_it_is_measured_fails():
    exercise = on_a_hundred_floats(rules=BOTH, budget=lambda x: 10**6, gradients=False)
    found = verdict(exercise, lambda x: torch.from_numpy(np.sin(x.numpy())))
    assert found.broken_rule == "kept within budget" and "Can't call numpy()" in str(found)


def test_a_rule_with_no_budget_is_its_authors_fault():
    with pytest.raises(sb.UserError, match="needs a `budget`"):
        validate(on_a_hundred_floats(rules=BOTH))


@pytest.mark.parametrize("name", ["clip_lightly", "record_frames"])
def test_a_sealed_exercise_keeps_its_budgets(name):
    exercise = catalog.find(name)
    right = runpy.run_path(str(ROOT / "tests/catalog/answers/ch13_memory.py"))[name]
    sealed = unseal(seal(exercise))
    for answer in [right, *(mistake.answer for mistake in exercise.mistakes)]:
        assert verdict(sealed, answer) == verdict(exercise, answer)
    assert verdict(sealed, right).passed and not verdict(sealed, exercise.reference).passed


def test_only_a_budget_needs_the_newer_seal():
    plain = on_a_hundred_floats()
    texts = [seal(plain), seal(replace(plain, rules=BOTH, budget=lambda x: 0))]
    assert [pickle.loads(zlib.decompress(base64.b64decode(t)))["version"] for t in texts] == [2, 3]


def test_the_grader_gives_the_same_verdicts():
    exercises = [catalog.find(name) for name in ("gate_and_forget", "loss_in_chunks")]
    solutions = Program.read("a.ipynb", (ROOT / "solutions/13_memory.ipynb").read_bytes())
    plain = b"def gate_and_forget(gate, value):\n    return gate * gate.sigmoid() * value"
    programs = [("right", solutions, exercises), ("plain", Program.read("b.py", plain), exercises)]
    runner = Runner(confined=why_unavailable() is None)
    results = dict(judge_programs(programs, exercises, 0, runner))
    assert all(results["right"].verdicts.values()), results["right"]
    here = verdict(exercises[0], exercises[0].reference)
    assert results["plain"].verdicts["gate_and_forget"] == here and not here.passed
