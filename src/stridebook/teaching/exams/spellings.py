"""The ways to type an answer on Canvas, which compares text, ignoring case and outer spaces."""

from itertools import product

from stridebook.questions import Question, forms

DTYPE_ALIASES = {
    "float16": "half",
    "float32": "float",
    "float64": "double",
    "int16": "short",
    "int32": "int",
    "int64": "long",
}
HOW_TO_TYPE = {
    forms.SHAPE: "Type it like (2, 3), or type error if it raises.",
    forms.STRIDES: "Type them like (3, 1).",
    forms.ELEMENTS: "Type them like [4, 5, 6].",
    forms.DTYPE: "Type its name, like uint8.",
}


def how_to_type(question: Question) -> str:
    return HOW_TO_TYPE.get(question.form, "Type only the number.")


def spellings(question: Question) -> list[str]:
    """The book's own comes first, since a site shows that one as the right answer."""
    answer, form = question.answer, question.form
    if answer == forms.RAISES:
        others = ["an error", "RuntimeError", "runtime error", "raises", "it raises"]
        others += ["raises an error", "it raises an error"]
    elif isinstance(answer, list):
        others = _of_list(list(map(str, answer)), form)
    elif isinstance(answer, int):
        others = _of_number(answer, form)
    else:
        names = [answer, DTYPE_ALIASES.get(answer, answer)]
        others = [*names, *(f"torch.{name}" for name in names)]
    return list(dict.fromkeys([question.written, *others]))


def _of_list(items: list[str], form: forms.Form) -> list[str]:
    frames = ["{}", "({})", "[{}]", "( {} )", "[ {} ]"]
    if form is forms.SHAPE:
        frames += ["torch.Size([{}])", "Size([{}])"]
    if form is forms.ELEMENTS:
        frames += ["tensor([{}])", "torch.tensor([{}])"]
    found = [frame.format(comma.join(items)) for frame in frames for comma in (", ", ",")]
    found += [frame.format(" ".join(items)) for frame in frames[:3]]
    if form is forms.SHAPE:
        found += [by.join(items) for by in ("x", " x ", "×", " × ")]
    asked_for = "[{}]" if form is forms.ELEMENTS else "({})"
    uneven = _unevenly_spaced(items)
    return found + uneven + [asked_for.format(text) for text in uneven]


def _unevenly_spaced(items: list[str]) -> list[str]:
    """A space after any of the commas, and none after the rest."""
    texts = []
    for commas in product([", ", ","], repeat=len(items) - 1):
        texts.append("".join(item + comma for item, comma in zip(items, [*commas, ""])))
    return texts


def _of_number(number: int, form: forms.Form) -> list[str]:
    plain = [str(number), f"{number:,}"]
    if form in (forms.BYTES, forms.STORAGE):
        return plain + [f"{digits} {unit}" for digits in plain for unit in ("bytes", "B")]
    if form is forms.SLOT:
        return [*plain, f"slot {number}"]
    frames = ["{}.", "{}.0", "[{}]", "tensor({})", "tensor({}.)", "tensor([{}])"]
    return plain + [frame.format(number) for frame in frames]
