"""The command that audits a script."""

import sys
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo


def audit(
    script: Annotated[Path, Argument(exists=True, dir_okay=False, help="A Python file.")],
    args: Annotated[
        list[str] | None, Argument(help="The script's own. Put -- first if any is also ours.")
    ] = None,
    strict: Annotated[bool, Option("--strict", help="Exit with 1 on a warning.")] = False,
    as_json: Annotated[
        bool, Option("--json", help="Print JSON. The script's own printing goes to stderr.")
    ] = False,
) -> None:
    """Run a script; explain its layout errors and find its silent layout bugs.

    A comment `# audit: ignore` silences the line that it is on.
    """
    from stridebook.auditing.entry_points import audit_script

    with redirect_stdout(sys.stderr if as_json else sys.stdout):
        report, status = audit_script(script, args or [])
    echo(report.to_json() if as_json else report)
    raise Exit(status or int(strict and bool(report.warnings)))
