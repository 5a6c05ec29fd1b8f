/** Small images, pixel by pixel. Pointing at a pixel gives its index and its values. */

import { indexAt } from "../engine/layout";
import { fill, h, status } from "../parts/dom";
import { afterKey } from "../parts/grid";
import { tuple } from "../parts/text";
import "./pictures.css";

interface Picture {
  name: string;
  shape: number[];
  /** Six hex digits for each pixel, row by row. */
  colours: string;
}

export default ({ pictures, alt }: { pictures: Picture[]; alt: string }) => {
  const readout = status("Point at a pixel.");

  function figure({ name, shape, colours }: Picture): HTMLElement {
    const plane = shape.slice(-2);
    const hexes = colours.match(/.{6}/g) ?? [];
    let position = 0;
    const select = (next: number) => {
      pixels[position].classList.remove("sb-picked");
      position = next;
      pixels[next].classList.add("sb-picked");
      const levels = (hexes[next].match(/../g) ?? []).map((x) =>
        (Number(`0x${x}`) / 255).toFixed(2),
      );
      const index = indexAt(plane, next).join(", ");
      const colour = `[:, ${index}] ≈ [${levels.join(", ")}]`;
      fill(readout, name, shape.length === 3 ? colour : `[${index}] ≈ ${levels[0]}`);
    };
    const pixels = hexes.map((hex, at) =>
      h("span", { style: `background: #${hex}`, onpointerenter: () => select(at) }),
    );
    const onkeydown = (event: KeyboardEvent) => {
      const next = afterKey(event.key, plane, position);
      if (next === undefined) return;
      event.preventDefault();
      select(next);
    };
    const style = `--columns: ${plane[1]}`;
    const described = { tabindex: 0, role: "img", "aria-label": `${name}. ${alt}` };
    return h(
      "div",
      {},
      h("code", {}, name),
      h("div", { class: "sb-facts" }, `shape ${tuple(shape)}`),
      h("div", { class: "sb-pixels", style, onkeydown, ...described }, pixels),
    );
  }

  return [h("div", { class: "sb-tensors" }, pictures.map(figure)), readout];
};
