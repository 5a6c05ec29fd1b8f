"""What the Python side of `show` and `quiz` hands to the page."""

import random

import pytest
import torch

import stridebook as sb
from tests.layouts import random_tensor


def test_show_sends_the_value_of_every_slot_that_is_read():
    rng = random.Random(0)
    for x in (random_tensor(rng) for _ in range(200)):
        [storage] = sb.show(x=x).state["storages"]
        if x.numel() <= 256:
            assert all(storage["values"][str(n)] == str(n) for n in x.flatten().tolist())


def test_show_groups_by_storage_and_labels_by_expression():
    x = torch.ones(2, 3)
    storages = sb.show(x, x.clone(), x.t(), bits=x.view(torch.int32)).state["storages"]
    names = [[view["name"] for view in storage["views"]] for storage in storages]
    assert names == [["x", "x.t()"], ["x.clone()"], ["bits"]]
    assert "the same memory as x" in storages[2]["note"]


@pytest.mark.parametrize(
    "x",
    [
        torch.zeros(1).expand(10**6, 10**6),
        torch.empty(10**6, 10**6, device="meta"),
        torch.empty(2, 3, device="meta"),
        torch.tensor([float("nan"), float("inf"), 1e30], dtype=torch.bfloat16),
        torch.tensor([1j]).conj(),
        torch.ones(2, requires_grad=True),
        torch.zeros(10**9, 0),
    ],
)
def test_show_stays_small_on_odd_tensors(x):
    assert len(sb.show(x).html()) < 1000


@pytest.mark.parametrize("value", [[1, 2], torch.eye(2).to_sparse()])
def test_show_refuses_what_it_cannot_draw(value):
    with pytest.raises(TypeError, match="value is"):
        sb.show(value)


def test_a_quiz_runs_its_code_among_the_callers_variables():
    x = torch.zeros(2, 3)
    assert sb.quiz("y = x.t()\ny.shape").state["answer"] == str(tuple(x.shape)[::-1])
    assert sb.quiz("x.t().view(6)").state["answer"].startswith("RuntimeError: view size")
    with pytest.raises(NameError):
        sb.quiz("misspelt.shape")
