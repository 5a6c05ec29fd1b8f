"""The drills, worked in the built book, with torch's answers."""

import json
import re
from urllib.parse import parse_qs, urlparse

import pytest
from playwright.sync_api import expect

import stridebook as sb
from stridebook.course.content import ROOT
from tests.browser.pages import follow

BLOCK_STORAGE = "Object.defineProperty(Storage.prototype, 'setItem', {value(key) {" + (
    "if (key.startsWith('stridebook')) throw new Error('blocked'); }})"
)


@pytest.fixture(scope="module")
def bank():
    """From a question's text on the page to its kind, its answer as written, and its reason."""
    found = {}
    for kind in sb.drills().state["kinds"]:
        for code, subject, _, written, reason in kind["questions"]:
            ask = kind["ask"].replace("{}", subject).replace("`", "")
            found[code, ask] = kind, written, reason
    return found


def shown(page, bank):
    card = page.locator(".sb-question")
    return bank[tuple(card.locator(f"> {tag}").first.text_content() for tag in ("code", "p"))]


def answer(page, bank, right):
    kind, written, _ = shown(page, bank)
    if kind["choices"]:
        choice = next(c for c in kind["choices"] if (c == written) == right)
        page.locator(".sb-question").get_by_role("button", name=choice, exact=True).click()
    else:
        page.get_by_label("your answer").fill(written if right else "98765")
        page.keyboard.press("Enter")
    return kind


@pytest.mark.parametrize("blocked", [False, True])
def test_a_seeded_round(open_page, bank, blocked):
    page = open_page("book/drills", "?seed=tuesday")
    if blocked:
        page.add_init_script(BLOCK_STORAGE)
        page.reload()
    missed = set()
    for at in range(10):
        _, _, reason = shown(page, bank)
        kind = answer(page, bank, right=at % 3 > 0)
        if at % 3 == 0:
            missed.add(kind["name"])
            expect(page.locator(".sb-drills")).to_contain_text(reason.replace("`", ""))
            assert page.locator(".sb a").get_attribute("href").endswith(f"#{kind['anchor']}")
        if at < 9:
            page.keyboard.press("Enter")
    expect(page.locator(".sb-drills")).to_contain_text("You got 6 of 10.")
    scores = page.locator(".sb-scores").inner_text()
    assert sum(map(int, re.findall(r"(\d+) of", scores))) == 6

    page.keyboard.press("Enter")
    assert set(parse_qs(urlparse(page.url).query)["again"][0].split()) == missed
    for _ in range(10):
        missed.discard(answer(page, bank, right=True)["name"])
        page.keyboard.press("Enter")
    assert not missed
    page.reload()
    expect(page.get_by_text("Your scores.", exact=True)).to_have_count(int(not blocked))


@pytest.mark.parametrize("kind", ["slot", "broadcast-shape"])
def test_a_wrong_answer_is_drawn(open_page, bank, kind):
    page = open_page("book/drills", f"?seed=a&again={kind}")
    while answer(page, bank, right=False)["name"] != kind:
        page.keyboard.press("Enter")
    expect(page.locator(".sb-memory, .sb-alignment").first).to_be_visible()


def test_a_reload_and_a_second_tab_count_nothing_twice_and_lose_nothing(open_page, bank):
    page = open_page("book/drills", "?chapter=1&seed=a")
    other = page.context.new_page()
    other.goto(page.url)
    for tab in (page, other):
        answer(tab, bank, right=True)
    other.get_by_role("button", name="Next").click()
    answer(other, bank, right=True)
    page.reload()
    expect(page.locator(".sb-question")).to_contain_text("Question 3 of 10")
    scores = page.locator(".sb-scores > span").text_content()
    assert sum(map(int, re.findall(r"of (\d+)", scores))) == 2
    page.get_by_role("button", name="Reset").click()
    expect(other.locator(".sb-scores > span")).to_have_text("")
    page.get_by_role("button", name="Undo").click()
    expect(other.locator(".sb-scores > span")).to_have_text(scores)


def test_back_from_a_section_returns_to_the_verdict(open_page, bank):
    page = open_page("book/drills", "?chapter=1&seed=a")
    card = page.locator(".sb-question")
    answer(page, bank, right=False)
    verdict = card.inner_text()
    follow(card.get_by_role("link"))
    page.go_back()
    expect(card).to_have_text(verdict, use_inner_text=True)
    card.get_by_role("button", name="Next").click()
    page.reload()
    expect(card).to_contain_text("Question 2 of 10")
    expect(page.locator(".sb-scores")).to_contain_text("0 of 1")


def test_what_cannot_be_read_costs_nothing_and_giving_up_costs_the_mark(open_page):
    page = open_page("book/drills", "?chapter=0&seed=a")
    page.get_by_label("your answer").fill("about five")
    page.keyboard.press("Enter")
    expect(page.locator(".sb-question [role=alert]")).to_contain_text("Not marked.")
    expect(page.locator(".sb-question > [role=status]")).to_be_empty()
    expect(page.locator(".sb-scores > span")).to_have_text("")
    page.get_by_role("button", name="Give up").click()
    expect(page.locator(".sb-scores")).to_contain_text("0 of 1")


def test_pressing_next_twice_answers_nothing(open_page, bank):
    page = open_page("book/drills", "?chapter=3&seed=a", viewport={"width": 375, "height": 700})
    for at in range(2, 11):
        answer(page, bank, right=False)
        if at % 2:
            page.get_by_role("button", name="Next").dblclick()
        else:
            page.keyboard.press("Enter")
            page.keyboard.press("Enter")
        expect(page.locator(".sb-question")).to_contain_text(f"Question {at} of 10")
        expect(page.locator(".sb-question > [role=status]")).to_be_empty()


@pytest.mark.parametrize("sample", ["drills.json", "856dff6/drills.json"])
def test_the_scores_of_each_release_load(open_page, sample):
    page = open_page("book/drills")
    stored = (ROOT / "tests" / "released" / sample).read_text("utf-8")
    page.evaluate("text => localStorage.setItem('stridebook-drills', text)", stored)
    page.reload()
    for topic, (right, asked) in json.loads(stored)["scores"].items():
        expect(page.locator(".sb-scores")).to_contain_text(f"{topic}: {right} of {asked}")


def test_the_bank_covers_every_chapter_and_links_to_real_sections(bank, built_book):
    pages = [path.read_text("utf-8") for path in sorted((built_book / "notebooks").glob("*.html"))]
    kinds = [kind for kind, *_ in bank.values()]
    assert {kind["chapter"] for kind in kinds} == set(range(len(pages)))
    assert all(f'id="{kind["anchor"]}"' in pages[kind["chapter"]] for kind in kinds)
