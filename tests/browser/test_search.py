"""From a pasted error, or a few words, to the place in the book."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from stridebook.messages import ENTRIES
from stridebook.widgets import error_finder
from tests.browser.pages import follow
from tests.course.test_error_index import RUN, code_in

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
    "expected scalar type Long but found Float": "expected target dtype",
    "ValueError: expected 2D or 3D input (got 4D input)": "expected 4D input",
    "can't convert cuda:0 device type tensor to numpy. Use Tensor.cpu()": "can't convert …",
    "Input type (torch.FloatTensor) and weight type (torch.cuda.FloatTensor) should be the same": (
        "Input type"
    ),
    "torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB": "CUDA out of memory",
    "\x1b[31mRuntimeError\x1b[0m: The size of tensor a (513) must match the size\n  of tensor b "
    "(512) at non-singleton dimension 1": "must match the size",
    "RuntimeError: \"addmm_impl_cpu_\" not implemented for 'Half'": "not implemented for",
    TRACEBACK: "mat1 and mat2 shapes",
}
READINGS = {
    PRODUCT: "flatten(1)",
    "mat1 and mat2 shapes cannot be multiplied (32x400 and 256x120)": "in_features=400",
    "mat1 and mat2 shapes cannot be multiplied (32x512 and 2048x10)": "in_features=512",
    "mat1 and mat2 shapes cannot be multiplied (4x8 and 5x8)": "needs a transpose",
    "expected input[8, 224, 224, 3] to have 3 channels, but got 224 channels": "channels are last",
    "shape '[64, 784]' is invalid for input of size 25088": "With 32 in place of the first size",
    "Expected hidden[0] size (2, 17, 128), got [17, 2, 128]": "has the batch first",
    "Target 255 is out of bounds.": "ignore_index=255",
    "index 10 is out of bounds for dimension 0 with size 10": "one past the end",
}
FIRST_FOR_EACH = """(texts) => texts.map((text) => {
    const box = document.querySelector("textarea");
    box.value = text;
    box.dispatchEvent(new Event("input"));
    return document.querySelector("[role=status] p")?.textContent ?? "";
})"""


def test_each_message_finds_its_entry_first(mount):
    wanted = {code_in(cells)[0].outputs[-1].traceback[0]: heading for heading, cells in RUN}
    wanted |= ELSEWHERE
    found = mount(error_finder()).page.evaluate(FIRST_FOR_EACH, list(wanted))
    assert {text: first[: len(wanted[text])] for text, first in zip(wanted, found)} == wanted


def test_the_readers_numbers_are_read(mount):
    found = mount(error_finder()).page.evaluate(FIRST_FOR_EACH, list(READINGS))
    assert [said for said, first in zip(READINGS.values(), found) if said not in first] == []


def test_every_entry_has_the_address_that_links_use(built_book):
    page = (built_book / "book" / "reference" / "errors.html").read_text("utf-8")
    assert [entry.anchor for entry in ENTRIES if f'<section id="{entry.anchor}"' not in page] == []


def test_a_traceback_in_the_search_lands_on_its_entry_with_its_numbers(open_page):
    page = open_page("search", "?" + urlencode({"q": TRACEBACK}))
    follow(page.locator("#search-results a").first)
    entry = page.locator("section:target")
    expect(entry.locator("h3")).to_contain_text("mat1 and mat2 shapes cannot be multiplied")
    expect(entry.locator(".sb-reading")).to_contain_text("896 rows of 28 make 32 of 784")
    expect(entry.locator(".sb-reading")).to_be_in_viewport()


@pytest.mark.parametrize(
    ("query", "address", "shown"),
    [
        ("ravel", "notebooks/02_view_reshape.html#", "ravel"),
        ("view size is not compatible", "book/reference/errors.html#view-size", "compatible"),
        ("shares_storage", "", "shares_storage"),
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
    follow(page.get_by_role("link", name="Here is what to do"))
    expect(page.locator("section:target > h2")).to_contain_text("not listed")
