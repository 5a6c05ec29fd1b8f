"""The simulated device gives the verdict that a GPU would.

The same lines run on a real GPU where there is one, and under torch's fake tensors where those
are faithful.
"""

import copy
import functools
import logging
import math
from contextlib import nullcontext

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn
from torch._subclasses.fake_tensor import FakeTensorMode

from stridebook import catalog
from stridebook.checking import Judge, observe
from stridebook.probe import second_device


def above(T, **options):
    return torch.ones(T, T, dtype=torch.bool, **options).triu(1)


def bias(T, **options):
    return torch.full((T, T), -math.inf, **options).triu(1)


def put(x, index, value):
    x = x.clone()
    x[index] = value
    return x


def row_by_row(s, row):
    s = s.clone()
    for i in range(s.shape[-1]):
        s[..., i, i + 1 :] = row(s.shape[-1] - i - 1)
    return s


def made_on(device, make):
    with device:
        return make()


def spelled(source):
    """An answer from an expression in the scores `s`, their size `T` and their device `d`."""
    names = {"np": np, "F": F, "nn": nn, "inf": math.inf, "cached": functools.cache(above)}
    code = compile(source, "<answer>", "eval")
    return lambda s: eval(code, {**globals(), **names, "s": s, "T": s.shape[-1], "d": s.device})


RIGHT = [
    "s.masked_fill(above(T, device=d), -inf)",
    "s.masked_fill(above(T).to(d), -inf)",
    "s.masked_fill(above(T).to(device=d, non_blocking=True), -inf)",
    "s.masked_fill(above(T).to(str(d)), -inf)",
    "s.masked_fill(above(T).type_as(s).bool(), -inf)",
    "s.masked_fill(s.new_ones(T, T).tril() == 0, -inf)",
    "s.masked_fill(torch.ones_like(s, dtype=torch.bool).triu(1), -inf)",
    "s.masked_fill((p := torch.arange(T, device=d)) > p[:, None], -inf)",
    "s.masked_fill(above(T, device=d), torch.tensor(-inf))",
    "s.masked_fill(torch.tensor(above(T).tolist(), device=d), -inf)",
    "s.masked_fill(torch.as_tensor(~np.tri(T, dtype=bool), device=d), -inf)",
    "s.masked_fill(torch.from_numpy(~np.tri(T, dtype=bool)).to(d), -inf)",
    "s.masked_fill(made_on(d, lambda: above(T)), -inf)",
    "s.masked_fill(cached(T, device=d), -inf)",
    "s.clone().masked_fill_(above(T, device=d), -inf)",
    "s.cpu().masked_fill(above(T), -inf).to(d)",
    "torch.where(above(T, device=d), -inf, s)",
    "torch.where(above(T, device=d), torch.tensor(-inf), s)",
    "s + bias(T, dtype=s.dtype, device=d)",
    "s + bias(T).to(s)",
    "s + bias(T).type_as(s)",
    "s + bias(T).type(s.type())",
    "s + s.new_tensor(bias(T).tolist())",
    "s + s.new_empty(T, T).copy_(bias(T))",
    "s.tril() + s.new_full((T, T), -inf).triu(1)",
    "s + nn.Transformer.generate_square_subsequent_mask(T, d, s.dtype)",
    "put(s, (..., above(T)), -inf)",
    "put(s, (..., above(T, device=d)), -inf)",
    "put(s, above(T).expand_as(s), -inf)",
    "put(s, (..., *torch.triu_indices(T, T, 1)), -inf)",
    "put(s, (..., *torch.triu_indices(T, T, 1, device=d)), torch.tensor(-inf, dtype=s.dtype))",
    "put(s, (..., *np.triu_indices(T, 1)), -inf)",
    "s + put(torch.zeros(T, T), above(T, device=d), -inf).to(s)",
    "row_by_row(s, lambda n: -inf)",
    "row_by_row(s, lambda n: torch.full((n,), -inf))",
]
RIGHT_ON_THE_CPU_ONLY = [
    "s.masked_fill(above(T), -inf)",
    "s.masked_fill(above(T).expand_as(s), -inf)",
    "s.masked_fill((p := torch.arange(T)) > p[:, None], -inf)",
    "s.masked_fill(torch.arange(T, device=d) > torch.arange(T)[:, None], -inf)",
    "s.masked_fill(torch.from_numpy(~np.tri(T, dtype=bool)), -inf)",
    "s.masked_fill(((m := above(T)).to(d), m)[1], -inf)",
    "s.masked_fill(cached(T), -inf)",
    "s.masked_fill(above(T), -inf) if s.isfinite().all() else None",
    "s.clone().masked_fill_(above(T), -inf)",
    "s.cpu().masked_fill(above(T), -inf)",
    "torch.where(above(T), -inf, s)",
    "torch.where(above(T, device=d), bias(T, dtype=s.dtype), s)",
    "s + bias(T, dtype=s.dtype)",
    "s + bias(T).type(s.dtype)",
    "s.clone().add_(bias(T))",
    "s + nn.Transformer.generate_square_subsequent_mask(T, dtype=s.dtype)",
    "s + torch.empty(s.shape, dtype=s.dtype).copy_(bias(T, device=d))",
    "put(s, (..., above(T)), torch.full((T * (T - 1) // 2,), -inf, dtype=s.dtype))",
    "s + torch.from_numpy(np.triu(np.full_like(s.detach().double().numpy(), -np.inf), 1)).to(s)",
]
WRONG_ANYWHERE = {
    "s.masked_fill(above(T, device=d), -1e9)": "outcome",
    "s.masked_fill(s.new_ones(T, T).triu(1), -inf)": "outcome",
    "s + bias(T, device=d)": "dtype",
    "s.float().masked_fill(above(T, device=d), -inf)": "dtype",
    "s.float().masked_fill(above(T, device=d), -inf).to(s)": "values",
    "s.masked_fill(above(T, device=d), torch.finfo(s.dtype).min)": "values",
    "s.masked_fill(above(T, device=d).T, -inf)": "values",
    "s.masked_fill(s.tril() == 0, -inf)": "values",
    "s + s.new_ones(T, T).triu(1) * -inf": "values",
    "s.contiguous().masked_fill_(above(T, device=d), -inf)": "inputs",
    "s if T == 1 else s.masked_fill(above(T, device=d), -inf)": "a new tensor",
    "s.detach().masked_fill(above(T, device=d), -inf)": "gradients",
}
ALLOWED = [
    "s * torch.tensor(2.0)",
    "s[torch.tensor([1, 0])]",
    "s[:, [0, 2]]",
    "s.clone().copy_(torch.ones(3))",
    "torch.empty(s.shape).copy_(s).to(d)",
    "torch.cat([s, s.new_ones(1, T, T)])",
    "F.linear(s, torch.ones(2, T).to(d))",
]
REFUSED = [
    "s * torch.tensor([2.0])",
    "s * torch.tensor(2.0).expand(T)",
    "s @ torch.ones(T, T)",
    "torch.cat([s, torch.ones(1, T, T)])",
    "s.index_select(0, torch.arange(2))",
    "s.gather(0, torch.zeros(1, 1, 1).long())",
    "s.clamp(max=torch.ones(T))",
    "F.linear(s, torch.ones(2, T))",
]
REFUSED_BUT_NOT_BY_FAKE_TENSORS = [
    "s.clone().add_(torch.ones(T))",
    "F.embedding(torch.arange(2), s[0])",
    "torch.ones(T)[torch.arange(2, device=d)].to(d)",
    "torch.tensor(0.0).add_(s.sum()).to(d)",
]
no_gpu = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
DEVICES = [
    pytest.param(second_device, id="simulated"),
    pytest.param(lambda: nullcontext(torch.device("cuda", 0)), id="cuda", marks=no_gpu),
]


def works(source, device):
    try:
        return spelled(source)(torch.ones(2, 3, 3, device=device)).device == device
    except (RuntimeError, TypeError) as error:
        assert "device" in str(error)
        return False


@pytest.fixture(scope="module")
def verdict():
    judge = Judge(catalog.find("causal_mask"), 0)
    return lambda source: judge(observe(spelled(source), judge.trial))


@pytest.mark.parametrize("source", RIGHT)
def test_right_spellings_of_causal_mask_pass(verdict, source):
    assert (found := verdict(source)).passed, found


@pytest.mark.parametrize(
    ("source", "rule"),
    [*WRONG_ANYWHERE.items(), *((source, "any device") for source in RIGHT_ON_THE_CPU_ONLY)],
)
def test_wrong_spellings_of_causal_mask_break_the_right_rule(verdict, source, rule):
    assert (found := verdict(source)).broken_rule == rule, found


@pytest.mark.parametrize("opened", DEVICES)
def test_what_may_be_mixed(opened):
    with opened() as device:
        assert [source for source in RIGHT + ALLOWED if not works(source, device)] == []
        wrong = RIGHT_ON_THE_CPU_ONLY + REFUSED + REFUSED_BUT_NOT_BY_FAKE_TENSORS
        assert [source for source in wrong if works(source, device)] == []


def test_fake_tensors_agree_on_the_rules(caplog):
    caplog.set_level(logging.CRITICAL, FakeTensorMode.__module__)
    meta = torch.device("meta")
    with FakeTensorMode(allow_non_fake_inputs=True):
        assert [source for source in ALLOWED + REFUSED if works(source, meta)] == ALLOWED


@pytest.mark.skipif(torch.__version__ < "2.13", reason="fake tensors have a message of their own")
def test_fake_tensors_agree_on_the_message(caplog):
    caplog.set_level(logging.CRITICAL, FakeTensorMode.__module__)
    with FakeTensorMode(allow_non_fake_inputs=True), pytest.raises(RuntimeError) as theirs:
        torch.ones(2, device="meta") + torch.ones(2)
    with second_device() as device, pytest.raises(RuntimeError) as ours:
        torch.ones(2, device=device) + torch.ones(2)
    assert str(ours.value) == str(theirs.value)


@pytest.mark.parametrize("opened", DEVICES)
def test_a_moved_model_trains_as_it_does_on_the_cpu(opened):
    def train(model, x):
        optimiser = torch.optim.Adam(model.parameters())
        for _ in range(3):
            optimiser.zero_grad()
            model(x).sin().sum().backward()
            optimiser.step()
        return model(x)

    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(3, 4, bias=False), nn.BatchNorm1d(4)).double()
    x = torch.randn(5, 3).double()
    expected = train(copy.deepcopy(model), x)
    with opened() as device:
        model.to(device)
        assert {t.device for t in model.state_dict().values()} == {device}
        with pytest.raises(RuntimeError, match="same device"):
            model(x)
        found = train(model, x.to(device)).cpu()
    torch.testing.assert_close(found, expected)


@pytest.mark.parametrize("opened", DEVICES)
def test_a_move_copies_and_staying_does_not(opened):
    x = torch.zeros(2, 3).t()
    with opened() as device:
        moved = x.to(device).add_(1)
        assert moved.to(device) is moved and x.cpu() is x
        assert (x.device.type, x.sum(), moved.stride()) == ("cpu", 0, (1, 3))
        assert moved.cpu().numpy().sum() == 6
