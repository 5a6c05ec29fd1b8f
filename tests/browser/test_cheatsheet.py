"""The "View or copy?" page, on a phone and on paper. nbval holds its entries true."""

import re

import pytest

PAGE = "book/reference/view_or_copy"


def test_every_entry_fits_its_column_on_a_phone(open_page):
    page = open_page(PAGE, viewport={"width": 375, "height": 700})
    entries = page.locator(".sb-results td").all_inner_texts()
    assert set(entries) == {"same", "view", "copy", "error"}
    spills = "els => els.filter(el => el.scrollWidth > el.clientWidth).map(el => el.textContent)"
    assert page.locator(".sb-sheet, .sb-sheet :is(td, th)").evaluate_all(spills) == []


def test_the_dark_theme_prints_in_black(open_page):
    page = open_page(PAGE, color_scheme="dark")
    page.emulate_media(media="print")
    colours = "els => els.map(el => getComputedStyle(el).color)"
    assert set(page.locator("article :is(td, th, li)").evaluate_all(colours)) == {"rgb(0, 0, 0)"}


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_it_prints_on_at_most_two_pages(open_page, paper):
    pdf = open_page(PAGE).pdf(format=paper)
    assert len(re.findall(rb"/Type /Page\b", pdf)) in (1, 2)
