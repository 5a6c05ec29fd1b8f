"""The playground, worked in the built book."""

import html
import json
import re
from urllib.parse import parse_qs, quote, urlparse

import pytest
import torch
from playwright.sync_api import expect

import stridebook as sb
from stridebook.course.content import ROOT


def test_steps_carry_their_layout_and_the_address_carries_the_program(open_page):
    page = open_page("book/playground")
    program = "torch.zeros(32, 3, 224, 224)[1:].mT.reshape(31, -1)"
    page.locator("#playground-input").fill(program)
    page.reload()
    expect(page.locator("#playground-input")).to_have_value(program)
    steps = page.locator("[data-shape]")
    expect(steps).to_have_count(4)
    x = torch.zeros(32, 3, 224, 224, device="meta")[1:].mT
    facts = [
        json.loads(steps.nth(2).get_attribute(f"data-{n}")) for n in ("shape", "stride", "offset")
    ]
    assert facts == [[*x.shape], [*x.stride()], x.storage_offset()]
    assert [s.get_attribute("data-copied") for s in steps.all()] == ["0", "0", "0", str(x.numel())]
    expect(page.locator(".sb-grid")).to_have_count(0)


def test_a_step_has_the_linked_picture(mount):
    step = mount(sb.playground("torch.arange(6).view(2, 3).t()")).locator("[data-shape]").last
    step.locator(".sb-grid").last.press("ArrowRight")
    expect(step.get_by_role("status")).to_have_text("result[0, 1] is in slot 0 + 0·1 + 1·3 = 3")


def test_an_edit_redraws_the_steps_that_it_changes_and_no_others(mount):
    program = "a = torch.arange(4)\nn = 1\ntorch.arange(n, n + 200).view(10, 20)"
    figure = mount(sb.playground(program))
    steps = figure.locator("[data-shape]")
    steps.first.evaluate("card => card.id = 'untouched'")
    figure.get_by_role("textbox").fill(program.replace("n = 1", "n = 7"))
    expect(steps).to_have_count(3)
    expect(steps.first).to_have_id("untouched")
    expect(steps.last.locator(".sb-cell").first).to_have_text("7")


def test_a_folded_step_opens_when_it_becomes_the_last(mount):
    figure = mount(sb.playground("torch.arange(200).view(10, 20).t()"))
    first = figure.locator("[data-shape]").first
    expect(first.locator(".sb-grid")).to_have_count(0)
    figure.get_by_role("textbox").fill("torch.arange(200)")
    expect(first.locator(".sb-grid")).to_be_visible()


@pytest.mark.parametrize(
    ("program", "culprit", "message"),
    [
        ("torch.ones(2, 3).t().view(6)", ".view(6)", "Axes 0 and 1 do not chain"),
        ("torch.ones(2, 3).premute(1, 0)", ".premute(1, 0)", "Did you mean permute?"),
        ("torch.ones(2 3)", "3", "“3” was not expected"),
        ("torch.ones(3)[[0, 3]]", "[[0, 3]]", "Index 3 is outside"),
        ("torch.ones(3).constructor", ".constructor", "does not know"),
        ("(" * 500, "␣", "not valid Python"),
        ("1" + "+1" * 5000, "␣", "8000 characters"),
        ("for n in range(999): torch.ones(1)", "for n in range(999): torch.ones(1)", "200 steps"),
        ("f = lambda: f()\nf()", "f()", "nested 12 deep"),
        ("torch.ones(10**9, 10**9)", "torch.ones(10**9, 10**9)", "only up to"),
    ],
    ids=lambda value: value[:20],
)
def test_a_fault_points_at_its_cause(mount, program, culprit, message):
    fault = mount(sb.playground(program)).locator("[data-error]")
    assert message in fault.get_attribute("data-error")
    expect(fault.locator("mark")).to_have_text(culprit)


def test_text_from_the_address_stays_text(open_page):
    attack = '<img src=x onerror="throw 1">'
    page = open_page("book/playground", f"?program={quote(attack)}")
    expect(page.locator("[data-error] code")).to_have_text(attack)
    expect(page.locator(".sb img")).to_have_count(0)


def test_every_link_from_a_chapter_runs(built_book, traces):
    for chapter in sorted((built_book / "notebooks").glob("0[1-5]*.html")):
        links = re.findall(r'href="([^"]*playground\.html\?[^"]*)"', chapter.read_text("utf-8"))
        programs = [parse_qs(urlparse(html.unescape(link)).query)["program"][0] for link in links]
        assert programs, chapter.name
        for program, trace in zip(programs, traces(programs)):
            assert trace["steps"] and not trace["unfollowed"], program
            assert not trace["raises"] or trace["raises"].startswith("No view"), (program, trace)


@pytest.mark.parametrize(
    ("program", "repaired"),
    [
        ("torch.ones(2, 3).t().view(6)", "torch.ones(2, 3).t().reshape(6)"),
        ("torch.ones(2, 3, 4).view(2, 10)", "torch.ones(2, 3, 4).view(2, -1)"),
        ("q = torch.ones(2, 3, 4)\nq @ q", "q = torch.ones(2, 3, 4)\nq @ q.mT"),
        ("x = torch.ones(2, 3)\nx / x.sum(1)", "x = torch.ones(2, 3)\nx / x.sum(1)[..., None]"),
        ("nn.Linear(6, 1)(torch.ones(4, 2, 3))", "nn.Linear(6, 1)(torch.ones(4, 2, 3).flatten(1))"),
        ("torch.ones(6).view(6 / 2, 2)", "torch.ones(6).view(6 // 2, 2)"),
        ("torch.ones(4).repeat(3, 1)", "torch.ones(4).expand(3, 4)"),
        ("torch.ones(6)[[1, 3, 5]]", "torch.ones(6)[1:6:2]"),
    ],
)
def test_a_repair_is_one_press_away(mount, program, repaired):
    figure = mount(sb.playground(program))
    figure.get_by_role("button", name="Use").click()
    expect(figure.get_by_role("textbox")).to_have_value(repaired)
    expect(figure.locator("[data-error]")).to_have_count(0)


@pytest.mark.parametrize("mask", ["1 < x < 4", "x > 1 & x < 4", "x > 1 and x < 4"])
def test_masks_that_are_joined_wrongly_get_advice_and_no_new_axis(mount, mask):
    figure = mount(sb.playground(f"x = torch.arange(6)\nx[{mask}]"))
    expect(figure.locator("[data-error]")).to_contain_text("(a < x) & (x < b)")
    expect(figure.get_by_role("button", name="Use")).to_have_count(0)


def script_for(mount, program):
    figure = mount(sb.playground(program))
    figure.get_by_text("Ask real torch").click()
    script = figure.get_by_role("textbox", name="Script for real torch")
    expect(script).to_have_value(re.compile("sb.show"))
    return script.input_value()


def test_the_script_prints_layouts_though_a_line_raises(mount, capsys):
    script = script_for(mount, "y = torch.ones(2, 3).swapaxes(0, 1)\nz = y.view(6)")
    with pytest.raises(RuntimeError, match="view size"):
        exec(script, {})
    assert "y: shape (3, 2), strides (1, 3)" in capsys.readouterr().out


@pytest.mark.parametrize(
    "program",
    [
        "    x = torch.ones(1, 3)\n    if True:\n        x = x.ravel()\n    return x",
        "n = len('''a\nb''')\ntorch.ones(n).ravel()",
        "for n in [3]:\n\tx = torch.ones(n)\nx.ravel()",
    ],
)
def test_the_script_keeps_the_meaning_of_pasted_code(mount, capsys, program):
    exec(script_for(mount, program), {})
    assert "result: shape (3,)" in capsys.readouterr().out


def test_a_copy_that_no_edit_avoids_gets_advice(mount):
    program = "torch.ones(2, 3, 4, 5).transpose(1, 2).reshape(8, 3, 5).repeat(2, 1, 1)"
    advice = mount(sb.playground(program)).locator(".sb-repair")
    expect(advice).to_have_text(re.compile("keep axes 0 and 1 apart"))


def test_the_program_that_a_release_stored_loads(open_page):
    page = open_page("book/playground")
    stored = (ROOT / "tests" / "released" / "856dff6" / "program.json").read_text("utf-8")
    page.evaluate("text => localStorage.setItem('stridebook-playground', text)", stored)
    page.get_by_role("button", name="windows").click()
    page.get_by_role("button", name="Back to my program").click()
    expect(page.locator("#playground-input")).to_have_value(json.loads(stored)["program"])


def test_what_was_typed_is_never_lost(open_page):
    page = open_page("book/playground")
    box, typed = page.locator("#playground-input"), "torch.ones(7)"
    box.fill(typed)
    page.get_by_role("button", name="windows").click()
    page.go_back()
    expect(box).to_have_value(typed)
    page.get_by_role("button", name="windows").click()
    page.reload()
    page.get_by_role("button", name="Back to my program").click()
    expect(box).to_have_value(typed)

    page.get_by_role("link", name="What it understands").last.click()
    box.fill("torch.ones(8)")
    page.go_back()
    expect(box).to_have_value(typed)
    assert parse_qs(urlparse(page.url).query)["program"] == [typed]
    other = page.context.new_page()
    other.goto(page.url.partition("?")[0])
    expect(other.locator("#playground-input")).to_have_value("torch.ones(8)")


def test_what_is_set_aside_can_be_put_to_real_torch(mount, capsys):
    program = (
        "x = torch.ones(2, 3)\nself.n = 1\ndef forward(self, x):\n    return x.swapaxes(0, self.n)"
    )
    figure = mount(sb.playground(f"{program}\nx[:1].ravel()"))
    figure.get_by_text("Ask real torch").click()
    script = figure.get_by_role("textbox", name="Script for real torch")
    expect(script).to_have_value(re.compile("sb.show"))
    exec(script.input_value(), {"__name__": "__main__"})
    printed = capsys.readouterr().out
    assert "forward_result: shape (3, 2), strides (1, 3)" in printed
    assert " result: shape (3,), strides (1,)" in printed
    box = figure.get_by_role("textbox", name="PyTorch program")
    box.fill(">>> x = torch.ones(2, 3)\n>>> x.ravel()\ntensor([1., 1., 1., 1., 1., 1.])")
    figure.get_by_text("Ask real torch").click()
    expect(script).to_have_value(re.compile("ravel"))
    exec(script.input_value(), {})
    assert "result: shape (6,)" in capsys.readouterr().out
    box.fill("torch.ones(2)")
    expect(figure.get_by_text("Ask real torch")).to_have_count(0)
