/** A block's memory over time: a band for each allocation, and what is alive at a chosen moment. */

import { aliveAt, type Block, floors, size } from "../engine/lifetimes";
import { button, type Child, fill, h, status } from "../parts/dom";
import "./memory_timeline.css";

interface Run {
  name: string;
  /** All the bytes at each moment, with those of allocations that are too small to draw. */
  totals: number[];
  blocks: Block[];
  sources: [holder: string, code: string, operation: string][];
}

function shape(tag: string, attributes: Record<string, string | number>): SVGElement {
  const el = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) el.setAttribute(name, `${value}`);
  return el;
}

const swatch = (holder: string) => h("i", { "data-holder": holder });

/** `highest` is the number of bytes at the top of the chart. */
function chart({ totals, blocks, sources }: Run, highest: number): Child {
  const peak = Math.max(...totals);
  const y = (nbytes: number) => 100 - (100 * nbytes) / highest;
  const edge = (start: number, heights: number[]) =>
    heights.flatMap((height, at) => [start + at, start + at + 1].map((x) => `${x},${y(height)}`));

  const bands = floors(blocks, totals.length).map((beneath, at) => {
    const [nbytes, made, , source] = blocks[at];
    const tops = beneath.map((floor) => floor + nbytes);
    const points = [...edge(made, beneath), ...edge(made, tops).reverse()].join(" ");
    return shape("polygon", { points, "data-holder": sources[source][0] });
  });
  const cursor = shape("line", { y1: 0, y2: 100 });
  const viewBox = `0 0 ${totals.length} 100`;
  const label = `Memory over time. It peaks at ${size(peak)}.`;
  const svg = shape("svg", { viewBox, preserveAspectRatio: "none", role: "img" });
  svg.ariaLabel = label;
  svg.append(...bands, shape("polyline", { points: edge(0, totals).join(" ") }), cursor);

  const readout = status();
  const list = h("div", { class: "sb-alive" });
  const oninput = () => select(range.valueAsNumber);
  const range = h("input", { type: "range", max: totals.length - 1, oninput });
  range.ariaLabel = "Moment";

  function origin(source: number): Child {
    const [, code, operation] = sources[source];
    return [h("code", {}, code), operation && ` (${operation})`];
  }

  /** Tell of the band that is pointed at, or else of the one that this moment makes or frees. */
  function select(moment: number, pointed = -1) {
    const changed = blocks.findIndex(([, made, freed]) => made === moment || freed === moment);
    const chosen = pointed < 0 ? changed : pointed;
    range.valueAsNumber = moment;
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, `${moment + 0.5}`);
    for (const [at, band] of bands.entries()) band.classList.toggle("sb-chosen", at === chosen);
    fill(readout, `${size(totals[moment])} alive${totals[moment] === peak ? ", the peak" : ""}.`);
    if (chosen >= 0) {
      const [nbytes, made, , source] = blocks[chosen];
      const verb = pointed >= 0 ? "This band" : made === moment ? "Just made" : "Just freed";
      readout.append(h("div", {}, `${verb}: ${size(nbytes)} from `, origin(source)));
    }
    const alive = aliveAt(blocks, moment);
    const rest = alive.reduce((left, [, nbytes]) => left - nbytes, totals[moment]);
    const rows = alive.map(([source, nbytes]) => {
      const [holder] = sources[source];
      return [
        h("b", {}, size(nbytes)),
        h("div", {}, swatch(holder), origin(source), `: ${holder}`),
      ];
    });
    fill(list, rows, rest > 0 && [h("b", {}, size(rest)), h("div", {}, "in small pieces")]);
  }

  function point(event: PointerEvent) {
    const { left, width } = svg.getBoundingClientRect();
    const moment = Math.floor(((event.clientX - left) / width) * totals.length);
    const band = document.elementFromPoint(event.clientX, event.clientY) as SVGElement;
    select(Math.max(0, Math.min(moment, totals.length - 1)), bands.indexOf(band));
  }

  svg.onpointermove = svg.onpointerdown = point;
  select(totals.indexOf(peak));
  const holders = [...new Set(sources.map(([holder]) => holder))].sort().reverse();
  const key = holders.map((holder) => h("span", {}, swatch(holder), holder));
  const ticks = [size(highest), size(highest / 2), 0].map((text) => h("span", {}, text));
  return [
    h("div", { class: "sb-facts" }, key),
    h(
      "div",
      { class: "sb-chart" },
      h("div", { class: "sb-ticks" }, ticks),
      svg,
      h("span", {}, "time"),
      range,
    ),
    readout,
    list,
  ];
}

export default ({ runs }: { runs: Run[] }) => {
  const peaks = runs.map(({ totals }) => Math.max(...totals));
  const picture = h("div", { class: "sb-stack" });
  const buttons = runs.map(({ name }, at) =>
    button(`${name}: ${size(peaks[at])}`, () => choose(at)),
  );

  function choose(chosen: number) {
    for (const [at, each] of buttons.entries()) each.ariaPressed = `${at === chosen}`;
    fill(picture, chart(runs[chosen], Math.max(...peaks)));
  }

  choose(runs.length - 1);
  return [runs.length > 1 && h("div", { class: "sb-controls" }, buttons), picture];
};
