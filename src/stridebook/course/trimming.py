"""Cut the theme's style sheets and icon font down to what a built site uses."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

SHEETS = ("styles/*.css", "mystnb.*.css", "basic.css")  # under _static
ICONS = "vendor/fontawesome/webfonts/fa-solid-900"
_GROUPS = ("@media", "@supports")  # the at-rules that hold other rules
_TOKEN = re.compile(r"""/\*.*?\*/|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\\.|.""", re.S)


def trim(site: Path) -> None:
    """Drop each rule that needs a class that no page or script names, and each unused icon."""
    static = site / "_static"
    names = _names_used(site)
    icons: set[str] = set()
    for sheet in [path for pattern in SHEETS for path in static.glob(pattern)]:
        css = used_rules(sheet.read_text(encoding="utf-8"), names)
        # The cut font is written as WOFF, since writing WOFF2 takes another package.
        css = re.sub(rf'{ICONS}\.woff2\) format\("woff2"\)', f'{ICONS}.woff) format("woff")', css)
        sheet.write_text(css, encoding="utf-8")
        icons.update(_characters(css))
    _cut_font(static / f"{ICONS}.ttf", icons)


def used_rules(css: str, names: set[str]) -> str:
    """Keep the selectors whose classes are all among `names`, with their rules and any licences."""
    kept = []
    for rule in _split(css, after="};"):
        kept += re.findall(r"/\*!.*?\*/", rule, re.S)
        rule = "".join(token for token in _TOKEN.findall(rule) if token[:2] != "/*").strip()
        head, _, body = rule.partition("{")
        if head.startswith(_GROUPS):
            if inner := used_rules(body.removesuffix("}"), names):
                kept.append(f"{head}{{{inner}}}")
        elif head.startswith("@"):
            kept.append(rule)
        elif body:
            selectors = [each.rstrip(",") for each in _split(head, after=",")]
            if used := [each for each in selectors if _classes(each) <= names]:
                kept.append(f"{','.join(used)}{{{body}")
    return "".join(kept)


def _split(css: str, after: str) -> Iterator[str]:
    """Cut after each of these characters that is outside all brackets, strings and comments."""
    depth, start = 0, 0
    for token in _TOKEN.finditer(css):
        if token[0] in "([{":
            depth += 1
        elif token[0] in ")]}":
            depth -= 1
        if depth == 0 and token[0] in after:
            yield css[start : token.end()]
            start = token.end()
    yield css[start:]


def _classes(selector: str) -> set[str]:
    """List the classes that a selector needs. One in brackets, as in `:not(.a)`, is not needed."""
    outside = [re.split(r"[(\[]", piece)[0] for piece in _split(selector, after=")]")]
    return set(re.findall(r"\.([\w-]+)", " ".join(outside)))


def _names_used(site: Path) -> set[str]:
    """Collect the classes in the pages, and each word of the scripts, which may add a class."""
    texts = [path.read_text(encoding="utf-8") for path in site.rglob("*.js")]
    for page in site.rglob("*.html"):
        texts += re.findall(r"""class=["']([^"']*)""", page.read_text(encoding="utf-8"))
    return set(re.findall(r"[\w-]+", " ".join(texts)))


def _characters(css: str) -> set[str]:
    """Collect a style sheet's characters, whether they are written out or escaped."""
    escaped = re.findall(r"\\([0-9a-fA-F]{1,5})", css)
    return set(css) | {chr(int(digits, 16)) for digits in escaped}


def _cut_font(whole: Path, characters: Iterable[str]) -> None:
    font = TTFont(whole, recalcTimestamp=False)
    cutter = subset.Subsetter(subset.Options(layout_features=[], name_IDs=["*"]))
    cutter.populate(text="".join(characters))
    cutter.subset(font)
    font.flavor = "woff"
    font.save(whole.with_suffix(".woff"))
