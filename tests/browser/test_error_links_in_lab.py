"""From the error index's box to an entry, in the real JupyterLab."""

from playwright.sync_api import expect

from tests.browser.test_jupyterlab import SHOWN, count_live_figures, lab, page, visit  # noqa: F401

HEADING = "t() expects a tensor with <= 2 dimensions"  # JupyterLab splits an address at its "="


def test_the_link_scrolls_to_its_entry(page):  # noqa: F811
    """JupyterLab scrolls only once it has drawn every cell above, which it does when idle."""
    visit(page, "book/reference/errors.ipynb")
    count_live_figures(page)
    page.locator(f"{SHOWN} .sb textarea").fill(HEADING)
    page.locator(f"{SHOWN} .sb-status a").click()
    expect(page.locator(f"{SHOWN} h2", has_text=HEADING)).to_be_in_viewport()
