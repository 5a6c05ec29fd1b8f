/** The shapes that pass through a model, for a choice of input. Python ran every choice. */

import { fill, h, slider } from "../parts/dom";
import { tuple } from "../parts/text";
import "./shape_flow.css";

interface Step {
  name: string;
  shape?: number[];
  axes?: string[];
  error?: string;
}

interface State {
  label: string;
  first: number;
  start: number;
  runs: Step[][];
}

function row({ name, shape = [], axes = [], error }: Step): HTMLElement {
  if (error) return h("div", { class: "sb-bad" }, h("code", {}, error));
  const fits = axes.length === shape.length;
  const boxes = shape.map((size, axis) =>
    h("span", { class: "sb-axis", "data-size": size }, h("b", {}, size), fits ? axes[axis] : "?"),
  );
  return h(
    "div",
    { class: "sb-step", "data-shape": JSON.stringify(shape) },
    h("code", {}, name),
    h(
      "div",
      { class: "sb-controls" },
      boxes.length ? boxes : "no axes: one number",
      !fits && h("span", { class: "sb-bad" }, `✗ meant ${tuple(axes)}`),
    ),
  );
}

export default ({ label, first, start, runs }: State) => {
  const steps = h("div", { class: "sb-steps", "aria-live": "polite" });
  const draw = (value: number) => fill(steps, runs[value - first].map(row));
  draw(start);
  return [slider(label, [first, first + runs.length - 1], start, draw), steps];
};
