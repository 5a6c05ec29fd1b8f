"""The widgets of chapters 0 to 2, worked in the built book."""

import torch
from playwright.sync_api import expect


def test_stride_explorer(open_page):
    figure = open_page("notebooks/01_stride").locator(".sb-stride_explorer")
    for label, value in {"size 0": 2, "size 1": 3, "stride 1": 2, "offset": 5}.items():
        figure.get_by_label(label).fill(str(value))
    expected = torch.arange(24).as_strided((2, 3), (6, 2), 5).flatten().tolist()
    expect(figure.locator(".sb-grid .sb-cell")).to_have_text([str(n) for n in expected])
    figure.get_by_label("offset").fill("14")
    expect(figure).to_contain_text("torch refuses this: it reaches slot 24")
    figure.get_by_role("button", name="three axes").click()
    expect(figure.get_by_role("slider")).to_have_count(7)


def test_view_explorer(open_page):
    figure = open_page("notebooks/02_view_reshape").locator(".sb-view_explorer")
    verdict = figure.get_by_role("status").first
    expect(verdict).to_contain_text("A view, with strides (3, 1, 6)")
    figure.get_by_label("Target shape").fill("-1, 6")
    expect(verdict).to_contain_text("reshape copies 24 elements. Axes 0 and 1 do not chain")
    expect(figure.locator(".sb-wall")).to_have_text("✗ break")
    figure.get_by_label("Layout of x").select_option(index=2)
    expect(verdict).to_contain_text("A view, with strides (1, 4)")
    figure.get_by_label("Target shape").fill("5, x")
    expect(verdict).to_contain_text("“x” is not a size")


def test_quiz_hides_the_answer_and_marks_a_prediction(open_page):
    page = open_page("notebooks/01_stride")
    quiz = page.locator(".sb-quiz", has_text="torch.zeros(3, 5, 2).stride()")
    quiz.get_by_role("textbox").fill("no")
    quiz.get_by_role("textbox").press("Enter")
    expect(quiz.get_by_role("alert")).to_contain_text("If you mean that it fails, press")
    assert "10" not in quiz.inner_text()
    for guess, verdict in [("40, 8, 4", "✗ Not quite."), ("[10,2, 1]", "✓ Right.")]:
        quiz.get_by_role("textbox").fill(guess)
        quiz.get_by_role("textbox").press("Enter")
        expect(quiz.get_by_role("status")).to_contain_text(f"{verdict} It gives (10, 2, 1)")
    quiz.get_by_role("button", name="It raises").click()
    expect(quiz.get_by_role("status")).to_contain_text("✗")


def test_shape_flow_and_pictures(open_page):
    page = open_page("notebooks/00_tensors")
    flow = page.locator(".sb-shape_flow")
    flow.get_by_role("slider").fill("7")
    expect(flow.locator(".sb-step").nth(2)).to_have_attribute("data-shape", "[7,840]")
    pictures = page.locator(".sb-pictures").first
    pictures.locator(".sb-pixels span").nth(2 * 16 + 13).hover()
    expect(pictures.get_by_role("status")).to_have_text("image[:, 2, 13] ≈ [1.00, 0.80, 0.00]")
