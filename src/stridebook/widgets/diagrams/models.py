"""Which part of a model reads which. Each is drawn from the values that it is given."""

from math import cos, sin

from torch import Tensor

from stridebook.widgets.diagrams.drawing import WIDTH, Diagram, Point


def _spread(count: int, left: float = 0) -> list[float]:
    """Give the centres of `count` equal columns."""
    return [left + (WIDTH - left) * (at + 0.5) / count for at in range(count)]


def routing(choice: Tensor, experts: int) -> Diagram:
    """Draw an arrow from each token to each expert that it chose. `choice` is `(N, K)`."""
    chosen = choice.tolist()
    drawing = Diagram(215, f"Tokens are sent to experts. Each token's choices are {chosen}.")
    below = _spread(experts)
    for token, x in enumerate(_spread(len(chosen))):
        drawing.box((x, 20), (70, 30), f"token {token}")
        for expert in chosen[token]:
            drawing.arrow((x, 36), (below[expert] + (x - below[expert]) / 8, 138))
    for expert, x in enumerate(below):
        drawing.box((x, 158), (84, 36), f"expert {expert}", expert)
        jobs = int((choice == expert).sum())
        drawing.text((x, 195), "1 token" if jobs == 1 else f"{jobs} tokens")
    return drawing


def shifted_labels(ids: Tensor) -> Diagram:
    """Draw which token each column of logits is scored against, for one sentence."""
    tokens = ids.tolist()
    drawing = Diagram(
        205, "The label under each column of logits is the next token. The last column has none."
    )
    for y, name in [(22, "tokens"), (102, "labels"), (182, "logits")]:
        drawing.text((0, y), name, "start")
    columns = _spread(len(tokens), left=60)
    for t, x in enumerate(columns):
        drawing.box((x, 22), (66, 32), tokens[t], t)
        drawing.box((x, 182), (66, 32), f"t = {t}")
        if t + 1 < len(tokens):
            drawing.box((x, 102), (66, 32), tokens[t + 1], t + 1)
            drawing.arrow((columns[t + 1], 39), (x + 8, 84))
            drawing.arrow((x, 165), (x, 120))
        else:
            drawing.box((x, 102), (66, 32), -100)
            drawing.text((x, 142), "ignored")
    return drawing


def shared_heads(heads: int, groups: int) -> Diagram:
    """Draw which of `heads` cached heads each query head reads."""
    drawing = Diagram(180, f"{heads} cached heads, each read by {groups} neighbouring query heads.")
    drawing.text((WIDTH / 2, 10), "query heads")
    cached = _spread(heads)
    for query, x in enumerate(_spread(heads * groups)):
        head = query // groups
        drawing.box((x, 42), (44, 32), query, head)
        drawing.arrow((x, 59), (cached[head] + (x - cached[head]) / 3, 122))
    for head, x in enumerate(cached):
        drawing.box((x, 148), (150, 48), hue=head)
        drawing.text((x, 138), f"cached head {head}")
        drawing.text((x, 158), "keys and values")
    return drawing


def rotation(speed: float, *positions: tuple[int, int]) -> Diagram:
    """Draw one point of a query and of a key, turned to each pair of their positions."""
    drawing = Diagram(
        235,
        f"A query and a key in the plane, turned to the positions {list(positions)}. "
        "The angle between them depends only on how far apart the positions are.",
    )
    for x, (at_q, at_k) in zip(_spread(len(positions)), positions):

        def on_circle(angle: float, radius: float, x: float = x) -> Point:
            return x + radius * cos(angle), 100 - radius * sin(angle)

        drawing.line(*(on_circle(step / 10, 72) for step in range(64)), dashed=True)
        drawing.line((x, 100), on_circle(0, 72), dashed=True)
        for name, position in [("q", at_q), ("k", at_k)]:
            drawing.arrow((x, 100), on_circle(position * speed, 71))
            drawing.text(on_circle(position * speed, 86), name)
        between = [at_k + (at_q - at_k) * step / 12 for step in range(13)]
        drawing.arrow(*(on_circle(position * speed, 42) for position in between))
        drawing.text((x, 202), f"q at {at_q}, k at {at_k}")
        drawing.text((x, 222), f"{(at_q - at_k) * speed:.1f} radians apart")
    return drawing


def page_table(pool: Tensor, table: Tensor) -> Diagram:
    """Draw an arrow from each entry of a table to the block of the pool that it names."""
    rows = table.tolist()
    drawing = Diagram(220, f"Each sequence's row of the table names blocks of the pool: {rows}.")
    blocks = _spread(len(pool))
    for sequence, middle in enumerate(_spread(len(rows))):
        drawing.text((middle, 10), f"table of sequence {sequence}")
        for at, block in enumerate(rows[sequence]):
            x = middle + 46 * (at - (len(rows[sequence]) - 1) / 2)
            drawing.box((x, 42), (44, 32), block, block)
            drawing.arrow((x, 59), (blocks[block] + (x - blocks[block]) / 10, 138))
    for block, x in enumerate(blocks):
        hue = block if block in table else None
        drawing.box((x, 156), (90, 32), pool[block].tolist(), hue)
        drawing.text((x, 186), f"block {block}")
    drawing.text((WIDTH / 2, 208), "the pool")
    return drawing
