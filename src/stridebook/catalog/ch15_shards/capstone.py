"""The capstone of chapter 15: GPT-2 in shards, on the bytes of a checkpoint."""

import json
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor

from stridebook.checking import Draw, Mistake, exercise
from stridebook.gpt2 import POSITIONS, VOCABULARY, tiny_checkpoint

AllReduce = Callable[[list[Tensor]], Tensor]
Model = Callable[[Tensor, AllReduce], Tensor]
REWRITTEN = "once the file is rewritten"


def _model_and_tokens(draw: Draw) -> tuple[Any, ...]:
    """The first cases are the smallest, so that a failure can be read."""
    ranks, count = 2 + draw.number % 3, min(1 + draw.number, POSITIONS)
    heads = ranks + draw.integer(0, min(draw.number, 3))
    layers, head_size = 1 + draw.number // 4 % 2, 2 + draw.number // 2 % 2
    tokens = draw.uniform(count, low=0, high=VOCABULARY, dtype=torch.int64)
    return tokens, layers, heads, head_size, ranks


def _run(
    answer: Callable[..., Any], tokens: Tensor, layers: int, heads: int, head_size: int, ranks: int
) -> dict[str, Any]:
    """Run the model, and note its partial sums. Then write other weights over its file."""
    file, sent = tiny_checkpoint(layers, heads, head_size), []

    def all_reduce(partials: list[Tensor]) -> Tensor:
        stacked = torch.stack(list(partials))
        if stacked.shape != (ranks, len(tokens), heads * head_size):
            raise ValueError(
                f"all_reduce takes {ranks} tensors of shape (T, D), one for each rank. "
                f"It was given {len(stacked)} of shape {tuple(stacked.shape[1:])}."
            )
        sent.append(stacked)
        return stacked.sum(0)

    model = answer(file, heads, ranks)
    logits = model(tokens, all_reduce)
    if len(sent) != 1 + 2 * layers:
        raise ValueError(
            f"The calls of all_reduce number {len(sent)}, and should number {1 + 2 * layers}: "
            "one for the embedding, and two for each layer."
        )
    partials = torch.stack(sent)
    file[:] = tiny_checkpoint(layers, heads, head_size, seed=1)
    return {"logits": logits, "partial sums": partials, REWRITTEN: model(tokens, all_reduce)}


def _weights(file: bytearray) -> dict[str, Tensor]:
    start = 8 + int.from_bytes(file[:8], "little")
    floats = torch.frombuffer(file, dtype=torch.float32, offset=start)
    weights = {}
    for name, entry in json.loads(file[8:start]).items():
        if name != "__metadata__":
            first, stop = entry["data_offsets"]
            weights[name.partition(".")[2]] = floats[first // 4 : stop // 4].view(entry["shape"])
    return weights


def _attended(x: Tensor, weight: Tensor, bias: Tensor, heads: int, slip: str) -> Tensor:
    """Give the (T, heads, d) that attention hands to its output layer."""
    q, k, v = (x @ weight + bias).view(len(x), 3, heads, -1).permute(1, 2, 0, 3)
    mixed = F.scaled_dot_product_attention(q, k, v, is_causal=slip != "not causal")
    return mixed.transpose(0, 1)


def _model(slip: str, file: bytearray, heads: int, ranks: int) -> Model:
    """Run the whole model, and cut up each product only where it is summed."""
    w = _weights(bytearray(file) if slip == "copied" else file)

    def norm(x: Tensor, name: str) -> Tensor:
        return F.layer_norm(x, x.shape[1:], w[f"{name}.weight"], w[f"{name}.bias"])

    def project(x: Tensor, name: str, all_reduce: AllReduce) -> Tensor:
        """`x` is (T, units, d), and the ranks share out the units."""
        weight, bias = w[f"{name}.weight"], w[f"{name}.bias"]
        if slip == "turned" and "attn" in name:
            weight = weight.T
        pairs = zip(
            x.tensor_split(ranks, 1), weight.unflatten(0, x.shape[1:]).tensor_split(ranks, 0)
        )
        partials = [own.flatten(1) @ rows.flatten(0, 1) for own, rows in pairs]
        if slip == "biases":
            return all_reduce([each + bias for each in partials])
        return all_reduce(partials) + bias

    def model(tokens: Tensor, all_reduce: AllReduce) -> Tensor:
        words = w["wte.weight"]
        owned = torch.arange(len(words)).tensor_split(ranks)
        x = all_reduce([words[tokens].where(torch.isin(tokens, ids)[:, None], 0) for ids in owned])
        x = x + w["wpe.weight"][: len(tokens)]
        for layer in range(sum(name.endswith("ln_1.bias") for name in w)):
            at = f"h.{layer}"
            fused = w[f"{at}.attn.c_attn.weight"], w[f"{at}.attn.c_attn.bias"]
            mixed = _attended(norm(x, f"{at}.ln_1"), *fused, heads, slip)
            x = x + project(mixed, f"{at}.attn.c_proj", all_reduce)
            hidden = norm(x, f"{at}.ln_2") @ w[f"{at}.mlp.c_fc.weight"] + w[f"{at}.mlp.c_fc.bias"]
            hidden = F.gelu(hidden, approximate="none" if slip == "exact gelu" else "tanh")
            x = x + project(hidden[:, :, None], f"{at}.mlp.c_proj", all_reduce)
        return norm(x, "ln_f") @ words.T

    return model


def _is_near(found: Tensor, wanted: Tensor) -> bool:
    return bool((found - wanted).abs().max() <= 2e-5 * wanted.abs().max())


def _step_of(call: int) -> tuple[str, str, str]:
    """Name a call's step, what the ranks share out in it, and what to look at if it is wrong."""
    layer = (call - 1) // 2
    if call == 0:
        return "the embedding", "words", "each rank's `start`, and leave the positions out"
    if call % 2:
        look = "what was added to x, `ln_1`, the cut of `c_attn`, the mask and `c_proj`'s rows"
        return f"layer {layer}'s attention", "heads", f"{look}, and leave its bias out"
    look = "what was added to x, `ln_2`, the cut of `c_fc`, the GELU and `c_proj`'s rows"
    return f"layer {layer}'s mlp", "hidden features", f"{look}, and leave its bias out"


def _first_wrong_step(answer: Callable[..., Any], *case: Any) -> str:
    """Set each call of all_reduce beside the reference's, and then the logits."""
    found, wanted = _run(answer, *case), _run(partial(_model, ""), *case)
    for call, (own, right) in enumerate(zip(found["partial sums"], wanted["partial sums"])):
        if _is_near(own, right):
            continue
        step, units, look = _step_of(call)
        where = f"It first goes wrong in call {call + 1} of all_reduce, which is for {step}."
        if _is_near(own.sum(0), right.sum(0)):
            return f"{where} The sum is right, but the {units} are not shared as by tensor_split."
        return f"{where} Check {look}."
    if not _is_near(found["logits"], wanted["logits"]):
        return "Every partial sum is right. Check the last bias, `ln_f` and the product with `wte`."
    if not _is_near(found[REWRITTEN], wanted[REWRITTEN]):
        return (
            "The logits are right, but do not follow the file, so some weight is a copy. Look for "
            "a slice of `file`, cat, contiguous, or a reshape that merges the 3 with the heads."
        )
    return ""


@exercise(
    _model_and_tokens,
    drive=_run,
    locate=_first_wrong_step,
    count=12,
    edge_cases=[
        (torch.tensor([3, 7]), 1, 3, 2, 2),
        (torch.tensor([0, 5, 6, 10, 2, 3, 8, 9]), 2, 5, 2, 4),
        (torch.tensor([4, 7, 8, 3]), 3, 4, 4, 3),
        (torch.tensor([2, 3, 5, 9]), 1, 5, 2, 5),  # on fewer, chunk cuts 11 words the same way
        (torch.tensor([1, 10]), 1, 2, 2, 1),
    ],
    gradients=False,
    section="sharded-gpt2",
    hints=[
        "Map the weights once. For each sum, loop over the ranks, and list their partial sums.",
        "A rank's rows of attention's c_proj follow its heads: unflatten them to (heads, d) first.",
        "With w = qkv_heads_view(...), the queries are x @ w[:, 0].flatten(1), which is no copy.",
    ],
    mistakes=[
        Mistake(
            "values",
            partial(_model, "biases"),
            "Each rank adds the bias of c_proj. Add it once, after all_reduce.",
        ),
        Mistake(
            "values",
            partial(_model, "turned"),
            "Attention's c_proj is used as (out, in). It is (in, out), as all these weights are.",
        ),
        Mistake(
            "values",
            partial(_model, "not causal"),
            "Each token sees the tokens after it. Attention must be causal.",
        ),
        Mistake(
            "values",
            partial(_model, "exact gelu"),
            'That is the exact GELU. GPT-2 uses approximate="tanh".',
        ),
        Mistake(
            "values",
            partial(_model, "copied"),
            "The weights are copies, and miss a change to the file. Even `file[start:]` copies.",
        ),
    ],
)
def load_sharded_gpt2(file: bytearray, heads: int, ranks: int) -> Model:
    return _model("", file, heads, ranks)
