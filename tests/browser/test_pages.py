"""Links, menus, hints and solutions in the built book."""

import html
import re
import socket
from urllib.parse import unquote, urlparse

import pytest
from playwright.sync_api import expect

from tests.browser.pages import PAGES, PHONE, follow, watched_page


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


def test_a_try_to_reach_the_network_is_stopped_and_noticed(browser):
    faults = []
    page = watched_page(browser, faults)
    with page.context, socket.create_server(("127.0.0.1", 0)) as server:
        address = f"http://127.0.0.1:{server.getsockname()[1]}/a.png"
        with page.expect_event("requestfailed"):
            page.set_content(f'<img src="{address}">')
        assert f"network request: {address}" in faults
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()


def test_the_phone_menu_lists_the_chapters(open_page):
    page = open_page("book/welcome", **PHONE)
    page.locator(".primary-toggle:visible").tap()
    expect(page.get_by_role("link", name="1. Storage and stride")).to_be_in_viewport()


def test_the_phones_contents_close_on_a_choice(open_page):
    page = open_page("notebooks/01_stride", **PHONE)
    page.locator(".secondary-toggle:visible").tap()
    page.locator("dialog[open]").get_by_role("link", name="Rules to keep").tap()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.locator("#rules-to-keep > h2")).to_be_in_viewport()


def test_an_exercise_leads_to_its_own_solution_folded(open_page):
    page = open_page("exercises/01_stride")
    follow(page.get_by_role("link", name="The solution").nth(2))
    fold = page.locator("details:target")
    expect(fold.locator("summary")).to_have_text("The solution to odd_columns")
    expect(page.locator("article pre:visible", has_text="return")).to_have_count(0)
    fold.locator("summary").click()
    expect(page.locator("article pre:visible", has_text="def ")).to_contain_text("x[..., 1::2]")
    expect(page.locator("article :text('Why it works'):visible")).to_have_count(1)


def test_exercise_pages_hold_staged_hints_and_no_answers(open_page):
    page = open_page("exercises/01_stride")
    hints = page.locator(".sb-hints").first
    expect(hints.get_by_text("Hint 2")).to_be_hidden()
    hints.get_by_text("Hint 1").click()
    expect(hints.get_by_text("Hint 2")).to_be_visible()
    assert "Why it works" not in page.content()


def test_an_exercise_page_says_how_to_run_and_check_it(open_page):
    article = open_page("exercises/01_stride").locator("article")
    for words in ["stridebook start", "exercises/01_stride.ipynb", "sb.check(odd_columns)"]:
        expect(article).to_contain_text(words)
    follow(article.get_by_role("link", name="Install the course"))
    expect(article.locator("h1")).to_contain_text("Installing")


@pytest.mark.parametrize("name", PAGES)
def test_every_image_is_described(built_book, name):
    """A plot's cell gives this in its metadata, as `mystnb.image.alt`. Sphinx would use a path."""
    text = (built_book / f"{name}.html").read_text("utf-8")
    for image in re.findall(r"<img\b[^>]*>", text):
        alt = re.search(r'\balt="([^"]*)"', image)
        assert alt and len(alt[1].split()) >= 5, image[:200]


def test_on_a_phone_a_matrix_keeps_its_rows_and_a_plot_its_legible_size(open_page):
    page = open_page("notebooks/10_sequences", **PHONE)
    extra_lines = """blocks => blocks.filter((pre) => pre.textContent.trim().includes("\\n")).map((pre) => {
        const range = document.createRange();
        range.selectNodeContents(pre);
        const tops = new Set([...range.getClientRects()].map((box) => Math.round(box.top)));
        return tops.size - pre.textContent.trim().split("\\n").length;
    })"""  # noqa: E501
    assert set(page.locator(".text_plain pre").evaluate_all(extra_lines)) == {0}
    scales = "plots => plots.map((img) => img.getBoundingClientRect().width / img.naturalWidth)"
    assert min(page.locator(".cell_output > img").evaluate_all(scales)) > 0.65
