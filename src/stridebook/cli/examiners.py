"""The command that sets an exam."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, echo

from stridebook.cli.errors import plain_errors
from stridebook.errors import UserError

if TYPE_CHECKING:
    from stridebook.teaching.exams.choosing import Choice

GUESSABLE = 10**9
LONGEST_TITLE = 100


@plain_errors()
def exam(
    out: Annotated[Path, Option(help="The folder for the papers and their key.")] = Path("exam"),
    chapters: Annotated[str | None, Option(help="Such as 1,2,5 or 0-8.  [default: all]")] = None,
    papers: Annotated[
        int | None, Option(min=1, max=5000, help="[default: one for each student, or 30]")
    ] = None,
    questions: Annotated[
        int | None, Option(min=1, max=90, help="On each paper.  [default: 12]")
    ] = None,
    seed: Annotated[
        int | None, Option(help="Draws the questions.  [default: a secret one, stored]")
    ] = None,
    roster: Annotated[Path | None, Option(help="A CSV file of names to print.")] = None,
    title: Annotated[str | None, Option(help="Printed on every page.")] = None,
    minutes: Annotated[int | None, Option(min=0, max=999, help="The time allowed.")] = None,
    kinds: Annotated[str | None, Option(help="Ask only these kinds of question.")] = None,
    drop: Annotated[str | None, Option(help="Leave out these kinds of question.")] = None,
    optional: Annotated[
        bool | None, Option(help="Ask about sections marked Optional too.", show_default=False)
    ] = None,
    list_kinds: Annotated[
        bool, Option("--list-kinds", help="Show an example of each kind, and write nothing.")
    ] = False,
) -> None:
    """Write a different paper for each student, their key, and pools for Moodle and Canvas.

    On a second run into a folder, options that are left out stay as they were.
    """
    from stridebook.teaching.exams.choosing import Choice, read_chapters, read_kinds, usual_choice
    from stridebook.teaching.exams.folder import Request, write_exam
    from stridebook.teaching.roster import Roster

    choice = Choice(
        None if chapters is None else read_chapters(chapters),
        None if kinds is None else read_kinds(kinds),
        None if drop is None else read_kinds(drop),
        optional,
    )
    if list_kinds:
        _list_kinds(choice.after(usual_choice()))
        return
    if title and len(title) > LONGEST_TITLE:
        raise UserError(f"--title takes at most {LONGEST_TITLE} characters.")
    listed = Roster(roster) if roster else None
    students = listed.students if listed else []
    request = Request(choice, questions, papers, seed, title, minutes, students)
    made, seed_was_stored, replaced, new = write_exam(out, request)
    if listed and listed.notice:
        echo(listed.notice)
    sizes = f"Papers: {len(made.papers)}. Questions: {len(made.papers[0].questions)}."
    echo(f"Exam {made.code}. {sizes} Chapters: {', '.join(map(str, made.chapters))}.")
    if len(new) == len(made.papers):
        echo(f"Every paper differs from those that were in {out}.")
    elif new:
        echo(f"New to print: {', '.join(f'{p.code} {p.sitter.name}'.strip() for p in new)}.")
    elif seed_was_stored:
        echo(f"It has the questions that {out} had. For new ones, choose another --out.")
    if abs(made.seed) < GUESSABLE:
        echo("A student could guess so short a seed. One drawn without --seed is safe.")
    if repeats := made.repeated_papers():
        echo(f"Papers that repeat an earlier one: {repeats}. Ask more questions to avoid that.")
    if replaced:
        echo(f"This changes or drops papers that were in {out}. They are kept in {replaced}.")
    echo(f"To print:  {out / 'papers.html'}")
    echo(f"To mark:   {out / 'key.html'}")
    echo(f"To import: {out / 'moodle.xml'}, {out / 'canvas.zip'}")
    echo(f"The seed is in {out / 'questions.json'}. Show students nothing but the papers.")


def _list_kinds(choice: "Choice") -> None:
    from textwrap import indent

    from stridebook.questions import Dealer
    from stridebook.sections import SECTIONS

    for question in Dealer("examples").deal(choice.on_offer()):
        why = choice.why_left_out(question.kind)
        note = f" [not asked: {why}]" if why else ""
        echo(f"{question.kind.name}: {SECTIONS[question.kind.section]}{note}")
        picture = "".join(f"\n{row}" for row in question.picture)
        echo(indent(f"{question.code}\n{question.ask}{picture}\n", "    "))
