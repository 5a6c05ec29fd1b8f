"""The waits in the web book, and the time that each chapter takes to run. Needs Chromium."""

import statistics
import sys
import tempfile
from pathlib import Path
from urllib.parse import unquote, urlparse

import nbformat
from measuring import measure, seconds
from nbclient import NotebookClient
from playwright.sync_api import sync_playwright

from stridebook.course import content
from stridebook.course.pdf import find_browser

STRIDEBOOK = Path(sys.executable).with_name("stridebook")
EXAMPLE = "torch.arange(24).view(2, 3, 4).permute(2, 0, 1)[1:, :, ::2].reshape(-1)"
LONGEST = "torch.arange(256).view(4, 4, 4, 4)" + ".T.flip(0)" * 24
EDITS = {  # each keystroke changes one of a pair into the other
    "the example's last step": (EXAMPLE, EXAMPLE.replace("(-1)", "( -1)")),
    "all the example's steps": (EXAMPLE, EXAMPLE.replace("(24)", "( 24)")),
    "all 50 steps of 256 elements": (LONGEST, LONGEST.replace("(256)", "( 256)")),
}
KEYSTROKE = """async (program) => {
    await new Promise((done) => setTimeout(done, 500));  // time for every picture to open
    await new Promise(requestAnimationFrame);
    const input = document.getElementById("playground-input"), started = performance.now();
    input.value = program;
    input.dispatchEvent(new Event("input"));
    await new Promise((done) => setTimeout(done));  // after this frame's layout and paint
    return performance.now() - started;
}"""


def pages(site):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        weights = {}
        for path in [*site.glob("[!_]*/**/*.html"), site / "search.html"]:
            page, loaded = browser.new_page(), set()
            page.on("request", lambda request, loaded=loaded: loaded.add(request.url))
            page.goto(path.as_uri(), wait_until="networkidle")
            files = {unquote(urlparse(url).path) for url in loaded if url.startswith("file:")}
            weights[path.relative_to(site)] = sum(Path(file).stat().st_size for file in files)
            if path.stem == "playground":
                for name, pair in EDITS.items():
                    times = [page.evaluate(KEYSTROKE, program) for program in pair * 11][1:]
                    typical = statistics.median(times)
                    print(f"keystroke, {name}: {typical:.0f} ms, at worst {max(times):.0f}")
            page.close()
    for path in sorted(weights, key=weights.get, reverse=True)[:3]:
        print(f"among the heaviest pages: {path}, {weights[path] / 1e6:.2f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        measure(STRIDEBOOK, "read", "--no-serve", "--out", folder)
        pages(Path(folder))
    for path in content.notebooks("notebooks"):
        client = NotebookClient(nbformat.read(path, 4), extra_arguments=["--log-level=ERROR"])
        print(f"{path.stem}: {seconds(client.execute):.0f} s")
