"""Chapter 14's exercises on four-bit weights."""

import struct
from collections.abc import Callable
from math import prod

import torch
from torch import Tensor

from stridebook.catalog._shared import wavy
from stridebook.checking import Draw, Mistake, exercise, rules


def _integers(draw: Draw, low: int, high: int, *shape: int, dtype: torch.dtype) -> Tensor:
    values = [draw.integer(low, high) for _ in range(prod(shape))]
    return draw.arrange(torch.tensor(values, dtype=dtype).view(shape))


def _codes_case(draw: Draw) -> tuple[Tensor]:
    return (_integers(draw, -8, 7, *draw.sizes(2), dtype=torch.int8),)


def _packed(codes: Tensor, byte: Callable[[int, int], int]) -> Tensor:
    rows = codes.tolist()
    if len(rows) % 2:
        rows.append([0] * codes.shape[1])
    pairs = zip(rows[::2], rows[1::2])
    return torch.tensor([list(map(byte, *pair)) for pair in pairs], dtype=torch.uint8)


@exercise(
    _codes_case,
    edge_cases=[
        (torch.tensor([[1, -1], [2, 0], [-8, 7]], dtype=torch.int8),),
        (torch.arange(-8, 8, dtype=torch.int8).view(8, 2),),
    ],
    rules=[rules.NO_LOOP],
    section="signed-nibbles",
    hints=[
        "The even rows give the low nibbles, and the odd rows the high ones.",
        "A negative int8 has ones in its upper four bits. & 15 clears them.",
        "Pad a row of zeros if it is needed, mask, cast to uint8, then low | high << 4.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda codes: _packed(codes, lambda low, high: (low | high << 4) % 256),
            "A negative low code fills the high nibble with ones. Mask it with & 15 first.",
        ),
        Mistake(
            "values",
            lambda codes: _packed(codes, lambda low, high: (low + 16 * high) % 256),
            "A negative low code borrows 1 from the high nibble. Mask it with & 15 first.",
        ),
        Mistake(
            "values",
            lambda codes: _packed(codes, lambda low, high: high % 16 + 16 * (low % 16)),
            "The nibbles have changed places. The first row of a pair goes in the low one.",
        ),
        Mistake(
            "values",
            lambda codes: _packed(codes, lambda low, high: low + 8 + 16 * (high + 8)),
            "That adds 8 to each code, which is another convention. Keep the lowest four bits.",
        ),
    ],
)
def pack_signed_rows(codes: Tensor) -> Tensor:
    return _packed(codes, lambda low, high: low % 16 + 16 * (high % 16))


def _groups_case(draw: Draw) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    inputs, outputs, groups = draw.sizes(3)
    return (
        _integers(draw, 0, 15, inputs, outputs, dtype=torch.uint8),
        draw.uniform(groups, outputs),
        _integers(draw, 0, 15, groups, outputs, dtype=torch.uint8),
        _integers(draw, 0, groups - 1, inputs, dtype=torch.int64),
    )


def _by_row(codes: Tensor, scales: Tensor, zeros: Tensor, group: Tensor) -> Tensor:
    rows = [(row.long() - zeros[g].long()) * scales[g] for row, g in zip(codes, group.tolist())]
    return torch.stack(rows, dim=1)


_CODES = torch.tensor([[0], [9], [15]], dtype=torch.uint8)
_ZEROS, _GROUP = torch.tensor([[8], [2]], dtype=torch.uint8), torch.tensor([1, 0, 1])


@exercise(
    _groups_case,
    edge_cases=[
        (_CODES, torch.tensor([[0.5], [10]]), _ZEROS, _GROUP),
        (_CODES, torch.tensor([[0.5], [10]]).half(), _ZEROS, _GROUP),
        (_CODES, wavy((2, 1)) * 1e-60, _ZEROS, _GROUP),
        (_ZEROS[_GROUP], wavy((2, 1)), _ZEROS, _GROUP),  # a zero point decodes to exactly 0
    ],
    rules=[rules.NO_LOOP],
    section="group-scales",
    hints=[
        "Give every row of codes its own row of scales and of zeros. That is a lookup.",
        "scales[group] has the shape of codes. Mind the dtype in which you subtract.",
        "Cast the codes to the scales' dtype, subtract zeros[group], multiply, and transpose.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda codes, scales, zeros, group: ((codes - zeros[group]) * scales[group]).t(),
            "A code below its zero point wraps round in uint8. Cast before you subtract.",
        ),
        Mistake(
            "values",
            lambda codes, scales, zeros, group: (codes * scales[group] - zeros[group]).t(),
            "The zero point is a code, so it is subtracted before the scale is applied.",
        ),
        Mistake(
            "shape",
            lambda *given: _by_row(*given).t(),
            "The weight is still (in, out). Linear wants it as (out, in).",
        ),
    ],
)
def decode_shuffled_groups(codes: Tensor, scales: Tensor, zeros: Tensor, group: Tensor) -> Tensor:
    return _by_row(codes, scales, zeros, group)


def _record(scale: float, data: list[int]) -> list[int]:
    return [*struct.pack("<e", scale), *data]


def _records_case(draw: Draw) -> tuple[Tensor]:
    (count,) = draw.sizes(1)
    records = []
    for _ in range(count):
        data = [draw.integer(0, 255) for _ in range(16)]
        records.append(_record(draw.integer(-999, 999) / 700, data))
    return (draw.arrange(torch.tensor(records, dtype=torch.uint8)),)


def _nibbles(raw: Tensor) -> Tensor:
    """Each record's low nibbles and then its high ones, as (N, 2, 16)."""
    return torch.stack([raw[:, 2:] % 16, raw[:, 2:] // 16], dim=1)


def _scales(raw: Tensor) -> Tensor:
    return torch.tensor([struct.unpack("<e", bytes(record[:2])) for record in raw.tolist()])


def _decoded(raw: Tensor) -> Tensor:
    return (_nibbles(raw).flatten(1).float() - 8) * _scales(raw)


def _by_a_view(raw: Tensor, copy: Callable[[Tensor], Tensor]) -> Tensor:
    return (_nibbles(raw).flatten(1).float() - 8) * copy(raw[:, :2]).view(torch.float16)


@exercise(
    _records_case,
    edge_cases=[
        (torch.tensor([_record(0.5, [0xF0, 0x79] + [0x88] * 14)], dtype=torch.uint8),),
        (torch.tensor([[0, *_record(65504, list(range(16)))]], dtype=torch.uint8)[:, 1:],),
        (torch.tensor([_record(-1e-7, list(range(16)))], dtype=torch.uint8),),
    ],
    cancels=False,
    rules=[rules.NO_LOOP],
    section="nibble-order",
    hints=[
        "Cut each record in two: bytes to be read as one float16, and bytes to be split.",
        "A view as float16 needs a last stride of 1 and an even offset. Make a contiguous clone.",
        "cat the low nibbles and the high ones. Cast to float32, subtract 8, and multiply.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda raw: (_nibbles(raw).mT.flatten(1).float() - 8) * _scales(raw),
            "A byte's two codes have become neighbours. In this format they are 16 apart.",
        ),
        Mistake(
            "values",
            lambda raw: (_nibbles(raw).flatten(1) - 8) * _scales(raw),
            "A code below 8 wraps round in uint8. Cast before you subtract.",
        ),
        Mistake(
            "values",
            lambda raw: _decoded(raw).half().float(),
            "The product is rounded to float16, where it can overflow too. Multiply in float32.",
        ),
        Mistake(
            "outcome",
            lambda raw: _by_a_view(raw, Tensor.contiguous),
            "contiguous() leaves a single record where it is, even at an odd offset. Clone it.",
        ),
        Mistake(
            "outcome",
            lambda raw: _by_a_view(raw, Tensor.clone),
            "A plain clone can stay column-major. Pass memory_format=torch.contiguous_format.",
        ),
    ],
)
def decode_q4_records(raw: Tensor) -> Tensor:
    return _decoded(raw)
