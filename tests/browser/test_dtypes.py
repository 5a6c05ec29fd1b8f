"""The widgets of chapter 7: judged by torch, and worked in the built book."""

import math
import random

import pytest
import torch
from playwright.sync_api import expect

from stridebook.widgets import float_bits, promotion_table

FORMATS = float_bits().state["formats"]
each_format = pytest.mark.parametrize("form", FORMATS, ids=lambda form: form["name"])


def bits_of(x):
    signed = x.view(torch.int32 if x.element_size() == 4 else torch.int16)
    return (signed.long() % 2 ** (8 * x.element_size())).tolist()


def patterns(dtype):
    """Every 16-bit number. Of float32, a sample, and the ends of every exponent."""
    if dtype.itemsize == 2:
        return torch.arange(2**16).short().view(dtype)
    sample = torch.randint(2**32, (20_000,), generator=torch.Generator().manual_seed(0))
    ends = (torch.arange(512)[:, None] << 23) + torch.tensor([-2, -1, 0, 1])
    return torch.cat([sample, ends.flatten()]).int().view(dtype)


@each_format
def test_bits_decode_as_in_torch(engine, form):
    x = patterns(getattr(torch, form["name"]))
    found = engine("floats", "bitsText", [[bits] for bits in bits_of(x)], form)
    assert [repr(float(text)) for text in found] == [repr(value) for value in x.tolist()]


@each_format
def test_numbers_round_to_the_same_bits_as_in_torch(engine, form):
    dtype = getattr(torch, form["name"])
    x = patterns(dtype)
    x = x[x.isfinite()]
    largest = torch.tensor(torch.finfo(dtype).max, dtype=dtype)
    last_gap = largest.item() - largest.nextafter(torch.zeros_like(largest)).item()
    after = x.nextafter(torch.full_like(x, math.inf))
    ties = ((x.double() + after.double()) / 2).tolist()
    draw = random.Random(0)
    edges = [largest.item() + last_gap / 2, -largest.item() - last_gap / 2]
    close = [*edges, *ties[:50], *draw.sample(ties, 3000)]
    values = [*x.tolist(), *ties, *edges, math.inf, -math.inf, 1e308, 5e-324]
    # The smaller nudge is lost in float32, on the way to a 16-bit format.
    values += [v * (1 + nudge) for v in close for nudge in (2e-7, -2e-7, 1e-12, -1e-12)]
    values += [draw.uniform(-2, 2) * 2.0 ** draw.randint(-155, 130) for _ in range(10_000)]
    found = engine("floats", "castBits", [[repr(value)] for value in values], form)
    assert found == bits_of(torch.tensor(values, dtype=torch.float32).to(dtype))
    assert engine("floats", "castBits", [["nan", form]]) == [
        bits_of(torch.tensor(math.nan).to(dtype))
    ]


def test_the_promotion_table_agrees_with_result_type():
    state = promotion_table().state
    makers = {
        "a tensor with axes": lambda name: torch.ones(3, dtype=getattr(torch, name)),
        "a 0-D tensor": lambda name: torch.ones((), dtype=getattr(torch, name)),
        "a Python number": {"bool": True, "int": 2, "float": 2.5}.get,
    }
    for kind, make in makers.items():
        for i, row in enumerate(state["rows"]):
            for j, column in enumerate(state["columns"][kind]):
                a = makers["a tensor with axes"](row)
                promoted = torch.result_type(a, make(column))
                shown = {
                    operation: state["outcomes"][tables[kind][i][j]]
                    for operation, tables in state["tables"].items()
                }
                assert f"torch.{shown['a + b']}" == str(promoted)
                quotient = promoted if promoted.is_floating_point else torch.float32
                assert f"torch.{shown['a / b']}" == str(quotient)
                assert (shown["a += b"] == row) == torch.can_cast(promoted, a.dtype)
                multiplies = kind == "a tensor with axes" and row == column != "bool"
                assert (shown["a @ b"] == row) == multiplies


def test_float_bits(open_page):
    figure = open_page("notebooks/07_dtype_device").locator(".sb-float_bits")
    field, half = figure.get_by_label("Number"), figure.locator(".sb-format").nth(1)
    for typed, said in {
        "2049": "holds 2048 (a tie, so the even neighbour)",
        "65519": "holds 65504 (rounded down)",
        "65520": "holds inf (overflow)",
        "1e999999999": "holds inf",
        "-1e-8": "holds -0 (underflow)",
        "1e-7": "(0 + 2/1024) · 2^(1 − 15), subnormal",
        "NaN": "holds nan",
    }.items():
        field.fill(typed)
        expect(half).to_contain_text(said)
    field.fill("1,5")
    expect(figure.get_by_role("alert")).to_contain_text("“1,5” is not a number")
    field.fill("9" * 100_000)
    expect(figure.get_by_role("alert")).to_contain_text("at most 200")
    figure.get_by_role("button", name="1.5", exact=True).click()
    expect(half.get_by_role("button")).to_have_text(
        list(f"{bits_of(torch.tensor(1.5).half()):016b}")
    )
    half.get_by_role("button").first.press("Enter")
    expect(field).to_have_value("-1.5")
    for key in ("ArrowRight", "ArrowRight", "Space"):
        figure.page.keyboard.press(key)
    expect(field).to_have_value(str(-1.5 / 2**8))
    figure.get_by_role("button", name="nan", exact=True).click()
    half.get_by_role("button").last.click()
    expect(half.get_by_role("button").last).to_have_text("1")


def test_promotion_table(open_page):
    page = open_page("notebooks/07_dtype_device", has_touch=True)
    figure = page.locator(".sb-promotion_table")
    verdict = figure.get_by_role("status")
    figure.get_by_role("button", name="float16 with bfloat16: float32", exact=True).tap()
    expect(verdict).to_contain_text("a + b gives float32")
    figure.locator("[aria-pressed=true]").press("ArrowRight")
    page.keyboard.press("ArrowRight")
    expect(verdict).to_contain_text("in float64, a + b gives float64")
    figure.get_by_label("b is").select_option("a 0-D tensor")
    expect(verdict).to_contain_text("gives float16")
    figure.get_by_label("b is").select_option("a Python number")
    figure.get_by_label("Operation").select_option("a += b")
    figure.get_by_role("button", name="int64 with float").click()
    expect(verdict).to_contain_text("raises RuntimeError: result type Float can't be cast")
