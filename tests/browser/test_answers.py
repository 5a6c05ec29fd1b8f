"""The marking of answers: right, wrong, or asked again."""

import pytest
import torch

import stridebook as sb
from stridebook.widgets.script import SCRIPT
from tests.browser.answering import AGAIN, RIGHT, WRONG, outcomes
from tests.browser.pages import load

QUESTION = "What is the shape, the axis or the number of bytes?"
SPELLINGS = {
    "torch.tensor([0, 3, 1, 4, 2, 5])": {
        RIGHT: ["0 3 1 4 2 5", "(0,3,1,4,2,5)", "[0., 3., 1., 4., 2., 5.]"],
        WRONG: [
            "[[0, 3], [1, 4], [2, 5]]",
            "[[0, 3, 1, 4, 2, 5]]",
            "0 3 1",
            "RuntimeError",
            "it fails",
        ],
        AGAIN: [
            "[0, 3, 1, 4, 2, 5",
            "0, 3)",
            "no idea",
            "no error",
            "True",
            "error-free",
            "0 3 ...",
        ],
    },
    "torch.tensor([[10.0], [20.0]])": {
        RIGHT: ["[[10], [20]]", "[10], [20]", "[10][20]", "((10,), (20,))", "((10), (20))"],
        WRONG: ["[10, 20]", "[[10, 20]]"],
        AGAIN: ["10 20", "1 2", "[10; 20]"],
    },
    "torch.zeros(20, 2).shape": {
        RIGHT: [
            "20x2",
            "20 × 2",
            "shape (20, 2).",
            "Size([20, 2])",
            "（20，2）",
            "20 and 2",
            "[20][2]",
            "= (20, 2)",
        ],
        WRONG: ["[2][20]", "2, 20", "40", "(20, 2, 1)", "()"],
        AGAIN: ["20.2", "20/3", "(4x5, 2)", "no", "strides (20, 2)", "N=20, C=2"],
    },
    "torch.zeros(3).shape": {RIGHT: ["3", "(3)", "(3,)", "[3]"], WRONG: ["(3, 1)", "[[3]]", "3,0"]},
    "torch.zeros(()).shape": {RIGHT: ["()", "[]"], WRONG: ["0", "1"], AGAIN: [",", "shape"]},
    "16": {
        RIGHT: ["16 bytes", "16.0", " 16. ", "1.6e1", "it is 16", "16bytes", "`16`", "= 16"],
        WRONG: ["[4, 4]", "16.00001", "-16", "4 bytes", "twelve"],
        AGAIN: ["16 bits", "16 kB", "4 * 4", "0x", "4x4", "[16]", "4 elements", "not 16"],
    },
    "65504": {RIGHT: ["65,504", "65_504 bytes", "65 504", "65.504"], WRONG: ["65", "6.6e4"]},
    "-1": {RIGHT: ["−1", "axis -1", "dim=-1"], WRONG: ["1"]},
    "0.75": {RIGHT: ["3/4", ".75", "0.7500", "0,75"], WRONG: ["0.7", "0.8", "1"]},
    "torch.tensor([2.0, 1.0]) / 3": {
        RIGHT: ["2/3, 1/3", "0.6667 0.3333", "0,6667; 0,3333", "0.666667, 0.333333"],
        WRONG: ["0.5, 0.5", "0.3333, 0.6667", "0.65, 0.35"],
        AGAIN: ["0.67, 0.33", "0.666, 0.333"],
    },
    "2.0**-24": {RIGHT: ["5.9605e-08"], WRONG: ["0", "0.00001", "1e-8"], AGAIN: ["5.96e-8"]},
    "[6] * 3": {WRONG: ["5", "6, 6"], AGAIN: ["6", "all 6", "[6] * 3", "3x6", "666"]},
    "torch.tensor([[4, 5]])": {RIGHT: ["[[4, 5]]"], WRONG: ["[[4], [5]]"], AGAIN: ["[4, 5]"]},
    "'('": {RIGHT: ["'('"], AGAIN: [")"]},
    "torch.zeros(2, 1024).shape": {RIGHT: ["(2, 1,024)", "2 by 1024"]},
    "7, (10, 1)": {
        RIGHT: ["7 | (10, 1)", "7 | 10 and 1"],
        WRONG: ["(10, 1) | 7", "7 | 1, 10", "8 | 10, 1"],
        AGAIN: ["7 10 1 | ", "8 | ", "strides (10, 1), offset 7 | "],
    },
    "x = torch.zeros(4, 10)[:, 7:]\nx.storage_offset(), x.stride()": {
        RIGHT: ["offset 7 | strides: (10, 1)"],
        AGAIN: ["strides 7 | offset (10, 1)"],
    },
    "40000.0, float('inf')": {
        RIGHT: ["40,000 | infinity", "4e4 | float('inf')"],
        WRONG: ["40000 | nan", "4e4 | -inf"],
    },
    "False, True": {RIGHT: ["False | True"], WRONG: ["True | True"], AGAIN: ["False | "]},
    "torch.arange(3) != 1": {
        RIGHT: ["true false true", "yes, no, yes", "T, F, T"],
        WRONG: ["True True False"],
        AGAIN: ["1 0 1", "1 and 3"],
    },
    "torch.int64": {RIGHT: ["int64", "torch.long", "i64"], WRONG: ["int32"], AGAIN: ["int", "64"]},
    "torch.int32": {RIGHT: ["torch.int", "Int 32", "dtype=torch.int32"], AGAIN: ["int", "integer"]},
    "torch.float16": {RIGHT: ["fp16", "f16", "half"], WRONG: ["bf16"], AGAIN: ["flaot16", "float"]},
    "torch.bfloat16": {RIGHT: ["bf16", "BFloat16"], WRONG: ["fp16"], AGAIN: ["brain float"]},
    "torch.zeros(1).device": {RIGHT: ["cpu", "'cpu'", "torch.device('cpu')"], AGAIN: ["the host"]},
    "try:\n    1 / 0\nexcept ArithmeticError:\n    axis = 2\naxis": {AGAIN: ["error: axis 2"]},
    "{'a': (1, 2)}": {RIGHT: ["{'a': (1,2)}"], WRONG: ["{'a': (2, 1)}"]},
    "torch.zeros(2, 3).t().view(6)": {
        RIGHT: [
            "RuntimeError",
            "error",
            "It raises",
            "a runtime error",
            "RuntimeError: view (s",
            "it throws an exception",
            "fails",
        ],
        WRONG: ["(6,)", "6"],
        AGAIN: ["no error", "it does not raise", "no", "False", "impossible", "gives"],
    },
}
PRINTED = [
    "torch.tensor(200, dtype=torch.uint8) + 100",
    "torch.zeros(20, 2).shape",
    "torch.arange(6).view(2, 3, 1)",
    "torch.ones(3, requires_grad=True) / 3",
    "torch.ones(2, requires_grad=True)",
    "torch.tensor([1e-7, 3e-9]) / 7",
    "torch.tensor([1e9, 3e11]) / 7",
    "torch.tensor([True, False])",
    "torch.tensor([-1.0, 0.0, 1.0]).half() / 0",
    "torch.zeros(0, 3)",
    "(torch.tensor(4e4).half(), torch.zeros(1, 2).shape)[:]",
    "torch.zeros(1).device",
]


@pytest.fixture
def verdicts(new_page):
    page = load(new_page(), SCRIPT)

    def answer(tries):
        """A bar separates the parts of an answer."""
        asked = [(sb.quiz(code, QUESTION).state, text.split(" | ")) for code, text in tries]
        return outcomes(page, "quiz", asked)

    return answer


def test_plain_spellings_are_marked_and_slips_are_asked_again(verdicts):
    expected = {}
    for code, by_verdict in SPELLINGS.items():
        for verdict, texts in by_verdict.items():
            expected |= {(code, text): verdict for text in texts}
    assert dict(zip(expected, verdicts(expected), strict=True)) == expected


def test_what_torch_prints_is_right(verdicts):
    tries = [(code, repr(eval(code, {"torch": torch}))) for code in PRINTED]
    assert dict(zip(tries, verdicts(tries), strict=True)) == dict.fromkeys(tries, RIGHT)


@pytest.mark.parametrize(
    ("code", "parts"),
    [
        ("a, b = 1, 2\na, max(a, b)  # a comma, in a comment", ["a", "max(a, b)"]),
        ("(\n    len('),'),\n    [1, 2],\n)", ["len('),')", "[1, 2]"]),
        ("(1) + (2), (3)", ["(1) + (2)", "(3)"]),
        ("1 / 0, 2", ["1 / 0", "2"]),  # one field would give away that it raises
        ("(1, 2) + (3, 4)", []),
        ("[a for a, b in [(1, 2), (3, 4)]]", []),
        ("torch.zeros(2, 3).shape", []),
    ],
)
def test_each_item_of_a_written_tuple_has_a_field(mount, code, parts):
    quiz = mount(sb.quiz(code))
    assert quiz.locator(".sb-part code").all_text_contents() == parts
    assert quiz.get_by_role("textbox").count() == max(len(parts), 1)


@pytest.mark.parametrize(
    ("figure", "field", "printed", "plain"),
    [
        (sb.widgets.view_explorer, 0, "torch.Size([2, 2, -1])", "2, 2, -1"),
        (sb.widgets.broadcast_explorer, 0, "torch.Size([5, 1, 1])", "5, 1, 1"),
        (sb.widgets.einsum_explorer, 1, "torch.Size([2, 5]) torch.Size([5, 3])", "(2, 5) (5,3)"),
        (sb.widgets.permute_explorer, 0, "tensor([1, 0, 2])", "1 0 2"),
        (sb.widgets.float_bits, 0, "tensor(0.3, dtype=torch.float64)", "0.3"),
    ],
)
def test_explorers_take_what_torch_prints(mount, figure, field, printed, plain):
    drawn = mount(figure())
    shown = [drawn.inner_text()]
    for text in (printed, plain):
        drawn.get_by_role("textbox").nth(field).fill(text)
        shown.append(drawn.inner_text())
    assert shown[0] != shown[1] == shown[2]
