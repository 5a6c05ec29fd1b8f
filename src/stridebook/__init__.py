"""The library behind *Shape, Stride, Storage*. Importing it patches nothing and loads no torch."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from stridebook.guards import safe_view as safe_view
    from stridebook.guards import why_not_view as why_not_view
    from stridebook.practice import check as check
    from stridebook.practice import hint as hint
    from stridebook.probe import shares_storage as shares_storage
    from stridebook.timing import compare as compare
    from stridebook.widgets import playground as playground
    from stridebook.widgets import quiz as quiz
    from stridebook.widgets import show as show

_HOMES = {
    "show": "widgets",
    "quiz": "widgets",
    "playground": "widgets",
    "compare": "timing",
    "check": "practice",
    "hint": "practice",
    "shares_storage": "probe",
    "why_not_view": "guards",
    "safe_view": "guards",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name == "widgets":
        return import_module("stridebook.widgets")
    if name in _HOMES:
        return getattr(import_module(f"stridebook.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'stridebook' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "widgets"]
