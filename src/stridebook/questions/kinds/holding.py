"""Chapter 13: what keeps bytes alive, and who else can write to them."""

from stridebook.questions import forms
from stridebook.questions.dealing import kind
from stridebook.questions.drafting import Dice, Draft, tensor, times, zeros


@kind("letting-go", "bytes")
def kept_token(dice: Dice) -> Draft:
    batch, time, width = dice.choice([1, 1, 2, 3]), dice.choice([10, 20, 50]), dice.randint(2, 8)
    call = dice.choice(["clone", "contiguous", "contiguous", "detach", "cpu"])
    code = f"x = {zeros(batch, time, width, dtype='float32')}\nkept = x[:, -1].{call}()"
    if call == "clone" or (call == "contiguous" and batch > 1):
        reason = f"`{call}` copies the slice, so only {times([batch, width, 4])} bytes are kept."
    else:
        reason = (
            f"`{call}` copies nothing here, so all {times([batch, time, width, 4])} bytes stay."
        )
        if call == "contiguous":
            reason = f"With a batch of one, the slice is contiguous already. {reason}"
    return Draft(code, forms.STORAGE, "kept", reason)


@kind("reused-buffer", "writes")
def refilled_buffer(dice: Dice) -> Draft:
    values, copied = dice.sizes(4, 1, 9), dice.randrange(3)
    calls = [dice.choice(["detach", "contiguous", "cpu"]) for _ in values]
    calls[copied] = "clone"
    lines = [f"buffer = {zeros(1, dtype='int64')}"]
    for name, value, call in zip("abcd", values, calls):
        lines.append(f"{name} = buffer.fill_({value}).{call}()")
    reason = f"Only `{'abcd'[copied]}` is a copy. The others show what the buffer holds last."
    return Draft("\n".join(lines), forms.ELEMENTS, "torch.cat([a, b, c, d])", reason)


@kind("unseen-writes", "writes")
def unseen_write(dice: Dice) -> Draft:
    old, new, at = dice.sizes(3, 1, 6), dice.randint(7, 9), dice.randrange(3)
    is_copied = dice.one_in(2)
    lines = [
        f"array = {tensor(old)}.numpy()",
        "w = torch.ones(3, requires_grad=True)",
        f"loss = (w * torch.{'tensor' if is_copied else 'from_numpy'}(array)).sum()",
        f"array[{at}] = {new}",
        "loss.backward()",
    ]
    if is_copied:
        reason = "`torch.tensor` copies, so the product saved values that the write cannot reach."
    else:
        reason = "The product saved the array's own bytes, and autograd cannot see NumPy's write."
    return Draft("\n".join(lines), forms.ELEMENTS, "w.grad.long()", reason)
