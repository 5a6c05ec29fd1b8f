"""A learner's first days, in the real JupyterLab that `stridebook start` opens."""

import json
import os
import subprocess
import sys
import time
from types import SimpleNamespace
from urllib.request import Request, urlopen

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

from stridebook.course.notebooks import METADATA

PATIENCE = 120_000  # ms
SHOWN = ".jp-MainAreaWidget:not(.lm-mod-hidden)"
NOTEBOOK = "window.jupyterapp?.shell.currentWidget"
FIGURE = "import torch, stridebook as sb\nx = torch.arange(6).view(2, 3)\nsb.show(x.t())"
SETTINGS = {
    "ServerApp": {"allow_root": True, "ip": "127.0.0.1"},
    "LabApp": {
        "open_browser": False,
        "expose_app_in_browser": True,
        "news_url": "",
        "extension_manager": "readonly",
        "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
    },
}


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """Started as from a desktop icon: with no terminal, and no environment activated."""
    home, folder = tmp_path_factory.mktemp("jupyter"), tmp_path_factory.mktemp("course")
    (home / "jupyter_server_config.json").write_text(json.dumps(SETTINGS))
    places = dict.fromkeys(["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"], home)
    environment = os.environ | places | {"PATH": os.defpath, "HOME": home}
    command = [sys.executable, "-m", "stridebook", "start", folder]
    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        while not (found := list(home.glob("jpserver-*-open.html"))):
            assert process.poll() is None
            time.sleep(0.2)
        server = json.loads(found[0].with_name(found[0].name[:-10] + ".json").read_bytes())
        yield SimpleNamespace(folder=folder, url=server["url"], token=server["token"])
        urlopen(Request(f"{server['url']}api/shutdown?token={server['token']}", method="POST"))


@pytest.fixture(scope="module")
def page(browser, lab):
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    page.set_default_timeout(PATIENCE)
    expect.set_options(timeout=PATIENCE)
    page.goto(f"{lab.url}?token={lab.token}")
    until(page, f"{NOTEBOOK}?.context?.isReady")
    yield page
    expect.set_options(timeout=None)
    page.close()


def until(page, condition):
    """Playwright would ask at every frame, which keeps the page drawing and slows the kernel."""
    page.wait_for_function(condition, polling=100)


def do(page, command, **arguments):
    run = "async ([name, given]) => void (await jupyterapp.commands.execute(name, given))"
    page.evaluate(run, [command, arguments])


def visit(page, path, **options):
    do(page, "docmanager:open", path=path, **options)
    until(page, f"{NOTEBOOK}.context?.path === '{path}' && {NOTEBOOK}.context.isReady")


def wait_for_kernel(page):
    until(page, f"{NOTEBOOK}.sessionContext.session?.kernel?.status === 'idle'")


def run_all(page):
    wait_for_kernel(page)
    do(page, "notebook:run-all-cells")
    code = f"[...{NOTEBOOK}.model.cells].filter((cell) => cell.type === 'code')"
    until(page, f"{code}.every((cell) => cell.executionCount)")


def reopen_without_a_kernel(page, path):
    page.evaluate(f"{NOTEBOOK}.context.save()")
    page.evaluate(f"{NOTEBOOK}.sessionContext.shutdown()")
    page.goto(page.url.partition("/lab")[0] + "/lab?reset")  # so that no script is left
    until(page, "window.jupyterapp?.restored.then(() => true)")
    visit(page, path, kernelPreference={"shouldStart": False, "canStart": False})


def count_live_figures(page):
    """Scroll to each cell with a figure, since JupyterLab draws only what is near the screen."""
    cells = page.evaluate(f"{NOTEBOOK}.model.toJSON().cells")
    with_figures = [at for at, cell in enumerate(cells) if "data-sb-widget" in json.dumps(cell)]
    for at in with_figures:
        page.evaluate(f"{NOTEBOOK}.content.scrollToItem({at})")
        until(page, f"{NOTEBOOK}.content.widgets[{at}].node.querySelector('.sb')")
    return len(with_figures)


def test_the_first_screen_says_what_to_do(page):
    step = page.get_by_role("listitem").filter(has_text="Run its cells from the top")
    expect(step).to_be_in_viewport()


def test_figures_are_alive_on_opening_after_running_and_on_reopening(page, lab):
    path = "notebooks/01_stride.ipynb"
    visit(page, path)
    figures = count_live_figures(page)
    assert figures > 10
    run_all(page)
    assert count_live_figures(page) == figures
    reopen_without_a_kernel(page, path)
    assert '"execution_count": 10' in (lab.folder / path).read_text("utf-8")
    assert count_live_figures(page) == figures


@pytest.mark.parametrize("name", ["drills", "playground", "reference/errors"])
def test_the_pages_with_a_bundle_or_a_box_of_their_own_are_alive(page, name):
    visit(page, f"book/{name}.ipynb", kernelPreference={"shouldStart": False, "canStart": False})
    assert count_live_figures(page) == 1


def test_a_partly_run_exercise_notebook_from_elsewhere_keeps_its_figure(page, lab):
    handout = nbformat.read(lab.folder / "exercises" / "01_stride.ipynb", as_version=4)
    handout.cells.insert(0, new_code_cell(FIGURE))  # so it has no signature
    nbformat.write(handout, lab.folder / "handout.ipynb")
    visit(page, "handout.ipynb")
    wait_for_kernel(page)
    do(page, "notebook:run-cell")
    reopen_without_a_kernel(page, "handout.ipynb")
    page.locator(f"{SHOWN} .sb-grid").press("ArrowDown")
    status = page.locator(f"{SHOWN} .sb-status")
    expect(status).to_have_text("x.t()[1, 0] is in slot 0 + 1·1 + 0·3 = 1")


def test_keys_a_box_a_check_and_the_timing_controls(page, lab):
    chapter = nbformat.read(lab.folder / "notebooks" / "01_stride.ipynb", as_version=4)
    sources = [
        "import torch, stridebook as sb\nsb.widgets.stride_explorer()",
        "import ipywidgets\nipywidgets.HBox([sb.quiz('1 + 1')])",
        "def odd_columns(x):\n    return x[..., 1::2]\n\nsb.check(odd_columns)",
        next(cell.source for cell in chapter.cells if "interact_manual" in cell.source),
    ]
    notebook = new_notebook(cells=list(map(new_code_cell, sources)), metadata=METADATA)
    nbformat.write(notebook, lab.folder / "mine.ipynb")
    visit(page, "mine.ipynb")
    run_all(page)
    shown = page.locator(SHOWN)
    shown.get_by_role("button", name="Run Interact").click()
    expect(shown.locator(".sb-timing")).to_contain_text("every 4th column")
    expect(shown.get_by_text("odd_columns: passed")).to_be_attached()
    expect(shown.locator(".widget-hbox .sb-quiz")).to_be_attached()

    page.evaluate(f"{NOTEBOOK}.content.scrollToItem(0)")
    slider = shown.locator(".sb-slider input").first
    slider.click()
    page.keyboard.press("Home")
    lowest = int(slider.input_value())
    for key in ("ArrowRight", "ArrowUp", "ArrowDown"):
        page.keyboard.press(key)
    expect(slider).to_be_focused()
    assert int(slider.input_value()) == lowest + 1
    assert page.evaluate(f"{NOTEBOOK}.content.activeCellIndex") == 0


def test_a_question_in_parts_is_answered_from_the_keyboard(page, lab):
    notebook = new_notebook(metadata=METADATA)
    notebook.cells = [new_code_cell("import stridebook as sb\nsb.quiz('3 / 4, 1 < 2')")]
    nbformat.write(notebook, lab.folder / "question.ipynb")
    visit(page, "question.ipynb")
    run_all(page)
    quiz = page.locator(f"{SHOWN} .sb-quiz")
    quiz.get_by_role("textbox").press_sequentially("0,75")
    page.keyboard.press("Enter")
    expect(quiz.get_by_role("alert")).to_contain_text("Choose an answer")
    for key in ("Space", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(quiz.get_by_role("status")).to_contain_text("✓ Right")


def test_a_link_in_prose_lands_on_its_section(page):
    visit(page, "book/reference/glossary.md", factory="Markdown Preview")
    page.get_by_role("link", name="When does a view exist?").first.click()
    heading = page.locator(SHOWN).get_by_role("heading", name="When does a view exist?")
    expect(heading).to_be_in_viewport()


def test_a_link_in_a_figure_lands_on_its_section(page, lab):
    notebook = new_notebook(metadata=METADATA)
    notebook.cells = [new_code_cell("import stridebook as sb\nsb.widgets.checklist()")]
    nbformat.write(notebook, lab.folder / "notebooks" / "list.ipynb")
    visit(page, "notebooks/list.ipynb")
    run_all(page)
    page.locator(f"{SHOWN} .sb").get_by_role("link", name="reshape: a view if it can").click()
    heading = page.locator(SHOWN).get_by_role("heading", name="reshape: a view if it can")
    expect(heading).to_be_in_viewport()


def test_the_command_works_in_the_terminal(page, lab):
    do(page, "terminal:create-new", cwd="")
    page.locator(f"{SHOWN} .xterm-screen").click()
    page.keyboard.type("stridebook --help > draft 2>&1; mv draft said\n")
    deadline = time.monotonic() + PATIENCE / 1000
    while not (lab.folder / "said").exists() and time.monotonic() < deadline:
        page.wait_for_timeout(200)
    assert "Usage: stridebook" in (lab.folder / "said").read_text()
