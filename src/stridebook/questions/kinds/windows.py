"""Chapter 12: windows."""

from stridebook.questions import forms
from stridebook.questions.dealing import kind
from stridebook.questions.drafting import Dice, Draft, listed, zeros


@kind("window-tail", "shape")
def window_shape(dice: Dice) -> Draft:
    length, (size, step, channels) = dice.randint(10, 20), dice.sizes(3, 2, 6)
    reason = f"({length} - {size}) // {step} + 1 windows fit along axis 0. "
    reason += f"The axis of size {size}, inside a window, goes last."
    code = f"x = {zeros(length, channels)}"
    return Draft(code, forms.SHAPE, f"x.unfold(0, {size}, {step})", reason)


@kind("window-views", "strides")
def window_strides(dice: Dice) -> Draft:
    length, (size, step, channels) = dice.randint(12, 20), dice.sizes(3, 2, 6)
    reason = f"Axis 0 has stride {channels}. The next window is {step} such strides away, "
    reason += "and the next element of a window, on the new last axis, is one."
    code = f"x = {zeros(length, channels)}"
    return Draft(code, forms.STRIDES, f"x.unfold(0, {size}, {step})", reason)


@kind("dilation", "elements")
def dilated_window(dice: Dice) -> Draft:
    step, dilation = dice.sizes(2, 2, 5)
    which, span = dice.randint(1, 6), 2 * dilation + 1
    code = f"x = torch.arange(50)\nwindows = x.unfold(0, {span}, {step})[:, ::{dilation}]"
    reason = f"Window {which} starts at {which}·{step} and covers {span} elements. "
    reason += f"The slice keeps one in every {dilation}."
    return Draft(code, forms.ELEMENTS, f"windows[{which}]", reason)


@kind("im2col", "shape")
def im2col_shape(dice: Dice) -> Draft:
    batch, channels, size = dice.sizes(3, 2, 4)
    height, width = dice.sizes(2, 5, 9)
    code = f"import torch.nn.functional as F\nx = {zeros(batch, channels, height, width)}"
    reason = f"A column holds one window, of {channels}·{size}·{size} elements, and there are "
    reason += f"{height - size + 1}·{width - size + 1} windows in each image."
    return Draft(code, forms.SHAPE, f"F.unfold(x, {size})", reason)


@kind("fold", "writes")
def window_counts(dice: Dice) -> Draft:
    length, size, step = dice.randint(7, 12), dice.randint(3, 5), dice.randint(1, 3)
    places = sorted(dice.sizes(3, 0, length - 1))
    code = f"x = torch.zeros({length}, requires_grad=True)\n"
    code += f"x.unfold(0, {size}, {step}).sum().backward()"
    starts = listed(range(0, length - size + 1, step))
    reason = f"An element gets 1 from each window that holds it. The windows start at {starts}."
    return Draft(code, forms.ELEMENTS, f"x.grad.long()[{places}]", reason)
