"""Write an assignment as one notebook for students, and another with its model answers."""

import ast
import inspect
import re
import sys
from itertools import takewhile
from pathlib import Path
from unittest.mock import patch

from stridebook.catalog.imports import is_own_module
from stridebook.checking import Exercise
from stridebook.checking.sealed import seal, unseal
from stridebook.checking.validation import validate
from stridebook.course import notebooks
from stridebook.course.content import ROOT
from stridebook.course.notebooks import Cell, Notebook, checked_name, code_cell, markdown_cell
from stridebook.errors import UserError
from stridebook.execution.reading import MAX_CODE
from stridebook.owned import earlier, owned_file
from stridebook.teaching.course_file import Course
from stridebook.teaching.solutions import absent_helpers, solutions_of
from stridebook.teaching.tables import in_points, number
from stridebook.teaching.written import question_cells

VERSION = 1
IMPORTS = ["import math", "import torch", "import stridebook as sb"]
INTRODUCTION = (
    "Run the first two cells of code. Then replace each `raise NotImplementedError` with your "
    "answer, and keep the function's name. The cell below an answer checks it. Before you send "
    "this file in, restart the kernel, run every cell, and save. Answers are marked by the same "
    "checks, on other inputs of the same kinds."
)
ON_WRITING = (
    "Written questions are marked by hand. Keep their headings, and send the notebook itself "
    "(`.ipynb`): your answers are not read from a script or a PDF."
)


def write_handout(assignment: str, out: Path, course: Course) -> Path:
    """Write the notebook, and return its path. An unsound exercise raises UserError."""
    course.require_assignment(assignment)
    if not course.points(assignment) and not course.questions(assignment):
        raise UserError(f"{assignment} has no exercises or written questions to hand out.")
    return _write(out, assignment, _notebook(assignment, course))


def write_model_answers(assignment: str, out: Path, course: Course) -> Path:
    """Write the solutions and explanations of an assignment's exercises that are the book's."""
    course.require_assignment(assignment)
    imports, cells, defined = list(IMPORTS), [], set[str]()
    for name in course.points(assignment):
        chapter = course.source_of(name)
        if name in course.own_versions() or not (program := solutions_of(chapter)):
            continue
        task, _, needed = _books_task(chapter, name)
        imports += needed
        answer = program.with_helpers(program.answer(name) or "", apart_from=defined)
        cells += [markdown_cell(task), code_cell(answer), code_cell(f"sb.check({name})")]
        cells += _explanations(chapter, name)
        defined.add(name)
    if not cells:
        raise UserError(f"{assignment} has none of the book's exercises, so no model answers.")
    title = markdown_cell(f"# Model answers for {assignment}")
    notebook = notebooks.new_notebook([title, code_cell("\n".join(dict.fromkeys(imports))), *cells])
    return _write(out, f"{assignment}-model-answers", notebook)


def _write(out: Path, name: str, notebook: Notebook) -> Path:
    path = out / (re.sub(r'[\\/:*?"<>|\0-\x1f]|^\.', "-", name) + ".ipynb")
    with owned_file(path, earlier.is_handout) as write:
        write(notebooks.text_of(notebook).encode())
    return path


def _notebook(assignment: str, course: Course) -> Notebook:
    points, own = course.points(assignment), course.own_versions()
    absent = absent_helpers(course, assignment)
    imports, tasks, sealed = list(IMPORTS), [], []
    for name, worth in points.items():
        if name in own:
            sealed.append(_sealed(course.exercises[name]))
            task, stub = _own_task(course.exercises[name])
        else:
            task, stub, needed = _books_task(course.source_of(name), name)
            imports += needed
        if name in absent:
            helpers = ", ".join(f"`{helper}`" for helper in absent[name])
            task += (
                f"\n\nThis assignment does not have {helpers}. Write any that you need above it."
            )
        heading, _, text = task.partition("\n")
        tasks.append(markdown_cell(f"{heading} ({in_points(worth)})\n{text}"))
        tasks.append(code_cell(stub, metadata={"tags": ["answer"]}))
        tasks.append(code_cell(f"sb.check({name})  # stuck? run sb.hint({name})"))
    receiving = (
        "# This cell sets up the checks. Run it, and leave it as it is.\n"
        "from stridebook.catalog import receive\n\n"
        f"receive({assignment!r}, {list(points)!r}, {sealed!r})"
    )
    if len(receiving) > MAX_CODE // 2:
        raise UserError("The cases of your own exercises are too large to hand out. Draw smaller.")
    cells = [
        markdown_cell(text)
        for q in course.questions(assignment).values()
        for text in question_cells(assignment, q.name, q.prompt, q.points)
    ]
    opening = [f"# {assignment}", _deadline(assignment, course), ON_WRITING if cells else ""]
    if points:
        opening[2:2] = [INTRODUCTION]
        opening.append(_how_to_install(course.install_from))
        cells = [
            code_cell("\n".join(dict.fromkeys(imports))),
            code_cell(receiving, metadata={"jupyter": {"source_hidden": True}}),
            *tasks,
            markdown_cell(_what_a_task_means()),
            *cells,  # last, so that whatever a student adds at the end reaches the marker
        ]
    cells.insert(0, markdown_cell("\n\n".join(filter(None, opening))))
    return notebooks.new_notebook(cells, stridebook={"version": VERSION, "assignment": assignment})


def _deadline(assignment: str, course: Course) -> str:
    """State when it is due, and what lateness costs. Either may be unset."""
    plan, sentences = course.plan(assignment), []
    if plan.due:
        zone = plan.due.tzname() or (f"{course.zone} time" if course.zone else "")
        sentences.append(f"Due {plan.due:%Y-%m-%d %H:%M} {zone}".strip() + ".")
    if plan.late_percent_per_day and plan.late_percent_limit:
        limit = f", up to {number(plan.late_percent_limit)}% in all"
        sentences.append(
            f"Late work loses {number(plan.late_percent_per_day)}% of the assignment's "
            f"{in_points(course.worth(assignment))} for each day or part of a day"
            f"{limit if plan.late_percent_limit < 100 else ''}."
        )
    return " ".join(sentences)


def _how_to_install(source: str | None) -> str:
    """The package is not on PyPI, so it is never asked for by its bare name."""
    opening = "If `import stridebook` fails, run this in a new cell, and then restart the kernel"
    if source:
        return f'{opening}:\n\n```text\n%pip install "stridebook[chapters] @ {source}"\n```'
    return (
        f"{opening}. For `FOLDER`, put the path of the copy of the book's repository that your "
        'instructor provides:\n\n```text\n%pip install "FOLDER[chapters]"\n```'
    )


def _books_task(chapter: str, name: str) -> tuple[str, str, list[str]]:
    """Its text, its stub and its chapter's imports."""
    cells = notebooks.read(ROOT / "exercises" / f"{chapter}.ipynb")["cells"]
    at = next(n for n, cell in enumerate(cells) if checked_name(cell) == name)
    task = next(cell for cell in cells[at::-1] if cell["cell_type"] == "markdown")
    first = next(cell for cell in cells if cell["cell_type"] == "code")
    imports = [ast.unparse(statement) for statement in ast.parse(first["source"]).body]
    return _without_links(task["source"]), cells[at - 1]["source"], imports


def _explanations(chapter: str, name: str) -> list[Cell]:
    cells = notebooks.read(ROOT / "solutions" / f"{chapter}.ipynb")["cells"]
    at = next(n for n, cell in enumerate(cells) if checked_name(cell) == name)
    found = []
    for cell in takewhile(lambda cell: "explanation" in notebooks.tags(cell), cells[at + 1 :]):
        is_code, text = cell["cell_type"] == "code", cell["source"]
        found.append(code_cell(text) if is_code else markdown_cell(_without_links(text)))
    return found


def _own_task(exercise: Exercise) -> tuple[str, str]:
    """The task is the reference's docstring."""
    parts = [f"## `{exercise.name}`", inspect.getdoc(exercise.reference) or ""]
    if exercise.rules:
        parts.append(f"**Rules:** {'; '.join(map(str, exercise.rules))}.")
    parameters = []
    for parameter in inspect.signature(exercise.reference).parameters.values():
        try:
            default = ast.literal_eval(repr(parameter.default))
        except (ValueError, SyntaxError):
            default = parameter.empty
        parameters.append(parameter.replace(annotation=parameter.empty, default=default))
    stub = f"def {exercise.name}{inspect.Signature(parameters)}:\n    raise NotImplementedError"
    return "\n\n".join(filter(None, parts)), stub


def _sealed(exercise: Exercise) -> str:
    validate(exercise)
    try:
        text = seal(exercise)
        # Students do not have the modules that the instructor's file imports.
        with patch.dict(sys.modules, dict.fromkeys(filter(is_own_module, sys.modules))):
            unseal(text)
    except Exception as error:
        raise UserError(f"The exercise {exercise.name} cannot be handed out: {error}.") from error
    return text


def _what_a_task_means() -> str:
    guide = (ROOT / "book" / "practising.md").read_text(encoding="utf-8")
    heading = "## What a task means"
    return _without_links(heading + guide.partition(heading)[2].partition("\n## ")[0]).strip()


def _without_links(text: str) -> str:
    """The handout travels alone, so links into the book would lead nowhere."""
    return re.sub(r"\[([^\[\]]+)\]\((?!https?:)[\w./#-]*(?:\.ipynb|\.md|#)[\w#-]*\)", r"\1", text)
