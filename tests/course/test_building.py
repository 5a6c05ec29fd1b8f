"""Refreshing a notebook, adapting it for the web, and refusing a bad build."""

import shutil
from dataclasses import asdict

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from stridebook.course import book, pages
from stridebook.course.notebooks import METADATA
from stridebook.course.refresh import refresh
from stridebook.timing import Comparison, Measurement
from stridebook.timing.record import cell_key


def cell(source, *tags):
    return new_code_cell(source, metadata={"tags": list(tags)})


def test_a_second_refresh_changes_nothing_until_a_timing_cell_does(tmp_path):
    path = tmp_path / "a.ipynb"
    cells = [
        cell("import time, stridebook as sb\nsb.quiz('1 + 1')"),
        cell("time.time_ns()", "timing"),
        cell("1 / 0", "raises-exception"),
        cell("never_run", "live"),
    ]
    nbformat.write(new_notebook(cells=cells), path)
    refresh(path)
    first = path.read_text()
    refresh(path)
    assert path.read_text() == first and "model_id" not in first
    path.write_text(first.replace("time.time_ns()", "'changed'"))
    refresh(path)
    outputs = [c.outputs for c in nbformat.read(path, as_version=4).cells]
    assert outputs[1][0].data["text/plain"] == "'changed'"
    assert outputs[2][0].traceback == ["ZeroDivisionError: division by zero"]


@pytest.mark.parametrize(
    ("source", "device_type", "shown"),
    [("f(1)  # as recorded", "cuda", True), ("f(2)", "cuda", False), ("f(1)", "cpu", False)],
)
def test_a_gpu_result_is_shown_only_for_the_code_that_it_measured(source, device_type, shown):
    made_up = Comparison([Measurement("a", [1, 2, 3], 0, 8)], "Test GPU", "2")
    results = {cell_key("f(1)"): {"printed": "", "comparison": asdict(made_up)}}
    record = {"device": "Test GPU", "device_type": device_type, "date": "today", "cells": results}
    notebook = new_notebook(cells=[cell(source, "timing"), cell("slider", "live")])
    others = [record | {"device": "Second GPU"}, record | {"device": "Old GPU", "cells": {}}]
    pages.adapt_chapter(notebook, [record, *others])
    [[output]] = [c.outputs for c in notebook.cells]
    assert ("peak CUDA memory" in output.data["text/html"]) == shown
    assert ("Second GPU" in output.data["text/html"]) == shown
    assert "Old GPU" not in output.data["text/html"]
    assert ("not been measured" in output.data["text/html"]) != shown


def test_a_warning_fails_the_build(tmp_path, monkeypatch):
    (tmp_path / "_config.yml").write_text("title: A")
    toc = "{format: jb-book, root: a, parts: [{caption: B, chapters: [{file: b}]}]}"
    (tmp_path / "_toc.yml").write_text(toc)
    (tmp_path / "a.md").write_text("# A\n[dead](nowhere.md)")
    (tmp_path / "b.md").write_text("# B")
    monkeypatch.setattr(book, "ROOT", tmp_path)
    with pytest.raises(ValueError, match="nowhere"):
        book.build(tmp_path / "out")
    with pytest.raises(ValueError, match="holds other files"):
        book.build(tmp_path)


def test_with_an_address_a_page_links_to_a_copy_that_installs_itself(tmp_path, monkeypatch):
    config = (book.ROOT / "_config.yml").read_text("utf-8")
    source = shutil.copytree(book.ROOT / "book" / "assets", tmp_path / "book" / "assets").parents[1]
    (source / "_config.yml").write_text(
        config.replace('  url: ""', "  url: https://github.com/o/n")
    )
    toc = "{format: jb-book, root: a, parts: [{caption: B, chapters: [{file: exercises/b}]}]}"
    (source / "_toc.yml").write_text(toc)
    (source / "a.md").write_text("# A")
    (source / "exercises").mkdir()
    notebook = new_notebook(cells=[new_markdown_cell("# B\n\nText."), cell("1")], metadata=METADATA)
    nbformat.write(notebook, source / "exercises" / "b.ipynb")
    monkeypatch.setattr(book, "ROOT", source)
    book.build(tmp_path / "out")
    page = (tmp_path / "out" / "exercises" / "b.html").read_text("utf-8")
    assert "colab.research.google.com/github/o/n/blob/gh-pages/colab/exercises/b.ipynb" in page
    copy = nbformat.read(tmp_path / "out" / "colab" / "exercises" / "b.ipynb", as_version=4)
    assert copy.cells[0].source.endswith("git+https://github.com/o/n")
