"""Write a Gradescope autograder, and be the program that it runs."""

import json
import sys
from importlib.metadata import version
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from stridebook.grading.files import files_in
from stridebook.grading.intake import attempts_of
from stridebook.grading.marking import mark
from stridebook.grading.naming import Origin, Student
from stridebook.grading.running.runner import Runner, require_sandbox
from stridebook.grading.settings import Course
from stridebook.grading.store import new_seed

# All that grading imports, and the libraries that the chapters invite students to use.
PACKAGES = "numpy msgspec cloudpickle ipython einops opt_einsum jaxtyping beartype safetensors"
_TEMPLATES = Path(__file__).with_name("templates")


def write_autograder(
    assignment: str, out: Path, course: Course, seed: int | None = None, sandbox: bool = True
) -> None:
    """The zip carries this very library, so marks on Gradescope are those of `grade`."""
    if assignment not in course.assignments:
        raise ValueError(
            f"No assignment is called {assignment!r}: {', '.join(course.assignments)}."
        )
    settings = {
        "version": 1,
        "assignment": assignment,
        "points": course.points(assignment),
        "seed": new_seed() if seed is None else seed,
        "sandbox": sandbox,
    }
    pins = "".join(f"{name}=={version(name)}\n" for name in PACKAGES.split())
    package = Path(__file__).parent.parent
    with ZipFile(out, "w", ZIP_DEFLATED) as archive:
        for name in ("setup.sh", "run_autograder"):
            script = ZipInfo(name)
            script.create_system, script.external_attr = 3, 0o100755 << 16  # executable, on Unix
            archive.writestr(script, (_TEMPLATES / name).read_bytes())
        archive.writestr("settings.json", json.dumps(settings, indent=1))
        archive.writestr("requirements.txt", pins + "pyseccomp\n")
        archive.writestr("torch.txt", f"torch=={version('torch').partition('+')[0]}\n")
        for path in sorted(package.rglob("*.py")):
            archive.write(path, path.relative_to(package.parent))
        for path in course.exercise_files:
            archive.write(path, f"exercises/{path.name}")


def results(root: Path) -> dict[str, Any]:
    """Gradescope's results for the submission under `root`, which is /autograder on the service."""
    settings = json.loads((root / "source" / "settings.json").read_bytes())
    if settings["sandbox"]:
        require_sandbox()
    title = settings["assignment"]
    known = Course(None, sorted((root / "source" / "exercises").glob("*.py"))).assignments
    files = files_in(root / "submission")
    attempts = [a for file in files for a in attempts_of(file, Origin(Student("")), known)]
    fitting = [attempt for attempt in attempts if attempt.assignment == title]
    if not fitting:
        faults = (f"{a.file.path} {a.problem or f'answers {a.assignment}'}." for a in attempts)
        output = "\n".join([f"No file here answers {title}. Please send it again.", *faults])
        return {"score": 0, "output": output, "output_format": "text"}
    latest = max(fitting, key=lambda attempt: attempt.recency)
    counted = [exercise for exercise in known[title] if exercise.name in settings["points"]]
    runner = Runner(settings["sandbox"])
    [(_, result)] = mark([(None, latest.program(), counted)], counted, settings["seed"], runner)
    tests = [
        {
            "name": name,
            "score": settings["points"][name] * verdict.passed,
            "max_score": settings["points"][name],
            "status": "passed" if verdict.passed else "failed",
            "output": str(verdict),
            "output_format": "text",
        }
        for name, verdict in result.verdicts.items()
    ]
    output = "\n".join([f"Graded {latest.file.path}.", *result.notes])
    return {"tests": tests, "output": output, "output_format": "text"}


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    text = json.dumps(results(folder))
    (folder / "results").mkdir(exist_ok=True)
    (folder / "results" / "results.json").write_text(text, encoding="utf-8")
