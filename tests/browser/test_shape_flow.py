"""Chapter 4's sliders, worked in the built book, and the figure behind them set against torch."""

import json
import random

import pytest
import torch
from playwright.sync_api import expect

from stridebook.widgets import shape_flow


def shapes(figure):
    shown = figure.locator(".sb-step").evaluate_all("els => els.map(el => el.dataset.shape)")
    return [tuple(json.loads(shape)) for shape in shown]


def test_a_bare_squeeze_breaks_only_at_a_batch_of_one(open_page):
    figure = open_page("notebooks/04_squeeze").locator(".sb-shape_flow").first
    for n in (3, 2):
        figure.get_by_role("slider").press("ArrowLeft")
        assert shapes(figure)[2:] == [(n, 6, 1, 1), (n, 6), (n, 10), (n, 10)]
        expect(figure.locator(".sb-bad")).to_have_count(0)
    figure.get_by_role("slider").press("ArrowLeft")
    assert shapes(figure)[2:] == [(1, 6, 1, 1), (6,), (10,)]
    expect(figure.locator(".sb-bad")).to_contain_text(
        ["✗ meant (N, C)", "✗ meant (N, classes)", "IndexError: Dimension out of range"]
    )


def test_the_repair_holds_at_every_batch_size(open_page):
    figure = open_page("notebooks/04_squeeze").locator(".sb-shape_flow").nth(1)
    for n in range(1, 9):
        figure.get_by_role("slider").fill(str(n))
        assert shapes(figure)[-1] == (n, 10)
        expect(figure.locator(".sb-bad")).to_have_count(0)


def test_a_tap_on_a_phone_shows_the_silent_failure(open_page):
    page = open_page("notebooks/04_squeeze", viewport={"width": 375, "height": 700}, has_touch=True)
    figure = page.locator(".sb-shape_flow").last
    figure.get_by_role("slider").tap(position={"x": 2, "y": 8})
    expect(figure.locator(".sb-bad")).to_have_text(["✗ meant (B, K)", "✗ meant (B,)"])
    assert shapes(figure)[-1] == ()
    assert figure.evaluate("el => el.scrollWidth <= el.clientWidth")


def test_shapes_flags_and_outlines_agree_with_torch(mount):
    rng = random.Random(0)
    inputs = [torch.zeros([rng.choice([1, 1, 2, 3]) for _ in range(3)]) for _ in range(30)]

    def steps(n):
        yield "input", inputs[n], "A B C"
        yield "squeeze()", inputs[n].squeeze(), "A B"

    figure = mount(shape_flow(steps, low=0, high=len(inputs) - 1))
    outlines = "els => els.map(el => getComputedStyle(el).borderStyle)"
    for n, x in enumerate(inputs):
        figure.get_by_role("slider").fill(str(n))
        assert shapes(figure) == [x.shape, x.squeeze().shape]
        assert figure.locator(".sb-bad").count() == (x.squeeze().ndim != 2)
        drawn = figure.locator(".sb-step").first.locator(".sb-axis").evaluate_all(outlines)
        assert drawn == ["dashed" if size == 1 else "solid" for size in x.shape]


def test_without_scripts_a_second_table_shows_the_failure(new_page):
    def steps(n):
        yield "softmax", torch.zeros(n, 3).squeeze().softmax(1), "N C"

    page = new_page()
    page.set_content(shape_flow(steps, also=1).html())
    expect(page.locator("table")).to_contain_text(["(4, 3)", "IndexError"])
    with pytest.raises(ValueError, match="also=9 is not between low=1 and high=8"):
        shape_flow(steps, also=9)
