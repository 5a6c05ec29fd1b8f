/** Type PyTorch, and watch what each step does to memory. */

import { readAddress, writeAddress } from "../parts/address";
import { button, fill, h, status } from "../parts/dom";
import { stored } from "../parts/stored";
import { counted } from "../parts/text";
import { askTorch } from "./ask_torch";
import { describe } from "./printing";
import { run } from "./program";
import { stepList } from "./steps";
import { isTensor, Unknown } from "./values";

interface State {
  program: string;
  /** Whether this is the book's own page, which keeps the program in its address. */
  page: boolean;
  examples: [string, string][];
}

export default ({ program, page, examples }: State) => {
  const typed = stored(page ? "stridebook-playground" : null, (data) => ({
    version: 1,
    program: typeof data?.program === "string" ? data.program : "",
  }));
  const input = h("textarea", {
    id: page ? "playground-input" : undefined,
    "aria-label": "PyTorch program",
    spellcheck: "false",
    autocapitalize: "off",
    oninput: () => edit(input.value, true),
  });
  const summary = status();
  const wayOn = h("div");
  const results = h("div", { class: "sb-stack" });
  const showSteps = stepList(results, edit);
  const restoreButton = button("Back to my program", () => open(typed.get().program));

  function draw(text: string, typing = false) {
    if (input.value !== text) input.value = text;
    input.rows = Math.min(Math.max(text.split("\n").length + 1, 3), 16);
    restoreButton.hidden = ["", text].includes(typed.get().program);
    const { entries, value } = run(input.value);
    const count = (...kinds: string[]) => entries.filter((e) => kinds.includes(e.kind)).length;
    const [steps, aside] = [count("new", "view", "copy", "write"), count("unfollowed")];
    const error = entries.find((entry) => entry.kind === "raises");
    fill(
      summary,
      error && "message" in error && `✗ ${error.message} `,
      `${counted(steps, "step")}, ${count("copy")} with a copy.`,
      aside > 0 && ` ${counted(aside, "statement")} set aside.`,
      value != null &&
        !isTensor(value) &&
        !(value instanceof Unknown) &&
        ` The last line gives ${describe(value)}.`,
    );
    fill(wayOn, aside > 0 && askTorch(input.value, entries));
    showSteps(input.value, entries, typing);
  }

  function edit(text: string, typing = false) {
    typed.change((data) => Object.assign(data, { program: text }));
    draw(text, typing);
    if (page) writeAddress({ program: text });
  }

  /** Open a program, so that the browser's Back returns to what was there before. */
  function open(text: string) {
    if (page) writeAddress({ program: text }, "pushState");
    draw(text);
  }

  if (page) addEventListener("popstate", () => draw(readAddress("program") ?? first));
  const first = (page && typed.get().program) || program;
  draw((page ? readAddress("program") : null) ?? first);
  const exampleButtons = examples.map(([name, text]) => button(name, () => open(text)));
  return [
    h("div", { class: "sb-controls" }, exampleButtons, restoreButton),
    input,
    summary,
    wayOn,
    results,
  ];
};
