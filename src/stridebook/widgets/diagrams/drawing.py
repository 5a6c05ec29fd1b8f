"""Boxes, words and arrows as SVG, in colours that suit a light page, a dark one and a slide."""

from html import escape
from math import atan2, degrees

Point = tuple[float, float]
WIDTH = 400  # so that its text is still legible when a phone's width holds it
HUES = (212, 32, 150, 305)


class Diagram:
    """A drawing that a notebook shows. `description` is for those who cannot see it."""

    def __init__(self, height: int, description: str) -> None:
        self._height, self._description = height, description
        self._parts: list[str] = []

    def text(self, at: Point, words: object, anchor: str = "middle") -> None:
        place = f'x="{at[0]:g}" y="{at[1] + 5:g}" text-anchor="{anchor}"'
        self._parts.append(f'<text {place} stroke="none">{escape(str(words))}</text>')

    def box(self, centre: Point, size: Point, words: object = "", hue: int | None = None) -> None:
        """Draw a box with its words. `hue` counts from 0, and None leaves it empty."""
        (x, y), (width, height) = centre, size
        fill = "none" if hue is None else f"hsl({HUES[hue % len(HUES)]} 80% 55% / 28%)"
        place = (
            f'x="{x - width / 2:g}" y="{y - height / 2:g}" width="{width:g}" height="{height:g}"'
        )
        self._parts.append(f'<rect {place} rx="3" fill="{fill}" stroke-opacity=".6"/>')
        if words != "":
            self.text(centre, words)

    def line(self, *points: Point, dashed: bool = False) -> None:
        through = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        dashes = ' stroke-dasharray="4 3"' if dashed else ""
        self._parts.append(f'<polyline points="{through}" fill="none"{dashes}/>')

    def arrow(self, *points: Point, dashed: bool = False) -> None:
        self.line(*points, dashed=dashed)
        (from_x, from_y), (x, y) = points[-2:]
        angle = degrees(atan2(y - from_y, x - from_x))
        place = f"translate({x:.1f} {y:.1f}) rotate({angle:.0f})"
        self._parts.append(f'<path d="M0 0l-7 3v-6z" transform="{place}"/>')

    def __repr__(self) -> str:
        return f"<diagram: {self._description}>"

    def _repr_html_(self) -> str:
        return (
            f'<svg class="sb-diagram" viewBox="0 0 {WIDTH} {self._height}" role="img" '
            f'aria-label="{escape(self._description)}" width="{WIDTH * 1.2:g}" '
            'style="max-width:100%;height:auto;font:15px system-ui,sans-serif;'
            'color:var(--pst-color-text-base,inherit)" '
            f'fill="currentColor" stroke="currentColor">{"".join(self._parts)}</svg>'
        )
