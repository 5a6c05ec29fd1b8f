"""`checklist`: the book's habits, each with the section that explains it."""

from stridebook.sections import SECTIONS
from stridebook.widgets.base import Widget, table

# For each group of habits: the habit, and its section's id, under which its tick is stored.
HABITS = {
    "Axes": [
        ("Each axis is labelled, and each `dim=` fits.", "axis-meanings"),
        ("Axes move by `permute`, never by `reshape`.", "reordering"),
        ("Batches of matrices use `.mT`, not `.T`.", "permute-spellings"),
        ("No `-1` stands for the batch.", "doubled-batch"),
        ("Every `squeeze` names its axis.", "batch-of-one"),
    ],
    "Memory": [
        ("What must be independent is cloned.", "making-contiguous"),
        ("I know which indexing shares memory.", "indexing-views"),
        ("Nothing is written through `reshape` or `flatten`.", "reshape"),
        ("A copy that is reused is made once.", "reshape-cost"),
        ("No step drops channels_last by accident.", "keeping-format"),
    ],
    "Combining tensors": [
        ("Each broadcast is aligned by hand, from the right.", "broadcast-rule"),
        ("A reduction that meets its input has `keepdim`.", "keepdim"),
        ("No `(N, 1)` meets an `(N,)` by accident.", "size-one"),
        ("Nothing is written to an expanded tensor.", "in-place"),
        ("Axes that an einsum pairs share one label.", "wrong-label"),
    ],
    "dtype and device": [
        ("NumPy's float64 is cast where it enters.", "copied-or-shared"),
        ("No float16 sum or square can pass 65,504.", "overflow"),
        ("The model, its constants and the data move together.", "moving-models"),
        ("GPU timings wait for the GPU.", "gpu-clock"),
    ],
    "Before it ships": [
        ("On an error, I print shape, strides, dtype, device.", "reading-errors"),
        ("Guards raise, and ask only for what is needed.", "guards"),
        ("Tests compare values with `assert_close`.", "testing"),
        ("Tests try unequal sizes, one sample and strides.", "awkward-inputs"),
        ("A slice is cloned before it is saved.", "saving"),
    ],
    "Part II: indexing": [
        ("A `gather` index has the shape of the result.", "gather-corner"),
        ("No -100 is used as an index.", "index-range"),
        ("Where an index can repeat, I add with `index_add_`.", "colliding-writes"),
        ("Masks are bool, and indices are int64.", "mask-dtype"),
        ("Masks hide by `where`, not by a product.", "masked-nan"),
    ],
    "Part II: sequences": [
        ("A padded sequence gets the result that it gets alone.", "padding"),
        ("Each mask is named for what true means.", "mask-meanings"),
        ("Each query has a key that it may see.", "hidden-rows"),
        ("Angles are worked out in float32.", "position-bits"),
        ("Cached decoding equals the full pass, at every token.", "tiny-decoder"),
    ],
    "Part II: kernels": [
        ("A kernel is given its strides, or they are checked.", "kernel-arguments"),
        ("Kernel tests try gaps, repeats and a ragged edge.", "tile-mask"),
        ("A backward pass takes a gradient of any layout.", "gradient-layout"),
        ("A test fails if attention leaves its fused kernel.", "kernel-demands"),
    ],
    "Part III: windows and memory": [
        ("Nothing is changed in place through overlapping windows.", "window-writes"),
        ("After `fold` I divide by the count, and no count is 0.", "fold"),
        ("What I keep for later is detached and cloned.", "letting-go"),
        ("No borrowed array is refilled before `backward`.", "unseen-writes"),
    ],
    "Part III: checkpoints and shards": [
        ("After a load, ties hold and nothing is on `meta`.", "tied-weights"),
        ("A converted model's output matches the original's.", "weight-conventions"),
        ("A collective gets contiguous tensors, alike on every rank.", "collective-bytes"),
        ("The sharded model equals the whole, on two ranks or more.", "sharded-gpt2"),
    ],
}


def checklist() -> Widget:
    """A list of the book's habits, to tick and print. The browser keeps the ticks if it can."""
    groups = [
        {"title": title, "items": [_item(text, at) for text, at in habits]}
        for title, habits in HABITS.items()
    ]
    rows = (
        [f"☐ {text.replace('`', '')}", f"{SECTIONS[at].chapter}. {SECTIONS[at].heading}"]
        for habits in HABITS.values()
        for text, at in habits
    )
    return Widget("checklist", {"groups": groups}, table(["habit", "chapter and section"], rows))


def _item(text: str, at: str) -> dict[str, object]:
    section = SECTIONS[at]
    place = {"page": section.page, "chapter": section.chapter, "heading": section.heading}
    return {"id": at, "text": text, **place, "anchor": section.anchor}
