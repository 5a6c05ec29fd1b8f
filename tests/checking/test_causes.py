"""A failure that fits no known mistake still leads out."""

import subprocess
import sys

import pytest
import torch

import stridebook as sb
from stridebook import catalog
from stridebook.checking import Exercise, Judge, observe
from stridebook.execution import limits
from stridebook.teaching.course_file import Course
from stridebook.teaching.handout import write_handout
from tests.catalog.test_exercises import definitions
from tests.checking.test_check import check_as

SEQUENCES = definitions("solutions", "10_sequences")


def lost_write(cache, new, position):
    batch, heads, room, width = cache.shape
    rows = cache.transpose(1, 2).reshape(batch * room, heads, width)
    rows[torch.arange(batch) * room + position] = new


def narrow_softmax(q, k, v):
    hidden = torch.ones(q.shape[2], k.shape[2]).tril(k.shape[2] - q.shape[2]) == 0
    scores = (q @ k.mT / q.shape[-1] ** 0.5).masked_fill(hidden, -torch.inf)
    return scores.softmax(-1, dtype=torch.float32).to(v.dtype) @ v


def widens_only_large_values(x):
    wide = x.float() if x.dtype in (torch.float16, torch.bfloat16) and x.abs().max() > 8 else x
    return wide.square().mean(-1).sqrt().to(x.dtype)


@pytest.mark.parametrize(
    ("name", "answer", "words"),
    [
        ("write_cache", lost_write, "This writes to a copy, made by reshape"),
        ("causal_attention", narrow_softmax, "narrower float, by line"),
        ("root_mean_square", widens_only_large_values, "is 0"),
        ("city_distances", lambda p, c: (p[:, None] - c).square().sqrt().sum(-1), "finite"),
        ("city_distances", lambda p, c: (p[:, None] - c).abs().sum(-1, True), "size-1 axis too"),
        ("city_distances", lambda p, c: (p[:, None] - c).abs().sum(-1) * 2, "2 times what"),
        ("city_distances", lambda p, c: (p[:, None] - c).abs().sum(-1).flip(0), "wrong places"),
        (
            "city_distances",
            lambda p, c: (p.view(-1).view(-1, 1, c.shape[1]) - c).abs().sum(-1),
            "not contiguous",
        ),
        ("city_distances", lambda p, c: p @ c, "To mend it"),
        ("city_distances", lambda p, c: p.absolut(), "no such method"),
    ],
)
def test_the_cause_is_named(name, answer, words):
    assert words in check_as(name, answer).cause


def test_the_cause_is_of_the_result_that_is_wrong_and_not_of_one_that_is_rounded():
    def both(x):
        return x * 3, x + 1

    exercise = Exercise(both, lambda draw: (torch.linspace(1, 2, 20),), count=1)
    judge = Judge(exercise, 0)
    verdict = judge(observe(lambda x: (x / 0.7 * 2.1, (x + 1) * 2), judge.trial))
    assert "2 times what" in verdict.cause


def test_a_nan_that_has_only_moved_is_not_blamed_on_an_overflow():
    def same(x):
        return x.clone()

    x = torch.tensor([torch.nan, 1, 2, 3, 4, 5])
    judge = Judge(Exercise(same, lambda draw: (x,), count=1, gradients=False), 0)
    assert "wrong places" in judge(observe(lambda x: x.flip(0), judge.trial)).cause


def test_an_unstable_sort_is_named_only_if_a_stable_one_passes(tmp_path):
    (tmp_path / "own.py").write_text("""import torch
from stridebook.checking import exercise
@exercise(lambda draw: (torch.arange(200) * 7 % 3,))
def order(x):
    return x.argsort(stable=True)
""")

    def order(x):
        return x.argsort(0, False)

    assert "stable=True" in sb.check(order, exercises=tmp_path / "own.py").cause

    def order(x):
        return x.argsort(0, True)

    assert "stable=True" not in sb.check(order, exercises=tmp_path / "own.py").cause


def decoder_with(**parts):
    step = SEQUENCES["decode_step"]
    return type(step)(step.__code__, SEQUENCES | parts)


def attend_to_keys_that_are_not_zero(q, keys, values, position):
    seen = (keys != 0).any(-1)
    seen[torch.arange(len(q)), :, position] = True
    return torch.nn.functional.scaled_dot_product_attention(
        q[:, :, None], keys, values, seen[:, :, None]
    )[:, :, 0]


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ({"write_cache": lambda *given: None}, "The values in `caches[0]` are not written"),
        (
            {"rotate_pairs": lambda x, a: SEQUENCES["rotate_pairs"](x, -a)},
            "The keys in `caches[0]`",
        ),
        ({"attend_to_cache": attend_to_keys_that_are_not_zero}, "`caches` is right"),
    ],
)
def test_the_capstone_says_which_step_goes_wrong_in_the_learners_names(parts, words):
    verdict = sb.check(decoder_with(**parts))
    assert words in verdict.cause and "position = [" in verdict.cause
    assert "tokens =" not in str(verdict) and "positions =" not in str(verdict)


def test_an_endless_loop_is_not_offered_for_replay(monkeypatch):
    monkeypatch.setattr(limits, "SECONDS", 0.2)

    def slot_of(*arguments):
        while True:
            pass

    assert "Do not run it" in str(sb.check(slot_of)) and "slot_of(*" not in str(sb.check(slot_of))


def test_a_handouts_exercise_before_its_set_up_cell():
    with pytest.raises(sb.UserError, match="folded cell") as refusal:
        catalog.find("last_column_")
    assert "Did you mean" not in str(refusal.value)


def test_a_capstone_that_is_set_without_its_helpers_says_so(tmp_path):
    course = tmp_path / "course.toml"
    course.write_text('[[assignment]]\nname = "hw"\nexercises = ["decode_step", "repeat_kv"]')
    text = write_handout("hw", tmp_path, Course(course)).read_text("utf-8")
    assert "does not have `attend_to_cache`, `rotate_pairs`, `write_cache`." in text


def test_a_default_device_changes_no_verdict_and_a_failure_loads_no_compiler():
    script = """import torch, stridebook as sb
torch.set_default_device("meta")
def odd_columns(x): return x[..., 1::2]
assert sb.check(odd_columns)
def odd_columns(x): return x.flip(-1)
failed = sb.check(odd_columns)
assert failed._repr_mimebundle_() and failed.arguments[0].is_cpu and failed.expected.is_cpu
assert torch.empty(0).is_meta and "torch._dynamo" not in __import__("sys").modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize(
    ("name", "answer"),
    [
        ("pick_per_row", lambda x, index: x.flatten()[torch.arange(len(x)) * len(x) + index]),
        ("root_mean_square", lambda x: (x * x).double().mean(-1).sqrt().to(x.dtype)),
        ("mean_squared_error", lambda guess, target: (guess[:, 0] - target).abs().mean() ** 2),
    ],
)
def test_no_trait_of_the_inputs_is_blamed_by_coincidence(name, answer):
    verdict = check_as(name, answer)
    assert verdict.status == "failed" and "In each input" not in verdict.cause


def test_a_broadcast_that_the_task_needs_is_not_blamed():
    def load_tile(storage, shape, stride, offset, corner, size):
        r, c = corner[0] + torch.arange(size)[:, None], corner[1] + torch.arange(size)
        slots = (offset + r * stride[0] + c * stride[1]).clamp(max=len(storage) - 1)
        return storage[slots] * ((r < shape[0]) | (c < shape[1]))

    verdict = sb.check(load_tile)
    assert verdict.status == "failed" and "broadcast" not in verdict.cause
