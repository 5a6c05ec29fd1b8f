"""Exercises of chapter 8: tools for checking code, then the capstone's eight repairs.

The first mistake of each repair is the function as the chapter shows it.
"""

from collections.abc import Callable
from itertools import accumulate, pairwise, product
from math import prod
from typing import Any

import torch
from torch import Tensor

from stridebook.catalog._shared import fail
from stridebook.checking import Draw, Mistake, exercise, rules
from stridebook.checking.facts import Array
from stridebook.layout import Shape
from stridebook.probe import shares_storage

Step = Callable[[Tensor], Tensor]


def _pair_case(draw: Draw) -> tuple[Tensor, Tensor, float]:
    a = draw.tensor(*draw.shape(1, 3))
    b, tolerance = draw.arrange(a), (0.5, 0.125)[draw.number % 2]
    b[tuple(n - 1 for n in b.shape)] += tolerance * (0, 0.5, 2, -2, -0.5)[draw.number % 5]
    return a, b, tolerance


def _comparable(a: Tensor, b: Tensor) -> bool:
    return a.shape == b.shape and a.dtype == b.dtype


@exercise(
    _pair_case,
    edge_cases=[
        (torch.ones(3, 1), torch.ones(3), 0.5),
        (torch.ones(1), torch.tensor(1.0), 0.5),
        (torch.ones(2, 3), torch.ones(3, 2), 0.5),
        (torch.ones(2), torch.ones(2, dtype=torch.float64), 0.5),
        (torch.ones(1, 2)[:0], torch.ones(1, 2)[:0], 0.5),
        (torch.ones(2), torch.tensor([1, 1.5]), 0.5),
        (torch.ones(3), torch.full((3,), 1.375), 0.5),
        (torch.full((3,), 500_000.0), torch.full((3,), 500_001.0), 0.5),
        (torch.ones(3).half(), torch.ones(3).bfloat16(), 0.5),
    ],
    section="Tests that can fail",
    hints=[
        "Arithmetic broadcasts and promotes, so it hides two of the three things to compare.",
        "Return False at once if the shapes or the dtypes differ. Only then look at the values.",
        "Take the absolute difference, ask whether all of it is within the tolerance, call bool.",
    ],
    mistakes=[
        Mistake(
            "outcome",
            lambda a, b, tolerance: torch.allclose(a, b, rtol=0, atol=tolerance),
            "allclose broadcasts if it can and raises if not. Compare shapes and dtypes first.",
        ),
        Mistake(
            "values",
            lambda a, b, tolerance: a.shape == b.shape and bool(((a - b).abs() <= tolerance).all()),
            "The dtypes are never compared, and a subtraction promotes one to the other.",
        ),
        Mistake(
            "values",
            lambda a, b, tolerance: _comparable(a, b) and torch.equal(a, b),
            "A difference within the tolerance is being refused.",
        ),
        Mistake(
            "values",
            lambda a, b, tolerance: _comparable(a, b) and bool((a - b <= tolerance).all()),
            "A difference can be negative. Take its absolute value.",
        ),
        Mistake(
            "values",
            lambda a, b, tolerance: _comparable(a, b) and torch.allclose(a, b, atol=tolerance),
            "Large values are allowed a larger gap, as by allclose unless you pass it rtol=0.",
        ),
    ],
)
def same_result(a: Tensor, b: Tensor, tolerance: float) -> bool:
    try:
        torch.testing.assert_close(a, b, rtol=0, atol=tolerance)
    except AssertionError:
        return False
    return True


def _spare_slots(_: Array, got: Array) -> rules.Mismatch | None:
    if got.storage_slots == prod(got.shape):
        return None
    return rules.Mismatch(f"a storage of {prod(got.shape)} slots", f"one of {got.storage_slots}")


NO_SPARE_SLOT = rules.on_each_tensor(
    "no spare slot", _spare_slots, "The result is part of a larger storage. Copy only its elements."
)


def _copy_of_the_storage(x: Tensor) -> Tensor:
    x = x.contiguous()
    whole = x.as_strided((int(x.storage_offset()) + x.numel(),), (1,), 0).clone()
    return whole[x.storage_offset() :].view(x.shape)


@exercise(
    lambda draw: (draw.tensor(*draw.shape(0, 4)),),
    edge_cases=[(torch.arange(12).view(3, 4)[1],), (torch.arange(12).view(3, 4)[:1],)],
    rules=[rules.A_NEW_TENSOR, rules.CONTIGUOUS, NO_SPARE_SLOT],
    exact=True,
    section="Saving tensors",
    hints=[
        "One familiar call does not always copy. Another does not always give row-major order.",
        "Try your answer on a row of a matrix, and then on a transpose.",
        "clone takes a memory_format argument.",
    ],
    mistakes=[
        Mistake(
            "a new tensor",
            lambda x: x.contiguous(),
            "A contiguous input comes back as it is, with the whole of its storage.",
        ),
        Mistake(
            "contiguous",
            lambda x: x.clone(),
            "The copy keeps its input's axis order, so the copy of a transpose is still strided.",
        ),
        Mistake(
            "no spare slot",
            _copy_of_the_storage,
            "Slots that come before the tensor's offset were copied along with it.",
        ),
        Mistake(
            "gradients",
            lambda x: x.detach().contiguous().clone(),
            "The copy is cut off from autograd. A copy does not need detach.",
        ),
    ],
)
def compact_copy(x: Tensor) -> Tensor:
    return torch.stack([x[index] for index in product(*map(range, x.shape))]).view(x.shape)


def _batch_case(draw: Draw) -> tuple[Tensor, int]:
    x = draw.tensor(*draw.sizes(4))
    return x, x.shape[1] + (draw.number % 5 == 4)


def _is_batch(x: Tensor, channels: int) -> bool:
    return x.ndim == 4 and x.shape[1] == channels and x.is_floating_point()


def _refuse_unless(valid: bool, error: type[Exception] = ValueError) -> Any:
    return None if valid else fail(error)


_BATCH = torch.zeros(2, 3, 1, 2)


@exercise(
    _batch_case,
    edge_cases=[
        *[(x, 3) for x in (_BATCH[:0], _BATCH[..., 0], _BATCH[..., None], _BATCH.movedim(1, 3))],
        *[(_BATCH.to(d), 3) for d in (torch.half, torch.bfloat16, torch.uint8, torch.int64)],
        (_BATCH.to(memory_format=torch.channels_last), 3),
        (torch.zeros(3), 3),
        (_BATCH, 2),
        (_BATCH[:, :1], 3),
    ],
    section="Guards",
    hints=[
        "A guard can be wrong in two ways: by passing bad input, and by refusing good input.",
        "There are three things to test: the rank, one size, and the kind of dtype.",
        "Test ndim before you index the shape. is_floating_point() covers every float dtype.",
    ],
    mistakes=[
        Mistake(
            "outcome",
            lambda x, channels: _refuse_unless(_is_batch(x, channels) and x.is_contiguous()),
            "Valid batches are refused for their strides, as channels_last ones would be.",
        ),
        Mistake(
            "outcome",
            lambda x, channels: _refuse_unless(_is_batch(x, channels), AssertionError),
            "Raise ValueError. An assert raises something else, and python -O removes it.",
        ),
        Mistake(
            "outcome",
            lambda x, channels: _refuse_unless(_is_batch(x, channels) and x.dtype == torch.float32),
            "float32 is not the only floating-point dtype.",
        ),
        Mistake(
            "outcome",
            lambda x, channels: _refuse_unless(x.shape[1] == channels and x.is_floating_point()),
            "The rank is not checked first. Axis 1 means channels only when there are four axes.",
        ),
    ],
)
def require_images(x: Tensor, channels: int) -> None:
    _refuse_unless(_is_batch(x, channels))


def _step(expression: str) -> Step:
    """A case holds each function as an expression in x, which a failure message can show."""
    step: Step = eval(f"lambda x: {expression}", {})
    return step


_STEPS = (
    "x.transpose(0, -1)",
    "x.reshape(-1)",
    "x.contiguous()",
    "x[-1:]",
    "x[..., ::2]",
    "x[[0]]",
    "x.float()",
    "x[None]",
)


def _pipeline_case(draw: Draw) -> tuple[Tensor, list[str]]:
    return draw.tensor(*draw.shape(2, 3)), [_STEPS[n] for n in draw.shuffled(len(_STEPS))[:4]]


def _run_pipeline(answer: Callable[..., Any], x: Tensor, steps: list[str]) -> Any:
    return answer(x, [_step(expression) for expression in steps])


def _blame(x: Tensor, steps: list[Step], copied: Callable[[Tensor, Tensor], bool]) -> list[int]:
    stages = accumulate(steps, lambda y, step: step(y), initial=x)
    return [n for n, (before, after) in enumerate(pairwise(stages)) if copied(before, after)]


@exercise(
    _pipeline_case,
    drive=_run_pipeline,
    edge_cases=[
        (torch.arange(6.0).view(2, 3), ["x.t()", "x.flatten()", "x[1:]"]),
        (torch.arange(6.0), ["x.detach()", "x.clone()[1:]"]),
        (torch.arange(2.0), []),
    ],
    section="When nothing raises",
    hints=[
        "You cannot tell from a step's name whether it copies. Run it, and look at the result.",
        "Keep both the tensor that goes into a step and the one that comes out.",
        "Loop with enumerate, and ask sb.shares_storage about each such pair.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda x, steps: _blame(x, steps, lambda _, after: not shares_storage(x, after)),
            "Each result is compared with the first x, so the views of a copy are blamed too.",
        ),
        Mistake(
            "values",
            lambda x, steps: _blame(x, steps, lambda a, b: a.data_ptr() != b.data_ptr()),
            "data_ptr() includes the offset, so a slice looks like a copy. Compare storages.",
        ),
        Mistake(
            "values",
            lambda x, steps: _blame(x, steps, lambda _, after: not after.is_contiguous()),
            "A strided result is not a sign of a copy. It is a later step that may pay for it.",
        ),
    ],
)
def copying_steps(x: Tensor, steps: list[Step]) -> list[int]:
    return _blame(x, steps, lambda before, after: not shares_storage(before, after))


_TRIPS = (
    ("x.permute(1, 2, 0)", "x.permute(2, 0, 1)"),
    ("x.permute(1, 2, 0)", "x.permute(1, 2, 0)"),
    ("x.mT", "x.reshape({shape})"),
    ("x.flatten(1)", "x.reshape({shape})"),
    ("x[None]", "x.squeeze()"),
    ("x.flip(0)", "x.flip(1)"),
    ("x.mT.flatten()", "x.reshape({shape})"),
)


def _trip_case(draw: Draw) -> tuple[str, str, Shape]:
    shape = draw.sizes(3)
    there, back = _TRIPS[draw.number % len(_TRIPS)]
    return there, back.format(shape=shape), shape


def _run_trip(answer: Callable[..., Any], there: str, back: str, shape: Shape) -> Any:
    return answer(_step(there), _step(back), shape)


def _counting(shape: Shape) -> Tensor:
    return torch.arange(float(prod(shape))).view(shape)


@exercise(
    _trip_case,
    drive=_run_trip,
    count=42,
    edge_cases=[("x[None]", "x.squeeze()", (1, 2, 3)), ("x.mT", "x.reshape(1, 2, 2)", (1, 2, 2))],
    section="Tests that can fail",
    hints=[
        "What input would let you see that two elements had changed places?",
        "Make a tensor of that shape whose elements all differ, and send it there and back.",
        "Fill it with arange, and compare with a call that does not broadcast.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda there, back, shape: back(there(_counting(shape))).shape == shape,
            "This test sees only shapes. Compare values too, on an input whose elements differ.",
        ),
        Mistake(
            "outcome",
            lambda there, back, shape: torch.allclose(back(there(x := _counting(shape))), x),
            "This comparison broadcasts: it raises on some wrong shapes, and accepts others.",
        ),
        Mistake(
            "values",
            lambda there, back, shape: back(there(x := _counting(shape))).ravel().equal(x.ravel()),
            "The order of the values is compared, but a lost or misplaced axis goes unnoticed.",
        ),
    ],
)
def round_trips(there: Step, back: Step, shape: Shape) -> bool:
    x = _counting(shape)
    return bool(back(there(x)).tolist() == x.tolist())


def _square_case(draw: Draw) -> tuple[Tensor, int, int]:
    batch, channels, rows, columns = draw.sizes(4)
    images = draw.tensor(batch, channels, rows + 2, columns + 2)
    return images, draw.integer(0, rows - 1), draw.integer(0, columns - 1)


def _zeroed(x: Tensor, *index: Any) -> Tensor:
    x[index] = 0
    return x


def _three(start: int) -> slice:
    return slice(start, start + 3)


@exercise(
    _square_case,
    edge_cases=[(1 + _counting((1, 1, 3, 4)).to(d), 0, 1) for d in (torch.float32, torch.half)],
    rules=[rules.A_NEW_TENSOR],
    section="Preparing the input",
    hints=[
        "The result is right. Look at the input after the call.",
        "What does the first line return when the images are contiguous already?",
        "Start from a call that copies whatever the layout.",
    ],
    mistakes=[
        Mistake(
            "inputs",
            lambda x, top, left: _zeroed(x.contiguous(), ..., _three(top), _three(left)),
            "contiguous() does not copy a contiguous input, so the zeros go into the caller's.",
        ),
        Mistake(
            "values",
            lambda x, top, left: _zeroed(x.clone(), ..., _three(left), _three(top)),
            "top counts rows, on axis 2, and left counts columns, on axis 3.",
        ),
        Mistake(
            "gradients",
            lambda x, top, left: _zeroed(x.detach().clone(), ..., _three(top), _three(left)),
            "The copy is cut off from autograd. clone alone gives independent memory.",
        ),
    ],
)
def hide_square(images: Tensor, top: int, left: int) -> Tensor:
    keep = images.new_ones(images.shape[2:])
    for row, column in product(range(3), repeat=2):
        keep[top + row, left + column] = 0
    return images * keep


def _exposure_case(draw: Draw) -> tuple[Tensor]:
    dtype = torch.float32 if draw.number % 5 == 4 else torch.float16
    high = (255, 60_000)[draw.integer(0, 1)]
    return (draw.uniform(*draw.sizes(4), low=1, high=high, dtype=dtype),)


_IMAGE = (1, 2, 3)  # the axes of one image in a batch


@exercise(
    _exposure_case,
    edge_cases=[
        (torch.tensor([[[row]]], dtype=torch.float16),)
        for row in ([30_000, 50_000], [60_000, 1, 1, 1, 1, 60_000, 60_000])
    ],
    section="Preparing the input",
    hints=[
        "The axes are right. Try it on a bright image, in the dtype that the model gives it.",
        "Print the total. What is the largest number that float16 can hold?",
        "Reduce in float32, and cast the result back to the dtype of the input.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda x: x / (x.sum(_IMAGE, keepdim=True) / x[0].numel()),
            "The sum overflows float16, and a finite number divided by inf is 0.",
        ),
        Mistake(
            "dtype",
            lambda x: x / x.float().mean(_IMAGE, keepdim=True),
            "Working in float32 is right, but the result must be cast back.",
        ),
        Mistake(
            "values",
            lambda x: (x.float() / x.float().mean()).to(x.dtype),
            "That is the mean of the whole batch. Each image has its own.",
        ),
        Mistake(
            "gradients",
            lambda x: x * x.mean(_IMAGE, keepdim=True).reciprocal(),
            "The values are right, but the backward pass overflows float16. Work in float32.",
        ),
    ],
)
def even_exposure(images: Tensor) -> Tensor:
    return torch.stack([image / image.mean() for image in images.double()]).to(images.dtype)


def _dropping_case(draw: Draw) -> tuple[Tensor, Tensor]:
    batch, steps, width = draw.sizes(3)
    return draw.tensor(batch, steps, width), draw.arrange(draw.uniform(batch, steps) > 0)


def _drop_through(reshape: Callable[..., Tensor], tokens: Tensor, dropped: Tensor) -> Tensor:
    kept = tokens.clone()
    reshape(kept, (-1, kept.shape[-1]))[dropped.flatten()] = 0
    return kept


@exercise(
    _dropping_case,
    edge_cases=[
        (1 + _counting((2, 2, 2)).mT, torch.tensor([[False, True], [False, False]])),
        (torch.ones(1, 2, 3).half(), torch.tensor([[False, True]])),
    ],
    rules=[rules.A_NEW_TENSOR],
    section="Preparing the input",
    hints=[
        "It works on contiguous tokens. What layout do they have in the model?",
        "clone keeps the axis order. Can B and T then be merged by a view?",
        "Do not flatten at all. A (B, T) mask can index the first two axes directly.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda tokens, dropped: _drop_through(torch.reshape, tokens, dropped),
            "On this layout reshape makes a copy, and the zeros are written into that.",
        ),
        Mistake(
            "outcome",
            lambda tokens, dropped: _drop_through(Tensor.view, tokens, dropped),
            "view reports the problem but does not solve it. Write to the tensor unflattened.",
        ),
        Mistake(
            "values",
            lambda tokens, dropped: tokens * dropped[..., None],
            "This keeps the tokens where the mask is true. Those are the ones to drop.",
        ),
    ],
)
def drop_tokens(tokens: Tensor, dropped: Tensor) -> Tensor:
    samples = (zip(sample, flags) for sample, flags in zip(tokens, dropped))
    return torch.stack([torch.stack([t * (not flag) for t, flag in pairs]) for pairs in samples])


def _packed_case(draw: Draw) -> tuple[Tensor, int]:
    batch, steps, heads, width = draw.sizes(4)
    return draw.tensor(batch, steps, 3 * heads * width), heads


@exercise(
    _packed_case,
    section="Attention",
    hints=[
        "The shape is right. Fill the input by counting, and see whose numbers the queries hold.",
        "A reshape can split the last axis, but it cannot carry the pieces past B and T.",
        "Split into (B, T, 3, heads, d), and then permute.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda x, heads: x.reshape(3, len(x), heads, x.shape[1], -1),
            "reshape keeps logical order, so it cannot move an axis. Split first, then permute.",
        ),
        Mistake(
            "values",
            lambda x, heads: x.unflatten(2, (heads, 3, -1)).permute(3, 0, 2, 1, 4),
            "The features are split as (heads, 3, d). They are packed as (3, heads, d).",
        ),
        Mistake(
            "shape",
            lambda x, heads: x.unflatten(2, (3, heads, -1)).movedim(2, 0),
            "The 3 has moved to the front, but the heads are still after T.",
        ),
    ],
)
def unpack_qkv(packed: Tensor, heads: int) -> Tensor:
    return torch.stack([torch.stack(part.chunk(heads, 2), 1) for part in packed.chunk(3, 2)])


def _keys_case(draw: Draw) -> tuple[Tensor, Tensor]:
    batch, heads, queries, keys, width = draw.sizes(5)
    return draw.uniform(batch, heads, queries, width), draw.uniform(batch, heads, keys, width)


def _scores(q: Tensor, k: Tensor) -> Tensor:
    return torch.div(q @ k.mT, q.shape[-1] ** 0.5)


@exercise(
    _keys_case,
    section="Attention",
    hints=[
        "Write the axis names beside scores. Then add up one query's weights.",
        "A softmax makes the numbers along one axis add up to 1. Which axis is axis 1 here?",
        "The keys are on the last axis.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda q, k: _scores(q, k).softmax(1),
            "Axis 1 is the heads. The weights must add up to 1 over the keys.",
        ),
        Mistake(
            "values",
            lambda q, k: _scores(q, k).softmax(2),
            "Axis 2 is the queries. The weights must add up to 1 over the keys.",
        ),
        Mistake(
            "values",
            lambda q, k: (q @ k.mT).softmax(-1),
            "The axis is right, but the scores are no longer divided by the square root of d.",
        ),
    ],
)
def weigh_keys(q: Tensor, k: Tensor) -> Tensor:
    one_value_per_key = torch.eye(k.shape[2], dtype=k.dtype).repeat(*k.shape[:2], 1, 1)
    return torch.nn.functional.scaled_dot_product_attention(
        q.contiguous(), k.contiguous(), one_value_per_key
    )


def _projection_case(draw: Draw) -> tuple[Tensor, Tensor]:
    batch, heads, steps, width, features = draw.sizes(5)
    return draw.uniform(batch, heads, steps, width), draw.uniform(heads, width, features)


@exercise(
    _projection_case,
    section="Attention",
    hints=[
        "Give it one head and an identity matrix for the weight. What should come back?",
        "List the labels that are summed. How many operands does each appear in?",
        "Axes that are multiplied pair by pair must have the same label.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda mixed, weight: torch.einsum("bhtd,hkm->btm", mixed, weight),
            "The two d axes have different labels, so each is summed alone and they never meet.",
        ),
        Mistake(
            "values",
            lambda mixed, weight: torch.einsum("bhtd,gdm->btm", mixed, weight),
            "Every head is meeting every head's weights. The two head axes need one label.",
        ),
        Mistake(
            "shape",
            lambda mixed, weight: mixed @ weight,
            "Each head is projected, but the heads are not added up.",
        ),
    ],
)
def project_heads(mixed: Tensor, weight: Tensor) -> Tensor:
    return torch.stack([mixed[:, head] @ weight[head] for head in range(len(weight))]).sum(0)


def _voting_case(draw: Draw) -> tuple[Tensor, Tensor]:
    batch, steps, width = draw.sizes(3)
    return draw.uniform(batch, steps, width), draw.uniform(batch, steps, 1)


@exercise(
    _voting_case,
    section="From tokens to a loss",
    hints=[
        "It is right for every batch that training gave it. Which batch size did it never see?",
        "Write down the shape of the product. Which of its axes can have size 1?",
        "Name the one axis that should go.",
    ],
    mistakes=[
        Mistake(
            "shape",
            lambda tokens, votes: (votes.softmax(1).mT @ tokens).squeeze(),
            "A bare squeeze() drops every axis of size 1, the batch or the features included.",
        ),
        Mistake(
            "shape",
            lambda tokens, votes: (votes.softmax(1).mT @ tokens).squeeze(-1),
            "The product is (B, 1, D). Its spare axis is the middle one.",
        ),
        Mistake(
            "values",
            lambda tokens, votes: (votes.softmax(-1).mT @ tokens).squeeze(1),
            "The last axis of votes has size 1, so a softmax over it makes every weight 1.",
        ),
    ],
)
def pool_by_vote(tokens: Tensor, votes: Tensor) -> Tensor:
    return torch.stack([vote[:, 0].softmax(0) @ sample for sample, vote in zip(tokens, votes)])


def _loss_case(draw: Draw) -> tuple[Tensor, Tensor, Tensor]:
    batch, classes = draw.sizes(2)
    labels = torch.tensor([draw.integer(0, classes - 1) for _ in range(batch)])
    return draw.uniform(batch, classes), draw.arrange(labels), draw.uniform(batch, low=0.5, high=3)


def _loss_column(logits: Tensor, labels: Tensor) -> Tensor:
    return -logits.log_softmax(1).gather(1, labels[:, None])


@exercise(
    _loss_case,
    section="From tokens to a loss",
    hints=[
        "Give one of two samples a weight of 0. Does its loss still count?",
        "mean() hides the shape of what it is given. Print the shape of the product.",
        "The losses are a column and the weights are not. Give them the same shape.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda logits, labels, weights: (weights * _loss_column(logits, labels)).mean(),
            "Every weight multiplies every loss, as when (B,) meets (B, 1) and makes (B, B).",
        ),
        Mistake(
            "values",
            lambda logits, labels, w: w @ _loss_column(logits, labels)[:, 0] / w.sum(),
            "The sum is divided by the total weight. The task divides by B.",
        ),
        Mistake(
            "shape",
            lambda logits, labels, w: w @ _loss_column(logits, labels) / len(w),
            "The value is right, but one axis of size 1 is left. A loss has rank 0.",
        ),
    ],
)
def weighted_loss(logits: Tensor, labels: Tensor, weights: Tensor) -> Tensor:
    terms = [w * (row.logsumexp(0) - row[label]) for row, label, w in zip(logits, labels, weights)]
    return torch.stack(terms).sum() / len(terms)
