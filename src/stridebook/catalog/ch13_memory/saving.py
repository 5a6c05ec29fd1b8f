"""Saving less for the backward pass."""

import torch
import torch.nn.functional as F
from torch import Tensor, tensor

from stridebook.catalog._shared import counting, wavy
from stridebook.catalog.ch13_memory._budgets import room_for
from stridebook.checking import Draw, Mistake, exercise, rules
from stridebook.probe import slots


def _projections_case(draw: Draw) -> tuple[Tensor, list[Tensor]]:
    batch, time, width, *heights = draw.sizes(5 + draw.number % 2)
    return draw.uniform(batch, time, width), [draw.uniform(n, width) for n in heights]


def _projections_budget(x: Tensor, weights: list[Tensor]) -> int:
    return room_for(x, *weights) + sum(x[..., 0].nbytes * len(w) for w in weights)


@exercise(
    _projections_case,
    edge_cases=[
        (tensor([[[1.0, 2.0]]]), [torch.eye(2), torch.ones(1, 2)]),
        (wavy((4, 3, 5)).transpose(0, 1), [wavy((2, 5), phase) for phase in (2, 3, 4)]),
        (wavy((2, 3, 4)), [wavy((3, 4), 2)]),
    ],
    rules=[rules.KEPT_WITHIN_BUDGET],
    budget=_projections_budget,
    section="shared-saves",
    hints=[
        "Each product merges B and T into one axis. What if the layout of x does not allow a view?",
        "If a copy is needed, make it yourself, once, so that all the products save the same one.",
        "Call contiguous on x before the loop over the weights.",
    ],
    mistakes=[
        Mistake(
            "kept within budget",
            lambda x, weights: [F.linear(x, w) for w in weights],
            "Where B and T do not merge, each product makes a copy of x, and saves its own.",
        ),
        Mistake(
            "kept within budget",
            lambda x, weights: [F.linear(x.clone(), w) for w in weights],
            "x is copied once for each weight, whatever its layout. Copy it once in all.",
        ),
        Mistake(
            "kept within budget",
            lambda x, weights: [F.linear(x.contiguous(), w) for w in weights],
            "contiguous makes a new copy each time. Call it once, before the loop.",
        ),
        Mistake(
            "gradients",
            lambda x, weights: [F.linear(x, w.detach()) for w in weights],
            "x is no longer saved, but only because the weights get no gradient.",
        ),
    ],
)
def project_many(x: Tensor, weights: list[Tensor]) -> list[Tensor]:
    return [(x[:, :, None] * w).sum(3) for w in weights]


def _clip_case(draw: Draw) -> tuple[Tensor, float, float]:
    x = draw.tensor(*draw.shape(1, 3))
    third = int(x.max()) // 3
    return x, third - 0.5, 2 * third + 0.5


def _by_a_float_mask(x: Tensor, low: float, high: float) -> Tensor:
    inside = ((low < x) & (x < high)).to(x.dtype)
    return x * inside + x.detach().clamp(low, high) * (1 - inside)


@exercise(
    _clip_case,
    edge_cases=[
        (tensor([-3.0, 0.5, 2.0]), -1.0, 1.0),
        (wavy((4, 5)), -0.5, 0.25),
        (tensor([1 - 1e-12, 1 + 1e-12, 2 - 1e-12, 2 + 1e-12], dtype=torch.float64), 1.0, 2.0),
        (counting((3, 4)) * 1e-9, 2.5e-9, 7.5e-9),
    ],
    rules=[rules.KEPT_WITHIN_BUDGET],
    budget=lambda x, low, high: x.nbytes + x.numel(),
    section="choosing-saves",
    hints=[
        "clamp saves all of x. What is the least that its backward pass needs to know?",
        "An operation on a detached tensor saves nothing, and torch.where saves only its mask.",
        "Make one bool mask of the elements inside. Take x there, and a detached clamp elsewhere.",
    ],
    mistakes=[
        Mistake(
            "kept within budget",
            lambda x, low, high: x.clamp(low, high),
            "The input itself is saved, although one bool for each element would do.",
        ),
        Mistake(
            "kept within budget",
            lambda x, low, high: torch.where(x < low, low, torch.where(x > high, high, x)),
            "Two masks are saved, one for each limit. Join them into one.",
        ),
        Mistake(
            "kept within budget",
            _by_a_float_mask,
            "What is saved has a whole float for each element. Keep a mask as bools.",
        ),
        Mistake(
            "gradients",
            lambda x, low, high: x.detach().clamp(low, high) + (x - x.detach()),
            "The gradient reaches every element. One that was clipped should get 0.",
        ),
    ],
)
def clip_lightly(x: Tensor, low: float, high: float) -> Tensor:
    return x.clamp(low, high)


def _signed_case(draw: Draw) -> tuple[Tensor]:
    x = draw.tensor(*draw.shape(0, 4))
    storage = slots(x)
    storage -= len(storage) // 2 + 0.25  # both signs, and no zero
    return (x,)


@exercise(
    _signed_case,
    edge_cases=[
        (tensor([-3.0, 0.5, -2.0]),),
        (wavy((4, 8)),),
        (wavy((9, 23)).t() * 1e-60,),
        (wavy((3, 11)).float() * 1e30,),
    ],
    rules=[rules.KEPT_WITHIN_BUDGET, rules.without("tolist")],
    budget=lambda x: x.nbytes + x.numel() // 8 + 8,
    section="choosing-saves",
    hints=[
        "The backward pass needs one bit for each element, and a bool takes eight.",
        "Write an autograd.Function. Its forward packs the signs, and its backward unpacks them.",
        "Pad the flat signs, view them as (-1, 8), shift by arange(8), sum, and cast to uint8.",
    ],
    mistakes=[
        Mistake(
            "kept within budget",
            lambda x: x.abs(),
            "The input itself is saved, although only its signs are needed.",
        ),
        Mistake(
            "kept within budget",
            lambda x: torch.where(x < 0, -x, x),
            "A whole byte is saved for each element. Pack eight signs into each byte.",
        ),
        Mistake(
            "gradients",
            lambda x: x.detach().abs() + (x - x.detach()),
            "Every slope is 1. Where x is negative, the gradient should change sign.",
        ),
    ],
)
def abs_in_bits(x: Tensor) -> Tensor:
    return x.abs()
