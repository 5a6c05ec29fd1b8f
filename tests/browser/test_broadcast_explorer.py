"""The widget of chapter 5, worked in the built book and set against torch."""

import random

import pytest
import torch
from playwright.sync_api import expect

from stridebook.widgets import broadcast_explorer

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True}


def type_shapes(figure, a, b):
    figure.get_by_label("Shape of a").fill(a)
    figure.get_by_label("Shape of b").fill(b)
    return figure.get_by_role("status").first


def aligned(figure, name):
    row = figure.get_by_role("row").filter(has=figure.page.locator(f"th:text-is('{name}')"))
    return row.get_by_role("cell")


def test_in_the_book_by_touch_and_keyboard(open_page):
    figure = open_page("notebooks/05_broadcasting", **PHONE).locator(".sb-broadcast_explorer")
    verdict, readout = figure.get_by_role("status").all()
    expect(verdict).to_have_text("a + b has shape (2, 3, 4).")
    expect(aligned(figure, "b")).to_have_text(["1→2stride 0", "3", "1→4stride 0"])
    sums = figure.get_by_role("group", name="Elements of a + b")
    sums.locator(".sb-cell").nth(17).tap()
    expect(readout).to_have_text("(a + b)[1, 1, 1] = a[1, 0, 1] + b[1, 0] = 62")
    sums.press("ArrowDown")
    expect(readout).to_have_text("(a + b)[1, 2, 1] = a[1, 0, 1] + b[2, 0] = 63")
    expect(figure.locator(".sb-lit")).to_have_count(3 + 8)
    figure.get_by_role("button", name="a clash").tap()
    expect(verdict).to_contain_text("clash at axis 1: 4 and 3 differ")
    expect(aligned(figure, "result")).to_have_text(["3", "✗clash"])


def test_grids_and_strides_match_torch(mount):
    rng = random.Random(0)
    for _ in range(12):
        sizes = rng.sample([2, 3, 4], 3)
        shapes = [[rng.choice([1, n, n]) for n in sizes[rng.randint(0, 3) :]] for _ in "ab"]
        a, b = (torch.arange(1, torch.Size(shape).numel() + 1).view(shape) for shape in shapes)
        stretched = torch.broadcast_tensors(10 * a, b)
        widget = broadcast_explorer(*shapes)
        figure = mount(widget)
        for card, x in zip(
            figure.locator(".sb-tensor").all(), [*stretched, 10 * a + b], strict=True
        ):
            expect(card.locator(".sb-cell")).to_have_text(list(map(str, x.flatten().tolist())))
        for card, x in zip(figure.locator(".sb-tensor").all(), stretched):
            expect(card).to_contain_text(f"strides {x.stride()}")
            assert f"strides {x.stride()}" in widget.html()
        rereads = sum(x.numel() for x in stretched) - a.numel() - b.numel()
        expect(figure.locator(".sb-reread")).to_have_count(rereads)


@pytest.mark.parametrize(
    ("a", "b", "said", "shown"),
    [
        ("3, x", "3", "Shape of a: “x” is not a size", ""),
        ("3", "-1", "Shape of b: A size cannot be negative", ""),
        ("1 " * 9, "3", "Shape of a: Type at most 8 sizes", ""),
        ("", "()", "has shape ().", "Neither shape has an axis"),
        ("0, 4", "1", "has shape (0, 4).", "no elements"),
        ("100000, 1", "100000", "has shape (100000, 100000).", "10,000,000,000 new slots"),
        ("999999999 " * 8, "1", "has shape (999999999, ", "No memory could hold"),
    ],
)
def test_awkward_input_gets_a_message_and_fits_a_phone(mount, a, b, said, shown):
    figure = mount(broadcast_explorer(), **PHONE)
    expect(type_shapes(figure, a, b)).to_contain_text(said)
    expect(figure).to_contain_text(shown or said)
    expect(figure.locator(".sb-cell")).to_have_count(0 if a else 3)
    assert figure.evaluate("el => el.scrollWidth <= el.clientWidth + 1")


@pytest.mark.parametrize(
    ("shapes", "error", "message"),
    [
        ([(3,)], TypeError, "two shapes"),
        ([torch.zeros(3), (3,)], TypeError, "pass x.shape"),
        ([(3,), (-1,)], ValueError, "none negative"),
    ],
)
def test_bad_arguments_are_explained(shapes, error, message):
    with pytest.raises(error, match=message):
        broadcast_explorer(*shapes)
