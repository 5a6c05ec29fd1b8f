"""The figure of chapter 14. What it decodes is set against codes that torch packed."""

import random

import pytest
import torch
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from stridebook.widgets import nibble_explorer

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True}
PACKED = torch.tensor([[0x70, 0x4F, 0x05, 0x8F], [0x0D, 0xFB, 0xF0, 0xA6]], dtype=torch.uint8)
SCALES = torch.tensor([[0.1, 2], [0.2, 0.1]])
ZEROS = torch.tensor([[5, 3], [10, 9]], dtype=torch.uint8)


def pack(codes, order):
    """Pack codes of shape (rows, groups, group size) into a matrix of bytes."""
    first, second = codes.chunk(2, -1) if order == "halves" else (codes[..., ::2], codes[..., 1::2])
    low, high = (second, first) if order == "high first" else (first, second)
    return (low | high << 4).flatten(1)


def cells(figure, name):
    return grid(figure, name).locator(".sb-cell")


def grid(figure, name):
    return figure.get_by_role("group", name=f"Elements of {name}.")


@pytest.mark.parametrize("order", ["low first", "high first", "halves"])
def test_decoding_matches_torch(engine, order):
    rng, generator = random.Random(0), torch.Generator().manual_seed(0)
    calls, expected = [], []
    for _ in range(60):
        shape = rng.randint(1, 3), rng.randint(1, 3)
        codes = torch.randint(16, (*shape, 2 * rng.randint(1, 4)), generator=generator)
        zeros = torch.randint(16, shape, generator=generator)
        scales = torch.rand(shape, dtype=torch.float64, generator=generator)
        state = {"packed": pack(codes, order), "scales": scales, "zeros": zeros}
        calls.append([{name: x.tolist() for name, x in state.items()}, order])
        expected.append(((codes - zeros[..., None]) * scales[..., None]).flatten().tolist())
    found = engine("nibbles", "decode", calls)
    assert [[weight["value"] for weight in weights] for weights in found] == expected


def test_the_page_and_the_fallback_show_the_same_weights(mount):
    widget = nibble_explorer(PACKED, SCALES, ZEROS)
    drawn = cells(mount(widget), "weight").all_inner_texts()
    assert drawn[:8] == ["-0.5", "0.2", "1", "-0.1", "4", "-6", "24", "10"]
    assert f"<td>{' '.join(drawn[8:])}</td>" in widget.html()


def test_pointing_and_the_keyboard(mount):
    figure = mount(nibble_explorer(PACKED, SCALES, ZEROS))
    readout = figure.get_by_role("status")
    cells(figure, "weight").nth(7).hover()
    expect(readout).to_have_text(
        "weight[0, 7] reads the high nibble of packed[0, 3]: 0x8. (8 - 3) × 2 = 10"
    )
    expect(figure.locator(".sb-current")).to_have_text(["10", "8f", "2", "3"])
    expect(figure.locator(".sb-nibble")).to_have_text("8")
    expect(figure.locator(".sb-in-group")).to_have_text(["4", "-6", "24", "10"])
    grid(figure, "weight").press("ArrowDown")
    expect(readout).to_contain_text("weight[1, 7] reads the high nibble of packed[1, 3]")
    grid(figure, "scales").press("ArrowLeft")
    expect(readout).to_contain_text("weight[1, 0] reads the low nibble of packed[1, 0]: 0xd.")


def test_a_wrong_order_on_a_phone(mount):
    figure = mount(nibble_explorer(PACKED, SCALES, ZEROS), **PHONE)
    expect(figure.locator(".sb-misread")).to_have_count(0)
    figure.get_by_role("button", name="halves").tap()
    expect(figure).to_contain_text("8 of 16 weights are wrong")
    expect(figure.locator(".sb-misread")).to_have_count(8)
    cells(figure, "weight").nth(1).tap()
    expect(figure.get_by_role("status")).to_contain_text("the low nibble of packed[0, 1]: 0xf.")
    assert grid(figure, "weight").evaluate("el => el.scrollWidth <= el.clientWidth")
    assert Axe().run(figure.page, context=".sb").violations_count == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((PACKED.int(), SCALES, ZEROS), "uint8 matrix"),
        ((PACKED[0], SCALES, ZEROS), "uint8 matrix"),
        ((PACKED.repeat(20, 1), SCALES, ZEROS), "1 to 128 bytes"),
        ((PACKED[:, :3], SCALES, ZEROS), r"shapes \[\(2, 1\), \(2, 3\)\]"),
        ((PACKED, SCALES, ZEROS[0]), "must share"),
        ((PACKED, SCALES / 0, ZEROS), "finite"),
    ],
)
def test_bad_input_is_explained(arguments, message):
    with pytest.raises(ValueError, match=message):
        nibble_explorer(*arguments)


def test_the_layout_of_the_input_does_not_matter():
    given = PACKED, SCALES, ZEROS
    column_major = [x.t().contiguous().t() for x in given]
    assert nibble_explorer(*column_major).html() == nibble_explorer(*given).html()
