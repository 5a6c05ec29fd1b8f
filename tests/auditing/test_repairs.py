"""Where an error has several causes, the note names the repair for this one."""

import pytest
import torch
import torch.nn.functional as F
from torch import nn, ones, tensor

import stridebook as sb

attend = F.scaled_dot_product_attention
# The slip, what its note must say, and the advice that would leave a wrong result.
CASES = [
    (lambda: F.cross_entropy(ones(2, 1), tensor([[1], [0]])), "binary_cross_entropy", "squeeze"),
    (lambda: F.cross_entropy(ones(1, 3), tensor([[1, 0, 1]])), "several labels", "class number"),
    (lambda: F.cross_entropy(ones(2, 3), tensor([0.5, 1.5])), "mse_loss", "long()"),
    (lambda: F.cross_entropy(ones(2, 3), tensor([0, 255])), "ignore_index=255", "more outputs"),
    (
        lambda: F.binary_cross_entropy(ones(2), tensor([0.0, 255.0])),
        "map the labels",
        "_with_logits",
    ),
    (lambda: F.binary_cross_entropy(ones(2) * torch.nan, ones(2)), "not finite", "_with_logits"),
    (lambda: F.binary_cross_entropy(ones(2) > 0, ones(2)), "own output", "target.to"),
    (lambda: nn.GRU(3, 4)(ones(2, 5, 3), ones(1, 2, 4)), "batch_first=True", "leave out"),
    (lambda: nn.GRU(3, 4)(ones(2, 3), ones(1, 2, 4)), "axis of time", "that shape"),
    (lambda: nn.GRU(1, 4)(ones(2, 10)), "x[..., None]", "set input_size"),
    (lambda: nn.Conv2d(1, 4, 3)(ones(8, 784)), "unflatten", "missing axes"),
    (lambda: nn.Conv2d(1, 4, 3)(ones(8, 5, 6)), "unsqueeze(1)", "in_channels"),
    (lambda: attend(ones(2, 4), ones(2, 4), ones(2, 4), tensor([[0, -999]])), "added", "bool()"),
    (lambda: ones(2).masked_fill(tensor([0, -torch.inf]), 0), "added", "mask == 0"),
    (lambda: F.one_hot(tensor([0, 255]), 2), "ignored label", "count from 0"),
    (lambda: nn.Embedding(4, 2)(tensor([1, -100])), "not the labels", "a row for every id"),
    (lambda: tensor([[1, 0]]) @ ones(2, 2), "cast the integers", "cast one"),
    (lambda: torch.einsum("bi,io->bo", ones(2, 3), ones(5, 3)), "real order", "their own labels"),
]


@pytest.mark.parametrize(("slip", "right", "wrong"), CASES, ids=[case[1] for case in CASES])
def test_the_repair_is_for_this_cause(slip, right, wrong):
    with pytest.raises(Exception) as caught, sb.audit():
        slip()
    [note] = caught.value.__notes__
    [repair] = [line for line in note.splitlines() if line.startswith("  Repair:")]
    assert right in repair and wrong not in repair
