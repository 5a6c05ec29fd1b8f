/** Step through the collective that makes a sharded matrix whole, and see each rank's storage. */

import { numel } from "../engine/layout";
import {
  localOf,
  type Placement,
  received,
  reordered,
  type Slot,
  sentBy,
} from "../engine/sharding";
import { button, type Child, fill, h, slider } from "../parts/dom";
import { grid } from "../parts/grid";
import { tuple } from "../parts/text";
import "../parts/memory.css";
import "./shard_explorer.css";

const PLACEMENTS: Placement[] = ["Shard(1)", "Shard(0)", "Partial()"];

export default ({ shape }: { shape: number[] }) => {
  const count = numel(shape);
  let ranks = 2;
  let step = ranks;
  const options = PLACEMENTS.map((name) => h("option", {}, name));
  const menu = h("select", { onchange: () => go(0) }, options);
  const [back, next] = [button("Back", () => go(step - 1)), button("Next", () => go(step + 1))];
  const progress = h("span");
  const picture = h("div", { class: "sb-stack" });
  const verdict = h("div", { role: "status" });

  /** A value has the colour of its place in the whole, so that a wrong order shows. */
  function cell(value: Slot, wrong = false) {
    const kind = wrong ? "sb-outside" : value === null ? "sb-gap" : "";
    const style = `--place: ${(value ?? 0) / count}`;
    return h("span", { class: `sb-cell ${kind}`, style }, value ?? "·", wrong && "✗");
  }

  function strip(slots: Slot[]): Child {
    const numbered = slots.map((value) => cell(value));
    return h("div", { class: "sb-shard-slots" }, grid([slots.length], numbered));
  }

  function rankPart(placement: Placement, rank: number): Child {
    const own = localOf(shape, placement, ranks, rank);
    const sent = sentBy(shape, placement, ranks, rank);
    const padded = sent.slots.length > own.slots.length;
    const cells = own.slots.map((value) => cell(value));
    const sending = step === rank + 1;
    return h(
      "div",
      { class: `sb-frame sb-shard-rank ${sending ? "sb-current" : ""}` },
      h("b", {}, `Rank ${rank}: ${tuple(own.shape)}`, sending && ", sending"),
      cells.length > 0 && grid(own.shape, cells),
      h("p", {}, padded ? `Its storage, padded to ${tuple(sent.shape)}:` : "Its storage:"),
      strip(sent.slots),
    );
  }

  function go(wanted: number) {
    const placement = menu.value as Placement;
    const last = placement === "Shard(1)" ? ranks + 1 : ranks;
    const isSum = placement === "Partial()";
    step = Math.max(0, Math.min(wanted, last));
    let slots = received(shape, placement, ranks, Math.min(step, ranks));
    let title = isSum ? "The sum, which every rank will get" : "The buffer on every rank";
    if (step > ranks) [slots, title] = [reordered(shape, ranks, slots), "A copy, reordered"];
    const read = slots.slice(0, count).map((value, at) => cell(value, value !== at));
    const wrong = slots.slice(0, count).filter((value, at) => value !== at).length;

    let said = `Rank ${step - 1}'s slots ${isSum ? "join the sum" : "go next in the buffer"}.`;
    if (step === 0) said = `Next, ${isSum ? "all_reduce adds" : "a gather joins"} the storages.`;
    let kind = "";
    if (step >= ranks) {
      said = wrong ? `${wrong} of ${count} elements are out of place.` : "This is the whole.";
      kind = wrong ? "sb-bad" : "sb-good";
    }
    const parts = [...Array(ranks).keys()].map((rank) => rankPart(placement, rank));
    const reading = [h("p", {}, `Its first ${count} slots as ${tuple(shape)}:`), grid(shape, read)];
    fill(
      picture,
      h("div", { class: "sb-shard-ranks" }, parts),
      step > 0 && h("div", { class: "sb-shard-result" }, h("b", {}, title), strip(slots)),
      step >= ranks && h("div", { class: "sb-shard-read" }, reading),
    );
    fill(progress, `Step ${step} of ${last}`);
    fill(verdict, h("p", { class: kind }, said));
    back.setAttribute("aria-disabled", String(step === 0));
    next.setAttribute("aria-disabled", String(step === last));
  }

  const howMany = slider("Ranks", [2, 4], ranks, (value) => {
    ranks = value;
    go(0);
  });
  go(step);
  return [
    h("div", { class: "sb-controls" }, h("label", {}, "Placement", menu), howMany),
    h("div", { class: "sb-controls" }, back, next, progress),
    picture,
    verdict,
  ];
};
