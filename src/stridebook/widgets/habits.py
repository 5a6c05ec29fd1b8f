"""`checklist`: the book's habits, each with the section that explains it."""

import re

from stridebook.widgets.base import Widget, table

# For each group of habits: the habit, the chapter's notebook, and a heading in it.
HABITS = {
    "Axes": [
        ("Each axis is labelled, and each `dim=` fits.", "00_tensors", "What the axes mean"),
        ("Axes move by `permute`, never by `reshape`.", "03_transpose_permute", "Reordering axes"),
        ("Batches of matrices use `.mT`, not `.T`.", "03_transpose_permute", "Choosing a spelling"),
        ("No `-1` stands for the batch.", "02_view_reshape", "The batch that doubled"),
        ("Every `squeeze` names its axis.", "04_squeeze", "The batch of one"),
    ],
    "Memory": [
        ("What must be independent is cloned.", "01_stride", "Asking for a contiguous tensor"),
        ("I know which indexing shares memory.", "01_stride", "Which indexing gives a view?"),
        (
            "Nothing is written through `reshape` or `flatten`.",
            "02_view_reshape",
            "reshape: a view if it can, a copy if it must",
        ),
        ("A copy that is reused is made once.", "02_view_reshape", "What each costs"),
        ("No step drops channels_last by accident.", "03_transpose_permute", "Keeping the format"),
    ],
    "Combining tensors": [
        ("Each broadcast is aligned by hand, from the right.", "05_broadcasting", "The rule"),
        ("A reduction that meets its input has `keepdim`.", "04_squeeze", "Keeping an axis"),
        ("No `(N, 1)` meets an `(N,)` by accident.", "05_broadcasting", "A size that is 1"),
        ("Nothing is written to an expanded tensor.", "05_broadcasting", "Writing in place"),
        ("Axes that an einsum pairs share one label.", "06_einsum", "A wrong label that runs"),
    ],
    "dtype and device": [
        ("NumPy's float64 is cast where it enters.", "00_tensors", "Copied or shared?"),
        ("No float16 sum or square can pass 65,504.", "07_dtype_device", "Overflow"),
        (
            "The model, its constants and the data move together.",
            "07_dtype_device",
            "Moving a whole model",
        ),
        ("GPU timings wait for the GPU.", "07_dtype_device", "What does the clock measure?"),
    ],
    "Before it ships": [
        ("On an error, I print shape, strides, dtype, device.", "08_checklist", "Reading an error"),
        ("Guards raise, and ask only for what is needed.", "08_checklist", "Guards"),
        ("Tests compare values with `assert_close`.", "08_checklist", "Tests that can fail"),
        ("Tests try unequal sizes, one sample and strides.", "08_checklist", "Awkward inputs"),
        ("A slice is cloned before it is saved.", "08_checklist", "Saving tensors"),
    ],
}


def checklist() -> Widget:
    """A list of the book's habits, to tick and print. The browser keeps the ticks if it can."""
    groups = [
        {"title": title, "items": [_item(*habit) for habit in habits]}
        for title, habits in HABITS.items()
    ]
    rows = (
        [f"☐ {text.replace('`', '')}", f"{int(page[:2])}. {heading}"]
        for habits in HABITS.values()
        for text, page, heading in habits
    )
    return Widget("checklist", {"groups": groups}, table(["habit", "chapter and section"], rows))


def _item(text: str, page: str, heading: str) -> dict[str, object]:
    anchor = "-".join(re.findall("[a-z0-9]+", heading.lower()))  # as Sphinx names a section
    place = {"page": page, "chapter": int(page[:2]), "heading": heading, "anchor": anchor}
    return {"text": text, **place}
