"""The box at the top of the error index."""

from html import escape

from stridebook.headings import lab_anchor, web_anchor
from stridebook.messages import ENTRIES, TITLES
from stridebook.widgets.base import Widget


def entries() -> list[dict[str, object]]:
    """List what the box, and the site's search, match a pasted message against."""
    return [
        {**e._asdict(), "anchor": e.anchor, "labAnchor": lab_anchor(e.heading)} for e in ENTRIES
    ]


def error_finder() -> Widget:
    """Draw a box that takes a pasted error, and links to its entry in the error index."""
    topics = {web_anchor(title): topic for topic, title in TITLES.items()}
    return Widget("error_finder", {"entries": entries(), "topics": topics}, _contents())


def _contents() -> str:
    """List every entry. Where no script forwards an entry's address, that leads to its line."""
    parts = ["<p>This box needs JavaScript. Here are the entries that it knows.</p>"]
    for topic, title in TITLES.items():
        parts.append(f'<p id="{web_anchor(title)}"><b>{escape(title)}</b></p><ul>')
        for entry in ENTRIES:
            if entry.topic == topic:
                link = f'<a href="errors/{topic}.html#{entry.anchor}">{escape(entry.heading)}</a>'
                parts.append(f'<li id="{entry.anchor}">{link}</li>')
        parts.append("</ul>")
    return "".join(parts)
