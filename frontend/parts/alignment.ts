/** Two shapes, one above the other and aligned at the right, with what broadcasting makes of them. */

import { type AlignedAxis, alignAxes } from "../engine/broadcast";
import { h } from "./dom";
import "./alignment.css";

const cell = (kinds: (string | false)[], size: number | string, note: string | false) =>
  h(
    "td",
    { class: kinds.filter(Boolean).join(" ") },
    h("b", {}, size),
    note && h("small", {}, note),
  );

function operandCell(size: number, result: number | null, added: boolean): HTMLElement {
  if (result === null) return cell(["sb-clash"], size, false);
  if (size === result) return cell([added && "sb-added"], size, added && "added");
  return cell(["sb-stretched", added && "sb-added"], `1→${result}`, "stride 0");
}

const resultCell = ({ result }: AlignedAxis) =>
  result === null ? cell(["sb-clash"], "✗", "clash") : cell([], result, false);

/** It draws a clash as readily as a result. No size may be negative. */
export function alignment(a: number[], b: number[]): HTMLElement {
  const axes = alignAxes(a, b);
  if (!axes.length) return h("p", {}, "Neither shape has an axis to align.");
  const row = (name: string, cells: HTMLElement[]) =>
    h("tr", {}, h("th", { scope: "row" }, name), cells);
  const operand = (name: string, shape: number[], side: number) =>
    row(
      name,
      axes.map(({ sizes, result }, axis) =>
        operandCell(sizes[side], result, axis < axes.length - shape.length),
      ),
    );
  const numbers = axes.map((_, axis) => h("th", { scope: "col" }, axis));
  const rows = [
    row("axis", numbers),
    operand("a", a, 0),
    operand("b", b, 1),
    row("result", axes.map(resultCell)),
  ];
  const scrollable = { tabindex: 0, role: "group", "aria-label": "The shapes, aligned" };
  return h(
    "div",
    { class: "sb-alignment", ...scrollable },
    h("table", {}, h("tbody", {}, rows)),
    a.length !== b.length &&
      h("div", { class: "sb-facts" }, "A dashed box is a 1 that was added on the left."),
  );
}
