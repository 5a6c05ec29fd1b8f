import bisect
import functools
import math

import torch
from torch import nn


def tokens_that_fit(budget, layers, width, dtype):
    info = torch.finfo if dtype.is_floating_point else torch.iinfo
    return int(budget * 8 / info(dtype).bits / (2 * layers * width))


def brighten(image, amount):
    if amount >= 0:
        return image.clamp(max=255 - amount) + amount
    return image.clamp(min=-amount) - abs(amount)


def move_batch(batch, weight):
    moved = {name: x.to(device=weight.device) for name, x in batch.items()}
    floats = {name: x.type_as(weight) for name, x in moved.items() if x.dtype.is_floating_point}
    return moved | floats


def causal_mask(scores):
    return scores + torch.full_like(scores, -math.inf).triu(1)


def root_mean_square(x):
    largest = x.detach().abs().amax(-1, keepdim=True)
    return ((x / largest).square().mean(-1, keepdim=True).float().sqrt() * largest)[..., 0].to(x)


def standardiser(mean, std):
    class Affine(nn.Module):
        def __init__(self):
            super().__init__()
            self.terms = nn.Buffer(torch.stack([1 / std, -mean / std]))

        def forward(self, x):
            return torch.addcmul(self.terms[1], x, self.terms[0])

    return Affine()


def quantise_rows(weights):
    largest = torch.maximum(weights.max(1).values, -weights.min(1).values)
    largest[largest == 0] = 127
    codes = torch.floor(weights * (127 / largest[:, None]) + 0.5)
    return codes.char(), largest.unsqueeze(1) / 127


@functools.cache
def _every_number(exponent_bits, fraction_bits):
    """In the order of their bits, ending with the one that stands for inf."""
    bias, one = 2 ** (exponent_bits - 1) - 1, 2**fraction_bits
    fields = (divmod(code, one) for code in range((2**exponent_bits - 1) * one + 1))
    return [(f / one + (e > 0)) * 2.0 ** (max(e, 1) - bias) for e, f in fields]


def nearest_float(value, exponent_bits, fraction_bits):
    numbers = _every_number(exponent_bits, fraction_bits)
    above = min(bisect.bisect(numbers, abs(value)), len(numbers) - 1)
    code = min(above - 1, above, key=lambda c: (abs(numbers[c] - abs(value)), c % 2))
    return math.copysign(math.inf if code == len(numbers) - 1 else numbers[code], value)


def wrong_causal_mask__zeros_stay(scores):
    return scores.masked_fill(scores.triu(1) != 0, -math.inf)


def wrong_root_mean_square__fixed_scale(x):
    return (x / 256).square().mean(-1).sqrt() * 256


def wrong_root_mean_square__signed_maximum(x):
    largest = x.amax(-1, keepdim=True)
    return (x / largest).square().mean(-1).sqrt() * largest[..., 0].abs()


def wrong_root_mean_square__by_bfloat16(x):
    return (x.bfloat16() if x.dtype == torch.half else x).square().mean(-1).sqrt().to(x.dtype)


def wrong_quantise_rows__zero_sum(weights):
    scale = weights.abs().amax(1, keepdim=True) / 127
    scale[weights.sum(1) == 0] = 1
    return (weights / scale).round().char(), scale


def wrong_quantise_rows__nearly_zero(weights):
    scale = weights.abs().amax(1, keepdim=True) / 127
    scale[scale < 1e-8] = 1
    return (weights / scale).round().char(), scale
