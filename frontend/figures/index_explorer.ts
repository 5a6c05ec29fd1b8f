/** Point at an element to see the index entries behind it; press an entry to change it. */

import { addends, type Values, walk } from "../engine/indexing";
import { indexAt, numel } from "../engine/layout";
import { button, type Child, fill, h, status } from "../parts/dom";
import { walkable } from "../parts/grid";
import { tuple } from "../parts/text";
import "../parts/memory.css";
import "./index_explorer.css";

interface Operand extends Values {
  name: string;
}

/** One index for each axis of `indexed`. An index with no name only counts, and is not drawn. */
interface Call {
  name: string;
  code: string;
  indexed: Operand;
  indices: Operand[];
  written: Operand | null;
  accumulates: boolean;
}

/** One of the grids that are drawn. */
interface Card {
  operand: Operand;
  /** The position in this grid that a step touches. */
  at: (step: number) => number;
  value: (position: number) => number;
  /** For an index: the size of the axis that it points into. */
  limit?: number;
}

const element = (name: string, where: (number | string)[]) => `${name}[${where.join(", ")}]`;
const named = ({ name, shape }: Operand, at: number) => element(name, indexAt(shape, at));

/** What a call does with its indices as they now stand: its cards, and the words for a step. */
function trace({ indexed, indices, written, accumulates }: Call) {
  const { shape, entries } = walk(indexed.shape, indices);
  const steps = [...Array(numel(shape)).keys()];
  const targets = () => walk(indexed.shape, indices).targets; // a press changes them
  const target = (step: number) => targets()[step];
  const arrivals = (at: number) => targets().filter((each) => each === at);

  const walked = written ?? { name: "result", shape, values: [] };
  const carried = (step: number) => written?.values[step] ?? indexed.values[target(step)];
  const terms = (at: number) =>
    addends(indexed.values, targets(), written?.values ?? [], accumulates)[at];
  const total = (at: number) => terms(at).reduce((sum, term) => sum + term);

  function sentence(step: number): string {
    const lookups = indices.map((index, axis) =>
      index.name ? named(index, entries[axis][step]) : index.values[entries[axis][step]],
    );
    const [path, at] = [element(indexed.name, lookups), target(step)];
    const place = named(indexed, at);
    if (!written) return `${named(walked, step)} = ${path} = ${place} = ${total(at)}`;
    const count = arrivals(at).length;
    const lost = !accumulates && count > 1 ? `, written ${count} times over` : "";
    const sum = `${place} = ${terms(at).join(" + ")} = ${total(at)}`;
    return `${named(walked, step)} goes to ${path}. ${sum}${lost}`;
  }

  const indexCards = indices.map((operand, axis) => ({
    operand,
    at: (step: number) => entries[axis][step],
    value: (at: number) => operand.values[at],
    limit: indexed.shape[axis],
  }));
  const cards: Card[] = [
    { operand: indexed, at: target, value: total },
    ...indexCards.filter(({ operand }) => operand.name),
    { operand: walked, at: (step) => step, value: carried },
  ];
  if (written) cards.reverse(); // values always travel from left to right
  const collides = (card: Card, at: number) =>
    written !== null && card.operand === indexed && arrivals(at).length > 1;
  return { steps, cards, sentence, collides };
}

function explorer(call: Call): Child {
  const { steps, cards, sentence, collides } = trace(call);
  const readout = status();

  function select(card: Card, position: number) {
    const chosen = steps.filter((step) => card.at(step) === position);
    for (const [side, other] of cards.entries()) {
      for (const [at, cell] of cells[side].entries()) {
        const touched = chosen.some((step) => other.at(step) === at);
        cell.textContent = `${other.value(at)}`;
        cell.classList.toggle("sb-lit", touched);
        cell.classList.toggle("sb-current", other === card && at === position);
        cell.classList.toggle("sb-collision", collides(other, at));
      }
    }
    const place = named(card.operand, position);
    if (!chosen.length) return fill(readout, `No index points at ${place}.`);
    const others = chosen.length > 1 && ` (and ${chosen.length - 1} more through ${place})`;
    fill(readout, sentence(chosen[0]), others);
  }

  function press(card: Card, position: number) {
    if (card.limit) card.operand.values[position] = (card.value(position) + 1) % card.limit;
    select(card, position);
  }

  const cells = cards.map((card) =>
    Array.from({ length: numel(card.operand.shape) }, (_, at) => {
      const events = { onpointerenter: () => select(card, at), onclick: () => press(card, at) };
      return h("span", { class: card.limit ? "sb-cell sb-entry" : "sb-cell", ...events });
    }),
  );

  function drawn(card: Card, side: number): HTMLElement {
    const { name, shape } = card.operand;
    const position = () => Math.max(0, cells[side].findIndex(isCurrent));
    const changing = card.limit ? " Enter changes one." : "";
    const label = `Elements of ${name}. Arrow keys move among them.${changing}`;
    const walk = { label, shape, position, select: (at: number) => select(card, at) };
    const change = card.limit ? (at: number) => press(card, at) : undefined;
    return h(
      "div",
      { class: "sb-tensor" },
      h("code", {}, name),
      h("div", { class: "sb-facts" }, `shape ${tuple(shape)}`),
      walkable({ ...walk, press: change }, cells[side]),
    );
  }

  const collisions = call.written && " An underlined element is the target of several writes.";
  select(cards[call.written ? 0 : cards.length - 1], 0);
  return [
    h("code", {}, call.code),
    h("div", { class: "sb-tensors" }, cards.map(drawn)),
    readout,
    h("div", { class: "sb-facts" }, "Press a round index entry to change it.", collisions),
  ];
}

const isCurrent = (cell: HTMLElement) => cell.classList.contains("sb-current");

/** Give calls that start with the same index one list of entries, so that a change shows in all. */
function sharingIndices(given: Call[]): Call[] {
  const calls = structuredClone(given);
  const lists = new Map<string, number[]>();
  for (const { indexed, indices } of calls) {
    for (const [axis, index] of indices.entries()) {
      const key = JSON.stringify([index.name, index.values, indexed.shape[axis]]);
      index.values = lists.get(key) ?? index.values;
      lists.set(key, index.values);
    }
  }
  return calls;
}

export default (state: { calls: Call[] }) => {
  const calls = sharingIndices(state.calls);
  const picture = h("div", { class: "sb-stack" });
  const buttons = calls.map((call, at) => button(call.name, () => choose(at)));

  function choose(chosen: number) {
    for (const [at, each] of buttons.entries()) each.ariaPressed = `${at === chosen}`;
    fill(picture, explorer(calls[chosen]));
  }

  choose(0);
  return [h("div", { class: "sb-controls" }, buttons), picture];
};
