"""Trading time for memory, by computing things again in the backward pass."""

from collections.abc import Callable, Sequence
from functools import partial
from math import isqrt

import torch
import torch.nn.functional as F
from torch import Tensor, tensor
from torch.utils.checkpoint import checkpoint

from stridebook.catalog._shared import wavy
from stridebook.catalog.ch13_memory._budgets import room_for
from stridebook.checking import Draw, Mistake, exercise, rules

_Layer = Callable[[Tensor], Tensor]
_again: Callable[..., Tensor] = partial(checkpoint, use_reentrant=False)


def _gate_case(draw: Draw) -> tuple[Tensor, Tensor]:
    shape = draw.shape(1, 3)
    return draw.uniform(*shape), draw.uniform(*shape)


@exercise(
    _gate_case,
    edge_cases=[
        (tensor([0.0, 30.0]), tensor([5.0, 2.0])),
        (wavy((3, 4)) * 20, wavy((3, 4), 2)),
        (wavy((1, 4)).expand(3, 4), wavy((3, 1), 2).expand(3, 4)),
    ],
    rules=[rules.KEPT_WITHIN_BUDGET],
    budget=lambda gate, value: gate.nbytes + room_for(gate, value),
    section="recomputing",
    hints=[
        "Written plainly, it saves three tensors. Which of them can be made again from the others?",
        "The product saves the output of silu, so the product has to be recomputed too.",
        "Put both steps in one function, and call it through checkpoint with use_reentrant=False.",
    ],
    mistakes=[
        Mistake(
            "kept within budget",
            lambda gate, value: _again(F.silu, gate) * value,
            "The product saves the output of silu. Compute both steps again, in one checkpoint.",
        ),
        Mistake(
            "kept within budget",
            lambda gate, value: gate * gate.sigmoid() * value,
            "Two results on the way are saved, besides both inputs. Compute them again instead.",
        ),
        Mistake(
            "gradients",
            lambda gate, value: checkpoint(
                lambda g, v: F.silu(g) * v, gate, value, use_reentrant=True
            ),
            "Unless it is given use_reentrant=False, checkpoint uses its older implementation.",
        ),
        Mistake(
            "gradients",
            lambda gate, value: F.silu(gate.detach()) * value,
            "Less is saved, but only because the gate gets no gradient.",
        ),
    ],
)
def gate_and_forget(gate: Tensor, value: Tensor) -> Tensor:
    return gate * gate.sigmoid() * value


def _deep(answer: Callable[..., Tensor], x: Tensor, depth: int) -> Tensor:
    return answer([lambda h, k=k: h + (h / k).sin() for k in range(2, depth + 2)], x)


def _in_turn(layers: Sequence[_Layer], x: Tensor) -> Tensor:
    for layer in layers:
        x = layer(x)
    return x


def _two_halves(layers: Sequence[_Layer], x: Tensor) -> Tensor:
    half = len(layers) // 2
    return _again(_in_turn, layers[half:], _again(_in_turn, layers[:half], x))


def _whole_segments_only(layers: Sequence[_Layer], x: Tensor) -> Tensor:
    size = isqrt(len(layers))
    for number in range(len(layers) // size):
        x = _again(_in_turn, layers[number * size : (number + 1) * size], x)
    return x


def _bound_late(layers: Sequence[_Layer], x: Tensor) -> Tensor:
    size = isqrt(len(layers))
    for start in range(0, len(layers), size):
        x = _again(lambda h: _in_turn(layers[start : start + size], h), x)  # noqa: B023
    return x


@exercise(
    lambda draw: (draw.uniform(*draw.sizes(2)), draw.integer(26, 40)),
    drive=_deep,
    edge_cases=[(torch.ones(2), 3), (wavy((2, 3)), 1), (wavy((3,)), 7), (wavy((4,)), 101)],
    count=6,
    rules=[rules.PEAK_WITHIN_BUDGET],
    budget=lambda x, depth: (2 * isqrt(depth) + 10) * x.nbytes,
    section="segment-size",
    hints=[
        "At the peak, one input of each segment is alive, and all that one segment saves.",
        "With s layers in a segment that is about len(layers) / s + s. Which s makes it least?",
        "Step through the layers in slices of math.isqrt(len(layers)), with a checkpoint for each.",
    ],
    mistakes=[
        Mistake(
            "peak within budget",
            lambda layers, x: _again(_in_turn, layers, x),
            "Every layer has a tensor alive. One checkpoint round all, or round each, is no cure.",
        ),
        Mistake(
            "peak within budget",
            _two_halves,
            "About half of the layers have a tensor alive. Balance the segments' number and size.",
        ),
        Mistake(
            "peak within budget",
            _bound_late,
            "By the second run, the loop's variable has moved on. Pass the segment as an argument.",
        ),
        Mistake(
            "values",
            _whole_segments_only,
            "The last layers are left out when they do not fill a segment.",
        ),
    ],
)
def run_in_segments(layers: Sequence[_Layer], x: Tensor) -> Tensor:
    return _in_turn(layers, x)


def _logits_case(draw: Draw) -> tuple[Tensor, Tensor, Tensor, int]:
    rows, width = draw.sizes(2)
    count, classes = 12 * rows + draw.integer(0, rows - 1), draw.integer(30, 40)
    labels = draw.arrange(tensor([draw.integer(0, classes - 1) for _ in range(count)]))
    return draw.uniform(count, width), draw.uniform(classes, width), labels, rows


def _logits_budget(hidden: Tensor, weight: Tensor, labels: Tensor, rows: int) -> int:
    chunk = rows * len(weight) * hidden.itemsize
    return 8 * chunk + 5 * (hidden.nbytes + weight.nbytes)


def _loss(hidden: Tensor, weight: Tensor, labels: Tensor, reduction: str = "mean") -> Tensor:
    return F.cross_entropy(hidden @ weight.T, labels, reduction=reduction)


def _plain_chunks(hidden: Tensor, weight: Tensor, labels: Tensor, rows: int) -> Tensor:
    chunks = zip(hidden.split(rows), labels.split(rows))
    return torch.cat([_loss(h, weight, wanted, "none") for h, wanted in chunks]).mean()


def _mean_of_means(hidden: Tensor, weight: Tensor, labels: Tensor, rows: int) -> Tensor:
    chunks = zip(hidden.split(rows), labels.split(rows))
    return torch.stack([_loss(h, weight, wanted) for h, wanted in chunks]).mean()


@exercise(
    _logits_case,
    edge_cases=[
        (torch.zeros(3, 2), torch.ones(4, 2), tensor([0, 3, 1]), 2),
        (wavy((3, 2)) * 900, wavy((4, 2), 2), tensor([2, 0, 1]), 5),
        (wavy((3, 2)) / 100, wavy((1, 2), 2) / 100, tensor([0, 0, 0]), 1),
        (wavy((63, 2)), wavy((200, 2), 2), torch.arange(63) * 3, 4),
        (wavy((98, 1)).float(), wavy((150, 1), 2).float(), torch.arange(98), 4),
    ],
    count=6,
    rules=[rules.PEAK_WITHIN_BUDGET],
    budget=_logits_budget,
    section="chunked-loss",
    hints=[
        "No more than a chunk of the logits may exist at once, in either pass.",
        "Each chunk's loss saves its log-probabilities, unless it is computed under a checkpoint.",
        "Checkpoint a function from a chunk of hidden to its summed loss. Divide the total by N.",
    ],
    mistakes=[
        Mistake(
            "peak within budget",
            lambda hidden, weight, labels, rows: _loss(hidden, weight, labels),
            "All the logits are made at once, and their gradients too. Work on a chunk at a time.",
        ),
        Mistake(
            "peak within budget",
            _plain_chunks,
            "Every chunk saves its log-probabilities, which together are as large as the logits.",
        ),
        Mistake(
            "values",
            _mean_of_means,
            "A short last chunk counts as much as a full one. Add up sums, and divide by N.",
        ),
    ],
)
def loss_in_chunks(hidden: Tensor, weight: Tensor, labels: Tensor, rows: int) -> Tensor:
    return _loss(hidden, weight, labels)
