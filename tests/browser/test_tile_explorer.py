"""Chapter 11's widget and frontend/engine/tiles.ts, with torch as the judge."""

import random

import pytest
import torch
from playwright.sync_api import expect

from stridebook.catalog._shared import laid_out
from stridebook.widgets import tile_explorer
from stridebook.widgets.figures.show import layout_of
from stridebook.widgets.figures.tile_explorer import COLUMNS, CORNER, SEGMENT, TILES, matrices


def numbers(locator):
    return [int(text) for text in locator.all_text_contents()]


def centre(figure, row, column):
    box = figure.locator(".sb-board .sb-cell").nth(row * COLUMNS + column).bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def test_a_tiles_places_match_torch(engine):
    rng, calls, expected = random.Random(0), [], []
    for _ in range(300):
        rows, columns, height, width = (rng.randint(1, 6) for _ in range(4))
        top, left = rng.randrange(rows), rng.randrange(columns)
        larger = laid_out((12, 12), (rng.randint(0, 9), rng.randint(0, 9)), rng.randint(0, 3))
        inside = torch.zeros(12, 12, dtype=torch.bool)
        inside[:rows, :columns] = True
        tile = slice(top, top + height), slice(left, left + width)
        matrix = layout_of(larger[:rows, :columns])
        calls.append([matrix, {"corner": [top, left], "shape": [height, width]}])
        expected.append(list(zip(larger[tile].flatten().tolist(), inside[tile].flatten().tolist())))
    for places, wanted in zip(engine("tiles", "placesOf", calls), expected, strict=True):
        assert [(place["slot"], place["inside"]) for place in places] == wanted


def test_every_layout_and_tile_shows_what_torch_reads(mount):
    figure = mount(tile_explorer())
    top, left = CORNER
    for name, x in matrices().items():
        figure.get_by_label("Layout").select_option(name)
        assert numbers(figure.locator(".sb-board .sb-cell")) == x.flatten().tolist()
        for height, width in TILES:
            figure.locator("select").last.select_option(f"{height}×{width}")
            read = x[top : top + height, left : left + width].flatten()
            assert numbers(figure.locator(".sb-lit")) == read.tolist() * 2  # in matrix and tile
            marks = figure.locator(".sb-read").evaluate_all("all => all.map(m => +m.dataset.slot)")
            assert marks == read.unique().tolist()
            touched = len((read // SEGMENT).unique())
            assert figure.locator(".sb-touched").count() == touched
            assert f"from {touched} segment" in figure.get_by_role("status").text_content()


def test_without_the_mask_a_tile_strays_into_the_next_row_and_off_the_storage(mount):
    figure, x = mount(tile_explorer()), matrices()["contiguous"]
    expect(figure.get_by_role("status")).to_contain_text("turns off 4 of the 16")
    figure.get_by_label("Mask").uncheck()
    assert numbers(figure.locator(".sb-board .sb-stray")) == x[2:6, 0].tolist()
    figure.get_by_role("group").press("End")
    expect(figure.get_by_role("status")).to_contain_text("0 in the storage, and 15 beyond")


def test_the_mouse_and_the_keys_move_the_tile(mount):
    figure = mount(tile_explorer())
    mouse, readout = figure.page.mouse, figure.get_by_role("status")
    mouse.move(**centre(figure, 2, 8))  # one down and one across from the corner
    mouse.down()
    mouse.move(**centre(figure, 5, 3))
    mouse.up()
    mouse.move(**centre(figure, 0, 0))
    expect(readout).to_contain_text("Tile at (4, 2)")
    figure.page.keyboard.press("ArrowDown")
    expect(readout).to_contain_text("Tile at (5, 2)")


def swipe(figure, *cells):
    screen = figure.page.context.new_cdp_session(figure.page)
    first, *others = [centre(figure, *cell) for cell in cells]
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [first]})
    for point in others:
        screen.send("Input.dispatchTouchEvent", {"type": "touchMove", "touchPoints": [point]})
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_a_finger_places_the_tile_and_drags_it_on_a_phone(mount):
    figure = mount(tile_explorer(), has_touch=True, viewport={"width": 360, "height": 740})
    figure.page.touchscreen.tap(**centre(figure, 6, 1))
    expect(figure.get_by_role("status")).to_contain_text("Tile at (6, 1)")
    swipe(figure, (6, 1), (6, 2), (4, 2), (2, 3))
    expect(figure.get_by_role("status")).to_contain_text("Tile at (2, 3)")
    assert figure.get_by_role("group").evaluate("el => el.scrollWidth <= el.clientWidth")


@pytest.mark.parametrize("column", [1, 8], ids=["beside the tile", "on the tile"])
def test_a_swipe_scrolls_the_page_and_leaves_the_tile(mount, column):
    figure = mount(tile_explorer(), has_touch=True, viewport={"width": 390, "height": 500})
    before = figure.get_by_role("status").text_content()
    swipe(figure, *[(row, column) for row in (4, 3, 2, 1, 0)])
    figure.page.wait_for_function("scrollY > 0")
    expect(figure.get_by_role("status")).to_have_text(before)


def test_at_the_first_corner_every_tile_is_whole_and_the_counts_are_the_chapters(mount):
    figure = mount(tile_explorer(tile=(2, 8), corner=(0, 0)))
    readout = figure.get_by_role("status")
    counts = {"2×8": (3, 9), "8×2": (8, 3), "4×4": (5, 4), "1×8": (1, 8), "8×1": (8, 1)}
    for tile, pair in counts.items():
        figure.locator("select").last.select_option(tile)
        for layout, count in zip(["contiguous", "transposed"], pair):
            figure.get_by_label("Layout").select_option(layout)
            expect(readout).to_contain_text("places are inside the matrix")
            expect(readout).to_contain_text(f"from {count} segment")


def test_a_corner_outside_the_matrix_is_refused():
    with pytest.raises(ValueError, match="an index of"):
        tile_explorer(corner=(9, 0))


def test_a_tile_that_is_not_offered_is_refused():
    with pytest.raises(ValueError, match="one of"):
        tile_explorer((3, 3))
