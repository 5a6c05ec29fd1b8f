"""The guide's schedules, against the estimates in the chapters and the exercises."""

import re

import pytest

from stridebook.course import content


def minutes(path):
    return sum(map(int, re.findall(r"\*Estimate: .*?about (\d+)", path.read_text("utf-8"))))


@pytest.mark.parametrize(("heading", "chapters"), [("Fourteen weeks", None), ("Six weeks", 9)])
def test_a_schedule_adds_up_and_is_even(heading, chapters):
    guide = (content.ROOT / "book" / "teaching.md").read_text("utf-8")
    table = guide.partition(f"### {heading}")[2].partition("\n#")[0]
    notebooks, read = content.notebooks("notebooks"), []
    for reading, work, stated, in_class in re.findall(
        r"^\| \d+" + r" \|(.*)" * 4 + r"\|$", table, re.M
    ):
        paths = [notebooks[int(number)] for number in re.findall(r"\d+", reading)]
        read += paths
        paths += [content.ROOT / "exercises" / f"{n}.ipynb" for n in re.findall(r"`(\w+)`", work)]
        assert int(stated) == sum(map(minutes, paths))
        assert int(stated) < 200 and (int(stated) >= 150 or "exam" in in_class)
    assert read == notebooks[:chapters]
