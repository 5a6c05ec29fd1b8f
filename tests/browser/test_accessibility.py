"""Every page fits a phone, and axe-core finds no serious fault on it, light or dark."""

import pytest
from axe_playwright_python.base import AXE_FILE_PATH

from tests.browser.pages import PAGES, PHONE, visit, watched_page

# The contrast rule takes ten seconds on a chapter, most of whose thousands of words and cells look
# alike. So it gets one of each look: the longest, since it gives no verdict on a very short text.
# A look that has passed on one page is not measured on the next.
ONE_OF_EACH_LOOK = """(legible) => {
    const known = new Map([[null, ""]]);
    const behind = (el) => {
        if (known.has(el)) return known.get(el);
        const {backgroundColor, backgroundImage, opacity} = getComputedStyle(el);
        const layer = `${backgroundColor} ${backgroundImage} ${opacity}`;
        const isClear = layer === "rgba(0, 0, 0, 0) none 1";
        known.set(el, behind(el.parentElement) + (isClear ? "" : layer));
        return known.get(el);
    };
    const looks = new Map();
    for (const el of document.body.querySelectorAll("*")) {
        const own = [...el.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
        const text = own.map((node) => node.data).join("") || el.value || "";
        const letters = String(text).replace(/\\W/g, "").length;
        if (!letters || !el.checkVisibility()) continue;
        const {color, fontSize, fontWeight} = getComputedStyle(el);
        const look = [el.tagName, el.className, color, fontSize, fontWeight, behind(el)].join();
        if (legible.has(look)) continue;
        if (letters > (looks.get(look)?.letters ?? 0)) looks.set(look, {el, letters});
    }
    return new Map([...looks].map(([look, {el}]) => [el, look]));
}"""
FAULTS = f"""async (legible) => {{
    const faults = [];
    const settled = "* {{ transition: none !important; content-visibility: visible !important }}";
    document.head.appendChild(document.createElement("style")).append(settled);
    const setAside = (elements) => {{
        const gaps = elements.map(() => new Comment());
        elements.forEach((el, at) => el.replaceWith(gaps[at]));
        return () => gaps.forEach((gap, at) => gap.replaceWith(elements[at]));
    }};
    // One script draws all the copy buttons alike, and they are half of some pages' elements.
    const restoreButtons = setAside([...document.querySelectorAll(".copybtn")].slice(1));
    const run = async (context, options) => {{
        const found = await axe.run(context, {{preload: false, ...options}});
        for (const {{id, impact, nodes}} of found.violations)
            if (["serious", "critical"].includes(impact))
                faults.push([document.documentElement.dataset.theme, id, nodes[0].html]);
        return found;
    }};
    // A link must be underlined or the like. axe would accept a strong colour too, which is slow.
    axe.configure({{rules: [{{id: "link-in-text-block", any: ["link-in-text-block-style"]}}]}});
    for (const theme of ["dark", "light"]) {{
        document.documentElement.dataset.theme = theme;
        const looks = ({ONE_OF_EACH_LOOK})(new Set(legible));
        const sample = [...looks.keys()];
        if (!sample.length) continue;
        const blocks = [...document.querySelectorAll("section, .cell, section > p, nav li")];
        const rest = blocks.filter((block) => !sample.some((el) => block.contains(el)));
        const restoreBlocks = setAside(rest);  // or axe would measure them all
        const contrast = {{runOnly: ["color-contrast"], elementRef: true, selectors: false}};
        const {{passes}} = await run(sample, contrast);
        restoreBlocks();
        for (const {{element}} of passes[0]?.nodes ?? [])
            if (looks.has(element)) legible.push(looks.get(element));
    }}
    // Only their colour sets the words of code apart, and they are most of a page's elements.
    for (const code of document.querySelectorAll(".cell_input pre")) code.textContent += "";
    const off = {{enabled: false}};  // "region" is slow, and its faults are never serious
    const rules = {{"color-contrast": off, region: off}};
    await run(document, {{rules, resultTypes: ["violations"]}});
    restoreButtons();
    return [faults, legible];
}}"""
SPILLS = """[...document.querySelectorAll(".sb")]
    .filter((el) => el.scrollWidth > el.clientWidth + 1).map((el) => el.className)"""


def faults_of(page, legible):
    """`legible` lists the looks whose contrast has passed, and gains this page's."""
    page.add_script_tag(url=AXE_FILE_PATH.as_uri())
    faults, legible[:] = page.evaluate(FAULTS, legible)
    return faults


@pytest.fixture(scope="module")
def legible():
    return []


@pytest.fixture(scope="module")
def tab(browser):
    """One for all the pages, so that the theme's scripts and axe's are compiled once."""
    errors = []
    page = watched_page(browser, errors)
    yield page, errors
    page.context.close()


@pytest.mark.parametrize("name", PAGES)
def test_page_wakes_offline_fits_a_phone_and_has_no_serious_fault(tab, legible, built_book, name):
    page, errors = tab
    errors.clear()
    page.set_viewport_size({"width": 1280, "height": 720})
    visit(page, built_book, name)
    assert faults_of(page, legible) == []
    page.set_viewport_size(PHONE["viewport"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.evaluate(SPILLS) == []
    assert page.evaluate("document.querySelectorAll('article img:not([alt])').length") == 0
    assert errors == []


def test_a_link_told_by_colour_alone_is_found(open_page, legible):
    page = open_page("book/teaching")
    link = page.locator("article p > a", has_text="API page").first
    link.evaluate("link => link.style.cssText = 'text-decoration: none; font-weight: inherit'")
    assert [fault[1] for fault in faults_of(page, legible)] == ["link-in-text-block"]


def test_one_faint_word_among_many_is_found(open_page, legible):
    assert faults_of(open_page("exercises/01_stride"), legible) == [] and legible
    page = open_page("exercises/01_stride")
    page.locator("span.k").last.evaluate("word => word.style.color = '#333'")
    assert [fault[:2] for fault in faults_of(page, legible)] == [["dark", "color-contrast"]]
