/** Point at a four-bit weight to see its byte, its nibble, its scale and its zero point. */

import { type Decoded, decode, ORDERS, type Order, type Packed } from "../engine/nibbles";
import { button, fill, h, status } from "../parts/dom";
import { walkable } from "../parts/grid";
import "../parts/memory.css";
import "./nibble_explorer.css";

const rounded = (value: number) => `${Number(value.toPrecision(3))}`;
const hex = (nibble: number) => nibble.toString(16);

export default (state: Packed) => {
  const { packed, scales, zeros } = state;
  const [rows, bytes, groups] = [packed.length, packed[0].length, scales[0].length];
  const written = decode(state, ORDERS[0]);
  let weights = written;
  let current = 0;

  /** A grid. `at` gives the position in it that a weight uses. */
  function card(name: string, note: string, columns: number, at: (n: number) => number) {
    const choose = (position: number) => select(written.findIndex((_, n) => at(n) === position));
    const cells = Array.from({ length: rows * columns }, (_, position) => {
      const point = () => choose(position);
      return h("span", { class: "sb-cell", onpointerenter: point, onclick: point });
    });
    const label = `Elements of ${name}. Arrow keys move among them.`;
    const walk = { label, shape: [rows, columns], position: () => at(current), select: choose };
    const heading = [h("code", {}, name), h("div", { class: "sb-facts" }, note)];
    return { at, cells, el: h("div", { class: "sb-tensor" }, heading, walkable(walk, cells)) };
  }

  const byteOf = (n: number) => weights[n].row * bytes + weights[n].byte;
  const groupOf = (n: number) => weights[n].row * groups + weights[n].group;
  const cards = [
    card("weight", "as decoded; not stored", 2 * bytes, (n) => n),
    card("packed", "in hexadecimal", bytes, byteOf),
    card("scales", "one to a group", groups, groupOf),
    card("zeros", "one to a group", groups, groupOf),
  ];
  const [weightCells, byteCells, scaleCells, zeroCells] = cards.map(({ cells }) => cells);
  const [readout, verdict] = [status(), h("div", { class: "sb-facts" })];
  const buttons = ORDERS.map((order) => button(order, () => readAs(order)));

  function sentence({ row, byte, high, group, code, value }: Decoded): string {
    const place = `the ${high ? "high" : "low"} nibble of packed[${row}, ${byte}]`;
    const sum = `(${code} - ${zeros[row][group]}) × ${rounded(scales[row][group])}`;
    const name = `weight[${row}, ${current % (2 * bytes)}]`;
    return `${name} reads ${place}: 0x${hex(code)}. ${sum} = ${rounded(value)}`;
  }

  function select(chosen: number) {
    current = chosen;
    for (const { at, cells } of cards) {
      for (const [position, cell] of cells.entries()) {
        cell.classList.toggle("sb-current", position === at(current));
      }
    }
    for (const [n, cell] of weightCells.entries()) {
      cell.classList.toggle("sb-in-group", groupOf(n) === groupOf(current));
    }
    for (const [position, value] of packed.flat().entries()) {
      const digits = [value >> 4, value & 15].map((nibble, place) => {
        const isRead = position === byteOf(current) && weights[current].high === (place === 0);
        return h("span", { class: isRead && "sb-nibble" }, hex(nibble));
      });
      fill(byteCells[position], digits);
    }
    fill(readout, sentence(weights[current]));
  }

  function readAs(order: Order) {
    weights = decode(state, order);
    for (const [at, each] of buttons.entries()) each.ariaPressed = `${ORDERS[at] === order}`;
    const wrong = weights.map(({ code }, n) => code !== written[n].code);
    for (const [n, cell] of weightCells.entries()) {
      fill(cell, rounded(weights[n].value)).classList.toggle("sb-misread", wrong[n]);
    }
    const count = `${wrong.filter(Boolean).length} of ${wrong.length}`;
    const misread = `Read in this order, ${count} weights are wrong. They are drawn dashed.`;
    fill(verdict, "The bytes were written low first. ", order !== ORDERS[0] && misread);
    select(current);
  }

  for (const [at, scale] of scales.flat().entries()) fill(scaleCells[at], rounded(scale));
  for (const [at, zero] of zeros.flat().entries()) fill(zeroCells[at], zero);
  readAs(ORDERS[0]);
  const grids = cards.map(({ el }) => el);
  return [
    h("div", { class: "sb-controls" }, "Read as", buttons),
    h("div", { class: "sb-tensors" }, grids),
    readout,
    verdict,
  ];
};
