"""The capstone's bugs are real, silent in training, and the ones that the exercises describe."""

import ast
import warnings
from functools import cache
from statistics import mean

import nbformat
import pytest
import torch

import stridebook as sb
from stridebook import catalog
from stridebook.course.content import ROOT

REPAIRS = catalog.assignments()["08_checklist"][-8:]
NAMES = [exercise.name for exercise in REPAIRS]
SCAFFOLD = ["striped_images", "TinyViT", "train", "report"]


@cache
def cells(folder):
    return nbformat.read(ROOT / folder / "08_checklist.ipynb", as_version=4).cells


@cache
def sources(folder):
    """The text of each function and class that a notebook defines."""
    return {
        node.name: ast.get_source_segment(cell.source, node)
        for cell in cells(folder)
        if cell.cell_type == "code"
        for node in ast.parse(cell.source).body
        if isinstance(node, ast.FunctionDef | ast.ClassDef)
    }


def capstone(planted):
    """The capstone's definitions, with these functions from the chapter and the rest repaired."""
    names = {"torch": torch, "nn": torch.nn}
    for name in NAMES + SCAFFOLD:
        exec(sources("notebooks" if name in planted else "solutions")[name], names)
    return names


@pytest.mark.parametrize("exercise", REPAIRS, ids=NAMES)
def test_a_planted_function_fails_as_its_first_known_mistake(exercise):
    verdict, mistake = sb.check(capstone(NAMES)[exercise.name]), exercise.mistakes[0]
    assert (verdict.broken_rule, verdict.cause) == (mistake.breaks, mistake.sentence), verdict


def test_the_exercises_show_the_chapters_code():
    tasks = "\n".join(cell.source for cell in cells("exercises") if cell.cell_type == "markdown")
    for name in NAMES:
        assert sources("notebooks")[name] in tasks
    for name in SCAFFOLD:
        assert sources("notebooks")[name] == sources("exercises")[name]


def test_the_solutions_trace_one_bug_to_each_chapter():
    text = "\n".join(cell.source for cell in cells("solutions"))
    assert [text.count(f"**The bug, from chapter {n}.**") for n in range(8)] == [1] * 8


@cache
def two_epochs(*planted):
    model, history = capstone(planted)["train"](epochs=2)
    return history, model(capstone(planted)["striped_images"](1)[0]).shape


@pytest.mark.parametrize("name", NAMES)
def test_each_bug_alone_changes_what_the_model_does(name):
    (history, shape), (right_history, right_shape) = two_epochs(name), two_epochs()
    assert shape != right_shape or history != pytest.approx(right_history, abs=1e-3)


@pytest.mark.parametrize(("planted", "lowest", "highest"), [(NAMES, 0.4, 0.8), ([], 0.95, 1)])
def test_it_learns_in_silence_and_far_better_once_repaired(planted, lowest, highest):
    names = capstone(planted)
    with warnings.catch_warnings(action="error", category=UserWarning):
        model, history = names["train"]()
    assert mean(history[-15:]) < mean(history[:15]) / 2
    images, labels = names["striped_images"](400)
    assert lowest <= (model(images).argmax(1) == labels).float().mean() <= highest
