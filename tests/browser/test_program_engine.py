"""torch is the judge of the playground and the drills. PROGRAMS=1000000 sets how many are tried."""

import ast
import os
from collections import Counter

import pytest
import torch

from tests.programs import random_programs

BATCH = 5000


def test_random_programs_agree_with_torch(engine):
    seen, disagreements = Counter(), []
    for seed in range(int(os.environ.get("PROGRAMS", BATCH)) // BATCH):
        programs = random_programs(seed, BATCH)
        traces = engine("program", "trace", [[text] for text, _, _ in programs])
        for (text, steps, raises), trace in zip(programs, traces, strict=True):
            if (trace["steps"], bool(trace["raises"])) != (steps, raises):
                disagreements.append(text)
                print(text, trace["raises"], sep="\n")
            shape, stride, _, is_view, _ = steps[-1]
            found = {"size 1": 1 in shape, "empty": 0 in shape, "stride 0": 0 in stride}
            seen.update(found | {"copy": not is_view, "raises": raises, "all": True})
    print(seen)
    assert not disagreements
    assert min(seen.values()) > 0.03 * seen["all"]


@pytest.mark.parametrize(
    "program",
    [
        "B, T = 2, 3 # a\nx = torch.arange(B * T * 2**2).view(B, T, -1); x.view(*x.shape[:1], -1)",
        "import torch\nx = torch.arange(2, 14., 2)\n(x\n .reshape([x.size(0) // 3, 3])\n .T)",
        "x = torch.ones(size=(1, 2, 1), dtype=torch.float16)\ntorch.squeeze(input=x, axis=-1)",
        "x = torch.arange(end=6).view(1, 6, 1)\nx.squeeze(0, 2)[-(1 + 1):]",
        "torch.ones(0, 3).repeat(-1, 2)",
        "x = torch.arange(9, -3, -4)\nat = (None, ...)\nx[at]",
    ],
)
def test_ordinary_python_means_what_it_does_in_python(engine, program):
    *_, (shape, stride, offset, _, values) = engine("program", "trace", [[program]])[0]["steps"]
    *setup, last = ast.parse(program).body
    exec(ast.unparse(setup), names := {"torch": torch})
    y = eval(ast.unparse(last), names)
    assert [shape, stride, offset] == [[*y.shape], [*y.stride()], y.storage_offset()]
    assert values == y.flatten().tolist()


def torch_answer(question):
    names = {"torch": torch}
    try:
        exec(question["code"], names)
    except RuntimeError:
        return "error"
    y = names["y"]
    match question["kind"]:
        case "shape" | "broadcast":
            return [*y.shape]
        case "strides":
            return [*y.stride()]
        case "slot":
            return [y[tuple(question["index"])].storage_offset()]
        case "contiguous":
            return "yes" if y.is_contiguous() else "no"
    return "view" if y.untyped_storage() is names["x"].untyped_storage() else "copy"


def test_drill_answers_are_torchs(engine):
    [asked] = engine("questions", "questions", [["seed", None, 2600]])
    for question in asked:
        assert question["answer"] == torch_answer(question), question["code"]
    words = Counter(q["answer"] for q in asked if isinstance(q["answer"], str))
    assert words.keys() == {"yes", "no", "view", "copy", "error"} and min(words.values()) > 30
    assert len({question["code"] for question in asked}) > 1500
