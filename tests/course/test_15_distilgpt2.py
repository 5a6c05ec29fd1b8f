"""Chapter 15's own cells on the real distilgpt2. It is a download, so this runs only if asked."""

import os
from contextlib import redirect_stdout
from io import StringIO

import matplotlib.pyplot as plt
import pytest
import torch

from stridebook.course.notebooks import tags
from tests.course.chapter_15 import code_cells, printed, solutions

pytestmark = pytest.mark.skipif(
    os.environ.get("STRIDEBOOK_DOWNLOAD") != "1",
    reason="downloads 353 MB; set STRIDEBOOK_DOWNLOAD=1",
)


@pytest.fixture(scope="module")
def chapter():
    """The chapter's variables, and each cell with what it printed."""
    plt.switch_backend("svg")
    names, runs = {}, []
    for cell in code_cells("notebooks"):
        with redirect_stdout(StringIO()) as output:
            exec(cell.source.replace("plt.show()", "plt.close()"), names)
        runs.append((cell, output.getvalue()))
    return names, runs


def test_the_cells_print_what_the_book_shows(chapter):
    downloads = [(cell, text) for cell, text in chapter[1] if "download" in tags(cell)]
    assert [text for _, text in downloads] == [printed(cell) for cell, _ in downloads]
    assert downloads[-1][1].count("within 0.001: True") == 3


@pytest.mark.parametrize("ranks", [2, 3, 4, 5])
def test_the_capstones_solution_gives_the_unsharded_logits(chapter, ranks):
    names, _ = chapter
    model = solutions()["load_sharded_gpt2"](names["file"], 12, ranks)
    whole = names["gpt2"](names["real"], names["prompt"], 64)
    torch.testing.assert_close(model(names["prompt"], sum), whole, atol=1e-3, rtol=0)
