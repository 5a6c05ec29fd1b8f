"""Make the usual slips in each call that the book teaches, and look each error up in the index.

Prints the share of errors that have an entry, and each wording that has none. With `--found`, it
prints the others under their entries instead, to check that each entry's advice fits them.
"""

import ast
import copy
import os
import re
import sys
import warnings
from collections import defaultdict
from pathlib import Path

import safetensors.torch
import torch
import torch.distributed as dist
import torch.nn.functional as F
from einops import rearrange
from torch import nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_sequence
from torch.utils.checkpoint import checkpoint
from torch.utils.data import default_collate

from stridebook.messages import entry_for

CALLS = Path(__file__).with_name("taught_calls.txt")
TOOLS = {"torch": torch, "F": F, "nn": nn, "dist": dist, "safetensors": safetensors}
for tool in (rearrange, pack_padded_sequence, pad_sequence, checkpoint, default_collate):
    TOOLS[tool.__name__] = tool
TENSOR_SLIPS = [
    *["_[None]", "_[..., None]", "_[0]", "_.flatten()[0]", "_[..., 1:]", "_[:0]"],
    *["_.transpose(0, -1)", "_.float()", "_.double()", "_.long()", "_.bool()", "_.bfloat16()"],
    *["_.tolist()", "_.detach().numpy()", "(_, _)", "None"],
]
VARIES = re.compile(
    r"""[\w.]*\(.*?\)|\[.*?\]|'.*?'|".*?"|-?\d+|\b(Float|Double|Long|Bool|BFloat)"""
)
INTEGER_SLIPS = ["_ / 1", "_ + 7", "-1", "0", "(_, _)"]


def operands():
    """Make the tensors that the calls name. A call may write to them."""
    sound, window = torch.rand(32), torch.hann_window(8)
    return {
        "x": torch.rand(2, 3, 4),
        "m": torch.rand(3, 4),
        "v": torch.rand(4),
        "column": torch.rand(3, 1),
        "pairs": torch.rand(3, 2),
        "weight": torch.rand(4, 5),
        "leaf": torch.rand(3, 4, requires_grad=True),
        "image": torch.rand(2, 4, 6, 8),
        "halved": torch.rand(2, 2, 6, 8),
        "kernels": torch.rand(5, 4, 3, 3),
        "state": torch.rand(1, 2, 5),
        "labels": torch.tensor([2, 0, 1]),
        "tokens": torch.tensor([[2, 0, 1], [3, 1, 0]]),
        "lengths": torch.tensor([3, 2]),
        "index": torch.tensor([[0, 3], [1, 2], [2, 0]]),
        "mask": torch.eye(3, 4, dtype=torch.bool),
        "causal": torch.eye(3, dtype=torch.bool),
        "padding": torch.eye(2, 3, dtype=torch.bool),
        "array": torch.rand(3, 4).numpy(),
        "sound": sound,
        "window": window,
        "spectrum": torch.stft(sound, 8, 4, window=window, return_complex=True),
    }


def slips_of(node, names):
    """Yield the source of each wrong thing that a person might write in place of `node`."""
    source = ast.unparse(node)
    match node:
        case ast.Name(name) if isinstance(names.get(name), torch.Tensor):
            yield from (re.sub(r"\b_\b", source, slip) for slip in TENSOR_SLIPS)
        case ast.Name("array"):
            yield from ["array[::-1]", "array.tolist()", "array.astype(object)", "m", "None"]
        case ast.Constant(value) if type(value) is int:
            yield from (slip.replace("_", source) for slip in INTEGER_SLIPS)
        case ast.Constant(str(text)):
            yield from (repr(text[:-1]), repr(text + text[-1]), repr(text.upper()))
        case ast.Attribute(ast.Name("torch"), name) if type(getattr(torch, name)) is torch.dtype:
            yield from (repr(name), "torch.int64", "torch.float64")
        case ast.Tuple() | ast.List() | ast.Call():
            field = "args" if isinstance(node, ast.Call) else "elts"
            items = getattr(node, field)
            variants = [items[:-1], items + items[-1:], items[:-1] + items[:1], items[::-1]]
            for at, item in enumerate(items):  # its brackets forgotten
                variants.append(items[:at] + getattr(item, "elts", [item]) + items[at + 1 :])
            for variant in variants:
                changed = copy.copy(node)
                setattr(changed, field, variant)
                yield ast.unparse(changed)


def with_one_slip(call, names):
    """List the versions of a line that differ from it by one slip."""
    lines = []
    for node in ast.walk(ast.parse(call, mode="eval")):
        for slip in slips_of(node, names) if isinstance(node, ast.expr) else []:
            lines.append(f"{call[: node.col_offset]}({slip}){call[node.end_col_offset :]}")
    return list(dict.fromkeys(lines))


def provoked():
    """Yield each slip that raises, with its error as a traceback ends."""
    for call in CALLS.read_text(encoding="utf-8").splitlines():
        if not call or call.startswith("#"):
            continue
        eval(call, TOOLS | operands())
        for line in with_one_slip(call, operands()):
            try:
                eval(line, TOOLS | operands())
            except SyntaxError:  # a slip in the middle of a slice
                continue
            except Exception as error:
                yield line, f"{type(error).__name__}: {error}"


def wording(message):
    """Reduce a message to its first line, without its numbers, shapes and names."""
    return VARIES.sub("_", message.splitlines()[0])[:110]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    torch.manual_seed(0)
    os.environ["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    dist.init_process_group("gloo", store=dist.HashStore(), rank=0, world_size=1)
    by_wording = defaultdict(list)
    for line, message in provoked():
        entry = entry_for(message)
        by_wording[entry.heading if entry else "", wording(message)].append((line, message))
    dist.destroy_process_group()
    for (heading, _), slips in sorted(by_wording.items()) if "--found" in sys.argv else []:
        if heading:
            print(f"{heading[:40]:40} | {slips[0][0]} | {slips[0][1].splitlines()[0][:120]}")
    missed = [slips for (heading, _), slips in by_wording.items() if not heading]
    for slips in missed if "--found" not in sys.argv else []:
        print(f"{len(slips):3} {slips[0][0]} | {slips[0][1].splitlines()[0][:170]}")
    errors, kinds = sum(map(len, by_wording.values())), len(by_wording)
    print(f"{errors - sum(map(len, missed))} of {errors} errors have an entry,")
    print(f"and {kinds - len(missed)} of their {kinds} wordings.")
