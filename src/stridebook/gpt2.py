"""A GPT-2 checkpoint of a few kilobytes, for chapter 15 and its capstone."""

import json
from math import prod
from typing import Any

import numpy as np

VOCABULARY, POSITIONS = 11, 8


def tiny_checkpoint(layers: int, heads: int, head_size: int, seed: int = 0) -> bytearray:
    """Make the bytes of a safetensors file with random weights, laid out as distilgpt2's is.

    It has the same names, `(in, out)` weights in float32, and a first float at an odd byte.
    The seed changes the weights, and nothing else.
    """
    random = np.random.default_rng(seed)
    header: dict[str, Any] = {"__metadata__": {"format": "pt"}}
    data = bytearray()
    for name, shape in sorted(_shapes(layers, heads * head_size).items()):
        values = random.uniform(-1, 1, shape)
        if name.endswith(".attn.bias"):  # no bias, but the causal mask
            values = np.tril(np.ones(shape))
        elif ".c_" in name and name.endswith("weight"):
            values *= 2 / shape[0] ** 0.5
        span = [len(data), len(data) + 4 * prod(shape)]
        header[f"transformer.{name}"] = {"dtype": "F32", "shape": shape, "data_offsets": span}
        data += values.astype("<f4").tobytes()
    text = json.dumps(header).encode()
    if len(text) % 2 == 0:
        text += b" "
    return bytearray(len(text).to_bytes(8, "little") + text + data)


def _shapes(layers: int, width: int) -> dict[str, tuple[int, ...]]:
    shapes: dict[str, tuple[int, ...]] = {
        "wte.weight": (VOCABULARY, width),
        "wpe.weight": (POSITIONS, width),
        "ln_f.weight": (width,),
        "ln_f.bias": (width,),
    }
    weights = {
        "ln_1": (width,),
        "attn.c_attn": (width, 3 * width),
        "attn.c_proj": (width, width),
        "ln_2": (width,),
        "mlp.c_fc": (width, 4 * width),
        "mlp.c_proj": (4 * width, width),
    }
    for layer in range(layers):
        shapes[f"h.{layer}.attn.bias"] = (1, 1, POSITIONS, POSITIONS)
        for name, shape in weights.items():
            shapes[f"h.{layer}.{name}.weight"] = shape
            shapes[f"h.{layer}.{name}.bias"] = shape[-1:]
    return shapes
