"""A learner's first minutes, in real JupyterLab."""

import json
import os
import subprocess
import sys
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect

from stridebook.course.content import ROOT

PATIENCE = 90_000  # ms


@pytest.fixture
def lab(browser, tmp_path):
    """The address of a notebook that holds a figure, a solved exercise and the live timing cell."""
    notebook = nbformat.read(ROOT / "notebooks" / "01_stride.ipynb", as_version=4)
    live = next(c for c in notebook.cells if "interact_manual" in c.source)
    figure = "import torch, stridebook as sb\nx = torch.arange(6).view(2, 3)\nsb.show(x.t())"
    answer = "def odd_columns(x):\n    return x[..., 1::2]\n\nsb.check(odd_columns)"
    notebook.cells = [new_code_cell(figure), new_code_cell(answer), live]
    nbformat.write(notebook, tmp_path / "first.ipynb")
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    environment = os.environ | dict.fromkeys(folders, str(tmp_path / "jupyter"))
    with subprocess.Popen(
        [*command, "--expose-app-in-browser"], cwd=tmp_path, env=environment
    ) as p:
        while not (found := list(tmp_path.glob("jupyter/jpserver-*-open.html"))):
            assert p.poll() is None
            time.sleep(0.2)
        server = json.loads(found[0].with_name(found[0].name[:-10] + ".json").read_bytes())
        yield f"{server['url']}lab/tree/first.ipynb?token={server['token']}"
        p.terminate()


def test_a_figure_a_check_and_the_timing_controls(browser, lab):
    page = browser.new_page(viewport={"width": 1200, "height": 1800})
    page.set_default_timeout(PATIENCE)
    page.goto(lab)
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    page.wait_for_function(f"{kernel}?.status === 'idle'")
    page.evaluate("void window.jupyterapp.commands.execute('notebook:run-all-cells')")

    page.locator(".sb-grid").press("ArrowDown")
    expect(page.locator(".sb-status")).to_have_text("x.t()[1, 0] is in slot 0 + 1·1 + 0·3 = 1")
    expect(page.get_by_text("✓ odd_columns: passed")).to_be_visible(timeout=PATIENCE)
    page.get_by_role("button", name="Run Interact").click()
    expect(page.locator(".sb-timing")).to_contain_text("every 4th column", timeout=PATIENCE)
    page.close()
