"""What nbval cannot see: it passes a cell that never ran, and a stored failure."""

import re

import nbformat
import pytest

from stridebook import catalog
from stridebook.course import content
from stridebook.course.exercises import without_answers
from stridebook.course.notebooks import checked_name, tags
from stridebook.sections import OPTIONAL, SECTIONS
from stridebook.timing.record import cell_key


def each(*folders):
    paths = [path for folder in folders for path in content.notebooks(folder)]
    return pytest.mark.parametrize("path", paths, ids=lambda p: f"{p.parent.name}/{p.stem}")


def read(path):
    return nbformat.read(path, as_version=4)


def code_cells(path):
    return [cell for cell in read(path).cells if cell.cell_type == "code"]


@each("book", "notebooks", "solutions")
def test_every_cell_ran_and_raised_only_where_it_says(path):
    for number, cell in enumerate(code_cells(path), start=1):
        assert cell.execution_count == number, "run `make refresh`"
        raised = any(output.output_type == "error" for output in cell.outputs)
        assert raised == ("raises-exception" in tags(cell)), cell.source
        assert not any(output.get("name") == "stderr" for output in cell.outputs), cell.source
        if "timing" in tags(cell):
            assert cell.outputs and cell.metadata.timed == cell_key(cell.source)


@each("book", "notebooks", "solutions")
def test_code_fits_the_page(path):
    shown = [cell for cell in code_cells(path) if "remove-input" not in tags(cell)]
    assert [line for cell in shown for line in cell.source.splitlines() if len(line) > 76] == []


@each("notebooks")
def test_a_chapter_has_its_questions_timing_and_exercises(path):
    cells = code_cells(path)
    assert sum("sb.quiz(" in cell.source for cell in cells) >= 3
    assert any("timing" in tags(cell) and "cuda" in cell.source for cell in cells)
    assert f"../exercises/{path.name}" in read(path).cells[-1].source
    assert len(catalog.assignments()[path.stem]) >= 7


@each("solutions")
def test_solutions_pass_every_exercise_in_order(path):
    shown = [c.outputs[0].data["text/plain"] for c in code_cells(path) if checked_name(c)]
    expected = [f"✓ {exercise.name}: passed" for exercise in catalog.assignments()[path.stem]]
    assert [text.splitlines()[0] for text in shown] == expected
    assert sum("explanation" in tags(cell) for cell in read(path).cells) >= len(expected)


@each("solutions")
def test_exercises_are_fresh(path):
    assert read(content.ROOT / "exercises" / path.name) == without_answers(read(path), path.stem)


@each("notebooks")
def test_the_table_of_sections_lists_the_chapters_headings(path):
    prose = "\n".join(cell.source for cell in read(path).cells if cell.cell_type == "markdown")
    listed = {key: s.heading for key, s in SECTIONS.items() if s.page == path.stem}
    headings = re.findall(r"^(###?) (.*)\s*(\*Optional)?", prose, re.M)
    assert [heading for _, heading, _ in headings] == [*listed.values(), "Rules to keep"]
    for key, (level, _, marked) in zip(listed, headings):
        if level == "##":
            under_one = marked
        assert (key in OPTIONAL) == bool(marked or under_one), key
