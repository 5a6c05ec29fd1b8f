"""axe-core finds no serious fault on any page, light or dark."""

import pytest
from axe_playwright_python.sync_playwright import Axe

from tests.browser.pages import PAGES

# The contrast rule takes ten seconds on a chapter, most of whose thousands of words and cells look
# alike. So it gets one of each look: the longest, since it gives no verdict on a very short text.
ONE_OF_EACH_LOOK = """() => {
    const behind = (el) => {
        if (!el) return "";
        const {backgroundColor, backgroundImage, opacity} = getComputedStyle(el);
        const layer = `${backgroundColor} ${backgroundImage} ${opacity}`;
        return behind(el.parentElement) + (layer === "rgba(0, 0, 0, 0) none 1" ? "" : layer);
    };
    const looks = new Map();
    for (const el of document.body.querySelectorAll("*")) {
        const own = [...el.childNodes].filter((node) => node.nodeType === Node.TEXT_NODE);
        const text = own.map((node) => node.data).join("") || el.value || "";
        const letters = String(text).replace(/\\W/g, "").length;
        if (!letters || !el.checkVisibility()) continue;
        const {color, fontSize, fontWeight} = getComputedStyle(el);
        const look = [el.tagName, el.className, color, fontSize, fontWeight, behind(el)].join();
        if (letters > (looks.get(look)?.letters ?? 0)) looks.set(look, {el, letters});
    }
    return [...looks.values()].map(({el}) => el);
}"""
FAULTS = f"""async () => {{
    const run = async (context, options) => {{
        const quick = {{resultTypes: ["violations"], preload: false}};
        const found = await axe.run(context, {{...quick, ...options}});
        const serious = found.violations.filter((v) => ["serious", "critical"].includes(v.impact));
        return serious.map((v) => [document.documentElement.dataset.theme, v.id, v.nodes[0].html]);
    }};
    const faults = await run(document, {{rules: {{"color-contrast": {{enabled: false}}}}}});
    for (const theme of ["light", "dark"]) {{
        document.documentElement.dataset.theme = theme;
        const sample = ({ONE_OF_EACH_LOOK})();
        const blocks = [...document.querySelectorAll(".cell, section > p")];
        const rest = blocks.filter((block) => !sample.some((el) => block.contains(el)));
        for (const block of rest) block.style.display = "none";  // or axe would measure them all
        faults.push(...await run(sample, {{runOnly: ["color-contrast"]}}));
        for (const block of rest) block.style.display = "";
    }}
    return faults;
}}"""


def faults_of(page):
    settled = "* { transition: none !important; content-visibility: visible !important }"
    page.add_style_tag(content=settled)
    page.evaluate(Axe().axe_script)
    return page.evaluate(FAULTS)


@pytest.mark.parametrize("name", PAGES)
def test_page_has_no_serious_fault(open_page, name):
    assert faults_of(open_page(name)) == []


def test_one_faint_word_among_many_is_found(open_page):
    page = open_page("exercises/01_stride")
    page.locator("span.k").last.evaluate("word => word.style.color = '#333'")
    assert [fault[:2] for fault in faults_of(page)] == [["dark", "color-contrast"]]
