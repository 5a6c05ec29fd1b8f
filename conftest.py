"""The tests' order, and what nbval should expect where a notebook's rerun rightly differs.

The process that hands out the tests reads this file too, so torch is not imported at its top.
"""

import gc
import os

import nbval.kernel
import pytest
from nbformat.v4 import new_output

from tests.forking import CAN_FORK, NbvalManager

LONGEST = ("test_accessibility.py", "test_exercises.py", "test_jupyterlab.py", "test_package.py")

gc.set_threshold(100_000)  # each full collection walks all of torch, and every test


def pytest_configure():
    if CAN_FORK:
        nbval.kernel.KernelManager = NbvalManager


def pytest_collectstart(collector):
    """A figure is committed without the script that draws it."""
    if hasattr(collector, "sanitize_patterns"):
        from stridebook.widgets.script import CARRIED_SCRIPT

        collector.sanitize_patterns[CARRIED_SCRIPT] = ""


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """Stored outputs are a CPU's. The notebooks come last, so the other tests still see a GPU."""
    if hasattr(item, "cell"):
        os.environ["CUDA_VISIBLE_DEVICES"] = ""


def pytest_collection_modifyitems(items):
    """The longest files go first, so that the workers finish together.

    Without Triton, each cell that needs it prints a notice.
    """
    from stridebook.kernels import MARK, NOTICE, has_triton

    items.sort(key=lambda item: item.path.name not in LONGEST)
    if has_triton():
        return
    for item in items:
        cell = getattr(item, "cell", None)  # nbval's items have one
        if cell and cell.source.startswith(MARK):
            cell.outputs = [new_output("stream", name="stdout", text=f"{NOTICE}\n")]
