"""Further answers to chapter 14's exercises."""

import json
import math
import re
import struct

import torch
import torch.nn.functional as F
from torch import nn


def tensor_spans(raw):
    data = raw.numpy().tobytes()
    (length,) = struct.unpack_from("<Q", data)
    spans = {}
    for name, entry in json.loads(data[8 : 8 + length].decode()).items():
        if "data_offsets" in entry:
            begin, end = entry["data_offsets"]
            spans[name] = (8 + length + begin, 8 + length + end)
    return spans


def wrong_tensor_spans__rounds_the_start_up(raw):
    shift = -int(raw[0]) % 8
    return {name: (a + shift, b + shift) for name, (a, b) in tensor_spans(raw).items()}


def wrong_tensor_spans__skips_underscores(raw):
    return {name: span for name, span in tensor_spans(raw).items() if name[0] != "_"}


def bytes_on_disk(x):
    return x.new_empty(x.numel()).copy_(x.reshape(-1)).view(torch.uint8)


def bytes_on_disk__by_numpy(x):
    same_bits = x.view(torch.int16) if x.dtype == torch.bfloat16 else x
    return torch.frombuffer(bytearray(same_bits.numpy().tobytes()), dtype=torch.uint8)


def wrong_bytes_on_disk__whole_storage(x):
    return torch.tensor(x.contiguous().untyped_storage().tolist(), dtype=torch.uint8)


def tensor_at_byte(raw, start, dtype, shape):
    first = raw.storage_offset() + start
    storage = raw.untyped_storage()[first : first + math.prod(shape) * dtype.itemsize]
    return torch.empty(0, dtype=dtype).set_(storage).view(shape)


def wrong_tensor_at_byte__ignores_the_offset(raw, start, dtype, shape):
    return tensor_at_byte(raw, start - raw.storage_offset(), dtype, shape)


def wrong_tensor_at_byte__copies_if_unaligned(raw, start, dtype, shape):
    own = raw[start : start + math.prod(shape) * dtype.itemsize]
    return (own.clone() if start % dtype.itemsize else own).view(dtype).view(shape)


def left_on_meta(model):
    found = [name for name in dir(model) if getattr(getattr(model, name), "is_meta", False)]
    for prefix, child in model.named_children():
        found += [f"{prefix}.{name}" for name in left_on_meta(child)]
    return sorted(found)


def wrong_left_on_meta__state_dict(model):
    return sorted(name for name, x in model.state_dict().items() if x.is_meta)


def wrong_left_on_meta__skips_underscores(model):
    return [name for name in left_on_meta(model) if not name.startswith("_")]


def wrong_left_on_meta__trips_on_none(model):
    own = [name for name, x in model._parameters.items() if x.is_meta]
    return sorted({*own, *left_on_meta(model)})


def wrong_left_on_meta__one_name_in_each_module(model):
    named = {}
    for path, module in model.named_modules():
        named.update(module.named_parameters(path, recurse=False))
        named.update(module.named_buffers(path, recurse=False))
        named.update({f"{path}.{name}".lstrip("."): x for name, x in vars(module).items()})
    return sorted(name for name, x in named.items() if torch.is_tensor(x) and x.is_meta)


def load_keeping_ties(model, state):
    new = {model.get_parameter(name): nn.Parameter(x) for name, x in state.items()}
    for module in model.modules():
        for name, old in list(module.named_parameters(recurse=False, remove_duplicate=False)):
            setattr(module, name, new[old])


def wrong_load_keeping_ties__by_shape(model, state):
    new = {x.shape: nn.Parameter(x) for x in state.values()}
    named = model.named_parameters(remove_duplicate=False)
    model.load_state_dict({name: new[old.shape] for name, old in named}, assign=True)


def wrong_load_keeping_ties__frozen(model, state):
    load_keeping_ties(model, state)
    model.requires_grad_(False)


def turn_gpt2_weights(state):
    in_out = re.compile(r"c_(attn|proj|fc)\.weight$")
    return {name: x.mT if in_out.search(name) else x for name, x in state.items()}


def wrong_turn_gpt2_weights__anywhere_in_the_name(state):
    in_out = re.compile(r"c_(attn|proj|fc)\.weight")
    return {name: x.mT if in_out.search(name) else x for name, x in state.items()}


def wrong_turn_gpt2_weights__all_but_the_tables(state):
    tables = ("wte.weight", "wpe.weight")
    return {
        name: x.mT if x.ndim == 2 and not name.endswith(tables) else x for name, x in state.items()
    }


def wrong_turn_gpt2_weights__in_place(state):
    state.update(turn_gpt2_weights(state))
    return state


def unfuse_grouped(fused, heads, kv_heads):
    d = len(fused) // (heads + 2 * kv_heads)
    rows = torch.arange(len(fused)).view(kv_heads, -1)
    parts = rows[:, : -2 * d], rows[:, -2 * d : -d], rows[:, -d:]
    return tuple(fused[part.flatten()] for part in parts)


def wrong_unfuse_grouped__rows_interleaved(fused, heads, kv_heads):
    sets = fused.unflatten(0, (kv_heads, -1, heads // kv_heads + 2))
    return tuple(part.flatten(0, 2) for part in sets.split([heads // kv_heads, 1, 1], dim=2))


def pack_signed_rows(codes):
    packed = codes[0::2].long() % 16
    packed[: len(codes) // 2] += codes[1::2].long() % 16 * 16
    return packed.to(torch.uint8)


def wrong_pack_signed_rows__halves(codes):
    low, high = F.pad(codes & 15, (0, 0, 0, len(codes) % 2)).byte().chunk(2)
    return low | high << 4


def decode_shuffled_groups(codes, scales, zeros, group):
    return (codes.t().int() - zeros.t()[:, group]) * scales.t()[:, group]


def decode_shuffled_groups__with_an_offset(codes, scales, zeros, group):
    return (codes * scales[group] - (zeros * scales)[group]).t()


def wrong_decode_shuffled_groups__sorted(codes, scales, zeros, group):
    return decode_shuffled_groups(codes, scales, zeros, group.sort().values)


def decode_q4_records(raw):
    scales = (raw[:, 0].int() + 256 * raw[:, 1].int()).short().view(torch.float16)
    codes = raw[:, None, 2:].int() >> torch.tensor([[0], [4]]) & 15
    return (codes.flatten(1) - 8) * scales.float()[:, None]


def wrong_decode_q4_records__high_first(raw):
    return decode_q4_records(raw).roll(16, dims=1)


def fp8_block_scales(weight, block):
    peaks = F.max_pool2d(weight.abs()[None], block, ceil_mode=True)[0]
    return (peaks / 448).masked_fill(peaks == 0, 1)


def wrong_fp8_block_scales__with_a_floor(weight, block):
    return fp8_block_scales(weight, block).clamp(min=1e-12)


def decode_fp8_blocks(codes, scales, block):
    spread = scales.repeat_interleave(block[0], 0).repeat_interleave(block[1], 1)
    return (codes.double() * spread[: len(codes), : codes.shape[1]]).to(scales.dtype)


def wrong_decode_fp8_blocks__short_block_first(codes, scales, block):
    return decode_fp8_blocks(codes.float().flip(0), scales.flip(0), block).flip(0)
