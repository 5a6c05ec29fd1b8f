"""From a pasted error, or a few words, to the place in the book."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from stridebook.messages import ENTRIES, PAGE
from stridebook.widgets import error_finder
from tests.browser.pages import follow
from tests.course.test_error_index import RUN

PRODUCT = "RuntimeError: mat1 and mat2 shapes cannot be multiplied (896x28 and 784x10)"
TRACEBACK = f"""Traceback (most recent call last):
  File "train.py", line 9, in forward
    x = x.view(-1)
RuntimeError: view size is not compatible with input tensor's size and stride

During handling of the above exception, another exception occurred:

  File "site-packages/torch/nn/modules/linear.py", line 125, in forward
    return F.linear(input, self.weight, self.bias)
{PRODUCT}"""
ELSEWHERE = {  # with other numbers, dtypes and devices, or wrapped by a terminal
    "expected scalar type BFloat16 but found Double": "expected scalar type Float",
    "expected scalar type Long but found Float": "expected scalar type Float",
    "ValueError: expected 2D or 3D input (got 4D input)": "expected 4D input",
    "can't convert cuda:0 device type tensor to numpy. Use Tensor.cpu()": "can't convert …",
    "Input type (torch.FloatTensor) and weight type (torch.cuda.FloatTensor) should be the same": (
        "Input type"
    ),
    "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB": "CUDA out of memory",
    "\x1b[31mRuntimeError\x1b[0m: The size of tensor a (513) must match the size\n  of tensor b "
    "(512) at non-singleton dimension 1": "must match the size",
    "RuntimeError: \"addmm_impl_cpu_\" not implemented for 'Half'": "not implemented for",
    f"[rank0]: {PRODUCT}\ntorch.distributed.elastic.errors.ChildFailedError: ==": "mat1 and mat2",
    TRACEBACK: "mat1 and mat2 shapes",
}
READINGS = {
    PRODUCT: "If it is 32, see the causes on flatten",
    "mat1 and mat2 shapes cannot be multiplied (32x8 and 64x10)": "is 32, a flatten will not help",
    "mat1 and mat2 shapes cannot be multiplied (32x400 and 256x120)": "in_features=400",
    "mat1 and mat2 shapes cannot be multiplied (32x512 and 2048x10)": "in_features=512",
    "mat1 and mat2 shapes cannot be multiplied (4x8 and 5x8)": "needs a transpose",
    "expected input[8, 224, 224, 3] to have 3 channels, but got 224 channels": "channels are last",
    "shape '[64, 784]' is invalid for input of size 25088": "With 32 in place of the first size",
    "Expected hidden[0] size (2, 17, 128), got [17, 2, 128]": "has the batch first",
    "Target 255 is out of bounds.": "ignore_index=255",
    "index 10 is out of bounds for dimension 0 with size 10": "one past the end",
}
SQUARE = "linalg.inv: A must be batches of square matrices, but they are 3 by 4 matrices"
UNLISTED = [
    SQUARE,
    "Expected a 'cuda' device type for generator but found 'cpu'",
    "list index out of range",
    f"{TRACEBACK}\n\nThe above exception was the direct cause:\n\nRuntimeError: {SQUARE}",
    '  File "a.py", line 2\n    assert ok  # else: Dimension out of range\nAssertionError',
]
ENTRY_LINKS = f"#search-results a[href^='{PAGE}/'][href*='#']"
FIRST_FOR_EACH = """(texts) => texts.map((text) => {
    const box = document.querySelector("textarea");
    box.value = text;
    box.dispatchEvent(new Event("input"));
    return document.querySelector("[role=status]").textContent;
})"""


def test_each_message_finds_its_entry_first(mount):
    wanted = {cause.outputs[-1].traceback[0]: e.heading for e in RUN for cause, _ in e.causes}
    wanted |= ELSEWHERE
    found = mount(error_finder()).page.evaluate(FIRST_FOR_EACH, list(wanted))
    assert {text: first[: len(wanted[text])] for text, first in zip(wanted, found)} == wanted


def test_the_readers_numbers_are_read(mount):
    found = mount(error_finder()).page.evaluate(FIRST_FOR_EACH, list(READINGS))
    assert [said for said, first in zip(READINGS.values(), found) if said not in first] == []


def test_the_box_says_when_the_heading_is_another_wording(mount):
    texts = ["self must be a matrix", "batch1 must be a 3D tensor"]
    found = mount(error_finder()).page.evaluate(FIRST_FOR_EACH, texts)
    assert ["covers your wording" in said for said in found] == [True, False]


def test_the_box_says_when_an_error_need_not_be_about_tensors(mount):
    texts = [
        "TypeError: 'NoneType' object is not subscriptable",
        "TypeError: 'int' object is not callable",
        "ValueError: too many values to unpack (expected 2)",
        "IndexError: tuple index out of range",
        "TypeError: 'torch.Size' object is not callable",
        PRODUCT,
    ]
    found = mount(error_finder()).page.evaluate(FIRST_FOR_EACH, texts)
    assert ["of other things too" in said for said in found] == [True] * 4 + [False] * 2


def test_the_box_calls_an_unlisted_error_so(mount):
    found = mount(error_finder()).page.evaluate(FIRST_FOR_EACH, UNLISTED)
    assert [said[:34] for said in found] == ["The index does not have that error"] * len(UNLISTED)


def test_the_box_asks_for_the_rest_of_a_part_of_a_message(mount):
    [said] = mount(error_finder()).page.evaluate(FIRST_FOR_EACH, ["view size is not"])
    assert "Paste the whole" in said and "view size is not compatible" in said


def test_every_entry_has_the_address_that_links_use(built_book):
    for topic in {entry.topic for entry in ENTRIES}:
        page = (built_book / PAGE / f"{topic}.html").read_text("utf-8")
        anchors = [entry.anchor for entry in ENTRIES if entry.topic == topic]
        assert [anchor for anchor in anchors if f'<section id="{anchor}"' not in page] == []


@pytest.mark.parametrize(
    ("anchor", "heading"),
    [("dimension-out-of-range", "Dimension out of range"), ("cuda-s-own", "CUDA's own")],
)
def test_an_anchor_of_the_front_page_leads_on_to_its_section(new_page, built_book, anchor, heading):
    page = new_page()
    page.goto(f"{(built_book / PAGE).as_uri()}.html#{anchor}", wait_until="commit")
    title = page.locator("section:target > :is(h1, h2)")
    expect(title).to_contain_text(heading, timeout=30_000)
    expect(title).to_be_in_viewport()


def test_a_traceback_in_the_search_finds_its_one_entry_with_its_numbers(open_page):
    page = open_page("search", "?" + urlencode({"q": TRACEBACK}))
    expect(page.locator("#search-results li").first).to_contain_text(
        "896 rows of 28 make 32 of 784"
    )
    expect(page.locator(ENTRY_LINKS)).to_have_count(1)
    follow(page.locator("#search-results a").first)
    expect(page.locator("section:target > h2")).to_contain_text("mat1 and mat2 shapes cannot be")


@pytest.mark.parametrize("query", UNLISTED[:4])
def test_the_search_offers_no_entry_for_an_unlisted_error(open_page, query):
    page = open_page("search", "?" + urlencode({"q": query}))
    expect(page.locator("#search-results > p").first).to_contain_text("does not have it")
    expect(page.locator(ENTRY_LINKS)).to_have_count(0)


@pytest.mark.parametrize(
    ("query", "address", "shown"),
    [
        ("ravel", "notebooks/02_view_reshape.html#", "ravel"),
        ("view size is not compatible", f"{PAGE}/views.html#view-size", "compatible"),
        ("contigous", "notebooks/", "contiguous"),
        ("brodcasting", "", "roadcasting"),
        ("shares_storage", "", "shares_storage"),
        ("swap_last_two", "exercises/03_transpose_permute.html#", "swap_last_two"),
    ],
)
def test_words_find_their_section_with_an_excerpt(open_page, query, address, shown):
    first = open_page("search", "?" + urlencode({"q": query})).locator("#search-results li").first
    assert first.locator("a").get_attribute("href").startswith(address)
    assert shown in first.inner_text() and first.locator(".context").inner_text()


def test_an_unlisted_error_is_told_what_to_do_and_stays_text(open_page):
    query = "RuntimeError: <img src=x onerror=throw(1)> the flux capacitor is in a bad mood"
    page = open_page("search", "?" + urlencode({"q": query}))
    expect(page.locator("#search-results img")).to_have_count(0)
    follow(page.get_by_role("link", name="what to do"))
    expect(page.locator("section:target > h2")).to_contain_text("not listed")
