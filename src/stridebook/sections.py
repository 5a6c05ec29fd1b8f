"""The book's sections, by the ids that exercises, audit notes, drills and the checklist use."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from stridebook.headings import web_anchor


class Section(NamedTuple):
    page: str  # its chapter's notebook, such as "01_stride"
    heading: str

    @property
    def chapter(self) -> int:
        return int(self.page[:2])

    @property
    def anchor(self) -> str:
        return web_anchor(self.heading)

    def __str__(self) -> str:
        return f'chapter {self.chapter}, "{self.heading}"'


_CHAPTERS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
OPTIONAL = frozenset(_CHAPTERS.pop("optional"))
SECTIONS = {
    key: Section(page, heading)
    for page, headings in _CHAPTERS.items()
    for key, heading in headings.items()
}
