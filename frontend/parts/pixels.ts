/** A small image, pixel by pixel. A pixel is picked by pointing or with the arrow keys. */

import { indexAt } from "../engine/layout";
import { h } from "./dom";
import { afterKey } from "./grid";
import "./pixels.css";

/** `plane` is the height and width, and `colours` has six hex digits for each pixel, row by row. */
export function pixels(
  plane: number[],
  colours: string[],
  label: string,
  onPick: (position: number, index: number[]) => void,
): HTMLElement {
  let position = 0;
  const select = (next: number) => {
    cells[position].classList.remove("sb-picked");
    position = next;
    cells[next].classList.add("sb-picked");
    onPick(next, indexAt(plane, next));
  };
  const cells = colours.map((hex, at) =>
    h("span", { style: `background: #${hex}`, onpointerenter: () => select(at) }),
  );
  const onkeydown = (event: KeyboardEvent) => {
    const next = afterKey(event.key, plane, position);
    if (next === undefined) return;
    event.preventDefault();
    select(next);
  };
  const style = `--columns: ${plane[1]}`;
  const described = { tabindex: 0, role: "img", "aria-label": label };
  return h("div", { class: "sb-pixels", style, onkeydown, ...described }, cells);
}
