"""Programs of the kind that a reader pastes from a model."""

from pathlib import Path

MODELS = (
    Path(__file__).with_suffix(".txt").read_text("utf-8").replace("# ---- ", "\f# ").split("\f")
)
