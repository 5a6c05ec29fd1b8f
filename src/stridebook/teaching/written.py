"""Write a handout's cells for a written question, and find the answer in what comes back.

An answer is found by the visible text around it. Cells' ids and metadata are not used, since
editors may drop them, and students delete cells and add their own.
"""

import hashlib
import re
from collections.abc import Iterable

from stridebook.teaching.tables import in_points

MAX_ANSWER = 20_000  # characters that are kept
_INSTRUCTION = "*Answer in the cell below, as text. You may add more cells after it.*"
_PLACEHOLDER = "Double-click here, and replace this line with your answer."
_HEADING = re.compile(r"^#+ Question `(\w+)` of (.+) \([\d.]+ points?\) *$", re.M)
_LABEL = re.compile(r"^(?:# ?)?\*\*Answer to `(\w+)` of (.+?):\*\*", re.M)
_PICTURE = re.compile(r"data:[\w.+/-]{1,80};base64,[\w+/=]+")


def question_key(assignment: str, question: str) -> str:
    """Name a question so that it differs from every function, and from other assignments' ones."""
    return f"{question} of {assignment}"


def question_cells(assignment: str, question: str, prompt: str, points: float) -> list[str]:
    """Write the Markdown of the cell that asks, and of the one to answer in."""
    title = f"`{question}` of {assignment}"
    asking = [f"## Question {title} ({in_points(points)})", prompt.strip(), _INSTRUCTION]
    return ["\n\n".join(filter(None, asking)), f"**Answer to {title}:**\n\n{_PLACEHOLDER}"]


def answers_in(cells: Iterable[str]) -> dict[str, str]:
    """Find each question's answer, by its key. One that is left blank is an empty string.

    An answer runs from its question's heading or its own label to the next of either, or the end.
    """
    found: dict[str, list[str]] = {}
    answer: list[str] = []  # text that is under no question goes to a list that is not kept
    for cell in cells:
        openings = sorted([*_HEADING.finditer(cell), *_LABEL.finditer(cell)], key=re.Match.start)
        ends = [*(opening.start() for opening in openings), len(cell)]
        answer.append(cell[: ends[0]])
        for opening, end in zip(openings, ends[1:]):
            answer = found.setdefault(question_key(opening[2], opening[1]), [])
            answer.append(cell[opening.end() : end].rpartition(_INSTRUCTION)[2])
    return {key: _joined(parts) for key, parts in found.items()}


def _joined(parts: list[str]) -> str:
    texts = [part.replace(_PLACEHOLDER, "").strip() for part in parts]
    text = "\n\n".join(filter(None, texts))
    text = _PICTURE.sub(lambda data: _left_out("picture", data[0]), text)
    rest = text[MAX_ANSWER:]
    return text[:MAX_ANSWER] + (_left_out("more text", rest) if rest else "")


def _left_out(what: str, text: str) -> str:
    """Stand in for part of an answer with its hash, so that a change to it still shows."""
    digest = hashlib.sha256(text.encode(errors="replace")).hexdigest()[:6]
    return f"[{what} {digest}: open the file to see it]"
