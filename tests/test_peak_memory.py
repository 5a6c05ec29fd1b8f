"""`peak_memory` agrees with torch's profiler, names lines and holders, and changes nothing."""

import subprocess
import sys

import pytest
import torch
from torch import nn
from torch.utils.checkpoint import checkpoint

import stridebook as sb

MIB = 2**20
NEEDS_CUDA = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs CUDA")
DEVICES = ["cpu", pytest.param("cuda", marks=NEEDS_CUDA)]


def mebibyte(**options):
    return torch.ones(512, 512, **options)


def profilers_peak(step, device):
    """Read the profiler's events directly, where `peak_memory` reads its exported trace."""
    with torch.profiler.profile(profile_memory=True) as profile:
        step()
    events = profile.profiler.kineto_results.events()
    changes = [
        e for e in events if e.name() == "[memory]" and e.device_type().name.lower() == device
    ]
    changes.sort(key=lambda event: event.start_ns())
    return int(torch.tensor([event.nbytes() for event in changes]).cumsum(0).max())


def steps(device):
    torch.manual_seed(0)
    layer = nn.TransformerEncoderLayer(32, 4, 64, batch_first=True, device=device)
    convolution = nn.Sequential(nn.Conv2d(3, 8, 3), nn.BatchNorm2d(8), nn.ReLU()).to(device)
    tokens, images = torch.randn(4, 50, 32).to(device), torch.randn(4, 3, 20, 20).to(device)

    def gradients(model, output):
        return torch.autograd.grad(output.square().sum(), list(model.parameters()))

    return {
        "attention": lambda: gradients(layer, layer(tokens)),
        "convolution": lambda: gradients(convolution, convolution(images)),
        "checkpoint": lambda: gradients(layer, checkpoint(layer, tokens, use_reentrant=False)),
        "vmap": lambda: [torch.vmap(torch.func.grad(lambda t: t.sin().sum()))(tokens)],
        "sort": lambda: tokens.mT.sort(),
    }


@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("name", ["attention", "convolution", "checkpoint", "vmap", "sort"])
def test_the_peak_is_the_profilers_and_the_results_are_the_same(name, device):
    step = steps(device)[name]
    torch.manual_seed(1)
    plain = step()
    torch.manual_seed(1)
    with sb.peak_memory() as peak:
        watched = step()
    torch.testing.assert_close(list(watched), list(plain))
    assert peak.device.type == device
    assert peak.nbytes == pytest.approx(profilers_peak(step, device), rel=0.05)
    assert peak.nbytes == sum(peak.holders.values()) == max(n for _, n in peak.timeline)


def holders_of(peak):
    return {a.code.partition(" = ")[0]: a.holder for a in peak.allocations if a.nbytes >= MIB}


@pytest.mark.parametrize("device", DEVICES)
def test_each_storage_has_its_line_and_its_holder(device):
    weight = mebibyte(device=device, requires_grad=True)
    with sb.peak_memory() as peak:
        (weight * weight).sum().backward()
        saved = weight.exp()
        loss = saved.sum()
        del saved
        row = mebibyte(device=device).neg()[0]
        kept = weight.detach() + 1
        passing = weight.detach().repeat(4, 1)
        del passing
    assert holders_of(peak) == {
        "(weight * weight).sum().backward()": "a gradient",
        "saved": "saved for the backward pass",
        "row": "pinned by a view",
        "kept": "kept after the block",
        "passing": "a temporary",
    }
    assert peak.reached_by.code.startswith("passing") and peak.reached_by.file == __file__
    assert loss.requires_grad and row.shape == kept.shape[1:]
    assert "4 MiB  a temporary" in str(peak) and "data:image/png" in peak._repr_html_()


class Stashing(torch.autograd.Function):
    @staticmethod
    def forward(context, x):
        context.stash = x.sin()
        return x.sum()


def test_a_holder_is_named_only_if_it_holds():
    x, weight, table = mebibyte(), mebibyte(requires_grad=True), nn.Embedding(9, 512, sparse=True)
    with sb.peak_memory() as peak:
        table(torch.ones(512).long()).mul(2).sum().backward()
        total = Stashing.apply(weight)
        later = x * 2
        parts = (x * 3).chunk(4)
        spread = (x * 4)[:1].expand(512, 512)
        passing = x.repeat(4, 1)
        del passing
        loss = (later * weight).sum() + total
    assert holders_of(peak) == {
        "table(torch.ones(512).long()).mul(2).sum().backward()": "a gradient",
        "context.stash": "saved for the backward pass",
        "later": "kept after the block",
        "parts": "kept after the block",
        "spread": "pinned by a view",
        "passing": "a temporary",
    }
    assert loss.requires_grad and len(parts) * len(parts[0]) == len(spread)


def test_a_checkpoints_inputs_are_saved():
    layer, x = nn.Sequential(nn.Linear(512, 512), nn.Tanh(), nn.Linear(512, 512)), mebibyte()
    with sb.peak_memory() as peak:
        for _ in range(5):
            x = checkpoint(layer, x, use_reentrant=False)
        x.sum().backward()
    inputs = [a.holder for a in peak.allocations if a.code.startswith("x = ") and a.nbytes >= MIB]
    assert set(inputs) == {"saved for the backward pass", "kept after the block"}


def test_what_only_a_checkpoint_or_a_returned_view_holds():
    def first_row():
        whole = torch.ones(512, 512)
        return whole[0]

    x = mebibyte(requires_grad=True)
    with sb.peak_memory() as peak:
        total = checkpoint(torch.prod, x + 1, use_reentrant=False)
        row = first_row()
        torch.ones(4, 512, 512)
        del row, total
    found = holders_of(peak)
    assert (found["total"], found["whole"]) == ("saved for the backward pass", "pinned by a view")


def test_what_was_there_before_is_not_counted_even_when_it_is_freed():
    earlier = mebibyte()
    with sb.peak_memory() as peak:
        del earlier
        mebibyte()
    assert peak.nbytes == MIB
    with sb.peak_memory() as peak:
        pass
    assert peak.nbytes == 0 and "nothing" in str(peak)


def test_autograd_still_sees_a_write_and_the_peak_survives_the_error():
    x, tracing = mebibyte(requires_grad=True), sys.gettrace()
    with pytest.raises(RuntimeError, match="inplace operation"), sb.peak_memory() as peak:
        x.exp().add_(1).sum().backward()
    assert peak.nbytes >= MIB and sys.gettrace() is tracing


def test_it_keeps_nothing_alive():
    x = mebibyte(requires_grad=True)

    def step():
        return x.exp().sin().sum()

    with sb.peak_memory() as peak:
        for _ in range(5):
            step()
    assert 2 * MIB <= peak.nbytes < 2.01 * MIB


def test_a_second_profiler_is_refused():
    with sb.peak_memory(), pytest.raises(sb.UserError, match="inside itself"):
        sb.peak_memory().__enter__()


def test_a_users_text_stays_text():
    with sb.peak_memory() as peak:
        torch.ones(9)  # <script>
    assert "<script>" not in peak._repr_html_() and "&lt;script&gt;" in peak._repr_html_()


def test_a_compiled_function_runs_and_nothing_is_printed():
    script = """import torch, stridebook as sb
f, x = torch.compile(lambda x: x.exp().sin(), backend="eager", fullgraph=True), torch.ones(512, 512)
for _ in range(2):
    with sb.peak_memory() as peak:
        y = f(x)
    assert y.equal(x.exp().sin()) and peak.nbytes >= 2 * x.nbytes, peak
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_lifetimes_add_up_to_the_timeline_and_outlast_the_peak():
    x = mebibyte(requires_grad=True)
    with sb.peak_memory() as peak:
        x.exp().exp().sum().backward()
    for at, (_, total) in enumerate(peak.timeline):
        assert total == sum(a.nbytes for a, made, freed in peak.lifetimes if made <= at < freed)
    large = [life.allocation.holder for life in peak.lifetimes if life.allocation.nbytes == MIB]
    assert large == ["saved for the backward pass"] * 2 + ["a temporary", "a gradient"]
