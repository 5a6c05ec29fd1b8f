"""Audit a whole script, or a notebook's cell."""

import ast
import runpy
import sys
import traceback
from pathlib import Path
from typing import Any

from stridebook.auditing.report import Report
from stridebook.auditing.watching import audit


def audit_script(script: Path, arguments: list[str]) -> tuple[Report, int]:
    """Run a script as `python` would. Returns the report and the script's exit status."""
    sys.argv = [str(script), *arguments]
    sys.path.insert(0, str(script.resolve().parent))
    try:
        with audit() as report:
            # Held until the audit ends, which looks at what is still alive.
            _variables = runpy.run_path(str(script.resolve()), run_name="__main__")
    except SystemExit as stop:
        if isinstance(stop.code, int | None):
            return report, stop.code or 0
        print(stop.code, file=sys.stderr)
        return report, 1
    except (Exception, KeyboardInterrupt) as error:
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename != str(script.resolve()):
            frames = frames.tb_next
        traceback.print_exception(type(error), error, frames)
        return report, 130 if isinstance(error, KeyboardInterrupt) else 1
    return report, 0


def audit_cell(shell: Any, cell: str) -> None:
    """Run a cell among the notebook's variables. Its last value is shown, and then the report."""
    from IPython.display import display

    source = "\n" + shell.transform_cell(cell)  # line 1 is the magic itself
    file = shell.compile.cache(source, shell.execution_count)
    body = ast.parse(source, file).body
    last = body[-1].value if body and isinstance(body[-1], ast.Expr) else None
    statements = compile(ast.Module(body[:-1] if last else body, []), file, "exec")
    try:
        with audit() as report:
            exec(statements, shell.user_ns)
            value = last and eval(compile(ast.Expression(last), file, "eval"), shell.user_ns)
        if value is not None:
            display(value)
    finally:
        display(report)
