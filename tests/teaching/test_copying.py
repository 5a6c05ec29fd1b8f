"""Pairs of submissions that share rare answers."""

import random

import pytest

from stridebook.teaching.copying import pairs_among
from stridebook.teaching.course_file import Course
from stridebook.teaching.people import Student
from stridebook.teaching.shapes import shape_of
from stridebook.teaching.solutions import published
from stridebook.teaching.term import Record
from tests.teaching.marked import graded, scores
from tests.teaching.submissions import BLANK, FULL, notebook, solved, text_of

NAMES = ["contiguous_strides", "slot_of", "odd_columns", "is_contiguous", "overlaps"]
LOOP = """def {name}(shape):
    out, step = [], {start}
    for size in reversed(shape):
        out.insert(0, step)
        step *= size
    return tuple(out)"""


def loops(start, names=NAMES):
    """Answers of several lines, which are alike only if `start` is."""
    return [LOOP.format(name=name, start=start) for name in names]


def pairs_of(root, files, course=None):
    [sheet] = graded(root, files, course=course, assignment="01_stride").sheets.values()
    labels = {record.student.key: record.label for record in sheet.records}
    return [" ".join(labels[key] for key in pair.first + pair.second) for pair in sheet.pairs]


@pytest.mark.parametrize(
    ("old", "new", "is_alike"),
    [
        ("step", "stride", True),
        ("shape", "sizes", True),
        ("    ", "\t", True),
        ("(shape):\n    out,", '(shape: tuple) -> tuple:\n    """Mine."""  # !\n    out,', True),
        ("    return", "    print(out)\n    return", True),
        ("*= size", "*= step", False),
        ("reversed", "sorted", False),
        ("insert", "append", False),
    ],
)
def test_a_shape_ignores_names_and_layout_alone(old, new, is_alike):
    [code] = loops(1, ["f"])
    assert old in code and (shape_of(code) == shape_of(code.replace(old, new))) == is_alike


def test_a_renamed_copy_with_one_other_answer_is_shown_and_keeps_its_marks(tmp_path):
    copy = [code.replace("step", "jump") + "  # <b>" for code in loops(1)[:4]] + loops(2)[4:]
    files = {"ann.ipynb": notebook(*loops(1)), "bo.ipynb": notebook(*copy)}
    assert pairs_of(tmp_path, files | {"cy.ipynb": notebook(*loops(3))}) == ["ann bo"]
    page = text_of(tmp_path / "out" / "pairs.html")
    assert f"4 of {FULL} answers" in page and "jump *= size" in page and "step *= size" in page
    assert "# <b>" in page and "rare answers: 1" in text_of(tmp_path / "out" / "class.html")
    assert set(scores(graded(tmp_path, files)).values()) == {5}


def test_a_helper_counts_as_part_of_its_answer(tmp_path):
    def sent(start, helper):
        calls = [f"def {name}(x):\n    return {helper}(x)" for name in NAMES[:2]]
        return notebook(*loops(start, [helper]), *calls)

    files = {"ann.ipynb": sent(1, "f"), "bo.ipynb": sent(1, "g"), "cy.ipynb": sent(2, "f")}
    assert pairs_of(tmp_path, files) == ["ann bo"]


@pytest.mark.parametrize(
    "data",
    [
        solved(),
        BLANK,
        notebook(*(f"def {name}(x):\n    pass" for name in NAMES)),
        notebook(*(f"def {name}(x):\n    raise NotImplementedError('todo')" for name in NAMES)),
        notebook("def odd_columns(x):\n    return x[..., 1:][..., ::2]"),
    ],
    ids=["the book's", "stubs", "pass", "todo", "one line"],
)
@pytest.mark.parametrize("others", [0, 20])
def test_what_anyone_might_write_makes_no_pair(tmp_path, data, others):
    files = {f"s{n}.ipynb": notebook(*loops(n)) for n in range(others)}
    assert pairs_of(tmp_path, files | {"ann.ipynb": data, "bo.ipynb": data}) == []
    assert not (tmp_path / "out" / "pairs.html").exists()
    listed = "book's exercises) ann ; bo" in text_of(tmp_path / "out" / "class.html")
    assert listed == (data == solved())


def test_what_much_of_the_class_wrote_makes_no_pair(tmp_path):
    files = {f"s{n}.ipynb": notebook(*loops(max(n, 6))) for n in range(20)}
    assert pairs_of(tmp_path, files) == []


def test_a_group_is_one_submission(tmp_path):
    files = {f"{name}.ipynb": notebook(*loops(1)) for name in ("ann", "bo")}
    course = '[[group]]\nmembers = ["ann", "bo"]'
    assert pairs_of(tmp_path, files, course) == []
    assert pairs_of(tmp_path, {"cy.ipynb": notebook(*loops(1))}, course) == ["ann bo cy"]


def test_in_a_large_class_copies_rank_first_and_chance_makes_few_pairs():
    """Each answer is drawn from forms whose popularity falls off as a power of their rank."""
    rng, forms = random.Random(0), range(1, 200)
    weights = [form**-1.5 for form in forms]
    answers = [
        {n: loops(rng.choices(forms, weights)[0], [n])[0] for n in NAMES} for _ in range(500)
    ]
    answers[0] = dict(zip(NAMES, loops(1000)))
    answers[1] = dict(zip(NAMES, loops(1001)))
    answers[2] |= {name: answers[1][name] for name in NAMES[:3]}
    answers[3] |= {name: answers[0][name] for name in NAMES[:4]}
    common = {"label": "", "assignment": "", "max_score": 5, "marks": {}}
    work = [
        (Record(student=Student(str(n)), files=[str(n)], **common), own)
        for n, own in enumerate(answers)
    ]
    course = Course()
    pairs = pairs_among(work, {name: published(course, name) for name in NAMES})
    assert [pair.first + pair.second for pair in pairs[:2]] == [[":0", ":3"], [":1", ":2"]]
    assert len(pairs) <= 4
