"""A built book and a real Chromium. A script error or a network request fails any test."""

import json
import os

import pytest
from filelock import FileLock

from stridebook.course import book, pdf
from tests.browser.pages import visit, watched_page

sync_api = pytest.importorskip("playwright.sync_api")
NO_EMULATED_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # no page needs one


@pytest.fixture(scope="session")
def browser():
    if not (path := pdf.find_browser()):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(pdf.NO_BROWSER)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=NO_EMULATED_GPU)


@pytest.fixture(scope="session")
def built_book(browser, tmp_path_factory):
    """Built once, however many workers there are."""
    base = tmp_path_factory.getbasetemp()
    folder = (base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base) / "book"
    with FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            book.build(folder)
    return folder


@pytest.fixture
def new_page(browser):
    """`new_page(**options)` takes the options of a Playwright context."""
    faults, pages = [], []

    def make(**options):
        pages.append(watched_page(browser, faults, **options))
        return pages[-1]

    yield make
    for page in pages:
        page.context.close()
    assert not faults


@pytest.fixture
def open_page(new_page, built_book):
    """`open_page("notebooks/01_stride")` opens it in a context of its own."""
    return lambda name, suffix="", **options: visit(new_page(**options), built_book, name, suffix)


@pytest.fixture
def mount(new_page):
    """`mount(widget)` draws one widget on a bare page, and returns its locator."""
    from stridebook.widgets.script import SCRIPT, STYLES, bundles_for

    def go(widget=None, bundle=SCRIPT, **options):
        page = new_page(**options)
        [bundle] = bundles_for(widget.html()) if widget else [bundle]
        page.set_content(widget.html() if widget else "")
        page.add_style_tag(path=STYLES)
        page.evaluate(
            """async (source) => {
                const blob = new Blob([source], {type: "text/javascript"});
                window.bundle = await import(URL.createObjectURL(blob));
                await window.bundle.mountAll();
            }""",
            bundle.read_text(encoding="utf-8"),
        )
        return page.locator(".sb")

    return go


@pytest.fixture
def engine(mount):
    """`engine("layout", "viewAs", [args, ...])` maps a function of frontend/engine."""
    page = mount().page
    call = """async ([module, name, calls]) => {
        const f = (await window.bundle.engine(module))[name];
        return JSON.stringify(JSON.parse(calls).map((args) => {
            try { return f(...args); } catch (error) { return {error: error.message}; }
        }));
    }"""
    return lambda module, name, calls: json.loads(
        page.evaluate(call, [module, name, json.dumps(calls)])
    )


@pytest.fixture
def traces(mount):
    """`traces(programs)` runs each in the playground's engine."""
    from stridebook.widgets.script import PROGRAMS

    page = mount(bundle=PROGRAMS).page
    call = "programs => JSON.stringify(JSON.parse(programs).map(window.bundle.trace))"
    return lambda programs: json.loads(page.evaluate(call, json.dumps(programs)))
