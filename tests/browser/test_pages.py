"""What holds for every page of the built book."""

import html
import re
from urllib.parse import unquote, urlparse

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from stridebook.course.content import ROOT

PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "color_scheme": "dark"}
PAGES = sorted(
    path.relative_to(ROOT).with_suffix("").as_posix()
    for folder in ("book", "notebooks", "exercises", "solutions")
    for path in (ROOT / folder).rglob("*")
    if path.suffix in (".md", ".ipynb") and path.parent.name != ".ipynb_checkpoints"
)


@pytest.mark.parametrize("name", PAGES)
def test_page_wakes_offline_and_fits_a_phone(open_page, name):
    page = open_page(name, **PHONE)
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    spills = "els => els.filter(el => el.scrollWidth > el.clientWidth + 1).map(el => el.className)"
    assert page.locator(".sb").evaluate_all(spills) == []
    assert page.locator("article img:not([alt])").count() == 0


@pytest.mark.parametrize("name", PAGES)
def test_page_has_no_serious_accessibility_fault(open_page, name):
    page = open_page(name)
    page.add_style_tag(content="* { transition: none !important }")
    for theme, rules in [("light", {}), ("dark", {"runOnly": ["color-contrast"]})]:
        page.evaluate("theme => document.documentElement.dataset.theme = theme", theme)
        options = {"resultTypes": ["violations"], "preload": 0, **rules}
        faults = Axe().run(page, options=options).response["violations"]
        serious = [f for f in faults if f["impact"] in ("serious", "critical")]
        assert [(theme, f["id"], f["nodes"][0]["html"]) for f in serious] == []


def test_no_link_is_dead(built_book):
    texts = {path: path.read_text("utf-8") for path in built_book.glob("[!_]*/**/*.html")}
    for path, text in texts.items():
        for link in set(re.findall(r'<a [^>]*href="([^"]*)"', text)):
            address = urlparse(html.unescape(link))
            if address.scheme:
                assert "colab" not in address.netloc or (built_book / "colab").exists()
                continue
            target = (path.parent / unquote(address.path)).resolve() if address.path else path
            assert target.exists(), (path.name, link)
            assert not address.fragment or f'id="{address.fragment}"' in texts[target], link


def test_the_phone_menu_lists_the_chapters(open_page):
    page = open_page("book/welcome", **PHONE)
    page.locator(".primary-toggle:visible").tap()
    expect(page.get_by_role("link", name="1. Storage and stride")).to_be_in_viewport()


def test_search_finds_a_chapter(open_page):
    page = open_page("search", "?q=ravel")
    expect(page.locator("#search-results")).to_contain_text("2. view and reshape")


def test_exercise_pages_hold_staged_hints_and_no_answers(open_page):
    page = open_page("exercises/01_stride")
    hints = page.locator(".sb-hints").first
    expect(hints.get_by_text("Hint 2")).to_be_hidden()
    hints.get_by_text("Hint 1").click()
    expect(hints.get_by_text("Hint 2")).to_be_visible()
    assert "Why it works" not in page.content()
