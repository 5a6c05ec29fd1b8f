"""torch is the judge of the playground. PROGRAMS=1000000 sets how many are tried."""

import ast
import os
from collections import Counter

import pytest
import torch

from tests.computations import random_computations
from tests.programs import random_programs

BATCH = 5000


def test_random_programs_agree_with_torch(traces):
    seen, disagreements = Counter(), []
    for seed in range(int(os.environ.get("PROGRAMS", BATCH)) // BATCH):
        programs = random_programs(seed, BATCH)
        found = traces([text for text, _, _ in programs])
        for (text, steps, raises), trace in zip(programs, found, strict=True):
            if (trace["steps"], bool(trace["raises"])) != (steps, raises):
                disagreements.append(text)
                print(text, trace["raises"], sep="\n")
            shape, stride, _, is_view, _ = steps[-1]
            traits = {"size 1": 1 in shape, "empty": 0 in shape, "stride 0": 0 in stride}
            seen.update(traits | {"copy": not is_view, "raises": raises, "all": True})
    print(seen)
    assert not disagreements
    assert min(seen.values()) > 0.03 * seen["all"]


def test_random_computations_agree_with_torch(traces):
    seen, disagreements = Counter(), []
    for seed in range(int(os.environ.get("PROGRAMS", BATCH)) // BATCH):
        programs = random_computations(seed, BATCH)
        for (text, wanted), trace in zip(programs, traces([p for p, _ in programs]), strict=True):
            seen["set aside" if trace["unfollowed"] else "runs" if wanted else "raises"] += 1
            found = None if trace["raises"] else [*trace["steps"][-1][:4], trace["dtypes"][-1]]
            if found != wanted and not trace["unfollowed"]:
                disagreements.append(text)
                print(text, wanted, found or trace["raises"], sep="\n")
    print(seen)
    assert not disagreements
    assert seen["set aside"] < 0.04 * seen.total() < seen["raises"] < seen["runs"]


@pytest.mark.parametrize(
    "program",
    [
        "B, T = 2, 3 # a\nx = torch.arange(B * T * 2**2).view(B, T, -1); x.view(*x.shape[:1], -1)",
        "import torch\nx = torch.arange(2, 14., 2)\n(x\n .reshape([x.size(0) // 3, 3])\n .T)",
        "x = torch.ones(size=(1, 2, 1), dtype=torch.float16)\ntorch.squeeze(input=x, axis=-1)",
        "x = torch.arange(end=6).view(1, 6, 1)\nx.squeeze(0, 2)[-(1 + 1):]",
        "torch.ones(0, 3).repeat(-1, 2)",
        "x = torch.arange(9, -3, -4)\nat = (None, ...)\nx[at]",
        "from torch import nn; import torch as t; H = W = 2; t.arange(H * W, device='cpu')",
        "x = torch.arange(24).view(3, 8)\n*lead, d = x.shape\nx.view(x.shape[:-1] + (2, d // 2))",
        "x = torch.arange(4)\nassert x.ndim == 1 < 2, 'no'\nx[int(64 ** -0.5 * 8):]",
        "q, k, v = torch.arange(12).view(3, 4)\nv",
        "x = torch.arange(12).view(3, 4)\nrows = [0, 2, 1]\nx[rows[:2]]",
        "x = torch.arange(12).view(3, 4)\nx.permute(list(range(x.dim()))[::-1])[-2 ** 2 // 4]",
        "x = torch.arange(8)\nfor n in (2, 3):\n  if n and not n % 2: x = x.view(-1, n)\nx",
        "def f(x, *, n=2):\n  if n is None: return x\n  return x[::n]\nf(torch.arange(9), n=3)",
        "torch.stack([t.t() for t in torch.arange(8).view(2, 2, 2)], 1)[2 ** 1 ** 0 - 1]",
    ],
)
def test_ordinary_python_means_what_it_does_in_python(traces, program):
    [trace] = traces([program])
    assert trace["raises"] is trace["unfollowed"] is None
    shape, stride, offset, _, values = trace["steps"][-1]
    *setup, last = ast.parse(program).body
    exec(ast.unparse(setup), names := {"torch": torch})
    y = eval(ast.unparse(last), names)
    assert [shape, stride, offset] == [[*y.shape], [*y.stride()], y.storage_offset()]
    assert values == y.flatten().tolist()


ATTENTION = """
import math
import torch.nn as nn
import torch.nn.functional as F

class Attention(nn.Module):
    '''Heads that look back.'''

    def __init__(self, width: int, heads: int):
        super().__init__()
        self.heads = heads
        self.qkv, self.out = nn.Linear(width, 3 * width), nn.Linear(width, width, bias=False)
        self.drop = nn.Dropout(0.1)
        self.register_buffer("seen", torch.tril(torch.ones(8, 8)).view(1, 1, 8, 8))

    def forward(self, x: torch.Tensor, mask=None) -> torch.Tensor:
        B, T, C = x.size()
        q, k, v = map(
            lambda t: t.view(B, T, self.heads, C // self.heads).transpose(1, 2),
            self.qkv(x).split(C, dim=2),
        )
        scores = (q @ k.transpose(-2, -1)) * (1.0 / math.sqrt(k.size(-1)))
        scores = scores.masked_fill(self.seen[:, :, :T, :T] == 0, float("-inf"))
        if mask is not None:
            scores += mask
        y = self.drop(F.softmax(scores, dim=-1)) @ v
        print(q.stride(), scores.stride(), y.stride())
        return self.out(y.transpose(1, 2).contiguous().view(B, T, C))

y = Attention(12, heads=3)(torch.randn(2, 5, 12), mask=torch.zeros(5, 5))
print(y.stride())
"""


def test_an_attention_block_as_people_write_it(traces, capsys):
    exec(ATTENTION, {"torch": torch})
    [trace] = traces([ATTENTION])
    assert trace["raises"] is trace["unfollowed"] is None
    assert trace["printed"] == capsys.readouterr().out.splitlines()


@pytest.mark.parametrize(
    "pasted",
    [
        ">>> x = torch.ones(2, 3)\n>>> x.shape\ntorch.Size([2, 3])\n>>> x.t()",
        "x = torch.ones(2, 3)\n        y = x.t()\n        return y",
        "In [1]: x = torch.ones(2, 3)\n\nIn [2]: x.ndim\nOut[2]: 2\n\nIn [3]: (x\n   ...: .t())",
        "x = torch.ones(2, 3)\r\n%time x\r\nx.t()",
        "x = torch.ones(2, 3)\ndef forward(self, x):\n    return x.t()",
        "x = torch.ones(2, 3)\nimport einops\ny = einops.rearrange(x, 'a b -> b a')\ny.t()\nx.t()",
        "x = torch.ones(2, 3)\ny = x.view(5)\ny = (x.t(\nx.t()",
    ],
)
def test_what_is_not_followed_costs_nothing_else(traces, pasted):
    assert [step[:2] for step in traces([pasted])[0]["steps"]] == [
        [[2, 3], [3, 1]],
        [[3, 2], [1, 3]],
    ]


@pytest.mark.parametrize(
    "change",
    [
        "x = mystery(x)",
        "x = x.view(5)",
        "x.t_()",
        "y = x; y.unsqueeze_(0)",
        "while mystery(): x = x[None]",
        "mystery(x)",
        "%time x.t_()",
        "if mystery(): x = x[0]",
        "x = x.view(3 2)",
        "x.data = torch.ones(4)",
        "del x",
        "x.requires_grad = True; x += 1",
        "def f():\n  if mystery(): return 1\n  return x\nx = f()",
    ],
)
def test_no_step_is_guessed_from_a_value_that_may_have_changed(traces, change):
    [trace] = traces([f"x = torch.ones(2, 3)\n{change}\nx.mT"])
    assert [3, 2] not in [step[0] for step in trace["steps"]]
    assert trace["raises"] or trace["unfollowed"]


def test_after_a_write_old_values_are_not_shown(traces):
    [trace] = traces(["x = torch.arange(3)\ny = x[1:]\nz = x.clone()\nx[1] = 7\ny[:]\nz[:]"])
    assert [step[4] for step in trace["steps"][-2:]] == [[None, None], [0, 1, 2]]


@pytest.mark.parametrize(
    "write",
    ["x[0] = 9", "x[[0, 2]] = 9", "x += 1", "x[1:] *= 2", "x.zero_()", "x[1:].add_(1).flip(0)"],
)
def test_nor_are_they_shown_as_the_result_of_the_write(traces, write):
    [trace] = traces([f"x = torch.arange(3)\n{write}"])
    assert trace["raises"] is trace["unfollowed"] is None
    assert trace["steps"][0][4] == [0, 1, 2] and set(trace["steps"][-1][4]) == {None}
