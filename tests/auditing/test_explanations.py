"""A failing call keeps its exception, and gains a note with the conflict."""

import numpy as np
import pytest
import torch
import torch.nn.functional as F
from torch import nn

import stridebook as sb
from stridebook.headings import web_anchor
from stridebook.messages import entry_for
from tests.course.test_error_index import RELEASED_ANCHORS, RUN

CASES = {
    "ones(4, 6).t()[:3].view(-1)": "axes 0 and 1 do not chain: axis 0 has stride 1, and merging them needs 24",
    "ones(5, 8, 3, 3).view(-1, 128)": "a multiple of 128 elements, not 360",
    "torch.reshape(ones(6), shape=(4, 2))": "holds 8 elements, and the tensor has 6",
    "ones(4, 6, 5) - ones(3, 1, 1)": "(4, 6, 5) and (3, 1, 1) have 4 against 3 at axis 0",
    "torch.where(ones(2, 3) > 0, ones(2), 0)": "3 against 2 at axis 1",
    "x = ones(1, 6, 5); x -= ones(3, 1, 1)": "would be (3, 6, 5)",
    "ones(4, 3)[1:] = ones(2, 3)": "3 against 2 at axis 0",
    "nn.Linear(6, 3)(ones(2, 96))": "last size is 96, and the layer's in_features is 6",
    "ones(2, 3, 4) @ ones(2, 5, 4)": "with .mT",
    "ones(2, 3, 4) @ ones(5, 4, 3)": "in the batch axes",
    "torch.bmm(ones(2, 3, 4), ones(4, 3))": "rank 3 only",
    "ones(4).expand_as(ones(4, 7))": "axis 1 is 4, not 1 or 7",
    "torch.eye(3).expand(2, 3, 3).mul_(0.9)": "strides (0, 3, 1)",
    "p = nn.Parameter(ones(12)); p.view(3, 4)[:, 0] -= 2": "a view of a leaf, of shape (12,)",
    "a = ones(2, 5, requires_grad=True).relu()\na += 1\na.sum().backward()": "ReluBackward0 saved a tensor of shape (2, 5), since changed in place, last at <string> line 2",
    "p = nn.Parameter(ones(3)); y = p.exp(); y.zero_(); torch.autograd.grad(y.sum(), p)": "ExpBackward0",
    "nn.Linear(6, 2)(torch.from_numpy(np.ones((4, 6))))": "float64 and float32",
    "x = ones(2).long(); x += 0.5": "does not fit int64",
    "nn.Embedding(3, 2)(ones(2))": "not float32",
    "ones(2, 5, device='meta') + ones(5)": "(2, 5) on meta, (5,) on cpu",
    "torch.einsum('bjt,ij->bit', ones(2, 7, 4), ones(5, 5))": "label 'j' is both 7 and 5",
    "torch.einsum('ij,jk', [ones(2, 3, 4), ones(4, 5)])": "'ij' labels 2 axes of (2, 3, 4)",
    "torch.einsum('...a->ab', ones(2))": "'b' is in no input",
    "ones(3, 4, 5).permute(0, 3, 1, 2)": "names 4 axes, and the tensor has 3",
    "torch.permute(ones(3, 4), (1, -1))": "axis 1 twice",
    "torch.stack([ones(3, 4), ones(3, 4), ones(1, 4)])": "entry 2 is (1, 4): they differ at axis 0",
    "torch.cat([ones(2, 3), ones(4, 5)], dim=-1)": "differ at axis 0",
    "torch.cat([ones(2), ones(1).squeeze()])": "entry 1 has rank 0",
    "nn.Conv2d(3, 4, 3)(ones(2, 8, 6, 3))": "channels seem to be last",
    "nn.Conv2d(3, 4, 3)(ones(8, 6))": "takes rank 4",
    "F.cross_entropy(ones(4, 3), ones(4, 1).long())": "must be (4,), not (4, 1)",
    "nn.CrossEntropyLoss()(ones(2, 5, 3), ones(2, 5).long())": "movedim(-1, 1)",
    "F.cross_entropy(ones(4, 3), ones(4).int())": "int64, not int32",
    "F.cross_entropy(ones(1, 3), torch.tensor([3]))": "holds 3",
    "rgb = np.ones((2, 4, 3))[:, :, ::-1]; torch.from_numpy(rgb)": "rgb, of shape (2, 4, 3)",
    "nn.Linear(784, 10)(ones(2, 1, 28, 28))": "use flatten(1)",
    "nn.BCEWithLogitsLoss()(ones(6, 1), ones(6))": "squeeze(1)",
    "F.binary_cross_entropy(ones(2), ones(2).long())": "float32 and the target int64",
    "q = ones(6, 4); a = ones(6).long(); q.gather(1, a)": "use index.unsqueeze(1)",
    "ones(2, 3).gather(1, torch.tensor([[0], [-100]]))": "-100 marks an ignored label",
    "ones(2, 3, 4)[ones(2, 3, 1) > 0]": "the axes that it covers are (2, 3, 4)",
    "ones(2, 3)[..., [0, 3]]": "holds 3, and axis 1 has size 3",
    "ones(3).masked_fill(ones(3).long(), 0)": "bool, not int64",
    "x = ones(3).long(); x[x > 0] = ones(3)": "does not cast float32 to int64",
    "nn.Embedding(3, 2)(torch.tensor([3]))": "the table has size 3",
    "nn.BatchNorm1d(4)(ones(1, 4))": "drop_last=True",
    "nn.BatchNorm1d(8)(ones(2, 5, 8))": "movedim(2, 1)",
    "nn.BatchNorm2d(3)(ones(3, 4, 4))": "takes rank 4, not 3",
    "nn.LayerNorm(8)(ones(2, 8, 4, 4))": "movedim(1, -1)",
    "nn.LSTM(3, 4)(ones(2, 3, 5))": "input_size is 3",
    "nn.GRU(3, 4)(ones(2, 5, 3), ones(1, 2, 4))": "set batch_first=True",
    "x = ones(2, 5, 8); nn.MultiheadAttention(8, 2)(x, x, x, key_padding_mask=ones(2, 5) < 0)": "set batch_first=True",
    "x = ones(2, 5, 8); nn.MultiheadAttention(8, 2, batch_first=True)(x, x, x, attn_mask=ones(2, 5) < 0)": "as key_padding_mask",
    "q = ones(2, 3, 5, 4); F.scaled_dot_product_attention(q, q, q, ones(2, 5) > 0)": "mask[:, None, None]",
    "np.mean(ones(4, device='meta').numpy())": "only the CPU's memory",
    "np.asarray(ones(2, requires_grad=True))": "requires grad",
    "ones(2).bfloat16().numpy()": "NumPy has no bfloat16",
    "F.conv1d(ones(1, 2, 30), ones(1, 1, 5))": "move the channels into the batch; to mix them",
}  # fmt: skip
IN_NO_SECTION = {
    *("holds 3", "float32 and the target int64", "drop_last=True", "movedim(2, 1)"),
    *("movedim(1, -1)", "input_size is 3", "requires grad", "NumPy has no bfloat16"),
}
UNEXPLAINED = [
    "ones(2, 3).view('a')",
    "torch.linalg.inv(ones(2, 2))",
    "torch.cat([])",
    "ones(2).add(ones(2), beta=1)",
    "y = ones(2, requires_grad=True).exp().sum(); y.backward(); y.backward()",
]


def raised(code):
    try:
        exec(code, {"torch": torch, "np": np, "F": F, "nn": nn, "ones": torch.ones})
    except Exception as error:
        return error
    raise AssertionError("it ran")


def raised_in_audit(code):
    with pytest.raises(Exception) as caught, sb.audit():
        raise raised(code)
    plain = raised(code)
    assert (caught.type, str(caught.value)) == (type(plain), str(plain))
    return getattr(caught.value, "__notes__", [])


@pytest.mark.parametrize("code", CASES)
def test_the_note_names_the_conflict(code):
    [note] = raised_in_audit(code)
    assert CASES[code] in note and "Repair:" in note
    assert ("chapter" in note) != (CASES[code] in IN_NO_SECTION)


@pytest.mark.parametrize(
    ("code", "section"),
    [
        ("x = ones(3).half(); x[[0]] = ones(1)", "Floats written into integers"),
        ("F.cross_entropy(ones(4, 3), ones(4).int())", "What a slot holds"),
    ],
)
def test_the_note_links_to_the_section_that_says_it(code, section):
    assert section in raised_in_audit(code)[0]


def test_a_note_with_no_tensor_to_list_promises_none():
    [note] = raised_in_audit("nn.Linear(2, 3).load_state_dict(nn.Linear(2, 4).state_dict())")
    assert "tensors here" not in note and "Look up:" in note


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
@pytest.mark.parametrize(
    "code", ["x + ones(2)", "x @ ones(2, 2)", "nn.Linear(2, 3)(x)", "x.masked_fill(ones(2) > 0, 0)"]
)
def test_the_note_names_real_devices(code):
    [note] = raised_in_audit(f"x = ones(2, 2, device='cuda'); {code}")
    assert "the operands are on cuda:0 and cpu" in note


@pytest.mark.parametrize("code", UNEXPLAINED)
def test_it_says_nothing_rather_than_guess(code):
    assert raised_in_audit(code) == []


def test_with_no_conflict_found_the_note_names_the_operands():
    layer, maps = nn.Sequential(nn.PixelShuffle(2)), torch.ones(1, 3, 4, 4)
    with pytest.raises(RuntimeError) as caught, sb.audit():
        layer(maps)
    [note] = caught.value.__notes__
    assert "maps is (1, 3, 4, 4) float32" in note and "Sequential.0 (PixelShuffle)" in note
    assert "Conflict" not in note


NOT_OF_TENSORS = ("expected sequence", "embed_dim must", "array must be sorted")
NOT_OF_LAYOUT = ("does not require grad", "Trying to backward", "Expected all tensors")


@pytest.mark.parametrize("entry", RUN, ids=[entry.heading[:40] for entry in RUN])
def test_each_error_of_the_index_gets_a_note_that_links_to_its_entry(entry):
    """The entries that came later include errors of Python's and of other libraries."""
    exec(entry.imports, names := {})
    with pytest.raises(Exception) as caught, sb.audit():
        exec(entry.causes[0][0].source, names)
    notes = getattr(caught.value, "__notes__", [])
    is_exempt = entry.heading.startswith(NOT_OF_TENSORS + NOT_OF_LAYOUT)
    if notes or (web_anchor(entry.heading) in RELEASED_ANCHORS and not is_exempt):
        [note] = notes
        assert note.endswith(f"errors.html#{entry_for(str(caught.value)).anchor}")
