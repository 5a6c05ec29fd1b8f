"""The rule "by einsum" follows the values, so a call that is only for show does not satisfy it."""

import einops
import pytest
import torch

from stridebook.checking import Exercise, Judge, observe, rules


def pair(draw):
    batch, rows, columns, depth = draw.sizes(4)
    return draw.tensor(batch, rows, depth), draw.tensor(batch, columns, depth)


def by_matmul(a, b):
    return a @ b.mT


def by_einsum(a, b):
    return torch.einsum("bik,bjk->bij", a, b)


def written_into_a_buffer(a, b):
    out = a.new_empty(len(a), a.shape[1], b.shape[1])
    out[:] = by_einsum(a, b)
    return out


def checked_against_matmul(a, b):
    result = by_einsum(a, b)
    assert torch.allclose(result, by_matmul(a, b))
    return result


def overwritten(a, b):
    result = by_einsum(a, b).clone()
    result[:].copy_(by_matmul(a, b))
    return result


RIGHT = {
    "plain": by_einsum,
    "transposed views": lambda a, b: torch.einsum("bki,bkj->bij", a.mT, b.transpose(1, 2)),
    "scaled after": lambda a, b: by_einsum(a, b) * 2 / torch.tensor(2.0),
    "scaled before": lambda a, b: by_einsum(a * 2, b / 2),
    "packed first": lambda a, b: by_einsum(a.contiguous(), b.clone()),
    "cast to match": lambda a, b: by_einsum(a, b.to(a).type_as(a) * a.new_ones(())),
    "a list": lambda a, b: torch.einsum("...ik,...jk", [a, b]),
    "sublists": lambda a, b: torch.einsum(a, [0, 1, 3], b, [0, 2, 3], [0, 1, 2]),
    "einops": lambda a, b: einops.einsum(a, b, "n row k, n column k -> n row column"),
    "vmap": torch.vmap(lambda a, b: torch.einsum("ik,jk->ij", a, b)),
    "a buffer": written_into_a_buffer,
    "checked": checked_against_matmul,
}
WRONG = {
    "no einsum": by_matmul,
    "decoy on other tensors": lambda a, b: by_matmul(a, b) * torch.einsum("i->", torch.ones(1)),
    "decoy thrown away": lambda a, b: (by_einsum(a, b), by_matmul(a, b))[1],
    "decoy times zero": lambda a, b: 0 * by_einsum(a, b) + by_matmul(a, b),
    "decoy overwritten": overwritten,
    "einsum only transposes": lambda a, b: a @ torch.einsum("bjk->bkj", b),
    "einsum only sums": lambda a, b: torch.einsum("bijk->bij", a[:, :, None] * b[:, None]),
    "two calls": lambda a, b: (by_einsum(a, b) + by_einsum(b, a).mT) / 2,
}


@pytest.fixture(scope="module")
def verdict():
    judge = Judge(Exercise(by_matmul, pair, rules=[rules.BY_EINSUM]), seed=0)
    return lambda answer: judge(observe(answer, judge.trial))


@pytest.mark.parametrize("name", RIGHT)
def test_one_einsum_passes_however_it_is_dressed(verdict, name):
    result = verdict(RIGHT[name])
    assert result.passed, result


@pytest.mark.parametrize("name", WRONG)
def test_right_values_by_another_route_fail(verdict, name):
    assert verdict(WRONG[name]).broken_rule == "by einsum"


def test_the_message_names_the_call_that_did_the_work(verdict):
    assert "a call to matmul" in str(verdict(WRONG["decoy thrown away"]))
