"""The figure of chapter 12. What it draws is set against torch running the code that it shows."""

import itertools
import random

import torch
import torch.nn.functional as F
from playwright.sync_api import expect

from stridebook.widgets import window_explorer

PHONE = {"viewport": {"width": 320, "height": 700}, "has_touch": True}


def elements(figure, name):
    return figure.get_by_role("group", name=f"Elements of {name}.")


def numbers(figure, name, kind=".sb-cell"):
    return [int(text) for text in elements(figure, name).locator(kind).all_text_contents()]


def by_torch(shape, size, step, dilation):
    """Return the matrix, with a row for each window, and the count of each pixel."""
    image = torch.arange(float(shape[0] * shape[1])).view(1, *shape)
    columns = F.unfold(image, size, dilation, stride=step)
    count = F.fold(torch.ones_like(columns), shape, size, dilation, stride=step)
    return columns.T.flatten().tolist(), count.flatten().tolist()


def test_windows_and_counts_match_torch(engine):
    rng = random.Random(0)
    calls = []
    for _ in range(200):
        sliding = {name: rng.randint(1, 4) for name in ("size", "step", "dilation")}
        span = sliding["dilation"] * (sliding["size"] - 1) + 1
        calls.append([[span + rng.randrange(6), span + rng.randrange(6)], sliding])
    views, counts = engine("windows", "windowsOf", calls), engine("windows", "coverage", calls)
    for (shape, sliding), view, count in zip(calls, views, counts, strict=True):
        storage = torch.arange(shape[0] * shape[1])
        slots = storage.as_strided(view["shape"], view["stride"], view["offset"])
        assert (slots.flatten().tolist(), count) == by_torch(shape, **sliding)


def test_every_setting_draws_what_its_code_gives(mount):
    figure = mount(window_explorer(), **PHONE)
    for setting in itertools.product([2, 3], [1, 2, 3], [1, 2]):
        for name, value in zip(["size", "step", "dilation"], setting):
            figure.get_by_role("slider", name=name).fill(str(value))
        assert (numbers(figure, "matrix"), numbers(figure, "count")) == by_torch((5, 6), *setting)
        names = {"image": torch.arange(30).view(5, 6)}
        exec(figure.locator("code").first.inner_text(), names)
        windows = names["windows"]
        expect(figure).to_contain_text(f"shape {tuple(windows.shape)}, strides {windows.stride()}")
        elements(figure, "image").press("End")
        last = windows[-1, -1].flatten().tolist()
        assert numbers(figure, "image", ".sb-lit") == numbers(figure, "matrix", ".sb-lit") == last
        assert figure.evaluate("el => el.scrollWidth <= el.clientWidth + 1")


def test_the_window_follows_the_pointer_and_the_keyboard(mount):
    figure = mount(window_explorer())
    readout = figure.get_by_role("status")
    expect(readout).to_contain_text("windows[0, 0] reads slots 0, 1, 2, 6, 7, 8, 12, 13, 14.")
    elements(figure, "image").locator(".sb-cell").nth(8).hover()
    expect(readout).to_contain_text("windows[1, 2] reads slots 8, 9, 10, 14,")
    elements(figure, "image").press("ArrowDown")
    expect(readout).to_contain_text("It is row 10 of the matrix.")
    elements(figure, "matrix").press("ArrowDown")
    expect(readout).to_contain_text("windows[0, 1] reads slots 1, 2, 3,")


def test_a_count_lights_every_copy_of_its_pixel(mount):
    figure = mount(window_explorer(), **PHONE)
    elements(figure, "count").locator(".sb-cell").nth(7).tap()
    expect(figure.get_by_role("status")).to_have_text("Slot 7 is in 4 windows.")
    assert numbers(figure, "matrix", ".sb-lit") == [7] * 4
    figure.get_by_role("slider", name="step").fill("2")
    assert numbers(figure, "image", ".sb-gap") == [5, 11, 17, 23, 29]
