"""The figure of chapter 9. What it draws is set against torch running the code that it shows."""

import ast
import random
from math import prod

import pytest
import torch
from playwright.sync_api import expect

from stridebook.widgets import index_explorer
from stridebook.widgets.figures.index_explorer import TOPICS

PHONE = {"viewport": {"width": 320, "height": 700}, "has_touch": True}
CARDS = """(figure) => [...figure.querySelectorAll(".sb-tensor")].map((card) => [
    card.querySelector("code").textContent,
    card.querySelector(".sb-facts").textContent.replace("shape ", ""),
    [...card.querySelectorAll(".sb-cell")].map((cell) => Number(cell.textContent)),
])"""


def tensors_drawn(figure):
    cards = figure.evaluate(CARDS)
    return {name: torch.tensor(flat).view(ast.literal_eval(shape)) for name, shape, flat in cards}


def elements(figure, name):
    return figure.get_by_role("group", name=f"Elements of {name}.")


def random_indices(rng, indexed):
    """An index for each axis. They broadcast together, and may differ in rank."""
    common = [rng.randint(1, 4) for _ in range(rng.randint(1, 3))]
    indices = []
    for size in indexed:
        shape = [rng.choice([1, n]) for n in common[rng.randrange(len(common)) :]]
        indices.append(torch.tensor(rng.choices(range(size), k=prod(shape))).view(shape))
    return tuple(indices)


def test_reads_and_writes_match_torch(engine):
    rng = random.Random(0)
    cases, calls = [], []
    for _ in range(200):
        shape = [rng.randint(1, 4) for _ in range(rng.randint(1, 3))]
        indices = random_indices(rng, shape)
        cases.append((torch.arange(prod(shape)).view(shape), indices))
        calls.append([shape, [{"shape": i.shape, "values": i.flatten().tolist()} for i in indices]])
    writes, expected = [], []
    for (x, indices), found in zip(cases, engine("indexing", "walk", calls), strict=True):
        read = x[indices]
        assert (found["shape"], found["targets"]) == (list(read.shape), read.flatten().tolist())
        old = x.flatten().tolist()
        written = torch.arange(1, read.numel() + 1)
        writes.append([old, found["targets"], written.tolist(), True])
        expected.append(x.index_put(indices, written.view(read.shape), accumulate=True))
        writes.append([old, found["targets"], [1] * read.numel(), False])
        x[indices] += 1
        expected.append(x)
    for wanted, terms in zip(expected, engine("indexing", "addends", writes), strict=True):
        assert list(map(sum, terms)) == wanted.flatten().tolist()


@pytest.mark.parametrize("topic", TOPICS)
def test_every_call_matches_torch_as_its_indices_change(mount, topic):
    rng = random.Random(0)
    for call in TOPICS[topic]():
        figure = mount(index_explorer(topic), **PHONE)
        figure.get_by_role("button", name=call.name, exact=True).tap()
        code = figure.locator("code").first.inner_text()
        outcome = call.indexed.name if call.written else "result"
        assert torch.equal(tensors_drawn(figure)[outcome], call.result())  # the fallback's
        entries = figure.locator(".sb-entry").all()
        for entry in rng.choices(entries, k=10):
            entry.dispatch_event("click")
            drawn = tensors_drawn(figure)
            names = drawn | {outcome: torch.zeros_like(drawn[outcome])}
            exec(code, names)
            assert torch.equal(drawn[outcome], names[outcome]), code
        assert figure.evaluate("el => el.scrollWidth <= el.clientWidth + 1")


def test_a_read_by_pointer_and_keyboard(mount):
    figure = mount(index_explorer("gather"))
    readout = figure.get_by_role("status")
    expect(readout).to_have_text("result[0, 0] = x[0, index[0, 0]] = x[0, 3] = 3")
    elements(figure, "result").locator(".sb-cell").last.hover()
    expect(readout).to_have_text("result[2, 1] = x[2, index[2, 1]] = x[2, 2] = 10")
    expect(figure.locator(".sb-lit")).to_have_text(["10", "2", "10"])
    for key in ["ArrowDown", "Enter", "Space"]:
        elements(figure, "index").press(key)
    expect(readout).to_have_text("result[1, 0] = x[1, index[1, 0]] = x[1, 3] = 7")
    elements(figure, "x").press("End")
    expect(readout).to_have_text("No index points at x[2, 3].")


def test_collisions_by_touch(mount):
    figure = mount(index_explorer("writes"), **PHONE)
    readout = figure.get_by_role("status")
    expect(readout).to_contain_text("counts[2] = 0 + 1 = 1, written 3 times over")
    figure.get_by_role("button", name="index_add_").tap()
    expect(figure.locator(".sb-collision")).to_have_text(["2", "3"])
    figure.locator(".sb-entry").last.tap()
    expect(readout).to_have_text("ones[5] goes to counts[ids[5]]. counts[1] = 0 + 1 = 1")
    expect(figure.locator(".sb-collision")).to_have_text(["3"])
    elements(figure, "counts").locator(".sb-cell").nth(2).tap()
    expect(elements(figure, "ids").locator(".sb-lit")).to_have_text(["2", "2", "2"])


def test_changed_entries_stay_when_another_call_is_chosen(mount):
    figure = mount(index_explorer("writes"))
    figure.locator(".sb-entry").last.click()
    votes = tensors_drawn(figure)["ids"]
    assert votes.tolist() == [2, 0, 2, 3, 2, 1]
    for name in ["scatter_add_", "+=", "index_add_"]:
        figure.get_by_role("button", name=name, exact=True).click()
    assert torch.equal(tensors_drawn(figure)["ids"], votes)
    assert torch.equal(tensors_drawn(figure)["counts"], votes.bincount())


def test_an_unknown_topic_is_explained():
    with pytest.raises(ValueError, match="one of 'brackets', 'gather', 'writes'"):
        index_explorer("scatter")
