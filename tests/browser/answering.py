"""Answer many questions in one page, as a reader would, and collect what each says."""

RIGHT, WRONG, AGAIN = "right", "wrong", "asked again"
ANSWER_EACH = """async ([kind, attempts]) => {
    const outcomes = [];
    for (const [state, texts] of attempts) {
        const el = document.createElement("div");
        await window.bundle.default.render({model: new Map([["kind", kind], ["state", state]]), el});
        const press = (label, within) =>
            [...within.querySelectorAll("button")].find((b) => b.textContent === label)?.click();
        const inputs = el.querySelectorAll(".sb-response :is(input, [role=group])");
        if (inputs.length !== texts.length) throw new Error(`${texts} is not ${inputs.length} parts`);
        for (const [at, input] of inputs.entries()) {
            if (input.matches("input")) input.value = texts[at];
            else press(texts[at], input);
        }
        press("Check", el);
        const verdict = el.querySelector("[role=status]").textContent[0];
        const advice = el.querySelector("[role=alert]")?.textContent;
        outcomes.push(verdict ? {"✓": "right", "✗": "wrong"}[verdict] : advice && "asked again");
    }
    return outcomes;
}"""  # noqa: E501


def outcomes(page, kind, attempts):
    """Each attempt is a figure's state, and a text or a choice for each part of its question."""
    return page.evaluate(ANSWER_EACH, [kind, attempts])
