"""What the build gives the web book, so that it can remember a reader's answers and place."""

import hashlib
import json
import re
from html import unescape
from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from stridebook.widgets.script import SCRIPT

BUNDLE = "progress.js"
_QUESTION = re.compile(r"""(<div data-sb-widget="quiz" data-state='\{)([^']*)""")


def identify_questions(notebook: NotebookNode) -> list[str]:
    """Put an id in the state of each question, and return the ids.

    An id is a hash of the question's words, code and answer. So a question keeps the reader's
    answer when it moves, and loses it when it changes.
    """
    ids = []

    def with_id(found: re.Match[str]) -> str:
        opening, fields = found.groups()
        state = json.loads("{" + unescape(fields))
        content = json.dumps([state["question"], state["code"], state["answer"]])
        ids.append(hashlib.sha256(content.encode()).hexdigest()[:12])
        return f'{opening}"id":"{ids[-1]}",{fields}'

    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            if "text/html" in output.get("data", {}):
                output.data["text/html"] = _QUESTION.sub(with_id, output.data["text/html"])
    return ids


def write_script(site: Path, chapters: list[dict[str, Any]]) -> None:
    """Write the script for every page. Each chapter has a `page`, a `title` and `questions`."""
    code = SCRIPT.with_name(BUNDLE).read_text(encoding="utf-8")
    call = f"showProgress({json.dumps(chapters)})"
    script = f"(() => {{{code}}})();\n{call}"  # or its variables would be the whole page's
    (site / "_static" / BUNDLE).write_text(script, encoding="utf-8")
