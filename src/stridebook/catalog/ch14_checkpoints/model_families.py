"""Chapter 14's exercises on converting weights from one model's conventions to another's."""

from collections.abc import Callable

import torch
from torch import Tensor

from stridebook.catalog._shared import counting, fragile
from stridebook.checking import Draw, Mistake, exercise, rules

_State = dict[str, Tensor]


def _gpt2_case(draw: Draw) -> tuple[_State]:
    width, words = draw.sizes(2)
    block = f"h.{draw.integer(0, 11)}"
    shapes = {
        "wte.weight": (words, width),
        "wpe.weight": (width, width),
        "lm_head.weight": (words, width),
        f"{block}.ln_1.weight": (width,),
        f"{block}.attn.bias": (1, 1, words, words),
        f"{block}.attn.c_attn.weight": (width, 3 * width),
        f"{block}.attn.c_attn.bias": (3 * width,),
        f"{block}.attn.c_proj.weight": (width, width),
        f"{block}.mlp.c_fc.weight": (width, 2 * width),
        f"{block}.mlp.c_proj.weight": (2 * width, width),
    }
    names, prefix = list(shapes), "transformer." * (draw.number % 2)
    chosen = [names[place] for place in draw.shuffled(len(names))[:3]]
    return ({prefix + name: draw.tensor(*shapes[name]) for name in chosen},)


def _is_in_out(name: str) -> bool:
    layer, kind = name.split(".")[-2:]
    return layer in ("c_attn", "c_proj", "c_fc") and kind == "weight"


def _turned(state: _State, turn: Callable[[Tensor], Tensor]) -> _State:
    return {name: turn(x) if _is_in_out(name) else x for name, x in state.items()}


@exercise(
    _gpt2_case,
    count=48,
    edge_cases=[
        ({"wpe.weight": counting((2, 2)), "h.0.attn.c_proj.weight": counting((2, 2))},),
        ({"h.0.mlp.c_fc.weight": fragile((2, 4)), "h.0.attn.c_attn.weight": fragile((2, 6))},),
        ({"lm_head.weight": counting((3, 2)), "h.0.mlp.c_fc.weight_scale": counting((1, 2))},),
    ],
    exact=True,
    rules=[rules.A_VIEW],
    section="in-out-weights",
    hints=[
        "No shape tells you which way round a matrix is. Only its name does.",
        "Build a new dict, with a transpose for three endings and the tensor itself for the rest.",
        "name.endswith takes a tuple of endings, and x.t() is a view.",
    ],
    mistakes=[
        Mistake(
            "shape",
            lambda state: {name: x.t() if x.ndim == 2 else x for name, x in state.items()},
            "Other matrices are turned too, such as the embedding tables. Go by the three endings.",
        ),
        Mistake(
            "values",
            lambda state: _turned(state, lambda x: x if len(x) == x.shape[1] else x.t()),
            "A square weight is left as it was. Its shape fits either way, but its values do not.",
        ),
        Mistake(
            "values",
            lambda state: _turned(state, lambda x: x.reshape(x.shape[::-1])),
            "A reshape gives the right shape, but keeps the order of the elements. Transpose.",
        ),
        Mistake(
            "a view",
            lambda state: _turned(state, lambda x: x.t().contiguous()),
            "The transposed weights are copied. Linear can use them with the strides they have.",
        ),
    ],
)
def turn_gpt2_weights(state: _State) -> _State:
    return _turned(state, torch.t)


def _fused_case(draw: Draw) -> tuple[Tensor, int, int]:
    kv_heads, d, width = draw.sizes(3)
    each = draw.integer(1, 3)
    rows = kv_heads * (each + 2) * d
    fused = draw.tensor(rows, width) if draw.number % 5 else draw.tensor(rows)
    return fused, kv_heads * each, kv_heads


def _dealt(fused: Tensor, letters: str) -> tuple[Tensor, ...]:
    """Cut the rows into a run for each letter, and collect the runs of q, of k and of v."""
    runs = list(zip(letters, fused.chunk(len(letters))))
    return tuple(torch.cat([run for letter, run in runs if letter == part]) for part in "qkv")


@exercise(
    _fused_case,
    edge_cases=[(torch.arange(8), 4, 2), (fragile((16, 3)), 4, 2), (counting((12, 2)), 2, 2)],
    exact=True,
    section="fused-qkv-weights",
    hints=[
        "Axis 0 hides three axes: the set, the head within the set, and the row within the head.",
        "A set has heads // kv_heads + 2 heads. Unflatten axis 0, and slice the middle axis.",
        "Take [:, :-2], [:, -2:-1] and [:, -1:], and flatten the first three axes of each.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda fused, heads, kv: _dealt(fused, "q" * heads + "k" * kv + "v" * kv),
            "That reads all the queries first. Here each set has its own queries, key and value.",
        ),
        Mistake(
            "values",
            lambda fused, heads, kv: _dealt(fused, ("q" * (heads // kv) + "vk") * kv),
            "The keys and the values have changed places. In a set, the value comes last.",
        ),
        Mistake(
            "values",
            lambda fused, heads, kv: _dealt(fused, ("kv" + "q" * (heads // kv)) * kv),
            "The key and the value are taken from the start of each set. They are at its end.",
        ),
    ],
)
def unfuse_grouped(fused: Tensor, heads: int, kv_heads: int) -> tuple[Tensor, ...]:
    return _dealt(fused, ("q" * (heads // kv_heads) + "kv") * kv_heads)
