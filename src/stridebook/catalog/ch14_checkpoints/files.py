"""Chapter 14's exercises on the bytes of a safetensors file."""

import json
from math import prod
from typing import Any

import torch
from torch import Tensor

from stridebook.catalog._shared import counting, fragile
from stridebook.checking import Draw, Mistake, exercise, rules
from stridebook.layout import Shape

_DTYPES = {
    torch.float32: "F32",
    torch.float16: "F16",
    torch.int64: "I64",
    torch.bfloat16: "BF16",
    torch.uint8: "U8",
}
_METADATA = "__metadata__"
_Spans = dict[str, tuple[int, int]]


def _dtype(draw: Draw) -> torch.dtype:
    """Five dtypes against six layouts, so that the pairings vary."""
    return list(_DTYPES)[draw.number % len(_DTYPES)]


def _as_tensor(data: bytes) -> Tensor:
    return torch.tensor(list(data), dtype=torch.uint8)


def _values_bytes(x: Tensor) -> bytes:
    return b"".join(
        bytes(element.clone()[None].view(torch.uint8).tolist()) for element in x.ravel()
    )


def _file(tensors: dict[str, Tensor], padding: int = 0, metadata: bool = False) -> Tensor:
    """Build a safetensors file. Its header is in order of name, and its data in the given order."""
    header: dict[str, Any] = {_METADATA: {"format": "pt"}} if metadata else {}
    data = b""
    for name, x in tensors.items():
        span = [len(data), len(data) + x.nbytes]
        header[name] = {"dtype": _DTYPES[x.dtype], "shape": list(x.shape), "data_offsets": span}
        data += _values_bytes(x)
    text = json.dumps(dict(sorted(header.items())), separators=(",", ":")).encode() + b" " * padding
    return _as_tensor(len(text).to_bytes(8, "little") + text + data)


def _file_case(draw: Draw) -> tuple[Tensor]:
    names = ["w", "bias", "h.2", "h.10", "_gain"]
    (count,) = draw.sizes(1)
    tensors = {}
    for place in draw.shuffled(len(names))[:count]:
        tensors[names[place]] = draw.tensor(*draw.shape(0, 2), dtype=list(_DTYPES)[place])
    return (_file(tensors, padding=draw.integer(0, 7), metadata=draw.number % 2 == 1),)


def _length(raw: Tensor) -> int:
    return sum(byte * 256**place for place, byte in enumerate(raw[:8].tolist()))


def _spans(raw: Tensor, length: int, start: int, skipped: str = _METADATA) -> _Spans:
    spans = {}
    for name, entry in json.loads(bytes(raw[8 : 8 + length].tolist())).items():
        if name != skipped:
            begin, end = entry["data_offsets"]
            spans[name] = start + begin, start + end
    return spans


@exercise(
    _file_case,
    edge_cases=[
        (_file({"w": torch.tensor([1, 2], dtype=torch.uint8)}),),
        (_file({f"h.{n}": counting((n,)) for n in range(6)}, metadata=True),),  # one is empty
        (_file({"w": counting((2,))}, padding=2**16),),
    ],
    section="safetensors-file",
    hints=[
        "There are three parts: 8 bytes that give a length, a header of that length, and the data.",
        "bytes(raw[:8].tolist()) suits int.from_bytes, and json.loads takes bytes too.",
        "Add 8 and the header's length to both data_offsets. Skip the entry __metadata__.",
    ],
    mistakes=[
        Mistake(
            "values",
            lambda raw: _spans(raw, _length(raw), start=0),
            "Those count from the start of the data. The length and the header come before it.",
        ),
        Mistake(
            "values",
            lambda raw: _spans(raw, _length(raw), start=_length(raw)),
            "Every position is 8 too small. The header's length leaves out its own 8 bytes.",
        ),
        Mistake(
            "outcome",
            lambda raw: _spans(raw, _length(raw), 8 + _length(raw), skipped=""),
            "The entry __metadata__ is not a tensor, and has no data_offsets.",
        ),
        Mistake(
            "outcome",
            lambda raw: _spans(raw, int(raw[0]), 8 + int(raw[0])),
            "A header of 256 bytes or more is cut short. Its length takes all 8 bytes.",
        ),
        Mistake(
            "values",
            lambda raw: _spans(raw, _length(raw[:2]), 8 + _length(raw[:2])),
            "Only the first 2 bytes of the header's length are read. It takes all 8.",
        ),
    ],
)
def tensor_spans(raw: Tensor) -> _Spans:
    return _spans(raw, _length(raw), 8 + _length(raw))


def _tensor_case(draw: Draw) -> tuple[Tensor]:
    return (draw.tensor(*draw.shape(0, 3), dtype=_dtype(draw)),)


def _in_storage_order(x: Tensor) -> Tensor:
    return _as_tensor(_values_bytes(x.permute(sorted(range(x.ndim), key=x.stride, reverse=True))))


@exercise(
    _tensor_case,
    count=48,
    edge_cases=[
        (torch.tensor([[1, 2], [3, 256]], dtype=torch.int16).t(),),
        (counting((6,))[::2],),
        (counting((6,))[1::8],),  # contiguous, with a stride of 8
        (torch.tensor(1.5),),
        (fragile((2, 4)).t(),),
    ],
    gradients=False,
    section="safetensors-file",
    hints=[
        "The file holds no strides, so the elements must first lie in logical order, in one row.",
        "A view as uint8 needs a last stride of 1, which neither flatten nor contiguous promises.",
        "Flatten, clone with memory_format=torch.contiguous_format, and view that as uint8.",
    ],
    mistakes=[
        Mistake(
            "outcome",
            lambda x: x.reshape(-1).view(torch.uint8),
            "Flattening can give a view whose stride is not 1, and a view as bytes refuses that.",
        ),
        Mistake(
            "outcome",
            lambda x: x.reshape(-1).contiguous().view(torch.uint8),
            "One element counts as contiguous whatever its stride, so contiguous() leaves it.",
        ),
        Mistake(
            "values",
            _in_storage_order,
            "The elements are in the order of their storage. A file holds them in logical order.",
        ),
        Mistake(
            "shape",
            lambda x: x.flatten().to(torch.uint8),
            "That casts each value to one byte. A view as uint8 keeps all the bytes that it has.",
        ),
        Mistake(
            "outcome",
            lambda x: _as_tensor(x.numpy().tobytes()),
            "NumPy has no bfloat16, and a cast would change the bytes. View x as uint8 in torch.",
        ),
    ],
)
def bytes_on_disk(x: Tensor) -> Tensor:
    return _as_tensor(_values_bytes(x))


def _placed(
    x: Tensor, start: int, after: int, offset: int = 0
) -> tuple[Tensor, int, torch.dtype, Shape]:
    raw = _as_tensor(b" " * (offset + start) + _values_bytes(x) + b"\x01" * after)
    return raw[offset:], start, x.dtype, tuple(x.shape)


def _placed_case(draw: Draw) -> tuple[Tensor, int, torch.dtype, Shape]:
    return _placed(*_tensor_case(draw), start=draw.integer(0, 9), after=draw.integer(0, 5))


def _own_bytes(raw: Tensor, start: int, dtype: torch.dtype, shape: Shape) -> Tensor:
    return raw[start : start + prod(shape) * dtype.itemsize]


def _from_the_storage(raw: Tensor, start: int, dtype: torch.dtype, shape: Shape) -> Tensor:
    whole = raw.as_strided((len(raw),), (1,), storage_offset=0)
    return torch.frombuffer(_own_bytes(whole, start, dtype, shape).numpy(), dtype=dtype).view(shape)


def _copied(raw: Tensor, start: int, dtype: torch.dtype, shape: Shape) -> Tensor:
    return _own_bytes(raw, start, dtype, shape).clone().view(dtype).view(shape)


@exercise(
    _placed_case,
    edge_cases=[
        (torch.tensor([9, 1, 0, 0, 1, 9], dtype=torch.uint8), 1, torch.int16, (2,)),
        _placed(fragile((2, 4)), start=3, after=8),
        _placed(counting((2, 3)), start=8, after=0),
        _placed(counting((2, 3)), start=4, after=0, offset=3),
    ],
    exact=True,
    gradients=False,
    rules=[rules.A_VIEW],
    section="unaligned-floats",
    hints=[
        "A view as a wider dtype counts its offset in whole slots, so it cannot start at any byte.",
        "torch.frombuffer can. It takes a NumPy array, and raw.numpy() shares raw's memory.",
        "Give frombuffer the dtype, an offset in bytes and a count in elements. Then view it.",
    ],
    mistakes=[
        Mistake(
            "outcome",
            lambda raw, start, dtype, shape: (
                _own_bytes(raw, start, dtype, shape).view(dtype).view(shape)
            ),
            "A view as a wider dtype needs a start that is a multiple of its size. Try frombuffer.",
        ),
        Mistake(
            "a view",
            _copied,
            "The bytes are copied first, as by clone, bytes or bytearray. raw.numpy() shares them.",
        ),
        Mistake(
            "values",
            lambda raw, start, dtype, shape: _copied(
                raw, start - start % dtype.itemsize, dtype, shape
            ),
            "The start has been rounded down to a whole slot, so each value has the wrong bytes.",
        ),
        Mistake(
            "outcome",
            lambda raw, start, dtype, shape: torch.frombuffer(raw, dtype=dtype),
            "frombuffer does not take a tensor. It takes raw.numpy(), which has the same memory.",
        ),
        Mistake(
            "outcome",
            lambda raw, start, dtype, shape: torch.frombuffer(
                raw.numpy(), dtype=dtype, offset=start
            )[: prod(shape)].view(shape),
            "With no count, frombuffer takes all the bytes that follow. Give it a count.",
        ),
        Mistake(
            "values",
            _from_the_storage,
            "That counts from the start of the storage. raw may begin part-way into it.",
        ),
    ],
)
def tensor_at_byte(raw: Tensor, start: int, dtype: torch.dtype, shape: Shape) -> Tensor:
    array = _own_bytes(raw, start, dtype, shape).numpy()
    return torch.frombuffer(array, dtype=dtype).view(shape)
