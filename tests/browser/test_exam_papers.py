"""Papers, printed by Chromium."""

import re

import pypdfium2
import pytest
from typer.testing import CliRunner

from stridebook.cli import app

LONG = "Wolfeschlegelsteinhausenbergerdorff " * 3


@pytest.mark.parametrize("paper", ["A4", "Letter"])
@pytest.mark.parametrize(
    ("options", "sides"),
    [
        (["--chapters", "1,2,5", "--questions", "6"], 2),
        (["--chapters", "1,2,5"], 2),
        (["--questions", "21", "--minutes", "90", "--title", "W" * 100], None),
        (["--questions", "90", "--optional"], None),
    ],
)
def test_each_paper_starts_on_a_new_sheet(new_page, tmp_path, paper, options, sides):
    (tmp_path / "roster.csv").write_text(f"Name\nAl\n{LONG}\nCy")
    given = ["--out", tmp_path, "--roster", tmp_path / "roster.csv", "--papers", 4, "--seed", 1]
    assert CliRunner().invoke(app, ["exam", *map(str, given), *options]).exit_code == 0
    page = new_page()
    page.goto((tmp_path / "papers.html").as_uri())
    texts = [
        p.get_textpage().get_text_range() for p in pypdfium2.PdfDocument(page.pdf(format=paper))
    ]
    assert len(texts) == page.locator("section").count()  # none has run over
    owners = [re.search(r"Paper\w{4}\W(\d)", "".join(text.split()))[1] for text in texts]
    assert owners[::2] == owners[1::2] and set(owners) == set("1234")
    assert sides is None or owners.count("1") == sides
