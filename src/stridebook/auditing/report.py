"""Findings, grouped by line and ranked, and the ways to show them."""

import json
import linecache
import re
import textwrap
from dataclasses import asdict, dataclass
from html import escape
from pathlib import Path
from typing import Literal, NamedTuple

from stridebook.auditing.calls import Place
from stridebook.units import size

Severity = Literal["warning", "note"]
SILENCER = re.compile(r"#.*\baudit: *ignore\b")
ALWAYS_UNSEEN = "copies inside kernels, other threads, compiled code, lines that did not run"


class Remark(NamedTuple):
    """What a rule has to say about one call."""

    severity: Severity
    message: str
    nbytes: int = 0


@dataclass
class Finding:
    kind: str
    severity: Severity
    file: str
    line: int
    message: str  # about the first time that it happened
    nbytes: int  # over all the times
    count: int
    code: str

    @property
    def where(self) -> str:
        in_notebook = re.search(r"ipykernel_\d+|<ipython-input", self.file)
        return f"{'cell' if in_notebook else Path(self.file).name}:{self.line}"

    @property
    def summary(self) -> str:
        amounts = [f"{self.count:,} times"] * (self.count > 1) + [size(self.nbytes)] * (
            self.nbytes > 0
        )
        return ", ".join([self.kind, *amounts])


class Report:
    """What `audit` yields. It is a table in a notebook and when printed, and whole once it ends."""

    def __init__(self) -> None:
        self.calls = 0
        self.copies = 0  # every clone and cast outside a kernel, the explicit ones too
        self.caveats: set[str] = set()
        self._found: dict[tuple[str, Severity, Place], Finding] = {}

    def add(self, kind: str, remark: Remark, place: Place) -> None:
        key = kind, remark.severity, place
        if key not in self._found:
            code = linecache.getline(*place).strip()
            self._found[key] = Finding(kind, remark.severity, *place, remark.message, 0, 0, code)
        self._found[key].count += 1
        self._found[key].nbytes += remark.nbytes

    @property
    def findings(self) -> list[Finding]:
        """Warnings, then guesses at intent, then costs from the largest down.

        Each has `kind`, `severity`, `file`, `line`, `message`, `nbytes`, `count` and `code`.
        """
        heard = (f for f in self._found.values() if not SILENCER.search(f.code))
        return sorted(
            heard, key=lambda f: (f.severity == "note", f.nbytes > 0, -f.nbytes, -f.count)
        )

    @property
    def warnings(self) -> list[Finding]:
        """The findings that are almost surely bugs."""
        return [finding for finding in self.findings if finding.severity == "warning"]

    def limits(self) -> list[str]:
        """What this audit could not see, or changed."""
        return [f"Not seen: {ALWAYS_UNSEEN}.", *sorted(self.caveats)]

    def to_json(self) -> str:
        """The findings and the limits, under a `version`."""
        findings = [asdict(finding) for finding in self.findings]
        facts = {"calls": self.calls, "copies": self.copies, "limits": self.limits()}
        return json.dumps({"version": 1, "findings": findings, **facts}, indent=1)

    def _headline(self) -> str:
        warnings = len(self.warnings)
        counts = f"Warnings: {warnings}. Notes: {len(self.findings) - warnings}."
        return counts if self.findings else f"No rule fired on the {self.calls:,} torch calls seen."

    def __repr__(self) -> str:
        lines = [self._headline()]
        for f in self.findings:
            body = [*filter(None, [f.code]), *textwrap.wrap(f.message, 70)]
            lines += ["", f"{f.severity:8} {f.where}  {f.summary}", *(f"{'':9}{t}" for t in body)]
        return "\n".join([*lines, "", *self.limits()])

    def _repr_html_(self) -> str:
        rows = "".join(
            f"<tr><td><b>{f.severity}</b><br>{escape(f.where)}</td>"
            f'<td style="text-align: left"><b>{escape(f.summary)}</b><br>'
            f"<code>{escape(f.code)}</code><br>{escape(f.message)}</td></tr>"
            for f in self.findings
        )
        table = f"<table><tr><th>Where</th><th>What</th></tr>{rows}</table>" if rows else ""
        limits = f"<p><small>{escape(' '.join(self.limits()))}</small></p>"
        return f'<div class="sb-audit"><p>{self._headline()}</p>{table}{limits}</div>'
