"""The trimmed theme weighs little, and looks as the whole one does."""

from pathlib import Path
from urllib.parse import unquote, urlparse

import pydata_sphinx_theme
import pytest
import sphinx_book_theme
from fontTools.ttLib import TTFont

from stridebook.course.trimming import ICONS, used_rules
from tests.browser.pages import PHONE, visit

WHOLE_SHEETS = [
    next(Path(theme.__file__).parent.rglob(f"{theme.__name__.replace('_', '-')}.css"))
    for theme in (pydata_sphinx_theme, sphinx_book_theme)
]
# The rules that apply to something on the page, in any state, on a screen of any size.
RULES_IN_USE = """(css) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    const state = /::[\\w-]+|:(before|after|hover|active|focus[\\w-]*)/g;
    const applies = (rule) => {
        try { return document.querySelector(rule.selectorText.replace(state, ":where(*)")); }
        catch { return false; }
    };
    const styles = (rule) => rule.selectorText
        ? (applies(rule) ? [`${rule.parentRule?.conditionText} ${rule.style.cssText}`] : [])
        : [...(rule.cssRules ?? [])].flatMap(styles);
    return styles(sheet);
}"""
DRAWN_ICONS = """[...document.querySelectorAll("*")]
    .flatMap((el) => ["::before", "::after"].map((part) => getComputedStyle(el, part)))
    .filter((style) => style.fontFamily.includes("Font Awesome"))
    .map((style) => style.content).join("")"""


@pytest.mark.parametrize(
    ("css", "kept"),
    [
        (".a,.x>p,b.a{c:d}.x{e:f}", ".a,b.a{c:d}"),
        ("p:not(.x,.y){c:d}:is(.a,.x) .y{c:d}", "p:not(.x,.y){c:d}"),
        ('[href$=".x"]{content:"};"}', '[href$=".x"]{content:"};"}'),
        ("@media print{.x{c:d}}@media (a:1.5em){.x{c:d}.a{c:d}}", "@media (a:1.5em){.a{c:d}}"),
        ("/*! Terms */.x{c:d}/* it's .x */.a{c:d}", "/*! Terms */.a{c:d}"),
        ('@import "x.css";@keyframes x{0.5%{c:d}}', '@import "x.css";@keyframes x{0.5%{c:d}}'),
    ],
)
def test_only_a_rule_that_needs_an_unknown_class_is_dropped(css, kept):
    assert used_rules(css, {"a"}) == kept


@pytest.mark.parametrize("name", ["notebooks/01_stride", "book/reference/api", "search"])
def test_no_rule_or_icon_in_use_is_lost(open_page, built_book, name):
    page = open_page(name, "?q=stride", **PHONE)
    page.locator(".primary-toggle:visible").tap()
    for whole in WHOLE_SHEETS:
        trimmed = built_book / "_static" / "styles" / whole.name
        before = page.evaluate(RULES_IN_USE, whole.read_text("utf-8"))
        assert before and before == page.evaluate(RULES_IN_USE, trimmed.read_text("utf-8"))
    icons = {ord(sign) for sign in page.evaluate(DRAWN_ICONS) if not sign.isascii()}
    assert icons and icons <= set(TTFont(built_book / "_static" / f"{ICONS}.woff").getBestCmap())


def test_what_every_page_loads_is_small(new_page, built_book):
    page, loaded = new_page(), set()
    page.on("request", lambda request: loaded.add(request.url))
    visit(page, built_book, "book/reference/credits").evaluate("document.fonts.ready")
    files = [Path(unquote(urlparse(url).path)) for url in loaded if url.startswith("file:")]
    assert any(file.suffix == ".woff" for file in files)
    assert sum(file.stat().st_size for file in files) < 350_000
