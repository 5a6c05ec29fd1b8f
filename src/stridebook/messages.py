"""The entries of the error index, and the wordings by which a message is matched to one."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

from stridebook.headings import web_anchor

PAGE = "book/reference/errors"  # it forwards to the topics, which are in a folder of this name
_GAP = ".{0,80}?"


class Entry(NamedTuple):
    topic: str  # the name of its page
    heading: str
    patterns: list[str]  # regular expressions that JavaScript reads as Python does

    @property
    def anchor(self) -> str:
        return web_anchor(self.heading)


def _pattern(wording: str) -> str:
    escaped = re.sub(r"[\\^$.*+?()[\]{}|]", r"\\\g<0>", wording)
    return re.sub(" ?… ?", _GAP, escaped)


_TABLE = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
TITLES: dict[str, str] = {topic: page["title"] for topic, page in _TABLE.items()}
ENTRIES = [
    Entry(topic, heading, [_pattern(wording) for wording in [heading, *others]])
    for topic, page in _TABLE.items()
    for heading, others in page["entries"].items()
]
_LONGEST_FIRST = sorted(
    ((pattern, entry) for entry in ENTRIES for pattern in entry.patterns),
    key=lambda pair: -len(pair[0].replace(_GAP, "")),
)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """Compile a pattern once. There are more than `re` itself keeps."""
    return re.compile(pattern, re.IGNORECASE)


def entry_for(message: str) -> Entry | None:
    """Find the entry with the longest wording that fits, however the message is spaced."""
    text = " ".join(message.split())
    for pattern, entry in _LONGEST_FIRST:
        if _compiled(pattern).search(text):
            return entry
    return None
