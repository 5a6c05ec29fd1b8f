"""The Markdown that only Sphinx reads, rewritten so that JupyterLab can show it."""

import inspect
import pkgutil
import re
from pathlib import Path
from typing import Any

_DIRECTIVE = re.compile(r"^```\{(eval-rst|literalinclude)\} *(.*)\n((?s:.*?))^```$", re.M)
_AUTODOC = re.compile(r"^\.\. auto(function|class|module):: ([\w.]+).*((?:\n +:.*)*)", re.M)
_DECK_LINK = re.compile(r'<a href="\.\./slides/[^"]*">(.*?)</a>')  # only the web book has decks
_DEFINITION = re.compile(r"^(.+)\n: ", re.M)


def plain_markdown(page: Path) -> str:
    def expand(directive: re.Match[str]) -> str:
        name, argument, body = directive.groups()
        if name == "eval-rst":
            return "\n\n".join(_documented(*entry) for entry in _AUTODOC.findall(body))
        included = page.parent / argument
        return f"```{included.suffix[1:]}\n{included.read_text(encoding='utf-8')}```"

    text = _DEFINITION.sub(r"**\1**\\\n", page.read_text(encoding="utf-8"))
    return _DIRECTIVE.sub(expand, _DECK_LINK.sub(r"\1", text))


def _documented(kind: str, name: str, options: str) -> str:
    thing = pkgutil.resolve_name(name)
    parts = [_docstring(thing) if kind == "module" else _entry(name.rpartition(".")[2], thing)]
    for member in _members(thing, options):
        label = member if kind == "module" else f"{thing.__name__}.{member}"
        parts.append(_entry(label, getattr(thing, member)))
    return "\n\n".join(parts)


def _members(thing: Any, options: str) -> list[str]:
    """The names that `:members:` and `:exclude-members:` choose."""
    given = {}
    for option, names in re.findall(r":([\w-]+):(.*)", options):
        given[option] = re.findall(r"\w+", names)
    if "members" not in given:
        return []
    public = getattr(thing, "__all__", None)
    if public is None:
        public = [name for name, member in vars(thing).items() if _has_entry(name, member)]
    return [n for n in given["members"] or public if n not in given.get("exclude-members", [])]


def _has_entry(name: str, member: Any) -> bool:
    is_code = inspect.isfunction(member) or isinstance(member, property)
    return is_code and bool(member.__doc__) and not name.startswith("_")


def _entry(name: str, thing: Any) -> str:
    if inspect.isfunction(thing):
        parameters = inspect.signature(thing).parameters.values()
        bare = [p.replace(annotation=p.empty) for p in parameters if p.name != "self"]
        name += str(inspect.Signature(bare))
    return f"**`{name}`**\n\n{_docstring(thing)}"


def _docstring(thing: Any) -> str:
    """With its examples fenced, since Markdown takes >>> for a quotation."""
    text = inspect.getdoc(thing) or ""
    return re.sub(r"^>>> .*(\n.+)*", r"```python\n\g<0>\n```", text, flags=re.M)
