/** Predict, then reveal. Python has already run the expression. */

import { type Answer, readAnswer } from "../parts/answers";
import { button, type Child, fill, h } from "../parts/dom";
import { RAISES } from "../parts/marking";
import { type Attempt, storedAnswers } from "../parts/reader";
import { type Part, response } from "../parts/response";
import { withCode } from "../parts/text";
import { tupleItems } from "../parts/tuple_items";
import "./quiz.css";

interface State {
  question: string;
  code: string;
  answer: string;
  raises: boolean;
  why: string;
  /** Only the web book's questions have one, and only they are remembered. */
  id?: string;
}

const VERDICTS = { right: "✓ Right. ", wrong: "✗ Not quite. ", revealed: "" };

/** Read the value that Python printed. The text of an odd object stays as it is. */
function expectedValue(answer: string): Answer {
  try {
    return readAnswer(answer);
  } catch {
    return answer;
  }
}

/** Make a part of each item, if the code ends in a tuple. A truth value is a choice. */
function partsOf({ question, code, answer, raises }: State): Part[] {
  const partFor = (value: Answer, part?: string): Part => {
    const asked = { question: `${question} ${code}`, part };
    if (typeof value !== "boolean" || /['"]/.test(answer))
      return { ...asked, expected: value, choices: [] };
    return { ...asked, expected: value ? "True" : "False", choices: ["True", "False"] };
  };
  const items = tupleItems(code);
  if (items.length < 2) return [partFor(raises ? RAISES : expectedValue(answer))];
  const values = raises ? items.map(() => RAISES) : expectedValue(answer);
  if (!Array.isArray(values) || values.length !== items.length) return [partFor(values)];
  return items.map((item, at) => partFor(values[at], item));
}

function explanation({ answer, raises, why }: State, { outcome }: Attempt): Child {
  const shown = [VERDICTS[outcome], raises ? "It raises " : "It gives ", h("code", {}, answer)];
  const tone = outcome === "wrong" ? "sb-bad" : "sb-good";
  return [h("p", { class: tone }, shown), why && h("p", {}, withCode(why))];
}

export default (state: State) => {
  const { question, code, raises, id = "" } = state;
  const answers = storedAnswers(id !== "");
  const save = (attempt?: Attempt) =>
    answers.change(({ attempts }) => Object.assign(attempts, { [id]: attempt }));

  const result = h("div", { class: "sb-stack", role: "status" });
  const reveal = button("Reveal", () => {
    const isShown = answers.get().attempts[id] !== undefined;
    save(isShown ? undefined : { outcome: "revealed", given: [] });
  });
  const controls = response(partsOf(state), {
    label: "your prediction",
    mayRaise: raises || !/^\s*except\b/m.test(code),
    submit: (right, given) => save({ outcome: right ? "right" : "wrong", given }),
    extras: [reveal],
  });

  let drawn: string | undefined;
  answers.watch(() => {
    const attempt = answers.get().attempts[id];
    // Another question's answer must not wipe out what is being typed here.
    if (JSON.stringify(attempt) === drawn) return;
    drawn = JSON.stringify(attempt);
    controls.show(attempt?.given ?? []);
    fill(reveal, attempt ? "Start again" : "Reveal");
    fill(result, attempt && explanation(state, attempt));
  });
  return [
    h("p", {}, h("b", {}, "Predict. "), withCode(question)),
    h("code", {}, code),
    controls.element,
    result,
  ];
};
