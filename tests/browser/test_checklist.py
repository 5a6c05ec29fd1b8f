"""The checklist of chapter 8."""

import json
import re
from functools import cache
from urllib.parse import urldefrag

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from stridebook.course.content import ROOT
from stridebook.sections import SECTIONS
from stridebook.widgets import checklist
from stridebook.widgets.figures.checklist import HABITS
from tests.browser.pages import follow, visit

PAGE = "notebooks/08_checklist"
LINES = [(text, *SECTIONS[at]) for habits in HABITS.values() for text, at in habits]


@pytest.fixture
def alone(new_page, built_book, tmp_path):
    """The list without its chapter, in a file, so that it may use storage."""
    script = (built_book / "_static" / "widgets.js").as_uri()
    html = f'<meta charset="utf-8">{checklist().html()}<script src="{script}"></script>'
    (tmp_path / "list.html").write_text(html, encoding="utf-8")
    return visit(new_page(), tmp_path, "list")


def expect_ticked(page, count):
    expect(page.locator(".sb-checklist [role=status]")).to_have_text(
        f"{count} of {len(LINES)} ticked"
    )


@cache
def headings_of(path):
    """By the id of their section."""
    opening = r'<section id="([^"]+)">\s*(?:<span id="[^"]+"></span>)*(<h[23]>.*?</h[23]>)'
    found = re.findall(opening, path.read_text("utf-8"))
    return {section: BeautifulSoup(heading, "html.parser").text for section, heading in found}


def test_every_link_lands_on_its_heading(open_page, built_book):
    page = open_page(PAGE)
    targets = page.locator(".sb-checklist a").evaluate_all("links => links.map(a => a.href)")
    for target, (_, chapter, heading) in zip(targets, LINES, strict=True):
        address, section = urldefrag(target)
        path = built_book / "notebooks" / f"{chapter}.html"
        assert address == path.as_uri()
        assert headings_of(path)[section] == f"{heading}#"
    follow(page.locator(".sb-checklist a").first)
    expect(page.locator("section:target > :is(h2, h3)")).to_have_text(f"{LINES[0][2]}#")
    assert {int(chapter[:2]) for _, chapter, _ in LINES} == set(range(16))


def test_ticks_by_touch_and_keyboard_outlast_a_reload(open_page):
    page = open_page(PAGE, has_touch=True, viewport={"width": 375, "height": 700})
    boxes = page.locator(".sb-checklist").get_by_role("checkbox")
    page.locator(".sb-checklist label").first.tap()
    boxes.nth(2).press("Space")
    expect_ticked(page, 2)
    page.reload()
    expect_ticked(page, 2)
    assert [box.is_checked() for box in boxes.all()[:3]] == [True, False, True]
    page.locator(".sb-checklist").get_by_role("button", name="Clear").click()
    page.reload()
    expect_ticked(page, 0)


def test_it_works_where_storage_is_refused(mount):
    figure = mount(checklist())  # a blank page has no origin, so it may not use storage
    with pytest.raises(Exception, match="SecurityError"):
        figure.page.evaluate("localStorage")
    figure.get_by_role("checkbox").last.check()
    expect_ticked(figure.page, 1)


@pytest.mark.parametrize("stored", ["{", "7", '["a line that has gone"]'])
def test_stored_nonsense_is_ignored(alone, stored):
    alone.evaluate("text => localStorage.setItem('stridebook-checklist', text)", stored)
    alone.reload()
    expect_ticked(alone, 0)


def test_outside_the_book_links_go_to_notebooks(mount):
    link = mount(checklist()).get_by_role("link").first
    expect(link).to_have_attribute("href", "00_tensors.ipynb#What-the-axes-mean")


def test_print_gives_the_list_alone_on_one_sheet(open_page):
    page = open_page(PAGE, color_scheme="dark")
    page.evaluate("() => { window.print = () => { window.asked = true; }; }")
    page.locator(".sb-checklist").get_by_role("checkbox").first.check()
    page.locator(".sb-checklist").get_by_role("button", name="Print").click()
    assert page.evaluate("window.asked")
    page.emulate_media(media="print")
    expect(page.locator("article.bd-article")).to_be_hidden()
    expect(page.locator(".sb-printout .sb-item:visible")).to_have_count(len(LINES))
    expect(page.locator(".sb-printout input:checked")).to_have_count(1)
    margins = {"top": "0.4in", "bottom": "0.4in"}  # as Chromium's print dialog has them
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter", margin=margins))) == 1
    expect(page.locator(".sb-printout")).to_have_count(0)
    expect(page.locator("article.bd-article")).to_be_visible()


def test_two_tabs_keep_each_others_ticks_and_clear_can_be_undone(alone):
    page, other = alone, alone.context.new_page()
    other.goto(page.url)
    page.get_by_role("checkbox", name="Every squeeze").check()
    expect_ticked(other, 1)
    other.get_by_role("checkbox", name="GPU timings").check()
    expect_ticked(page, 2)
    page.get_by_role("button", name="Clear").click()
    expect_ticked(other, 0)
    page.get_by_role("button", name="Undo").click()
    expect_ticked(other, 2)


@pytest.mark.parametrize("sample", ["ticks.json", "856dff6/ticks.json"])
def test_the_ticks_of_each_release_load_and_each_habit_has_its_own_id(alone, sample):
    page = alone
    stored = (ROOT / "tests" / "released" / sample).read_text("utf-8")
    page.evaluate("text => localStorage.setItem('stridebook-checklist', text)", stored)
    page.reload()
    page.get_by_role("checkbox", name="No -100").check()
    page.reload()
    ticked = json.loads(stored)
    expect_ticked(page, len(ticked if isinstance(ticked, list) else ticked["ticked"]) + 1)
    assert len({at for habits in HABITS.values() for _, at in habits}) == len(LINES)
