/** Predict, then reveal. Python has already run the expression. */

import { button, fill, h, textField } from "../parts/dom";
import { withCode } from "../parts/text";
import "./quiz.css";

interface State {
  question: string;
  code: string;
  answer: string;
  raises: boolean;
  why: string;
}

/** What is left of an answer once brackets, spacing, prefixes and a trailing ".0" are set aside. */
const essence = (text: string) =>
  text
    .toLowerCase()
    .replace(/torch\.size|torch\.|tensor(?=\()/g, "")
    .split(/[\s,()[\]'"]+/)
    .filter(Boolean)
    .map((word) => (Number.isNaN(Number(word)) ? word : Number(word)))
    .join(" ");

export default ({ question, code, answer, raises, why }: State) => {
  const result = h("div", { class: "sb-stack", role: "status" });

  function reveal(right?: boolean) {
    const verdict = right === undefined ? "" : right ? "✓ Right. " : "✗ Not quite. ";
    const shown = [verdict, raises ? "It raises " : "It gives ", h("code", {}, answer)];
    const tone = right === false ? "sb-bad" : "sb-good";
    fill(result, h("p", { class: tone }, shown), why && h("p", {}, withCode(why)));
  }
  const guess = (text: string) => reveal(!raises && essence(text) === essence(answer));

  const field = textField("");
  field.ariaLabel = field.placeholder = "your prediction";
  const check = () => (field.value.trim() ? guess(field.value) : field.focus());
  field.onkeydown = (event) => void (event.key === "Enter" && check());
  const ways = ["True", "False"].includes(answer)
    ? ["True", "False"].map((word) => button(word, () => guess(word)))
    : [field, button("Check", check)];
  const others = [button("It raises", () => reveal(raises)), button("Reveal", () => reveal())];
  return [
    h("p", {}, h("b", {}, "Predict. "), withCode(question)),
    h("code", {}, code),
    h("div", { class: "sb-controls" }, ways, others),
    result,
  ];
};
