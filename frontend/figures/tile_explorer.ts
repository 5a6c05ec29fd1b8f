/** Drag a tile over a strided matrix; see its slots, its mask and the segments that it touches. */

import { indexAt, type Layout, numel, slotsOf } from "../engine/layout";
import { type Place, placesOf, segmentsOf, type Tile } from "../engine/tiles";
import { fill, h, status } from "../parts/dom";
import { grid, walkable } from "../parts/grid";
import { facts } from "../parts/memory";
import { counted, tuple } from "../parts/text";
import "./tile_explorer.css";

/** `size` is the number of slots in its storage. */
interface Matrix extends Layout {
  name: string;
  size: number;
}

interface State {
  layouts: Matrix[];
  tiles: number[][];
  segment: number;
  start: Tile;
}

function formula({ offset, stride }: Matrix, { corner, shape }: Tile): string[] {
  const span = (axis: number) => `arange(${corner[axis]}, ${corner[axis] + shape[axis]})`;
  return [
    `rows = ${span(0)}[:, None]`,
    `cols = ${span(1)}`,
    `slots = ${offset} + rows*${stride[0]} + cols*${stride[1]}`,
  ];
}

function edgeReport(matrix: Matrix, places: Place[], masked: boolean): string {
  const over = places.filter((place) => !place.inside);
  if (!over.length) return `All ${places.length} places are inside the matrix.`;
  if (masked) return `The mask turns off ${over.length} of the ${places.length} places.`;
  const beyond = over.filter((place) => place.slot >= matrix.size).length;
  return (
    `With no mask, ${counted(over.length, "stray read")}: ` +
    `${over.length - beyond} in the storage, and ${beyond} beyond its end.`
  );
}

/** The storage, a box for each segment and a mark for each slot. */
function segments(matrix: Matrix, length: number, read: Place[]): HTMLElement[] {
  const slots = read.map((place) => place.slot).filter((slot) => slot < matrix.size);
  const touched = segmentsOf(slots, length);
  const mark = (slot: number) => {
    const readers = read.filter((place) => place.slot === slot);
    const kind = readers.every((place) => place.inside) ? "sb-read" : "sb-read sb-stray";
    return h("span", { class: readers.length > 0 && kind, "data-slot": slot });
  };
  return Array.from({ length: Math.ceil(matrix.size / length) }, (_, number) => {
    const first = number * length;
    const count = Math.min(length, matrix.size - first);
    const marks = Array.from({ length: count }, (_, at) => mark(first + at));
    const kind = touched.has(number) ? "sb-segment sb-touched" : "sb-segment";
    return h("div", {}, h("span", { class: "sb-index" }, first), h("div", { class: kind }, marks));
  });
}

export default ({ layouts, tiles, segment, start }: State) => {
  const { shape } = layouts[0];
  let corner = start.corner;
  let cornerAtPress = corner;
  let grip = [0, 0]; // from the tile's corner to the cell by which it is held

  const choose = (labels: string[]) => {
    const options = labels.map((label) => h("option", {}, label));
    return h("select", { onchange: draw }, options);
  };
  const layoutChoice = choose(layouts.map((layout) => layout.name));
  const tileChoice = choose(tiles.map((tile) => tile.join("×")));
  tileChoice.value = start.shape.join("×");
  const mask = h("input", { type: "checkbox", checked: true, onchange: draw });
  const cells = Array.from({ length: numel(shape) }, () => h("span", { class: "sb-cell" }));
  const [about, loaded, code] = [h("div"), h("div"), h("div", { class: "sb-facts" })];
  const storage = h("div", { class: "sb-segments", "aria-hidden": "true" });
  const readout = status();

  function draw() {
    const matrix = layouts[layoutChoice.selectedIndex];
    const tile = { corner, shape: tiles[tileChoice.selectedIndex] };
    const places = placesOf(matrix, tile);
    const read = places.filter((place) => place.inside || !mask.checked);
    for (const [position, slot] of slotsOf(matrix).entries()) {
      const index = String(indexAt(shape, position));
      const held = places.some((place) => String(place.index) === index);
      const strayed = read.some((place) => !place.inside && place.slot === slot);
      fill(cells[position], slot).classList.toggle("sb-lit", held);
      cells[position].classList.toggle("sb-stray", strayed);
    }
    const placeCell = ({ slot, inside }: Place) => {
      const over = mask.checked ? "sb-gap" : "sb-stray";
      const text = !inside && !mask.checked && slot >= matrix.size ? "✗" : slot;
      return h("span", { class: `sb-cell ${inside ? "sb-lit" : over}` }, text);
    };
    const stored = new Set(read.map((place) => place.slot).filter((slot) => slot < matrix.size));
    const touched = segmentsOf([...stored], segment).size;
    const lines = formula(matrix, tile).map((line) => h("div", {}, h("code", {}, line)));
    fill(about, facts(matrix));
    fill(code, lines);
    fill(loaded, grid(tile.shape, places.map(placeCell)));
    fill(storage, segments(matrix, segment, read));
    fill(
      readout,
      `Tile at ${tuple(corner)}. ${edgeReport(matrix, places, mask.checked)} `,
      `It reads ${counted(stored.size, "slot")} from ${counted(touched, "segment")}.`,
    );
  }

  function moveTo(index: number[]) {
    const next = index.map((i, axis) => Math.max(i - grip[axis], 0));
    if (String(next) === String(corner)) return;
    corner = next;
    draw();
  }

  /** A finger's events all go to the cell that it first touched, so look under it. */
  function indexUnder({ clientX, clientY }: PointerEvent): number[] | undefined {
    const position = cells.indexOf(document.elementFromPoint(clientX, clientY) as HTMLElement);
    return position < 0 ? undefined : indexAt(shape, position);
  }

  function onpointerdown(event: PointerEvent) {
    const index = indexUnder(event);
    if (!index || event.button !== 0) return;
    const onTile = (event.target as HTMLElement).classList.contains("sb-lit");
    grip = index.map((i, axis) => (onTile ? i - corner[axis] : 0));
    cornerAtPress = corner;
    board.setPointerCapture(event.pointerId);
    if (event.pointerType === "mouse") moveTo(index); // a finger may be starting to scroll
  }

  /** The browser has taken the touch for a scroll. */
  function onpointercancel() {
    corner = cornerAtPress;
    draw();
  }

  function follow(event: PointerEvent) {
    const index = board.hasPointerCapture(event.pointerId) && indexUnder(event);
    if (index) moveTo(index);
  }

  function select(position: number) {
    corner = indexAt(shape, position);
    draw();
  }

  const label = "The matrix, with each element’s slot. Arrow keys move the tile.";
  const position = () => corner[0] * shape[1] + corner[1];
  const board = walkable({ label, shape, position, select }, cells);
  board.classList.add("sb-board");
  Object.assign(board, {
    onpointerdown,
    onpointermove: follow,
    onpointerup: follow,
    onpointercancel,
  });
  draw();
  return [
    h(
      "div",
      { class: "sb-controls" },
      h("label", {}, "Layout", layoutChoice),
      h("label", {}, "Tile", tileChoice),
      h("label", {}, mask, "Mask"),
    ),
    about,
    h(
      "div",
      { class: "sb-tensors" },
      h("div", { class: "sb-tensor" }, h("b", {}, "The matrix’s slots"), board),
      h("div", { class: "sb-tensor sb-tile" }, h("b", {}, "The tile’s slots"), code, loaded),
    ),
    h("div", {}, h("b", {}, `The storage, in segments of ${segment} slots`), storage),
    readout,
  ];
};
