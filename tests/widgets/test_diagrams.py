"""A diagram's arrows join what torch joins."""

import torch
from bs4 import BeautifulSoup

from stridebook.widgets import diagrams


def arrows(diagram):
    """Give the words in the box at each end of each arrow."""
    svg = BeautifulSoup(diagram._repr_html_(), "html.parser")

    def words_at(point):
        x, y = map(float, point.split(","))
        for box in svg("rect"):
            left, top, width, height = (float(box[key]) for key in ("x", "y", "width", "height"))
            if left <= x <= left + width and top - 4 <= y <= top + height + 4:
                return box.find_next("text").text
        return None

    lines = [head.find_previous("polyline")["points"].split() for head in svg("path")]
    return [(words_at(line[0]), words_at(line[-1])) for line in lines]


def test_tokens_go_to_the_experts_that_they_chose():
    choice = torch.rand(5, 4, generator=torch.Generator().manual_seed(0)).topk(2).indices
    pairs = [(f"token {n}", f"expert {e}") for n in range(5) for e in choice[n].tolist()]
    assert arrows(diagrams.routing(choice, 4)) == pairs


def test_query_heads_read_the_heads_that_torchs_attention_does():
    values = torch.arange(2.0).view(1, 2, 1, 1)
    read = torch.nn.functional.scaled_dot_product_attention(
        torch.ones(1, 6, 1, 1), values, values, enable_gqa=True
    )
    pairs = [(str(query), f"cached head {head:.0f}") for query, head in enumerate(read.flatten())]
    assert arrows(diagrams.shared_heads(2, 3)) == pairs


def test_a_table_points_at_the_blocks_that_indexing_reads():
    pool, table = torch.arange(8).view(4, 2), torch.tensor([[3, 1], [3, 0]])
    read = [str(block) for block in pool[table].flatten(0, 1).tolist()]
    assert [end for _, end in arrows(diagrams.page_table(pool, table))] == read


def test_each_column_of_logits_meets_the_next_token():
    found = arrows(diagrams.shifted_labels(torch.tensor([7, 8, 9])))
    assert found == [("8", "8"), ("t = 0", "8"), ("9", "9"), ("t = 1", "9")]
