"""Right answers that are written differently from the solutions, and wrong ones that come close."""

import math

import torch
import torch.nn.functional as F
from einops import rearrange


def count_windows(length, size, step, dilation, padding):
    return len(range(0, length + 2 * padding - dilation * (size - 1), step))


def wrong_count_windows__rounds_towards_zero(length, size, step, dilation, padding):
    return max(int((length + 2 * padding - dilation * (size - 1) - 1) / step) + 1, 0)


def wrong_count_windows__gives_up_before_padding(length, size, step, dilation, padding):
    return 0 if size > length else count_windows(length, size, step, dilation, padding)


def frame_stream(stream, channels, size, hop):
    return stream.reshape(-1, channels).unfold(0, size, hop).transpose(0, 1)


def frame_stream__by_strides(stream, channels, size, hop):
    (s,), frames = stream.stride(), (len(stream) // channels - size) // hop + 1
    return stream.as_strided((channels, frames, size), (s, s * hop * channels, s * channels))


def wrong_frame_stream__assumes_stride_1(stream, channels, size, hop):
    frames = (len(stream) // channels - size) // hop + 1
    return stream.as_strided((channels, frames, size), (1, hop * channels, channels))


def dilated_windows(image, height, width, dilation):
    (H, W, C), (row, column, channel) = image.shape, image.stride()
    shape = H - dilation * (height - 1), W - dilation * (width - 1), height, width, C
    return image.as_strided(shape, (row, column, dilation * row, dilation * column, channel))


def wrong_dilated_windows__thins_the_image(image, height, width, dilation):
    return image[::dilation, ::dilation].unfold(0, height, 1).unfold(1, width, 1).movedim(2, -1)


def frames_with_tail(x, size, hop):
    count = max(math.ceil((x.shape[1] - size) / hop), 0) + 1
    return F.pad(x, (0, size)).unfold(1, size, hop)[:, :count]


def wrong_frames_with_tail__pads_to_whole_hops(x, size, hop):
    return F.pad(x, (0, max(-x.shape[1] % hop, size - x.shape[1]))).unfold(1, size, hop)


def wrong_frames_with_tail__a_frame_for_every_start(x, size, hop):
    return F.pad(x, (0, size - 1)).unfold(1, size, hop)


def wrong_frames_with_tail__float_zeros(x, size, hop):
    zeros = torch.zeros(len(x), max(hop - 1, size - x.shape[1]))
    return torch.cat([x, zeros], dim=1).unfold(1, size, hop).to(x.dtype)


def level_frames(x, size, hop):
    frames = x.unfold(1, size, hop).clone()
    frames /= frames.abs().max(dim=-1, keepdim=True).values
    return frames.nan_to_num()


def level_frames__with_the_smallest_float(x, size, hop):
    frames = x.unfold(1, size, hop)
    return frames / frames.abs().amax(-1, keepdim=True).clamp(min=torch.finfo(x.dtype).tiny)


def wrong_level_frames__with_an_epsilon(x, size, hop):
    frames = x.unfold(1, size, hop)
    return frames / (frames.abs().amax(-1, keepdim=True) + 1e-12)


def median_filter(image, size):
    windows = image.unfold(-2, size, 1).unfold(-2, size, 1)
    return windows.flatten(-2).sort().values[..., size * size // 2]


def median_filter__by_columns(image, size):
    C, H, W = image.shape
    medians = F.unfold(image[:, None].double(), size).median(dim=1).values
    return medians.view(C, H - size + 1, W - size + 1).to(image.dtype)


def wrong_median_filter__always_the_fifth(image, size):
    windows = image.unfold(1, size, 1).unfold(2, size, 1).flatten(3)
    return windows.kthvalue(min(5, size * size)).values


def wrong_median_filter__through_floats(image, size):
    floats = image if image.is_floating_point() else image.float()
    return median_filter(floats, size).to(image.dtype)


def causal_filter(x, weight, dilation):
    K = weight.shape[2]
    padded = F.pad(x, (dilation * (K - 1), 0))
    return weight.flatten(1) @ F.unfold(padded[:, None], (1, K), dilation=(1, dilation))


def causal_filter__by_an_index(x, weight, dilation):
    times = torch.arange(x.shape[1])[:, None] - dilation * torch.arange(weight.shape[2]).flip(0)
    windows = torch.where(times >= 0, x[:, times.clamp(min=0)], 0)
    return (windows * weight[:, :, None]).sum(dim=(1, 3))


def wrong_causal_filter__built_in(x, weight, dilation):
    return F.conv1d(F.pad(x, (dilation * (weight.shape[2] - 1), 0)), weight, dilation=dilation)


def wrong_causal_filter__built_in_transposed(x, weight, dilation):
    return F.conv_transpose1d(x, weight.flip(2).transpose(0, 1), dilation=dilation)[:, : x.shape[1]]


def wrong_causal_filter__built_in_with_time_first(x, weight, dilation):
    reach = dilation * (weight.shape[2] - 1)
    spread = F.pad(weight[..., None], (0, dilation - 1)).flatten(2)[..., : reach + 1]
    padded, bias = F.pad(x, (reach, 0)).T[:, None], weight.new_zeros(len(weight))
    return torch.conv_tbc(padded.contiguous(), spread.permute(2, 1, 0).contiguous(), bias)[:, 0].T


def stitch_frames(frames, hop):
    B, N, size = frames.shape
    T = (N - 1) * hop + size
    times = torch.arange(T).unfold(0, size, hop).flatten()
    sums = frames.new_zeros(B, T).index_add(1, times, frames.flatten(1))
    return sums / times.bincount().clamp(min=1)


def stitch_frames__by_scatter_reduce(frames, hop):
    B, N, size = frames.shape
    times = (hop * torch.arange(N)[:, None] + torch.arange(size)).flatten().expand(B, -1)
    blank = frames.new_zeros(B, (N - 1) * hop + size)
    return blank.scatter_reduce(1, times, frames.flatten(1), "mean", include_self=False)


def _sums_and_blank(frames, hop):
    B, N, size = frames.shape
    T = (N - 1) * hop + size
    sums = F.fold(frames.mT, (1, T), (1, size), stride=(1, hop)).view(B, T)
    return sums, frames.new_zeros(T)


def stitch_frames__in_place_with_no_overlap(frames, hop):
    sums, count = _sums_and_blank(frames, hop)
    times = torch.arange(len(count)).unfold(0, frames.shape[2], hop) + 0
    count += times.flatten().bincount()
    return sums.clone().div_(count.clamp_(min=1))


def wrong_stitch_frames__counts_through_windows(frames, hop):
    sums, count = _sums_and_blank(frames, hop)
    windows = count.unfold(0, frames.shape[2], hop)
    windows += 1
    return sums / count.clamp(min=1)


def wrong_stitch_frames__through_windows(frames, hop):
    B, N, size = frames.shape
    result = frames.new_zeros(B, (N - 1) * hop + size)
    result.unfold(1, size, hop).copy_(frames)
    return result


def join_windows(windows, height, width):
    down, across = (math.ceil(n / windows.shape[1]) for n in (height, width))
    padded = rearrange(windows, "(b i j) u v -> b (i u) (j v)", i=down, j=across)
    return padded[:, :height, :width]


def wrong_join_windows__images_innermost(windows, height, width):
    down, across = (math.ceil(n / windows.shape[1]) for n in (height, width))
    padded = rearrange(windows, "(i j b) u v -> b (i u) (j v)", i=down, j=across)
    return padded[:, :height, :width]


def mask_windows(scores, allowed):
    masks = allowed.repeat(len(scores) // len(allowed), 1, 1)
    return torch.where(masks[:, None], scores, -math.inf)


def wrong_mask_windows__keys_for_queries(scores, allowed):
    return mask_windows(scores, allowed.mT)


def to_shuffle_order(weight, r):
    return rearrange(weight, "(i j c) ... -> (c i j) ...", i=r, j=r)


def to_shuffle_order__by_unshuffling(weight, r):
    """Unshuffle the filters' numbers, as `depth_to_space` lays them out."""
    window = torch.arange(len(weight)).view(r, r, -1).permute(2, 0, 1)
    return weight[F.pixel_unshuffle(window, r).flatten()]


def wrong_to_shuffle_order__r_for_its_square(weight, r):
    return rearrange(weight, "(i c) ... -> (c i) ...", i=r)


def relative_bias(table, height, width):
    token = torch.arange(height * width)
    place = token // width * (2 * width - 1) + token % width
    return table[place[:, None] - place + len(table) // 2]


def wrong_relative_bias__as_a_line(table, height, width):
    token = torch.arange(height * width)
    return table[token[:, None] - token + len(table) // 2]
