"""A mark depends on the work and the course file: not on a flag left out, a pause or the load."""

import signal
import subprocess
import sys
import time

import pytest

from stridebook import catalog
from stridebook.course.content import ROOT
from stridebook.errors import UserError
from stridebook.execution.judging import judge_programs
from stridebook.execution.program import Program
from stridebook.execution.runner import Runner
from stridebook.kernels import has_triton
from stridebook.teaching.course_file import Course
from stridebook.teaching.handout import write_handout
from tests.teaching.marked import graded
from tests.teaching.submissions import (
    HW,
    IMPORTS,
    RIGHT,
    grades,
    notebook,
    page_of,
    write_folder,
)

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="stops and pins processes")
KERNEL = """
@triton.jit
def odd(source, target, count, BLOCK: tl.constexpr):
    at = tl.arange(0, BLOCK)
    tl.store(target + at, tl.load(source + 2 * at + 1, at < count), at < count)

taken = torch.empty(3)
odd[(1,)](torch.arange(6.0), taken, 3, 4)
"""


def after(*lines):
    """A right answer, which does these things at its first call."""
    body = "".join(f"        {line}\n" for line in lines)
    head = "def odd_columns(x, first=[True]):\n    if first and first.pop():\n"
    return f"{head}{body}    return x[..., 1::2]"


def test_a_time_limit_is_kept_until_another_is_given(tmp_path, run):
    spinning = after("end = time.process_time() + 0.5", "while time.process_time() < end: pass")
    write_folder(tmp_path, {"in/ann.ipynb": notebook("import time", spinning)})
    for flags, mark in [(["--timeout", 0.2], "0"), ([], "0"), (["--timeout", 20], "1"), ([], "1")]:
        said = run("grade", tmp_path / "in", "--out", tmp_path / "out", *flags)
        assert grades(tmp_path / "out")["ann"]["score"] == mark
        assert f"Run this time: {int(bool(flags))}" in said


def test_a_flag_cannot_overrule_the_course_files_time_limit(tmp_path):
    with pytest.raises(UserError, match="`timeout` is 9"):
        graded(tmp_path, {"ann.ipynb": RIGHT}, course="timeout = 9\n" + HW, timeout=20)


def verdict_on(*cells, seconds):
    exercises = [catalog.find("odd_columns")]
    jobs = [(None, Program.read("a.ipynb", notebook(*cells)), exercises)]
    [(_, result)] = judge_programs(jobs, exercises, 1, Runner(False, seconds))
    return result.verdicts["odd_columns"]


@pytest.mark.parametrize("is_in_the_answer", [True, False])
def test_a_wait_that_happens_only_once_costs_nothing(tmp_path, is_in_the_answer):
    seen = str(tmp_path / "seen")
    stall = f"os.path.exists({seen!r}) or (os.mkdir({seen!r}), time.sleep(99))"
    cells = [after(stall)] if is_in_the_answer else [f"needed = {stall}", after("needed")]
    assert (
        verdict_on("import os, time", *cells, seconds=0.5).passed and (tmp_path / "seen").exists()
    )


@linux_only
def test_a_busy_machine_costs_nothing():
    """The answer shares a core with a loop that has priority, so it outlasts its waiting time."""
    answer = after(
        "os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])",
        "while not os.fork():\n            while True: pass",
        "os.nice(17)",
        "end = time.process_time() + 0.05",
        "while time.process_time() < end: pass",
    )
    assert verdict_on("import os, time", answer, seconds=0.3).passed


@linux_only
def test_a_grader_that_is_stopped_and_continued_gives_the_mark(tmp_path):
    """Each run of the answer is held up by a stop that is longer than its waiting time."""
    asks = tmp_path / "asks"
    answer = after(
        f"open({str(asks)!r}, 'w').close()",
        f"while os.path.exists({str(asks)!r}): time.sleep(0.02)",
    )
    write_folder(tmp_path, {"in/ann.ipynb": notebook("import os, time", answer)})
    command = ["grade", "in", "--out", "out", "--timeout", "0.5", "--no-sandbox"]
    with subprocess.Popen([sys.executable, "-m", "stridebook", *command], cwd=tmp_path) as grader:
        while grader.poll() is None:
            if asks.exists():
                grader.send_signal(signal.SIGSTOP)
                time.sleep(2)
                grader.send_signal(signal.SIGCONT)
                time.sleep(0.3)
                asks.unlink()
            time.sleep(0.02)
    assert grades(tmp_path / "out")["ann"]["score"] == "1"


def test_whatever_a_chapter_imports_an_answer_can(tmp_path, run):
    lines = [line for line in IMPORTS if has_triton() or "import triton" not in line]
    start = "from stridebook.kernels import start_triton; start_triton()"
    files = {f"{n}.ipynb": notebook(after(start, line)) for n, line in enumerate(lines)}
    files["all.ipynb"] = notebook(start, *lines, after(*lines))
    if has_triton():
        files["kernel.ipynb"] = notebook(start, *lines, KERNEL, after("assert taken.sum() == 9"))
    run("grade", write_folder(tmp_path / "in", files), "--out", tmp_path / "out")
    rows = grades(tmp_path / "out")
    assert len(rows) == len(files) > 20
    assert [page_of(tmp_path / "out", name) for name, r in rows.items() if r["score"] != "1"] == []


def test_editing_a_module_that_an_own_exercise_imports_reruns_it(tmp_path, run):
    own = (ROOT / "examples" / "own_exercises.py").read_text().replace("row[-1]", "pick(row)")
    files = {"own.py": b"from picking import pick\n" + own.encode()}
    files |= {"picking.py": b"def pick(row):\n    from place import AT\n    return row[AT]"}
    files |= {"in/ann.py": b"def last_column(x):\n    return x[:, -1]"}
    write_folder(tmp_path, files)
    for place, mark in [("0", "0"), ("-1", "2")]:
        (tmp_path / "place.py").write_text(f"AT = {place}")
        run("grade", tmp_path / "in", "--out", tmp_path / "out", "--exercises", tmp_path / "own.py")
        assert grades(tmp_path / "out")["ann"]["score"] == mark


def test_a_drive_that_would_fail_right_answers_in_the_worker_is_refused(tmp_path, run):
    own = b"""from stridebook.checking import exercise
SCALE = 3
def drive(answer, x):
    class Settings:
        scale = SCALE
    return answer(x) * Settings.scale
@exercise(lambda draw: (draw.tensor(2),), drive=drive)
def negated(x):
    return -x
"""
    write_folder(tmp_path, {"own.py": own, "in/ann.py": b"def negated(x):\n    return -x"})
    options = ["--out", tmp_path / "out", "--exercises", tmp_path / "own.py"]
    assert "'SCALE' is not defined" in run("grade", tmp_path / "in", *options, status=1)


def test_a_handout_that_would_need_the_instructors_modules_is_refused(tmp_path):
    own = """from stridebook.checking import exercise
from calling import call
def drive(answer, x):
    return call(answer, x)
@exercise(lambda draw: (draw.tensor(2),), drive=drive)
def same(x):
    return x
"""
    write_folder(
        tmp_path, {"own.py": own.encode(), "calling.py": b"def call(f, x):\n    return f(x)"}
    )
    with pytest.raises(UserError, match=r"cannot be handed out.*calling"):
        write_handout("own", tmp_path, Course(None, [tmp_path / "own.py"]))
