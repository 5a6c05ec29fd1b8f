/** Small images side by side. Pointing at a pixel gives its index and its values. */

import { fill, h, status } from "../parts/dom";
import { pixels } from "../parts/pixels";
import { tuple } from "../parts/text";

interface Picture {
  name: string;
  shape: number[];
  /** Six hex digits for each pixel, row by row. */
  colours: string;
}

export default ({ pictures, alt }: { pictures: Picture[]; alt: string }) => {
  const readout = status("Point at a pixel.");

  function figure({ name, shape, colours }: Picture): HTMLElement {
    const hexes = colours.match(/.{6}/g) ?? [];
    const describe = (position: number, index: number[]) => {
      const levels = (hexes[position].match(/../g) ?? []).map((x) =>
        (Number(`0x${x}`) / 255).toFixed(2),
      );
      const at = index.join(", ");
      const colour = `[:, ${at}] ≈ [${levels.join(", ")}]`;
      fill(readout, name, shape.length === 3 ? colour : `[${at}] ≈ ${levels[0]}`);
    };
    return h(
      "div",
      {},
      h("code", {}, name),
      h("div", { class: "sb-facts" }, `shape ${tuple(shape)}`),
      pixels(shape.slice(-2), hexes, `${name}. ${alt}`, describe),
    );
  }

  return [h("div", { class: "sb-tensors" }, pictures.map(figure)), readout];
};
