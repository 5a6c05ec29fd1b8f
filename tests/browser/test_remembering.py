"""The web book keeps its reader's answers and place."""

import json
import re

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from playwright.sync_api import expect

import stridebook as sb
from stridebook.course import content
from stridebook.course.progress import identify_questions
from tests.browser.pages import PHONE, follow, visit, watched_page

CHAPTER = "notebooks/01_stride"
STRIDES = "torch.zeros(3, 5, 2).stride()"
TOTAL = (content.ROOT / f"{CHAPTER}.ipynb").read_text("utf-8").count("sb.quiz(")
BLOCK_STORAGE = """Object.defineProperty(window, "localStorage", {
    configurable: true,
    get() { throw new DOMException("blocked", "SecurityError"); },
})"""


def question(page, code=STRIDES):
    return page.locator(".sb-quiz", has_text=code)


def predict(page, text):
    question(page).get_by_role("textbox").fill(text)
    page.keyboard.press("Enter")


def count(page):
    return page.locator(".bd-links a", has_text="1. Storage and stride").locator(".sb-count")


def read_to(page, anchor):
    page.locator(f"#{anchor}").evaluate("el => el.scrollIntoView({behavior: 'instant'})")
    page.wait_for_function(f"localStorage['stridebook-place']?.includes('\"{anchor}\"')")


def test_answers_of_each_kind_survive_a_reload_and_are_counted(open_page):
    page = open_page(CHAPTER)
    predict(page, "no idea")
    expect(count(page)).to_be_empty()
    predict(page, "1, 2, 10")
    choices = question(page, "x[1:, :1].is_contiguous()")
    choices.get_by_role("button", name="False").first.click()
    choices.get_by_role("button", name="True").last.click()
    choices.get_by_role("button", name="Check").click()
    question(page, "chunk(5)").get_by_role("button", name="Reveal").click()
    expect(count(page)).to_have_text(f"3 of {TOTAL} questions done")
    page.reload()
    expect(question(page).get_by_role("textbox")).to_have_value("1, 2, 10")
    expect(page.locator(".sb-quiz [role=status]:not(:empty)")).to_have_text(
        [re.compile(f"^{start}") for start in ("✗", "✓", "It gives 4")]
    )
    expect(choices.get_by_role("button", pressed=True)).to_have_text(["False", "True"])
    question(page).get_by_role("button", name="Start again").click()
    expect(question(page).get_by_role("status")).to_be_empty()
    expect(count(page)).to_contain_text(f"2 of {TOTAL}")


def test_two_tabs_share_answers_and_leave_a_draft_alone(open_page, built_book):
    page = open_page(CHAPTER)
    other = visit(page.context.new_page(), built_book, CHAPTER)
    draft = question(other, "chunk(5)").get_by_role("textbox")
    draft.fill("4")
    predict(page, "10, 2, 1")
    expect(question(other).get_by_role("status")).to_contain_text("✓")
    expect(draft).to_have_value("4")
    draft.press("Enter")
    expect(count(page)).to_contain_text(f"2 of {TOTAL}")


@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_the_landing_page_leads_back_to_the_place(open_page, built_book, device):
    page = open_page("book/welcome", **device)
    expect(page.locator(".sb-resume")).to_be_hidden()
    predict(visit(page, built_book, CHAPTER), "10, 2, 1")
    read_to(page, "what-a-stride-costs")
    visit(page, built_book, "book/welcome")
    follow(page.get_by_role("link", name="Go on from 1. Storage and stride › What a stride costs"))
    expect(question(page).get_by_role("status")).to_contain_text("✓")
    expect(page.locator("#what-a-stride-costs > h2")).to_be_in_viewport()


def test_clearing_forgets_both_and_can_be_undone(open_page, built_book):
    chapter = open_page(CHAPTER)
    predict(chapter, "10, 2, 1")
    read_to(chapter, "rules-to-keep")
    page = visit(chapter.context.new_page(), built_book, "book/welcome")
    onward = page.get_by_role("link", name="Go on from")
    page.get_by_role("button", name="Clear my answers").click()
    expect(onward).to_have_count(0)
    expect(count(page)).to_be_empty()
    expect(question(chapter).get_by_role("status")).to_be_empty()
    page.get_by_role("button", name="Undo").click()
    expect(onward).to_be_visible()
    expect(count(page)).to_contain_text(f"1 of {TOTAL}")


@pytest.mark.parametrize("junk", ["{", "7", '{"version": 1, "attempts": {"a": null}, "place": 3}'])
def test_what_cannot_be_read_from_storage_is_ignored(open_page, junk):
    page = open_page(CHAPTER)
    for key in ("stridebook-answers", "stridebook-place"):
        page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, junk])
    page.reload()
    predict(page, "10, 2, 1")
    expect(count(page)).to_contain_text(f"1 of {TOTAL}")
    assert json.loads(page.evaluate("localStorage['stridebook-answers']"))["version"] == 1


def test_questions_and_menus_work_where_storage_is_blocked(browser, built_book):
    faults = []
    page = watched_page(browser, faults, **PHONE)
    with page.context:
        page.add_init_script(BLOCK_STORAGE)
        predict(visit(page, built_book, CHAPTER), "10, 2, 1")
        expect(question(page).get_by_role("status")).to_contain_text("✓")
        page.locator(".primary-toggle:visible").tap()
        expect(count(page)).to_be_in_viewport()
    assert faults == ["script error: blocked"]  # the theme's first line, which precedes all of ours


def test_an_id_follows_its_question_and_changes_with_it():
    def ids(*quizzes):
        outputs = [new_output("display_data", {"text/html": quiz.html()}) for quiz in quizzes]
        return identify_questions(new_notebook(cells=[new_code_cell(outputs=outputs)]))

    x = 1
    first, second = sb.quiz("x"), sb.quiz("'<' < 'b'")
    assert ids(first, second) == ids(second, first)[::-1]
    assert ids(first) == ids(sb.quiz("x", why="A better reason."))
    edits = [sb.quiz("x + 0"), sb.quiz("x", "Is it odd?")]
    x += 1
    assert len(set(ids(first, second, *edits, sb.quiz("x")))) == 5


def test_every_chapter_is_counted(open_page):
    page = open_page("book/welcome")
    chapters = content.notebooks("notebooks")
    expect(page.locator(".sb-count")).to_have_count(len(chapters))
    total = sum(path.read_text("utf-8").count(r"data-sb-widget=\"quiz\"") for path in chapters)
    expect(page.locator(".sb-resume")).to_contain_text(f"0 of {total} questions")
