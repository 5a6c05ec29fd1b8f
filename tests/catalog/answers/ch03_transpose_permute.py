"""Right answers that differ from the solutions, and wrong ones that are easy to let through."""

import einops
import torch
import torch.nn.functional as F


def swap_last_two(x):
    return x.permute(*range(x.ndim - 2), -1, -2)


def channels_first(images):
    return einops.rearrange(images, "... h w c -> ... c h w")


def inverse_order(order):
    inverse = [0] * len(order)
    for place, axis in enumerate(order):
        inverse[axis] = place
    return tuple(inverse)


def split_heads(x, heads):
    width = x.size(2) // heads
    return x.unfold(2, width, width).permute(0, 2, 1, 3)


def merge_heads(x):
    return einops.rearrange(x, "b h t d -> b t (h d)")


def patchify(images, patch):
    return F.unfold(images, patch, stride=patch).mT


def unpatchify(patches, patch, height):
    width = patches.size(1) * patch * patch // height
    return F.fold(patches.mT, (height, width), patch, stride=patch)


def shuffle_channels(x, groups):
    picks = torch.arange(x.size(1)).view(groups, -1).t().flatten()
    return x[:, picks].contiguous(memory_format=torch.channels_last)


def wrong_channels_first__merges_leading_axes(images):
    batch = images.reshape(-1, *images.shape[-3:]).permute(0, 3, 1, 2)
    return batch.reshape(*images.shape[:-3], *batch.shape[1:])
