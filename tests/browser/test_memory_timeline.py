"""The figure of chapter 13. What it draws is set against what torch's profiler recorded."""

import random

import pytest
import torch
from axe_playwright_python.base import AXE_FILE_PATH
from playwright.sync_api import expect

import stridebook as sb
from stridebook.units import size
from stridebook.widgets import memory_timeline

PHONE = {"viewport": {"width": 320, "height": 700}, "has_touch": True}


def step(depth=2):
    x = torch.ones(512, 512, requires_grad=True)  # 1 MiB
    with sb.peak_memory() as peak:
        h = x
        for _ in range(depth):
            h = h.exp()
        h.sum().backward()
    return peak


def random_program(rng):
    """Make and free tensors, none too small to draw, and note the bytes after each change."""
    alive, totals = [], [0]
    with sb.peak_memory() as peak:
        for _ in range(30):
            if alive and rng.random() < 0.4:
                del alive[rng.randrange(len(alive))]
            else:
                alive.append(torch.empty(rng.randint(100, 400)))
            totals.append(sum(x.nbytes for x in alive))
    return peak, totals


def test_the_bands_fill_what_torch_has_allocated(engine):
    rng = random.Random(0)
    for _ in range(5):
        peak, totals = random_program(rng)
        [run] = memory_timeline(run=peak).state["runs"]
        assert run["totals"] == totals
        [floors] = engine("lifetimes", "floors", [[run["blocks"], len(totals)]])
        alive = engine("lifetimes", "aliveAt", [[run["blocks"], n] for n in range(len(totals))])
        for moment, total in enumerate(totals):
            top = 0
            for (nbytes, made, freed, _), beneath in zip(run["blocks"], floors, strict=True):
                if made <= moment < freed:
                    assert beneath[moment - made] == top
                    top += nbytes
            assert top == total == sum(nbytes for _, nbytes in alive[moment])


def test_sizes_are_written_as_in_python(engine):
    counts = [0, 1, 1023, 1024, 5056, 2**20, 21_343_752, 2**30 - 1, 3 * 2**30]
    assert engine("lifetimes", "size", [[n] for n in counts]) == list(map(size, counts))


def test_it_opens_at_the_peak_and_follows_the_keyboard(mount):
    figure = mount(memory_timeline(step=(peak := step())))
    readout = figure.get_by_role("status")
    expect(readout).to_contain_text(f"{size(peak.nbytes)} alive, the peak.")
    expect(figure.locator(".sb-alive")).to_contain_text("2 MiBh = h.exp() (exp): saved for the")
    for key in ["Home", "ArrowRight"]:
        figure.get_by_role("slider").press(key)
    expect(readout).to_have_text("1 MiB alive.Just made: 1 MiB from h = h.exp() (exp)")
    figure.get_by_role("slider").press("End")
    expect(figure.locator(".sb-alive")).to_contain_text("(ExpBackward0): a gradient")


def test_runs_share_a_scale_and_a_band_names_its_line(mount):
    figure = mount(memory_timeline(two_layers=step(2), six_layers=step(6)), **PHONE)
    band = figure.locator("polygon").first
    height = band.evaluate("el => el.getBBox().height")
    figure.get_by_role("button", name="two layers: 4 MiB").tap()
    assert band.evaluate("el => el.getBBox().height") == height
    band.tap()
    expect(figure.get_by_role("status")).to_contain_text("This band: 1 MiB from h = h.exp()")
    assert figure.evaluate("el => el.scrollWidth <= el.clientWidth + 1")
    figure.page.add_script_tag(path=AXE_FILE_PATH)
    assert figure.evaluate("async el => (await axe.run(el)).violations.map(v => v.id)") == []


def test_what_cannot_be_drawn_is_explained():
    with sb.peak_memory() as nothing:
        pass
    for given in [{}, {"run": nothing}, {"run": 5}]:
        with pytest.raises(sb.UserError, match="peak_memory"):
            memory_timeline(**given)
