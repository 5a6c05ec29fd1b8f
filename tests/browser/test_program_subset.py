"""The playground agrees with Python and torch, or sets a line aside. benchmarks/ tries more."""

import json
import random
import re

import pytest
from torch import nn

from stridebook.course.content import ROOT
from stridebook.widgets.script import PROGRAMS
from tests.playground.calls import CALLS, random_call
from tests.playground.judge import FOLLOW, compare
from tests.playground.models import MODELS
from tests.playground.scripts import GRAMMAR, START, random_script


@pytest.fixture
def follow(compute):
    return lambda programs: compute(PROGRAMS, FOLLOW, json.dumps(programs))


@pytest.fixture
def subset(compute):
    attributes = [name for name in dir(nn.Module()) if not name.startswith("__")]
    return compute(PROGRAMS, "names => JSON.stringify(window.bundle.subset(names))", attributes)


def last_names(full_names):
    return {name.rpartition(".")[2] for name in full_names}


@pytest.mark.parametrize(("draw", "count"), [(random_call, 1500), (random_script, 120)])
def test_random_programs_agree_or_are_set_aside(follow, draw, count):
    rng = random.Random(0)
    statements, programs, disagreements = compare([draw(rng) for _ in range(count)], follow)
    assert not disagreements, disagreements[0]
    assert statements["runs"] > 3 * statements["set aside"] > statements["raises"] > count / 20
    assert programs["agrees"] > count / 10


def test_pasted_models_agree_or_are_set_aside(follow):
    _, programs, disagreements = compare(MODELS, follow)
    assert not disagreements, disagreements[0]
    assert programs["agrees"] >= 23


def test_the_judge_notices_a_wrong_answer(follow):
    for said, meant in [
        ("x = torch.ones(2, 3)", "x = torch.ones(3, 2).t()"),
        ("x = torch.ones(2)\ny = x[:]", "x = torch.ones(2)\ny = x.clone()"),
        ("x = torch.arange(2)", "x = torch.arange(1, 3)"),
        ("p = [[1]]", "p = [[1, 2]]"),
        ("print(1)", "print(1.0)"),
        ("pass", "1 / 0"),
        ("1 / 0", "pass"),
    ]:
        assert compare([meant], lambda _, said=said: follow([said]))[2], meant


MODULE = """
class M(nn.Module):
    def __init__(self):
        super().__init__()
        self.layers = nn.ModuleList([nn.Linear(4, 4), nn.Dropout(0.5)])
    @staticmethod
    def flip(x): return x.t()
    @torch.no_grad()
    def forward(self, x): return self.layers[1](self.flip(self.layers[0](x)))
"""
CONFIG = """
@dataclass
class Config:
    width: int = 12
    head_dim: int = 0
    def __post_init__(self): self.head_dim = self.width // 3
"""


@pytest.mark.parametrize(
    ("program", "verdict"),
    [
        (CONFIG + "y = torch.ones(2, 12).view(2, 3, Config().head_dim)", "runs"),
        (MODULE + "y = M().to('cpu').eval()(torch.ones(2, 4))", "runs"),
        (MODULE + "if __name__ == '__main__': y = M().half()(torch.ones(2, 4).half())", "runs"),
        (MODULE + "M().half()(torch.ones(2, 4))", "raises"),
        ("cache = torch.zeros(1, 16, 4, 8)\ncache[:, :-1] = cache[:, 1:]", "raises"),
        ("cache = torch.zeros(2, 16, 4, 8)\ncache[:, :-1] = cache[:, 1:]", "runs"),
        ("nn.Embedding(8, 16)(torch.arange(12))", "raises"),
        ("y = nn.Embedding(8, 16)(torch.randint(8, (12,)))", "runs"),
        ("nn.Embedding(8, 16)(torch.randint(9, (12,)))", "set aside"),
        ("torch.ones(2).half().masked_fill(torch.ones(2) > 0, -1e9)", "raises"),
        ("x = torch.ones(2).half()\nx.fill_(-1e9)", "raises"),
        ("x = torch.ones(2).half()\nx[0] = -1e9", "set aside"),
        ("F.linear(torch.ones(2, 3), torch.ones(4, 3), torch.ones(5))", "raises"),
        ("a, b = nn.Linear(2, 4)(torch.ones(2)).chunk(2)\na += 1", "set aside"),
        ("torch.ones(2, 3).max(1).unsqueeze(1)", "raises"),
        ("torch.ones(2, 3).topk(1).shape", "raises"),
        ("torch.ones(2, 3).max(1).n_fields", "set aside"),
        ("torch.ones(2, 3).size[0]", "raises"),
        (MODULE.replace("forward", "foward") + "M()(torch.ones(4))", "raises"),
        ("x = torch.arange(9)\ny = x[(x > 1) & (x < 5) | (x == 7) ^ True]", "runs"),
        ("x = torch.arange(9)\ny = x[(x & 3) == 1]", "set aside"),
        ("g = (n for n in [0, 2, 0, 3])\np = [any(g), all(g), all([]), any([]), *g]", "runs"),
        ("x = torch.arange(6).view(2, 3).t()\ny = x[~(x > 1)]", "runs"),
        ("torch.zeros[2, 3]", "raises"),
        ("list[int]", "set aside"),
        ("any(torch.ones(2, 3))", "raises"),
        ("torch.set_default_dtype(torch.float32)\ny = torch.ones(2)", "set aside"),
    ],
    ids=lambda value: value[-40:],
)
def test_the_last_line_gets_its_verdict(follow, program, verdict):
    statements, _, disagreements = compare([program], follow)
    assert not disagreements
    assert statements[verdict] and {*statements} <= {"runs", verdict}


@pytest.mark.parametrize(
    ("change", "lost", "kept"),
    [
        ("mystery(q)", "p q", "x y n"),
        ("mystery(d)", "p q d", "x y n"),
        ("mystery(lambda: y)", "x y", "p n"),
        ("z = x.swapaxes(0, 1)", "z", "x y p"),
        ("z = x.type(torch.float32)\nz.t_()", "x y z", "p"),
        ("z = keep(lambda: w)\nw = [1]\nlater()", "w", "x p"),
        ("if x.sum() > 0: n = 3", "n", "x y k"),
        ("def f():\n  global k\n  k = 1\nk = 2\nf()", "k", "n x"),
        ("q = 1 / 0\nq.append(1)", "p q", "x n"),
        ("z = [n := i for i in p]", "z n", "k x"),
        ("class C:\n  def __setattr__(self, *a): p.pop()\nc = C()", "C c p", "x n"),
    ],
)
def test_what_is_set_aside_loses_all_that_it_could_change(follow, change, lost, kept):
    [cells] = follow([START + change])
    names = cells[-1]["names"]
    assert {name for name in f"{lost} {kept}".split() if names[name] == "?"} == {*lost.split()}


def test_the_page_lists_the_subset(subset):
    notebook = json.loads((ROOT / "book" / "playground.ipynb").read_text("utf-8"))
    rows = [line for line in notebook["cells"][2]["source"] if line.startswith("|")]
    listed = last_names(re.findall(r"`(.*?)`", "".join(rows)))
    kinds = ("library", "tensor", "module", "containers", "special")
    followed = last_names(name for kind in kinds for name in subset[kind])
    keywords = {
        name.removesuffix("Statement").lower() for name in subset["syntax"] if "Statement" in name
    }
    in_words = {"assign", "update", "expression", "statementgroup", "decorated"}
    assert listed == followed | (keywords - in_words) | {"def", "class", "lambda"}


def test_all_that_is_followed_is_set_against_torch(subset):
    tried = set(re.findall(r"\w+", " ".join([*CALLS, *GRAMMAR.values(), *MODELS])))
    assert last_names([*subset["library"], *subset["tensor"], *subset["module"]]) <= tried


def test_a_module_keeps_its_own_names(subset):
    assert subset["unreserved"] == ["extra_repr", "forward"]
