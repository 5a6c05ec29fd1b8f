"""Chapter 15: shards, partial sums and gathers."""

from stridebook.questions import forms
from stridebook.questions.dealing import kind
from stridebook.questions.drafting import Dice, Draft, counting, zeros
from stridebook.questions.kinds.dtypes import FLOATS, width


@kind("uneven-shards", "shards")
def shard_sizes(dice: Dice) -> Draft:
    ranks, call = dice.randint(3, 6), dice.choice(["chunk", "tensor_split"])
    least, spare = dice.randint(1, 4), dice.randint(1, ranks - 1)
    size = least * ranks + spare
    reason = f"`chunk` takes {size}/{ranks}, rounded up, which is {least + 1}, until none are left."
    if call == "tensor_split":
        reason = f"`tensor_split` gives each of {ranks} shards {least}, "
        reason += f"and shares out the other {spare} from the front."
    code = f"shards = {zeros(size)}.{call}({ranks})"
    return Draft(code, forms.ELEMENTS, "torch.tensor([len(s) for s in shards])", reason)


@kind("shard-storage", "shards")
def shard_storage(dice: Dice) -> Draft:
    ranks, axis, dtype = dice.randint(2, 4), dice.randrange(2), dice.choice(FLOATS)
    rows, cols = dice.sizes(2, 2, 5)
    shape = (rows * ranks, cols) if axis == 0 else (rows, cols * ranks)
    code = f"x = {zeros(*shape, dtype=dtype)}\nshard = x.chunk({ranks}, dim={axis})[1]"
    reason = f"A run of rows is contiguous already, so it keeps all {rows * cols * ranks} slots"
    if axis == 1:
        reason = f"A run of columns has gaps, so it is copied to {rows * cols} slots"
    return Draft(code, forms.STORAGE, "shard.contiguous()", f"{reason}, of {width(dtype)} bytes.")


@kind("row-parallel", "shards")
def bias_on_each_rank(dice: Dice) -> Draft:
    ranks, each, bias = dice.randint(2, 5), dice.randint(2, 6), dice.randint(2, 9)
    code = f"x, w = torch.ones(2, {ranks * each})\n"
    code += f"pairs = zip(x.chunk({ranks}), w.chunk({ranks}))\n"
    code += f"partials = [a @ b + {bias} for a, b in pairs]"
    reason = f"The products add up to {ranks * each}, and the bias of {bias} counts {ranks} times."
    return Draft(code, forms.NUMBER, "sum(partials)", reason)


@kind("gathering-shards", "shards")
def gathered_columns(dice: Dice) -> Draft:
    ranks, each = dice.choice([(2, 2), (2, 3), (3, 2)])
    rows = dice.randint(3, 7)
    row, cols = dice.randrange(rows), ranks * each
    code = f"x = {counting(rows, cols)}\n"
    code += f"gathered = torch.cat(x.chunk({ranks}, dim=1))  # shard after shard"
    reason = f"Each shard fills {rows * each} slots, {each} from each row of `x`. "
    reason += f"The view reads slots {row * cols} to {(row + 1) * cols - 1} of that order."
    return Draft(code, forms.ELEMENTS, f"gathered.view({rows}, {cols})[{row}]", reason)
