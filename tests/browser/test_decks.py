"""The decks, as a lecturer shows and prints them."""

import pypdfium2
import pytest
from playwright.sync_api import expect

from stridebook.course import content
from tests.browser.pages import follow

CHAPTERS = [path.stem for path in content.notebooks("notebooks")]
SCREEN = {"viewport": {"width": 1280, "height": 720}}
LEGIBLE = 1.3  # times a page's size, which makes code 18 pixels high
EACH_SLIDE = """async () => {
    const found = [];
    for (const [at, slide] of document.querySelectorAll(".slides > section").entries()) {
        location.hash = `/${at}`;
        const frame = slide.querySelector(".sb-slide-frame");
        while (!slide.matches(".present") || !frame.dataset.zoom)
            await new Promise(requestAnimationFrame);
        const over = Math.max(
            frame.scrollHeight - frame.clientHeight, frame.scrollWidth - frame.clientWidth);
        found.push([slide.querySelector("h2").textContent, Number(frame.dataset.zoom), over]);
    }
    return found;
}"""


def open_deck(open_page, name, suffix=""):
    page = open_page(f"slides/{name}", suffix, **SCREEN)
    page.wait_for_selector(".reveal.ready", state="attached")
    return page


def go_to(page, selector):
    at = page.locator(f".slides > section:has({selector})").first.evaluate(
        "slide => [...slide.parentElement.children].indexOf(slide)"
    )
    page.evaluate(f"location.hash = '/{at}'")
    expect(page.locator("section.present").locator(selector).first).to_be_visible()
    return page.locator("section.present")


@pytest.mark.parametrize("name", CHAPTERS)
def test_every_slide_fits_and_is_legible(open_page, name):
    slides = open_deck(open_page, name).evaluate(EACH_SLIDE)
    assert len(slides) > 12
    assert [(title, zoom) for title, zoom, over in slides if over > 1 or zoom < LEGIBLE] == []


def test_a_chapter_and_the_guide_lead_to_the_decks(open_page, built_book):
    page = open_page("notebooks/01_stride")
    follow(page.get_by_role("link", name="Slides for a lecture"))
    expect(page.locator("section.present h1")).to_have_text("1. Storage and stride")
    guide = (built_book / "book" / "teaching.html").read_text("utf-8")
    assert all(f"slides/{name}.html" in guide for name in CHAPTERS)


def test_a_vote_is_revealed_by_the_next_press(open_page):
    page = open_deck(open_page, "01_stride")
    answer = go_to(page, ".sb-vote").locator(".sb-revealed")
    expect(answer).to_be_hidden()
    page.keyboard.press("PageDown")
    expect(answer).to_be_visible()


def test_a_figure_works_and_the_clicker_still_turns_the_slide(open_page):
    page = open_deck(open_page, "01_stride")
    slide = go_to(page, ".sb-stride_explorer")
    slide.get_by_role("button", name="transposed").click()
    expect(slide).to_contain_text("not contiguous")
    page.keyboard.press("PageDown")
    expect(slide.locator(".sb-stride_explorer")).to_have_count(0)


def test_the_speakers_window_has_the_chapters_prose(open_page):
    page = open_deck(open_page, "01_stride", "#/1")
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    expect(opened.value.locator(".speaker-controls-notes")).to_contain_text(
        "We take two columns out of a table", timeout=30_000
    )


def test_a_deck_prints_with_a_page_for_each_slide_and_each_reveal(open_page):
    page = open_deck(open_page, "01_stride")
    [notice] = pypdfium2.PdfDocument(page.pdf())
    assert "first follow" in notice.get_textpage().get_text_range()
    follow(page.get_by_role("link", name="To print"))
    page.wait_for_selector(".pdf-page")
    expect(page.locator(".sb-slide-frame:not([data-zoom])")).to_have_count(0)
    printed = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True, print_background=True))
    texts = [sheet.get_textpage().get_text_range() for sheet in printed]
    assert len(texts) == page.locator(".pdf-page").count() and all(texts)
    assert any("Storage ·" in text for text in texts)  # a figure, and not its plain table
