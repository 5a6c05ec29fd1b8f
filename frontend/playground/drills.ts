/** Rounds of ten questions. On the book's own page, the address says which. */

import { readAddress, writeAddress } from "../parts/address";
import { alignment } from "../parts/alignment";
import { button, type Child, fill, h, undoable } from "../parts/dom";
import { response } from "../parts/response";
import { withCode } from "../parts/text";
import { isStep } from "./machine";
import { run } from "./program";
import * as rounds from "./rounds";
import { type Kind, marksOf, type Question, ROUND } from "./rounds";
import { picture } from "./steps";

interface State {
  chapters: { number: number; title: string; page: string }[];
  kinds: Kind[];
}

const MAX_AGAIN = 4;

function controls({ kind, at }: Question, submit: (correct: boolean) => void): HTMLElement {
  const [, subject, expected] = kind.questions[at];
  const { choices } = kind;
  return response([{ expected, choices, question: `${kind.ask} ${subject}` }], {
    label: "your answer",
    mayRaise: kind.mayRaise && !choices.length,
    submit,
    extras: [button("Give up", () => submit(false))],
  }).element;
}

function statement({ kind, at }: Question): Child {
  const [code, subject] = kind.questions[at];
  const rows: number[][] = kind.ask.includes("pictured") ? JSON.parse(subject) : [];
  const cells = (row: number[]) =>
    h(
      "tr",
      {},
      row.map((value) => h("td", {}, value)),
    );
  return [
    h("code", { style: "white-space: pre-wrap" }, code),
    h("p", {}, withCode(kind.ask.replace("{}", subject))),
    rows.length > 0 && h("table", { class: "sb-pictured" }, rows.map(cells)),
  ];
}

/** Draw the question's last step, if the playground can follow all of its code. */
function illustration({ kind, at }: Question): Child {
  const [code, subject] = kind.questions[at];
  const { entries } = run(`${code}\n${subject}`);
  const steps = entries.filter(isStep);
  if (kind.ask.startsWith("Which of") || entries.some((e) => e.kind === "unfollowed")) return;
  if (subject === "a + b") return alignment(steps[0].result.shape, steps[1].result.shape);
  const last = steps[steps.length - 1];
  return (last?.kind === "view" || last?.kind === "copy") && picture(last, ["input", last.code]);
}

export default ({ chapters, kinds }: State) => {
  const inBook = "content_root" in document.documentElement.dataset; // Sphinx's mark
  const progress = rounds.storedProgress();
  const choice = h(
    "select",
    { onchange: newRound },
    h("option", { value: "all" }, "All chapters"),
    chapters.map(({ number, title }) => h("option", { value: number }, title)),
  );
  const chosen = () => kinds.filter((kind) => ["all", `${kind.chapter}`].includes(choice.value));
  const card = h("div", { class: "sb-stack sb-question" });
  const tally = h("span");
  const reset = undoable("Reset", () => {
    const { scores } = progress.get();
    const undo = Object.entries(scores);
    progress.change((data) => Object.assign(data, { scores: {} }));
    return () => progress.change((data) => undo.map((each) => rounds.addScore(data, ...each)));
  });
  let [address, round]: [string, Question[]] = ["", []];

  function showScores() {
    const each = Object.entries(progress.get().scores).map(([topic, [right, asked]]) => [
      h("span", {}, `${topic}: ${right} of ${asked}`),
      " ",
    ]);
    fill(tally, each.length > 0 && [h("b", {}, "Your scores. "), each]);
    reset.hidden = !each.length && reset.textContent === "Reset";
  }

  function explanation(question: Question): Child {
    const { kind, at } = question;
    const { title, page } = chapters.find(({ number }) => number === kind.chapter) ?? chapters[0];
    const link = h("a", { href: `${page}#${kind.anchor}` }, `Read the section in “${title}”`);
    return [h("p", {}, withCode(kind.questions[at][4])), illustration(question), link];
  }

  function outcome(): string {
    return `You got ${marksOf(progress.get(), address).filter(Boolean).length} of ${ROUND}.`;
  }

  /**
   * Make a button that moves on to the next card. A second tap or key must not answer what has not
   * been seen, so neither lands on a choice.
   */
  function continueButton(label: string, go: () => void): HTMLElement {
    return button(label, () => {
      go();
      (card.querySelector("input") ?? card.querySelector<HTMLElement>(".sb-turn"))?.focus();
    });
  }

  function resume() {
    if (inBook) history.replaceState(null, "");
    const at = marksOf(progress.get(), address).length;
    if (at < ROUND) return ask(at);
    const again = continueButton("These again", () => {
      progress.change((data) => rounds.setMarks(data, address, []));
      resume();
    });
    const more = continueButton("Ten more", newRound);
    fill(card, h("div", { class: "sb-controls sb-turn" }, outcome(), more, again));
  }

  /** Show a question, and its verdict too if it has been `marked`. */
  function ask(at: number, marked?: boolean) {
    const question = round[at];
    const title = h("b", {}, `Question ${at + 1} of ${ROUND}.`);
    const turn = h("div", { class: "sb-controls sb-turn", tabindex: -1 }, title);
    const inputs = controls(question, submit);
    const verdict = h("div", { role: "status" });
    fill(card, turn, statement(question), inputs, verdict);
    if (marked !== undefined) showVerdict(marked);

    function submit(correct: boolean) {
      progress.change((data) => rounds.mark(data, address, at, question.kind, correct));
      if (inBook) history.replaceState({ address, answered: at }, "");
      showVerdict(correct).focus();
    }

    /** Returns the button that goes on. */
    function showVerdict(correct: boolean): HTMLElement {
      const answer = question.kind.questions[question.at][3];
      const over = at + 1 === ROUND;
      const feedback = [
        correct ? "✓ Right" : "✗ Not quite",
        `. The answer is ${answer}. `,
        over && outcome(),
      ];
      inputs.remove();
      fill(verdict, h("p", { class: correct ? "sb-good" : "sb-bad" }, feedback));
      card.append(h("div", { class: "sb-stack" }, !correct && explanation(question)));
      const next = over ? continueButton("Ten more", newRound) : continueButton("Next", resume);
      return turn.appendChild(next);
    }
  }

  function begin(seed: string, again: string) {
    const values = { chapter: choice.value, seed, ...(again && { again }) };
    if (inBook) writeAddress(values);
    address = `${new URLSearchParams(values)}`;
    round = rounds.drawRound(chosen(), seed, again.split(" "));
    // Back from a section, the reader is shown the verdict that sent them there.
    const marks = marksOf(progress.get(), address);
    const left = inBook && history.state?.address === address ? history.state.answered : undefined;
    if (left === marks.length - 1) ask(left, marks[left]);
    else resume();
  }

  function newRound() {
    const missed = progress.get().missed.filter((name) => chosen().some((k) => k.name === name));
    begin(Math.random().toString(36).slice(2, 8), missed.slice(0, MAX_AGAIN).join(" "));
  }

  function followAddress() {
    const [chapter, seed] = ["chapter", "seed"].map((name) => (inBook ? readAddress(name) : null));
    choice.value = chapters.some(({ number }) => `${number}` === chapter) ? `${chapter}` : "all";
    if (seed === null) newRound();
    else begin(seed, readAddress("again") ?? "");
  }

  if (inBook) addEventListener("popstate", followAddress);
  followAddress();
  progress.watch(showScores);
  const scores = h("div", { class: "sb-facts sb-scores" }, tally, reset);
  return [h("div", { class: "sb-controls" }, h("label", {}, "Practise", choice)), card, scores];
};
