"""The one widget class, which works with a kernel, without one, and without scripts."""

import json
from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from typing import Any

import anywidget
import traitlets

SCRIPT = Path(__file__).parent / "static" / "widgets.js"
STYLES = SCRIPT.with_suffix(".css")


class Widget(anywidget.AnyWidget):
    """`kind` names a module in frontend/figures, and `state` is what that module is given.

    Its stored output is a div that holds the state, for the web book to bring alive, around
    `fallback`: the HTML that is left where no script runs.
    """

    _esm = SCRIPT.read_text(encoding="utf-8")
    _css = STYLES.read_text(encoding="utf-8")
    kind = traitlets.Unicode().tag(sync=True)
    state: Any = traitlets.Dict().tag(sync=True)

    def __init__(self, kind: str, state: dict[str, Any], fallback: str) -> None:
        super().__init__(kind=kind, state=state)
        self._fallback = fallback

    def __repr__(self) -> str:
        return f"<{self.kind} figure>"

    def html(self) -> str:
        state = json.dumps(self.state, separators=(",", ":"), ensure_ascii=False, allow_nan=False)
        quoted = escape(state, quote=False).replace("'", "&#39;")
        return f"<div data-sb-widget=\"{self.kind}\" data-state='{quoted}'>{self._fallback}</div>"

    def _repr_mimebundle_(self, **options: Any) -> Any:
        data, metadata = super()._repr_mimebundle_(**options) or ({}, {})
        return data | {"text/html": self.html()}, metadata


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """A plain HTML table, for a fallback. Its cells are escaped."""

    def row(tag: str, cells: Sequence[object]) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"

    return f"<table>{row('th', header)}{''.join(row('td', cells) for cells in rows)}</table>"
