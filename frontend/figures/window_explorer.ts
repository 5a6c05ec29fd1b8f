/** Move a window over an image: its slots, its row of the matrix, and each pixel's count. */

import { indexAt, numel, slotsOf } from "../engine/layout";
import { coverage, type Sliding, spanOf, windowsOf } from "../engine/windows";
import { type Child, fill, h, slider, status } from "../parts/dom";
import { walkable } from "../parts/grid";
import { counted, tuple } from "../parts/text";
import "../parts/memory.css";
import "./window_explorer.css";

/** One of the grids that are drawn, and what pointing at one of its cells does. */
interface Card {
  name: string;
  about: string;
  shape: number[];
  values: number[];
  point(position: number): void;
}

function explorer(shape: number[], sliding: Sliding): Child {
  const view = windowsOf(shape, sliding);
  const [down, across] = view.shape;
  const area = sliding.size ** 2;
  const slots = slotsOf(view); // row by row, these are the matrix
  const counts = coverage(shape, sliding);
  const places = (test: (at: number) => boolean) => [...slots.keys()].filter(test);
  const readout = status();

  /** Mark these places of the matrix, and these pixels of the two images. */
  function light(inMatrix: number[], pixels: number[]) {
    for (const [side, lit] of [pixels, pixels, inMatrix].entries()) {
      for (const [at, cell] of cells[side].entries()) {
        cell.classList.toggle("sb-lit", lit.includes(at));
      }
    }
  }

  function showWindow(row: number) {
    const inMatrix = places((at) => Math.floor(at / area) === row);
    const read = inMatrix.map((at) => slots[at]);
    light(inMatrix, read);
    const name = `windows[${indexAt([down, across], row).join(", ")}]`;
    fill(readout, `${name} reads slots ${read.join(", ")}. It is row ${row} of the matrix.`);
  }

  /** Show the window that starts at this pixel, or the nearest above it and to its left. */
  function moveTo(pixel: number) {
    const [i, j] = indexAt(shape, pixel).map((n) => Math.floor(n / sliding.step));
    showWindow(Math.min(i, down - 1) * across + Math.min(j, across - 1));
  }

  function showPixel(pixel: number) {
    const inMatrix = places((at) => slots[at] === pixel);
    light(inMatrix, [pixel]);
    fill(readout, `Slot ${pixel} is in ${counted(counts[pixel], "window")}.`);
  }

  const pixels = [...counts.keys()];
  const cards: Card[] = [
    { name: "image", about: "each value is its slot", shape, values: pixels, point: moveTo },
    { name: "count", about: "windows over each pixel", shape, values: counts, point: showPixel },
    {
      name: "matrix",
      about: `a copy: ${slots.length} slots, from ${numel(shape)}`,
      shape: [down * across, area],
      values: slots,
      point: (at) => showWindow(Math.floor(at / area)),
    },
  ];

  const positions = cards.map(() => 0);
  function select(side: number, position: number) {
    positions[side] = position;
    for (const cell of cells.flat()) cell.classList.remove("sb-current");
    cells[side][position].classList.add("sb-current");
    cards[side].point(position);
  }

  const cells = cards.map(({ values }, side) =>
    values.map((value, at) => {
      const unread = side < 2 && !counts[at];
      const point = () => select(side, at);
      const events = { onpointerenter: point, onclick: point };
      return h("span", { class: unread ? "sb-cell sb-gap" : "sb-cell", ...events }, value);
    }),
  );

  const [image, count, matrix] = cards.map(({ name, about, shape }, side) => {
    const label = `Elements of ${name}. Arrow keys move among them.`;
    const position = () => positions[side];
    const walk = { label, shape, position, select: (at: number) => select(side, at) };
    const heading = [h("code", {}, name), h("div", { class: "sb-facts" }, about)];
    return h("div", { class: "sb-tensor" }, heading, walkable(walk, cells[side]));
  });

  const { step, dilation } = sliding;
  const cut = [0, 1].map((axis) => `.unfold(${axis}, ${spanOf(sliding)}, ${step})`).join("");
  const spaced = dilation > 1 ? `[..., ::${dilation}, ::${dilation}]` : "";
  select(0, 0);
  return [
    h("code", {}, `windows = image${cut}${spaced}`),
    h("div", { class: "sb-facts" }, `shape ${tuple(view.shape)}, strides ${tuple(view.stride)}`),
    readout,
    h("div", { class: "sb-tensors" }, image, matrix, count),
  ];
}

export default ({ shape, start }: { shape: number[]; start: Sliding }) => {
  const sliding = { ...start };
  const picture = h("div", { class: "sb-stack" }, explorer(shape, sliding));
  const control = (name: keyof Sliding, range: [number, number]) =>
    slider(name, range, sliding[name], (value) => {
      sliding[name] = value;
      fill(picture, explorer(shape, sliding));
    });
  const sliders = [control("size", [2, 3]), control("step", [1, 3]), control("dilation", [1, 2])];
  return [h("div", { class: "sb-controls" }, sliders), picture];
};
