"""The pages of the built book, and how a test opens one."""

from stridebook.course.content import ROOT

PAGES = sorted(
    path.relative_to(ROOT).with_suffix("").as_posix()
    for folder in ("book", "notebooks", "exercises", "solutions")
    for path in (ROOT / folder).rglob("*")
    if path.suffix in (".md", ".ipynb") and path.parent.name != ".ipynb_checkpoints"
)
PHONE = {"viewport": {"width": 375, "height": 700}, "has_touch": True, "color_scheme": "dark"}
AWAKE = """async () => {
    const asleep = () => document.querySelector("[data-sb-widget]:not(:has(> .sb))");
    const deadline = Date.now() + 30_000;
    while (asleep() && Date.now() < deadline) await new Promise((go) => setTimeout(go, 20));
    return !asleep();
}"""  # wait_for_function would first load Playwright's own large script into the page


def watched_page(browser, faults, **options):
    """A page with no network, which adds to `faults` each script error and each try to reach it."""

    def failed(request):
        if not request.url.startswith(("file:", "data:", "blob:")):
            faults.append(f"network request: {request.url}")

    page = browser.new_context(offline=True, **options).new_page()
    page.on("requestfailed", failed)
    page.on("pageerror", lambda error: faults.append(f"script error: {error}"))
    page.on("console", lambda note: note.type == "error" and faults.append(note.text))
    return page


def visit(page, folder, name, suffix=""):
    """Open it from file://, and wait for its widgets."""
    page.goto((folder / f"{name}.html").as_uri() + suffix)
    assert page.evaluate(AWAKE)
    return page


def load(page, bundle):
    """Import it as `window.bundle`, and wake the page's widgets."""
    script = """async (source) => {
        const blob = new Blob([source], {type: "text/javascript"});
        window.bundle = await import(URL.createObjectURL(blob));
        await window.bundle.mountAll();
    }"""
    page.evaluate(script, bundle.read_text(encoding="utf-8"))
    return page


def follow(link):
    """Click it, and let the next page load. An `expect` that polls a long page holds that up."""
    before = link.page.url
    link.click()
    link.page.wait_for_url(lambda url: url != before)
