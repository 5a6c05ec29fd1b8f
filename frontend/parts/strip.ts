/** The storage strip: every slot in memory order, marked with who reads it. */

import type { Storage } from "../engine/tensor";
import { h } from "./dom";
import { counted } from "./text";

/** A longer strip keeps only the slots that are read. widgets/memory.py sends values to match. */
const MAX_WHOLE = 96;

export interface Strip {
  element: HTMLElement;
  cells: Map<number, HTMLElement>;
  /** A new cell with a slot's value and colour. The colour tells its place along the strip. */
  cellFor(slot: number): HTMLElement;
}

/** `readers` has, for each tensor, its tag and the slot of each of its elements. */
export function strip(storage: Storage, readers: { tag: string; slots: number[] }[]): Strip {
  const read = new Set(readers.flatMap((reader) => reader.slots));
  const whole = storage.size <= MAX_WHOLE;
  const drawn = whole
    ? [...Array(storage.size).keys()]
    : [...read].filter((slot) => slot < storage.size).sort((a, b) => a - b);

  const cellFor = (slot: number) => {
    if (slot >= storage.size) return h("span", { class: "sb-cell sb-outside" }, "✗");
    const style = `--place: ${(drawn.indexOf(slot) / Math.max(drawn.length - 1, 1)).toFixed(3)}`;
    const kind = read.has(slot) ? "sb-cell" : "sb-cell sb-gap";
    return h("span", { class: kind, style, "data-slot": slot }, storage.value(slot));
  };
  const marks = (slot: number) =>
    readers.map(({ tag, slots }) => {
      const times = slots.filter((s) => s === slot).length;
      return times ? `${tag}${times > 1 ? `×${times} ` : ""}` : "";
    });
  const skipped = (n: number) =>
    n > 0 && h("span", { class: "sb-skipped" }, `⋯ ${counted(n, "slot")} ⋯`);

  const cells = new Map(drawn.map((slot) => [slot, cellFor(slot)]));
  const element = h(
    "div",
    { class: "sb-line sb-strip" },
    drawn.map((slot, at) => [
      skipped(slot - (drawn[at - 1] ?? -1) - 1),
      h(
        "div",
        {},
        h("span", { class: "sb-index" }, slot),
        cells.get(slot),
        h("span", { class: "sb-readers" }, marks(slot).join("").trim()),
      ),
    ]),
    skipped(storage.size - (drawn.at(-1) ?? -1) - 1),
  );
  return { element, cells, cellFor };
}
