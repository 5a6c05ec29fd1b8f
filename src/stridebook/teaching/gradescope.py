"""Write a Gradescope autograder, and be the program that it runs."""

import io
import json
import os
import sys
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from stridebook.catalog.imports import own_modules
from stridebook.checking import Judge
from stridebook.checking.validation import require_sound
from stridebook.course import requirements
from stridebook.errors import UserError
from stridebook.execution.judging import Judgement, judge_programs, require_portable
from stridebook.execution.limits import SECONDS
from stridebook.execution.runner import Runner
from stridebook.execution.sandbox import require_sandbox
from stridebook.files import files_in
from stridebook.owned import earlier, owned_file
from stridebook.owned.ignoring import ignore_in_git
from stridebook.teaching.attempts import attempts_among, choose, fitting
from stridebook.teaching.course_file import Course
from stridebook.teaching.download import Download
from stridebook.teaching.people import Student
from stridebook.teaching.sites import Origin
from stridebook.teaching.store import new_seed
from stridebook.teaching.tables import in_points, number

_TEMPLATES = Path(__file__).with_name("templates")


def write_autograder(
    assignment: str, out: Path, course: Course, seed: int | None = None, sandbox: bool = True
) -> None:
    """Write the zip. It carries this very library, so marks on Gradescope are those of `grade`."""
    course.require_assignment(assignment)
    if not course.points(assignment):
        raise UserError(f"{assignment} has no exercises, so an autograder has nothing to mark.")
    seed = new_seed() if seed is None else seed
    for name in course.points(assignment).keys() & course.own_versions().keys():
        judge = Judge(course.exercises[name], seed)
        require_sound(judge)
        require_portable(judge)
    settings = {
        "version": 1,
        "assignment": assignment,
        "points": course.points(assignment),
        "written": {q.name: q.points for q in course.questions(assignment).values()},
        "seed": seed,
        "sandbox": sandbox,
        "timeout": course.timeout or SECONDS,
    }
    with owned_file(out, earlier.is_autograder) as write:
        ignore_in_git(out.parent, [out.name, f".{out.name}.written.json"], is_shared=True)
        write(_zipped(settings, course))


def _zipped(settings: dict[str, Any], course: Course) -> bytes:
    package = Path(__file__).parent.parent
    extras = requirements.of_extra("chapters") + requirements.of_extra("triton")
    packages = map(requirements.name_of, requirements.of_core() + extras)
    with ZipFile(packed := io.BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name in ("setup.sh", "run_autograder"):
            script = ZipInfo(name)
            script.create_system, script.external_attr = 3, 0o100755 << 16  # executable, on Unix
            archive.writestr(script, (_TEMPLATES / name).read_bytes())
        archive.writestr("settings.json", json.dumps(settings, indent=1))
        archive.writestr("requirements.txt", "".join(map(_pinned, packages)))
        archive.writestr("torch.txt", _pinned("torch"))
        for path in sorted([*package.rglob("*.py"), *package.glob("*.toml")]):
            if package / "content" not in path.parents:
                archive.write(path, path.relative_to(package.parent))
        own = {f"exercises/{path.name}": path for path in course.exercise_files}
        for path in course.exercise_files:
            own |= own_modules(path)  # at the top, which is on the autograder's path
        for name, path in own.items():
            archive.write(path, name)
    return packed.getvalue()


def _pinned(package: str) -> str:
    try:
        return f"{package}=={version(package).partition('+')[0]}\n"
    except PackageNotFoundError:  # some are only for Linux
        return f"{package}\n"


def results(root: Path) -> dict[str, Any]:
    """Mark the submission under `root`, which is /autograder on the service.

    If the autograder itself fails there is no score, and Gradescope reports it as failed.
    """
    try:
        return _results(root)
    except (ValueError, OSError) as error:
        told = "This is not a mark: the autograder could not run. Please tell your instructor."
        return {"output": f"{told}\n{error}", "output_format": "text"}


def _results(root: Path) -> dict[str, Any]:
    settings = json.loads((root / "source" / "settings.json").read_bytes())
    if settings["sandbox"]:
        require_sandbox()
    title, points = settings["assignment"], settings["points"]
    pending = _on_written_questions(root, settings)
    course = Course(None, sorted((root / "source" / "exercises").glob("*.py")))
    sent = Download()
    for file in files_in(root / "submission"):
        if not file.is_clutter:
            sent.add(sent.open(file), Origin(Student(""), file.parts))
    if not (files := fitting(sent.files, title, points)):
        faults = [f"{f.path} {f.problem or 'has none of its exercises'}." for f in sent.files]
        output = "\n".join(
            [f"No file here answers {title}. Please send it again.", *faults, *pending]
        )
        return {"score": 0, "output": output, "output_format": "text"}

    drop_root = not settings["sandbox"] and os.geteuid() == 0
    if drop_root:  # students' code then runs as nobody, who may not read the seed
        (root / "source").chmod(0o700)
    runner = Runner(settings["sandbox"], settings.get("timeout", SECONDS), drop_root=drop_root)
    exercises, load = [course.exercises[name] for name in points], sent.code.__getitem__
    programs = [
        (a, a.program(load), exercises) for a in attempts_among(files, sent.files, points, load)
    ]
    judged = dict(judge_programs(programs, exercises, settings["seed"], runner))
    choice = choose(judged, files, points)
    tests: dict[str, dict[str, Any]] = {}
    notes = list(pending)
    for attempt, names in choice.counted.items():
        notes += [f"Graded {attempt.file.path}.", *judged[attempt].notes]
        tests |= {name: _test(name, points[name], judged[attempt]) for name in names}
    text = "\n".join([*notes, choice.note]).strip()
    return {"tests": [tests[name] for name in points], "output": text, "output_format": "text"}


def _on_written_questions(root: Path, settings: dict[str, Any]) -> list[str]:
    """Say that they are pending. Raises UserError if the score would pass for the whole mark.

    Gradescope's `total_points` includes the questions that are set up for manual grading.
    """
    if not (written := settings.get("written")):
        return []
    metadata = json.loads((root / "submission_metadata.json").read_bytes())
    total = float(metadata["assignment"]["total_points"])
    worth = sum([*settings["points"].values(), *written.values()])
    questions = ", ".join(f"{name} ({in_points(points)})" for name, points in written.items())
    if round(total, 2) < round(worth, 2):
        raise UserError(
            f"The assignment is worth {in_points(worth)}, but {number(total)} on Gradescope. "
            f"Enable manual grading there, and give its outline: {questions}."
        )
    return [f"This score is for the exercises alone. Pending, to be marked by hand: {questions}."]


def _test(name: str, points: float, result: Judgement) -> dict[str, Any]:
    verdict = result.verdicts[name]
    return {
        "name": name,
        "score": points if verdict.passed else 0,
        "max_score": points,
        "status": "passed" if verdict.passed else "failed",
        "output": f"{verdict}\n{result.obstacles.get(name, '')}".strip(),
        "output_format": "text",
    }


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    text = json.dumps(results(folder))
    (folder / "results").mkdir(exist_ok=True)
    (folder / "results" / "results.json").write_text(text, encoding="utf-8")
