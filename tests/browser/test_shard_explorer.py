"""The figure of chapter 15: its arithmetic is set against DTensor and gloo, and it is worked."""

from functools import cache

import pytest
import torch
import torch.distributed as dist
from playwright.sync_api import expect
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.tensor import Shard, distribute_tensor

from stridebook.ranks import on_ranks
from stridebook.widgets import shard_explorer
from tests.browser.pages import PHONE

SHAPES = [(4, 6), (5, 3), (1, 7), (9, 2)]
PADDING = -1


@cache
def real(shape, axis, ranks):
    """For each rank: its DTensor shard, that shard padded, and the padded shards gathered."""

    def work(rank):
        whole = torch.arange(shape[0] * shape[1]).view(shape)
        own = distribute_tensor(whole, init_device_mesh("cpu", (ranks,)), [Shard(axis)]).to_local()
        sent = torch.full(whole.chunk(ranks, axis)[0].shape, PADDING)
        sent[: own.shape[0], : own.shape[1]] = own
        buffer = torch.empty(ranks, *sent.shape, dtype=torch.int64)
        dist.all_gather(list(buffer), sent)
        return own, sent, buffer

    return list(on_ranks(work, ranks).values())


def slots(x, padding=None):
    return [padding if value == PADDING else value for value in x.flatten().tolist()]


def texts(x):
    return [str(value) for value in slots(x, "·")]


@pytest.mark.parametrize("ranks", [2, 3, 4])
@pytest.mark.parametrize("shape", SHAPES)
def test_the_arithmetic_matches_torch(engine, shape, ranks):
    whole = list(range(shape[0] * shape[1]))
    for axis in (0, 1):
        own, sent, buffers = zip(*real(shape, axis, ranks))
        calls = [[shape, f"Shard({axis})", ranks, rank] for rank in range(ranks + 1)]
        for name, tensors in [("localOf", own), ("sentBy", sent)]:
            wanted = [{"shape": list(x.shape), "slots": slots(x)} for x in tensors]
            assert engine("sharding", name, calls[:-1]) == wanted
        so_far = [slots(buffers[0][:heard]) for heard in range(ranks + 1)]
        assert engine("sharding", "received", calls) == so_far
    assert engine("sharding", "reordered", [[shape, ranks, so_far[-1]]]) == [whole]

    calls = [[shape, "Partial()", ranks, rank] for rank in range(ranks + 1)]
    partials = torch.tensor([each["slots"] for each in engine("sharding", "localOf", calls[:-1])])
    assert engine("sharding", "received", calls[1:]) == partials.cumsum(0).tolist()
    assert partials.sum(0).tolist() == whole


def test_what_is_drawn_matches_torch_in_every_setting(mount):
    figure = mount(shard_explorer(), **PHONE)
    forward, verdict = figure.get_by_role("button", name="Next"), figure.get_by_role("status")
    for axis in (0, 1):
        for ranks in (2, 3, 4):
            figure.get_by_label("Placement").select_option(f"Shard({axis})")
            figure.get_by_role("slider").fill(str(ranks))
            for rank, (own, sent, buffer) in enumerate(real((4, 6), axis, ranks)):
                forward.tap()
                sending = figure.locator(".sb-shard-rank", has_text="sending")
                assert sending.locator(".sb-cell").all_inner_texts() == texts(own) + texts(sent)
                result = figure.locator(".sb-shard-result .sb-cell").all_inner_texts()
                assert result == texts(buffer[: rank + 1])
            wrong = int((buffer.flatten()[:24] != torch.arange(24)).sum())
            assert figure.locator(".sb-shard-read .sb-cell", has_text="✗").count() == wrong
            expect(verdict).to_contain_text(f"{wrong} of 24" if wrong else "This is the whole.")
            for part in (figure, *figure.locator(".sb-shard-rank").all()):
                assert part.evaluate("el => el.scrollWidth <= el.clientWidth + 1")


def test_by_keyboard(mount):
    figure = mount(shard_explorer())
    forward, verdict = figure.get_by_role("button", name="Next"), figure.get_by_role("status")
    expect(verdict).to_have_text("18 of 24 elements are out of place.")
    for _ in range(2):  # the second press has nowhere to go
        forward.press("Enter")
        expect(figure).to_contain_text("Step 3 of 3")
        expect(verdict).to_have_text("This is the whole.")
    figure.get_by_label("Placement").press("End")
    figure.get_by_role("slider").press("ArrowRight")
    expect(verdict).to_have_text("Next, all_reduce adds the storages.")
    for _ in range(3):
        forward.press("Space")
    expect(verdict).to_have_text("This is the whole.")
    figure.get_by_role("button", name="Back").press("Enter")
    expect(verdict).to_have_text("Rank 1's slots join the sum.")
