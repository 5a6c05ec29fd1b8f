/** The controls that take an answer: a field or a row of choices for each part of a question. */

import { button, fill, h, textField } from "./dom";
import { type Asked, type Mark, mark, RAISES } from "./marking";
import "./response.css";

export interface Part extends Asked {
  /** If there are any, `expected` is one of them. */
  choices: string[];
}

interface Options {
  /** What a lone field is called. */
  label: string;
  /** Whether to offer "It raises". */
  mayRaise: boolean;
  /** Called only with an answer that was understood. `given` has a text for each part. */
  submit(right: boolean, given: string[]): void;
  /** Buttons to put after the others. */
  extras: HTMLElement[];
}

interface Input {
  element: HTMLElement;
  get(): string;
  set(text: string): void;
  focus(): void;
}

function fieldInput(label: string, placeholder: string, check: () => void): Input {
  const field = Object.assign(textField(""), { ariaLabel: label, placeholder });
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault(); // or the same key would press the button that takes the focus
    check();
  };
  return {
    element: field,
    get: () => field.value,
    set: (value) => Object.assign(field, { value }),
    focus: () => field.focus(),
  };
}

function choiceInput(label: string, choices: string[], onChoice?: () => void): Input {
  let chosen = "";
  function set(text: string) {
    chosen = text;
    for (const each of buttons) each.ariaPressed = `${each.textContent === chosen}`;
  }
  const buttons = choices.map((choice) =>
    button(choice, () => {
      set(choice);
      onChoice?.();
    }),
  );
  set("");
  const element = h("span", { class: "sb-controls", role: "group", "aria-label": label }, buttons);
  return { element, get: () => chosen, set, focus: () => buttons[0].focus() };
}

function markPart(part: Part, given: string): Mark {
  if (!part.choices.length) return mark(given, part);
  if (!given) return { askAgain: "Choose an answer first." };
  return given === part.expected ? "right" : "wrong";
}

/** Build the controls. `show` fills them with an earlier answer, or empties them. */
export function response(parts: Part[], { label, mayRaise, submit, extras }: Options) {
  const isOneChoice = parts.length === 1 && parts[0].choices.length > 0;
  const advice = h("p", { role: "alert" });
  const inputs = parts.map(({ part, choices }) =>
    choices.length
      ? choiceInput(part ?? label, choices, isOneChoice ? check : undefined)
      : fieldInput(part ?? label, label, check),
  );

  function show(given: string[]) {
    for (const [at, input] of inputs.entries()) input.set(given[at] ?? "");
    fill(advice);
  }

  function check() {
    const given = inputs.map((input) => input.get());
    const marks = parts.map((part, at) => markPart(part, given[at]));
    for (const [at, each] of marks.entries()) {
      if (typeof each === "string") continue;
      const { part } = parts[at];
      const isInWords = /^\D+$/.test(given[at]); // such as "no", to "Does this view exist?"
      const orRaises = mayRaise && isInWords && " If you mean that it fails, press “It raises”.";
      fill(advice, "Not marked. ", part && [h("code", {}, part), ": "], each.askAgain, orRaises);
      return inputs[at].focus();
    }
    fill(advice);
    const isRight = marks.every((each) => each === "right");
    submit(isRight, given);
  }

  function sayRaises() {
    show([]);
    submit(parts[0].expected === RAISES, []);
  }

  const actions = [
    !isOneChoice && button("Check", check),
    mayRaise && button("It raises", sayRaises),
    extras,
  ];
  const rows = inputs.map(({ element }, at) =>
    h("div", { class: "sb-part" }, h("code", {}, parts[at].part), element),
  );
  const lone = parts.length === 1 && inputs[0].element;
  const buttons = h("div", { class: "sb-controls" }, lone, actions);
  return {
    element: h("div", { class: "sb-stack sb-response" }, !lone && rows, buttons, advice),
    show,
  };
}
