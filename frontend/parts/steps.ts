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
/** During typing, new pictures with more cells than this wait for a pause. */
const QUICK_CELLS = 120;
const PAUSE_MS = 250;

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

const cells = (x?: Tensor) => (x && fitsGrid(x.shape) ? numel(x.shape) + 20 : 0);
const cost = (step: Step) => cells(step.source) + cells(step.result) + 20;

function worthOpening(steps: Step[]): Step[] {
  let budget = CELL_BUDGET;
  return steps.toReversed().filter((step, fromEnd) => {
    budget -= cost(step);
    return fitsGrid(step.result.shape) && (budget > 0 || fromEnd === 0);
  });
}

/** Returns a function that shows a run in `list`. The cards before an edit are left as they are. */
export function stepList(list: HTMLElement) {
  let shown: Step[] = [];
  return (program: string, { steps, fault }: Run, typing: boolean): void => {
    let kept = 0;
    while (kept < steps.length && steps[kept].past === shown[kept]?.past) kept++;
    // A step that has become the last may be folded, and the last one is always open.
    if (kept > 0 && kept === steps.length && kept < shown.length) kept--;
    for (const card of [...list.children].slice(kept)) card.remove();
    shown = steps;

    const opened = worthOpening(steps).filter((step) => steps.indexOf(step) >= kept);
    const wait = typing && opened.reduce((sum, step) => sum + cost(step), 0) > QUICK_CELLS;
    for (const step of steps.slice(kept)) {
      const card = list.appendChild(stepCard(step, opened.includes(step) && !wait));
      const open = () => card.isConnected && card.setAttribute("open", "");
      if (opened.includes(step) && wait) setTimeout(open, PAUSE_MS);
    }
    if (fault) list.append(faultCard(program, fault));
  };
}
