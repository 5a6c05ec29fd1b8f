/** A program's steps, each with its layout and its picture. */

import { numel } from "../engine/layout";
import type { Fault } from "../engine/parse";
import { copiedBy, type Run, type Step } from "../engine/program";
import type { Tensor } from "../engine/tensor";
import { h } from "./dom";
import { fitsGrid } from "./grid";
import { facts, memory } from "./memory";
import { counted } from "./text";
import "./steps.css";

/** Pictures are opened from the last step backwards until they hold this many cells. */
const CELL_BUDGET = 400;

/** What a step read and what it made. They share a strip if the step is a view. */
export function picture({ source, result }: Step, names: string[]): HTMLElement[] {
  const drawn = [source, result].flatMap((x, at) => (x ? [{ ...x, name: names[at] }] : []));
  const storages = new Set(drawn.map((x) => x.storage));
  const readers = (storage: Tensor["storage"]) => drawn.filter((x) => x.storage === storage);
  return [...storages].map((storage) => memory(storage, readers(storage)));
}

function stepCard(step: Step, open: boolean): HTMLElement {
  const { shape, stride, offset } = step.result;
  const copied = copiedBy(step);
  const kind = step.why ? `copy of ${counted(copied, "element")}` : step.source ? "view" : "new";
  const draw = () =>
    card.open && card.children.length === 1 && card.append(...picture(step, ["input", "result"]));
  const card: HTMLDetailsElement = h(
    "details",
    {
      class: "sb-stage",
      open,
      ontoggle: draw,
      "data-shape": JSON.stringify(shape),
      "data-stride": JSON.stringify(stride),
      "data-offset": offset,
      "data-copied": copied,
    },
    h(
      "summary",
      {},
      h("code", {}, step.code),
      h("b", { class: step.why ? "sb-bad" : "sb-good" }, kind),
      facts(step.result),
      step.why && h("span", { class: "sb-facts" }, step.why),
    ),
  );
  draw();
  return card;
}

function faultCard(program: string, { message, span: { start, end } }: Fault): HTMLElement {
  const before = (program.slice(0, start).split("\n").at(-1) ?? "").slice(-60);
  const after = program.slice(end).split("\n")[0].slice(0, 60);
  const culprit = h("mark", {}, program.slice(start, end).trim() || "␣");
  const line = h("code", {}, before, culprit, after);
  return h("div", { class: "sb-stage sb-bad", "data-error": message }, line, h("p", {}, message));
}

export function stepCards(program: string, { steps, fault }: Run): HTMLElement[] {
  const cells = (x?: Tensor) => (x && fitsGrid(x.shape) ? numel(x.shape) + 20 : 0);
  let budget = CELL_BUDGET;
  const cards = steps.toReversed().map((step, fromEnd) => {
    budget -= cells(step.source) + cells(step.result) + 20;
    return stepCard(step, fitsGrid(step.result.shape) && (budget > 0 || fromEnd === 0));
  });
  return [...cards.reverse(), ...(fault ? [faultCard(program, fault)] : [])];
}
