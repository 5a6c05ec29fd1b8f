"""Each file's key, against torch's answer to the question as that file words it."""

import re
import zipfile
from itertools import chain
from xml.etree import ElementTree

import pytest
import torch
from bs4 import BeautifulSoup

from stridebook.questions import KINDS
from tests.exams.reading import solve

QTI = {"": "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"}
POOL = 4
CLOZE_PART = r"\{(\d+):(NM|MC):([^}]+)\}"


def html(text):
    return BeautifulSoup(text, "html.parser")


def test_thousands_of_printed_questions(exam, tmp_path):
    _, record = exam(tmp_path, f"--papers 60 --questions {len(KINDS)} --optional --seed 1")
    papers, key = (html((tmp_path / name).read_bytes()) for name in ("papers.html", "key.html"))
    assert [h2.text for h2 in papers("h2")] == [h2.text for h2 in key("h2")]
    worked = [solve(row) for row in papers("tr", class_="row")]
    assert len(worked) > 3000
    assert worked == [cell.text for cell in key("td", class_="answer")]

    assert {row["kind"] for row in record["questions"]} == set(KINDS)
    for row, answer in zip(record["questions"], worked, strict=True):
        exec(row["code"], names := {"torch": torch})
        try:
            found = eval(row["expression"], names)
        except RuntimeError:
            found = "error"
        assert found == row["answer"]
        assert str(found) == answer.replace("(", "[").replace(")", "]")


def moodle_pools(folder):
    """For each category, its questions."""
    pools = []
    for question in ElementTree.parse(folder / "moodle.xml").getroot():
        if question.get("type") == "category":
            assert question.findtext("category/text").startswith("$course$/top/Exam ")
            pools.append([])
        else:
            pools[-1].append(question)
    return pools


def canvas_pools(folder):
    with zipfile.ZipFile(folder / "canvas.zip") as archive:
        manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
        quiz = ElementTree.fromstring(archive.read(manifest.find(".//{*}file").get("href")))
    idents = [item.get("ident") for item in quiz.iterfind(".//item", QTI)]
    assert len(set(idents)) == len(idents)
    pools = []
    for group in quiz.iterfind("assessment/section/section", QTI):
        assert group.findtext(".//selection_number", None, QTI) == "1"
        pools.append([canvas_question(item) for item in group.iterfind("item", QTI)])
    return pools


def canvas_question(item):
    labels = item.iterfind(".//render_choice/response_label", QTI)
    choices = {label.get("ident"): label.findtext(".//mattext", None, QTI) for label in labels}
    kind = "multiple_choice_question" if choices else "short_answer_question"
    assert item.findtext(".//fieldentry", None, QTI) == kind
    scoring = item.iterfind(".//respcondition[setvar='100']//varequal", QTI)
    right = [choices[test.text] if choices else test.text for test in scoring]
    return item.findtext("presentation/material/mattext", None, QTI), [*choices.values()], right


@pytest.fixture(scope="module")
def folder(exam, tmp_path_factory):
    out = tmp_path_factory.mktemp("exam")
    exam(out, f"--papers {POOL} --questions {len(KINDS)} --optional --seed 2")
    return out


def numbers_in(text):
    return re.findall(r"-?\d+", text)


def cloze_mark(text, typed):
    """Moodle's rule: each part that is right earns its weight, out of the sum of the weights."""
    parts = re.findall(CLOZE_PART, text)
    earned = 0
    for (weight, _, answers), given in zip(parts, typed, strict=True):
        [right] = [answer[1:] for answer in answers.split("~") if answer.startswith("=")]
        earned += int(weight) * (given == right)
    return earned / sum(int(weight) for weight, _, _ in parts)


def test_moodle_gives_the_whole_mark_to_the_right_answer_alone(folder):
    pools = moodle_pools(folder)
    assert [len(pool) for pool in pools] == [POOL] * len(KINDS)
    for question in chain(*pools):
        text = question.findtext("questiontext/text")
        answer = solve(html(text))
        if question.get("type") != "cloze":
            assert [a.findtext("text") for a in question.findall("*[@fraction='100']")] == [answer]
            assert (question.get("type") == "numerical") == bool(re.fullmatch(r"-?\d+", answer))
            continue
        needed = numbers_in(answer)
        has_a_menu = "the strides of" not in text
        if has_a_menu:
            needed.insert(0, str(len(needed)) if needed else "it raises an error")
        spare = ["0"] * (7 - len(needed)) if has_a_menu else []
        assert cloze_mark(text, needed + spare) == 1
        for at in range(len(needed)):
            assert cloze_mark(text, [*needed[:at], "77777", *needed[at + 1 :], *spare]) < 1


def test_moodles_boxes_do_not_give_a_length_away(folder):
    seen = set()
    for question in chain(*moodle_pools(folder)):
        text = question.findtext("questiontext/text")
        if re.search("the shape of|are the elements of", text):
            menu, *boxes = (part[2].replace("=", "") for part in re.findall(CLOZE_PART, text))
            seen.add((menu, *(max(map(len, box.split("~"))) for box in boxes)))
    assert len(seen) == 1


def test_canvas_accepts_the_right_answer_and_no_other(folder):
    pools = canvas_pools(folder)
    assert [len(pool) for pool in pools] == [POOL] * len(KINDS)
    for text, choices, right in chain(*pools):
        answer = solve(html(text))
        assert right[0] == answer
        if choices:
            assert right == [answer] and len(choices) > 2
        elif answer[0] in "([":
            assert all(numbers_in(spelling) == numbers_in(answer) for spelling in right)


def test_canvas_accepts_the_ordinary_spellings_of_a_shape(folder):
    shapes = [right for text, _, right in chain(*canvas_pools(folder)) if "the shape of" in text]
    right = next(right for right in shapes if len(numbers_in(right[0])) == 3)
    typed = "(A, B, C)|(A,B, C)|A,B, C|[A, B, C]|A,B,C|A B C|AxBxC|A × B × C|torch.Size([A, B, C])"
    sizes = str.maketrans(dict(zip("ABC", numbers_in(right[0]))))
    assert set(typed.translate(sizes).split("|")) <= set(right)
