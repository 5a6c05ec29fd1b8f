"""Chapter 14: the bytes of a checkpoint, fused weights, nibbles and block scales."""

from stridebook.questions import forms
from stridebook.questions.dealing import kind
from stridebook.questions.drafting import Dice, Draft, counting, listed, zeros
from stridebook.questions.kinds.dtypes import FLOATS, width


@kind("safetensors-file", "bytes")
def byte_in_file(dice: Dice) -> Draft:
    (rows, cols), dtype = dice.sizes(2, 3, 7), dice.choice(FLOATS)
    length, begin = 8 * dice.randint(8, 15), 8 * dice.randint(1, 9)
    i, j = dice.sizes(2, 1, 2)
    code = f"length, begin = {length}, {begin}  # of the header; of w in the data\n"
    code += f"w = {zeros(rows, cols, dtype=dtype)}\n"
    code += f"at = 8 + length + begin + w[{i}, {j}].data_ptr() - w.data_ptr()"
    reason = f"`w` starts at byte {8 + length + begin} of the file. The element is in slot "
    reason += f"{i}·{cols} + {j}, and each slot has {width(dtype)} bytes."
    return Draft(code, forms.NUMBER, "at", reason)


@kind("fused-qkv-weights", "elements")
def fused_rows(dice: Dice) -> Draft:
    heads, d = dice.sizes(2, 2, 6)
    part, row = dice.randrange(3), dice.randrange(d)
    code = f"heads, d = {heads}, {d}\nrows = torch.arange(3 * heads * d)  # of a fused weight"
    if dice.one_in(2):
        subject, first, step = f"rows.view(heads, 3, d)[:, {part}, {row}]", part * d, 3 * d
    else:
        subject, first, step = f"rows.view(3, heads, d)[{part}, :, {row}]", part * heads * d, d
    reason = f"Head 0's {['query', 'key', 'value'][part]} starts at row {first}, "
    reason += f"and the next head's is {step} rows further on."
    return Draft(code, forms.ELEMENTS, subject, reason)


@kind("nibble-order", "bytes")
def unpacked_nibbles(dice: Dice) -> Draft:
    a, b, c, d = dice.sizes(4, 1, 9)
    code = f"packed = torch.tensor([0x{a}{b}, 0x{c}{d}], dtype=torch.uint8)\n"
    code += "low, high = packed & 15, packed >> 4"
    halves = listed(dice.sample(["low", "high"], 2))
    subject, order = dice.choice(
        [
            (f"torch.stack([{halves}], -1).flatten()", "`stack` keeps a byte's two together."),
            (f"torch.cat([{halves}])", "`cat` gives all of one, and then all of the other."),
        ]
    )
    reason = f"The low nibble is the right-hand digit, so `low` is {[b, d]}, and `high` {[a, c]}. "
    return Draft(code, forms.ELEMENTS, subject, reason + order)


@kind("block-scales", "indexing")
def scale_of_a_weight(dice: Dice) -> Draft:
    (down, across), block = dice.sizes(2, 3, 6), dice.choice([16, 32, 64])
    i, j = dice.randrange(block, down * block), dice.randrange(block, across * block)
    code = f"scales = {counting(down, across)}  # one for each block\n"
    code += f"spread = scales.repeat_interleave({block}, 0).repeat_interleave({block}, 1)"
    reason = f"Each scale covers {block} rows and {block} columns, "
    reason += f"so this is `scales[{i // block}, {j // block}]`."
    return Draft(code, forms.NUMBER, f"spread[{i}, {j}]", reason)
