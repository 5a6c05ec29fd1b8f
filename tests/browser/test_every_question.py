"""Every question in the chapters, and every form of drill, in the ways that people type answers."""

import ast
import json
import math

import pytest
from bs4 import BeautifulSoup

import stridebook as sb
from stridebook.course import content, notebooks
from stridebook.widgets.script import PROGRAMS, SCRIPT
from tests.browser.answering import AGAIN, RIGHT, WRONG, outcomes
from tests.browser.pages import load

RAISED = {
    RIGHT: ["error", "RuntimeError", "It raises an error.", "it fails"],
    WRONG: ["(2, 3)"],
    AGAIN: ["no", "it does not exist"],
}


def is_numeric(value):
    if isinstance(value, tuple | list):
        return all(map(is_numeric, value))
    return type(value) in (int, float)


def off_by_one(value):
    if isinstance(value, tuple | list):
        return [*value[:-1], off_by_one(value[-1])] if value else [1]
    return value + 1 if abs(value) < 10_000 else 0


def spellings(value):
    """List texts by the outcome that they must have. Of other values, only the exact text."""
    if not is_numeric(value):
        return {RIGHT: [str(value)]}
    text = str(value)
    right, wrong = [text, f" {text} ", f"tensor({text})"], [str(off_by_one(value))]
    if not isinstance(value, tuple | list):
        right += [f"{value:,}", text.replace(".", ","), text.removesuffix(".0"), f"it is {text}"]
    elif value and not any(isinstance(item, tuple | list) for item in value):
        items = [str(item).removesuffix(".0") for item in value]
        right += [between.join(items) for between in (",", ", ", " ", "; ", " and ", " x ")]
        right += [f"torch.Size([{', '.join(items)}])", f"({' '.join(items)})"]
        wrong += [str([*value, 1]), str([list(value)])]
        if list(reversed(value)) != list(value):
            wrong.append(", ".join(reversed(items)))
    else:
        right += [text.replace(",", " "), text.replace("[", "(").replace("]", ")")]
    return {RIGHT: right, WRONG: wrong, AGAIN: ["", "not sure", f"({text}", f"not {text}"]}


def value_of(answer):
    """Read what Python printed. What is not a literal stays as text."""
    try:
        return eval(answer, {"__builtins__": {}, "inf": math.inf})
    except (NameError, SyntaxError):
        return answer


def attempts_at(state):
    """Vary one part at a time, and give the others rightly."""
    last = ast.parse(state["code"]).body[-1].value
    count = len(last.elts) if isinstance(last, ast.Tuple | ast.List) else 1
    if state["raises"]:
        yield from ((o, [text] * count) for o, texts in RAISED.items() for text in texts)
        return
    value = value_of(state["answer"])
    if count > 1 and isinstance(value, str):
        value = [value_of(ast.unparse(item)) for item in ast.parse(value).body[0].value.elts]
    values = value if count > 1 else [value]
    for at, part in enumerate(values):
        ways = spellings(part)
        if isinstance(part, bool):
            ways[WRONG] = [str(not part)]
        for outcome, texts in ways.items():
            for text in texts:
                yield outcome, [*map(str, values[:at]), text, *map(str, values[at + 1 :])]


def questions_in(chapter):
    for cell in notebooks.read(chapter)["cells"]:
        for output in cell.get("outputs", []):
            html = "".join(output.get("data", {}).get("text/html", ""))
            for div in BeautifulSoup(html, "html.parser").select("[data-sb-widget=quiz]"):
                yield json.loads(div["data-state"])


def misjudged(page, kind, attempts):
    assert attempts
    got = outcomes(page, kind, [(state, texts) for state, texts, _ in attempts])
    return [(*each, said) for each, said in zip(attempts, got, strict=True) if each[2] != said]


@pytest.mark.parametrize("chapter", content.notebooks("notebooks"), ids=lambda path: path.stem)
def test_a_chapters_questions(new_page, chapter):
    attempts = [(q, texts, o) for q in questions_in(chapter) for o, texts in attempts_at(q)]
    assert misjudged(load(new_page(), SCRIPT), "quiz", attempts) == []


def test_each_form_of_drill(new_page):
    """Kinds that ask in the same words are marked alike, so one of each answer's type will do."""
    state, samples = sb.drills().state, {}
    for kind in state["kinds"]:
        for question in kind["questions"]:
            answer = question[2]
            samples[kind["ask"], answer if isinstance(answer, str) else type(answer)] = (
                kind,
                question,
            )
    attempts = []
    for kind, question in samples.values():
        answer = question[2]
        if kind["choices"]:
            ways = {RIGHT: [answer], WRONG: [c for c in kind["choices"] if c != answer]}
        else:
            ways = RAISED if answer == "error" else spellings(answer)
        alone = state | {"kinds": [kind | {"questions": [question]}]}
        attempts += [(alone, [text], o) for o, texts in ways.items() for text in texts]
    assert misjudged(load(new_page(), PROGRAMS), "drills", attempts) == []
