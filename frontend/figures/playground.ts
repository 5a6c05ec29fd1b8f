/** Type PyTorch, and watch what each step does to memory. */

import { isFloat, isTensor, type Value } from "../engine/arguments";
import { run } from "../engine/program";
import { readAddress, writeAddress } from "../parts/address";
import { button, fill, h, status } from "../parts/dom";
import { stepList } from "../parts/steps";
import { counted, tuple } from "../parts/text";

interface State {
  program: string;
  /** Whether this is the book's own page, which keeps the program in its address. */
  page: boolean;
  examples: [string, string][];
}

function written(value: Value, depth = 0): string {
  if (Array.isArray(value)) return depth > 1 ? "…" : tuple(value.map((v) => written(v, depth + 1)));
  if (isTensor(value)) return "a tensor";
  if (isFloat(value)) return String(value.float);
  return { true: "True", false: "False", null: "None" }[String(value)] ?? String(value);
}

export default ({ program, page, examples }: State) => {
  const input = h("textarea", {
    id: page ? "playground-input" : undefined,
    "aria-label": "PyTorch program",
    spellcheck: "false",
    autocapitalize: "off",
    oninput: () => load(input.value, true),
  });
  const said = status();
  const results = h("div", { class: "sb-stack" });
  const showSteps = stepList(results);

  function draw(text: string, typing = false) {
    if (input.value !== text) input.value = text;
    input.rows = Math.min(Math.max(text.split("\n").length + 1, 3), 12);
    const outcome = run(text);
    const copies = outcome.steps.filter((step) => step.why).length;
    const { value, fault } = outcome;
    const last =
      value !== undefined && !isTensor(value) && ` The last line gives ${written(value)}.`;
    const tally = `${counted(outcome.steps.length, "step")}, ${copies} with a copy.`;
    fill(said, fault ? `✗ ${fault.message}` : [tally, last]);
    showSteps(text, outcome, typing);
  }

  function load(text: string, typing = false) {
    draw(text, typing);
    if (page) writeAddress({ program: text });
  }

  draw((page ? readAddress("program") : null) ?? program);
  const starts = examples.map(([name, text]) => button(name, () => load(text)));
  return [starts.length > 0 && h("div", { class: "sb-controls" }, starts), input, said, results];
};
