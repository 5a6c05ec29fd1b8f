/** Sliders for shape, strides and offset, over one fixed storage. */

import { type Layout, slotsNeeded } from "../engine/layout";
import { button, fill, h, slider } from "../parts/dom";
import { memory } from "../parts/memory";
import { tuple } from "../parts/text";

interface State {
  size: number;
  presets: [string, Layout][];
}

export default ({ size, presets }: State) => {
  const sliders = h("div", { class: "sb-stack" });
  const picture = h("div", { class: "sb-stack" });
  let layout: Layout;

  function draw() {
    const { shape, stride, offset } = layout;
    const needed = slotsNeeded(layout);
    const call = `x = storage.as_strided(${tuple(shape)}, ${tuple(stride)}, ${offset})`;
    const refusal = `torch refuses this: it reaches slot ${needed - 1}, and the last is ${size - 1}.`;
    fill(
      picture,
      h("code", {}, call),
      memory({ size, value: String }, [{ ...layout, name: "x" }]),
      needed > size && h("p", { class: "sb-bad" }, refusal),
    );
  }

  function load(preset: Layout) {
    layout = structuredClone(preset);
    const control = (label: string, max: number, value: number, set: (n: number) => void) =>
      slider(label, [0, max], value, (n) => {
        set(n);
        draw();
      });
    const entry = (label: string, max: number, list: number[], axis: number) =>
      control(`${label} ${axis}`, max, list[axis], (n) => list.splice(axis, 1, n));
    fill(
      sliders,
      layout.shape.map((_, axis) =>
        h(
          "div",
          { class: "sb-controls" },
          entry("size", 6, layout.shape, axis),
          entry("stride", size / 2, layout.stride, axis),
        ),
      ),
      control("offset", size - 1, layout.offset, (offset) => Object.assign(layout, { offset })),
    );
    draw();
  }

  load(presets[0][1]);
  const choices = presets.map(([name, preset]) => button(name, () => load(preset)));
  return [h("div", { class: "sb-controls" }, choices), sliders, picture];
};
