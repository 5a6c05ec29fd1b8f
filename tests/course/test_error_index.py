"""The error index must stay true to the messages that torch gives, and its repairs be right."""

import ast
import re
from typing import NamedTuple

import nbformat
import pytest
import torch

from stridebook.course.content import ROOT
from stridebook.headings import web_anchor
from stridebook.messages import ENTRIES, PAGE, TITLES, entry_for
from stridebook.widgets import error_finder

RELEASED_ANCHORS = (ROOT / "tests/released/856dff6/error_anchors.txt").read_text("utf-8").split()
CANNOT_RUN = ("DefaultCPUAllocator", "Timed out", "Received data size")  # nor can CUDA's own


class Section(NamedTuple):
    """An entry, as its page has it."""

    topic: str
    heading: str
    imports: str
    cells: list

    @property
    def causes(self):
        """Pair each cell that raises with its repair."""
        code = [cell for cell in self.cells if cell.cell_type == "code"]
        return list(zip(code[::2], code[1::2], strict=True))


def cells_of(topic):
    return nbformat.read(ROOT / PAGE / f"{topic}.ipynb", as_version=4).cells


def sections_of(topic):
    found, imports = [], ""
    for cell in cells_of(topic)[1:]:
        if cell.cell_type == "markdown" and cell.source.startswith("## "):
            found.append(Section(topic, cell.source.splitlines()[0][3:], imports, []))
        if found:
            found[-1].cells.append(cell)
        else:
            imports = cell.source
    return found


def message_of(cause):
    return cause.outputs[-1].evalue


SECTIONS = [section for topic in TITLES for section in sections_of(topic)]
RUN = [section for section in SECTIONS if section.causes]
each_entry = pytest.mark.parametrize("entry", RUN, ids=[entry.heading[:40] for entry in RUN])


def test_the_pages_and_the_table_of_wordings_have_the_same_entries():
    assert [section[:2] for section in SECTIONS] == [entry[:2] for entry in ENTRIES]
    assert len({entry.anchor for entry in ENTRIES}) == len(ENTRIES)
    assert {path.stem for path in (ROOT / PAGE).glob("*.ipynb")} == set(TITLES)
    front = "".join(cell.source for cell in nbformat.read(ROOT / f"{PAGE}.ipynb", 4).cells)
    for topic, title in TITLES.items():
        assert cells_of(topic)[0].source.startswith(f"# {title}\n")
        assert f"[{title}](errors/{topic}.ipynb)" in front


def test_every_released_anchor_is_still_on_the_front_page():
    anchors = re.findall(r'id="([\w-]+)"', error_finder().html())
    for cell in nbformat.read(ROOT / f"{PAGE}.ipynb", 4).cells:
        anchors += map(web_anchor, re.findall("^#+ (.*)", cell.source, re.M))
    assert set(RELEASED_ANCHORS) <= set(anchors)


def test_only_errors_that_no_cell_can_raise_alike_everywhere_are_not_run():
    for section in SECTIONS:
        if not section.causes:
            assert "*Not run here" in section.cells[0].source
            assert section.topic == "cuda" or section.heading.startswith(CANNOT_RUN)


@each_entry
def test_each_cause_has_a_cell_that_raises_and_a_repair_of_its_own(entry):
    kinds = []
    for cell in entry.cells[1:]:
        kinds.append("code" if cell.cell_type == "code" else re.search(r"\w+", cell.source)[0])
    assert re.fullmatch("(Cause code Repair code ?)+(Explained)?", " ".join(kinds))
    pattern = ".+".join(re.escape(part.strip()) for part in entry.heading.split("…"))
    assert any(re.search(pattern, message_of(cause), re.DOTALL) for cause, _ in entry.causes)


@each_entry
def test_one_probe_prints_something_else_for_each_cause(entry):
    probes = [re.findall(r"print\(.*  # probe", cause.source) for cause, _ in entry.causes]
    assert len(probes[0]) == 1 and all(probe == probes[0] for probe in probes)
    printed = [cause.outputs[0].text for cause, _ in entry.causes]
    assert len(set(printed)) == len(printed)


def holds_more_than_zeros(value):
    if isinstance(value, list | tuple):
        return any(map(holds_more_than_zeros, value))
    return bool(torch.as_tensor(value).any())


@each_entry
def test_each_cause_leads_to_its_entry_and_its_repair_agrees_with_a_reference(entry):
    for cause, repair in entry.causes:
        exec(entry.imports, names := {})
        with pytest.raises(Exception) as raised:
            exec(cause.source, names)
        assert entry_for(str(raised.value)).heading == entry.heading

        *steps, last = ast.parse(repair.source).body
        assert ast.unparse(last.value.func) == "assert_close"
        result, reference = map(ast.unparse, last.value.args)
        assert result != reference
        exec("\n".join(map(ast.unparse, [*steps, last])), names)
        assert holds_more_than_zeros(eval(reference, names)), "zeros hide a wrong order or scale"


@pytest.mark.parametrize(
    "message",
    [
        "linalg.inv: A must be batches of square matrices, but they are 3 by 4 matrices",
        "Expected a 'cuda' device type for generator but found 'cpu'",
        "list index out of range",
        "grid_sampler(): expected grid to have size 2 in last dimension",
    ],
)
def test_an_error_that_only_shares_words_has_no_entry(message):
    assert entry_for(message) is None
