"""The reader of typed answers, as a question uses it."""

import pytest
import torch

import stridebook as sb
from stridebook.widgets.script import SCRIPT
from tests.browser.pages import load

RIGHT, WRONG, AGAIN = "right", "wrong", "asked again"
TYPE_EACH = """async (attempts) => {
    const verdicts = [];
    for (const [state, text] of attempts) {
        const el = document.createElement("div");
        const model = new Map([["kind", "quiz"], ["state", state]]);
        await window.bundle.default.render({model, el});
        el.querySelector("input").value = text;
        el.querySelector("button").click();
        const said = el.querySelector("[role=status]").textContent;
        const told = said.includes("It gives") || said.includes("It raises");
        verdicts.push(!told ? "asked again" : said.startsWith("✓") ? "right" : "wrong");
    }
    return verdicts;
}"""
SPELLINGS = {
    "torch.tensor([0, 3, 1, 4, 2, 5])": {
        RIGHT: ["0 3 1 4 2 5", "(0,3,1,4,2,5)", "[0., 3., 1., 4., 2., 5.]"],
        WRONG: ["[[0, 3], [1, 4], [2, 5]]", "[[0, 3, 1, 4, 2, 5]]", "0 3 1", "RuntimeError"],
        AGAIN: ["[0, 3, 1, 4, 2, 5", "0, 3)", "no idea", "no error", "True"],
    },
    "torch.tensor([[10.0], [20.0]])": {
        RIGHT: ["[[10], [20]]", "[10], [20]", "((10,), (20,))"],
        WRONG: ["[10, 20]", "[[10, 20]]"],
        AGAIN: ["10 20", "1 2"],
    },
    "torch.zeros(20, 2).shape": {
        RIGHT: ["20x2", "20 × 2", "shape (20, 2).", "Size([20, 2])", "（20，2）", "20 and 2"],
        WRONG: ["2, 20", "40", "(20, 2, 1)", "()"],
    },
    "torch.zeros(3).shape": {RIGHT: ["3", "(3)", "(3,)", "[3]"], WRONG: ["(3, 1)", "[[3]]"]},
    "torch.zeros(()).shape": {RIGHT: ["()", "[]"], WRONG: ["0", "1"], AGAIN: [",", "shape"]},
    "16": {
        RIGHT: ["16 bytes", "16.0", " 16. ", "1.6e1"],
        WRONG: ["[16]", "16.00001", "-16"],
        AGAIN: ["16 bits", "16 kB", "4 * 4", "0x"],
    },
    "65504": {RIGHT: ["65,504", "65_504 bytes"], WRONG: ["65"]},
    "-1": {RIGHT: ["−1", "axis -1"], WRONG: ["1"]},
    "0.75": {RIGHT: ["3/4", ".75", "0.7500"], WRONG: ["0.7", "0.8", "1"]},
    "7, (10, 1)": {RIGHT: ["offset 7, strides (10, 1)"], WRONG: ["(7, 10), 1"], AGAIN: ["7 10 1"]},
    "40000.0, float('inf')": {RIGHT: ["40,000 and infinity"], WRONG: ["40000, nan", "40000 -inf"]},
    "False, True": {
        RIGHT: ["false true", "no, yes", "F, T"],
        WRONG: ["True False"],
        AGAIN: ["0 1"],
    },
    "torch.int64": {RIGHT: ["int64", "torch.long"], WRONG: ["int32"]},
    "{'a': (1, 2)}": {RIGHT: ["{'a': (1,2)}"], WRONG: ["{'a': (2, 1)}"]},
    "torch.zeros(2, 3).t().view(6)": {
        RIGHT: ["RuntimeError", "error", "It raises", "a runtime error", "RuntimeError: view (s"],
        WRONG: ["(6,)", "False"],
        AGAIN: ["no error", "it does not raise"],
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
    "torch.tensor(4e4).half(), torch.zeros(1, 2).shape",
    "torch.zeros(1).device",
]


@pytest.fixture
def verdicts(new_page):
    page = load(new_page(), SCRIPT)
    return lambda tries: page.evaluate(TYPE_EACH, [(sb.quiz(c).state, text) for c, text in tries])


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
