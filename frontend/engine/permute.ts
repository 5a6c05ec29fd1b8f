/** Reordering axes. An order lists, for each axis of the result, the old axis that goes there. */

import { type Layout, slotsOf } from "./layout";

/** Make an order's axes non-negative, or throw the reason why `permute` refuses it. */
export function resolveOrder(rank: number, order: number[]): number[] {
  if (order.length !== rank) {
    throw new RangeError(`permute needs all ${rank} axes, and that lists ${order.length}.`);
  }
  const outside = order.find((axis) => axis < -rank || axis >= rank);
  if (outside !== undefined) {
    throw new RangeError(`There is no axis ${outside}: they run from ${-rank} to ${rank - 1}.`);
  }
  const axes = order.map((axis) => (axis + rank) % rank);
  const twice = axes.find((axis, at) => axes.indexOf(axis) < at);
  if (twice !== undefined) throw new RangeError(`Axis ${twice} is listed twice.`);
  return axes;
}

export function permute({ shape, stride, offset }: Layout, order: number[]): Layout {
  return { shape: order.map((a) => shape[a]), stride: order.map((a) => stride[a]), offset };
}

export const inverse = (order: number[]): number[] => order.map((_, axis) => order.indexOf(axis));

export const swapped = (order: number[], a: number, b: number): number[] =>
  order.with(a, order[b]).with(b, order[a]);

/** One call to transpose or else movedim that gives this order, if there is one. */
export function shorterCall(order: number[]): string | null {
  const axes = [...order.keys()];
  const pairs = axes.flatMap((a) => axes.filter((b) => b !== a).map((b) => [a, b]));
  const moved = (from: number, to: number) => axes.toSpliced(from, 1).toSpliced(to, 0, from);
  const swap = pairs.find(([a, b]) => String(swapped(axes, a, b)) === String(order));
  const move = pairs.find(([a, b]) => String(moved(a, b)) === String(order));
  if (swap) return `transpose(${swap.join(", ")})`;
  return move ? `movedim(${move.join(", ")})` : null;
}

/** The slots of each run along `axis`, with the other axes in logical order. */
export function slotsAlong(layout: Layout, axis: number): number[][] {
  const others = [...layout.shape.keys()].filter((other) => other !== axis);
  const steps = Array.from({ length: layout.shape[axis] }, (_, i) => i * layout.stride[axis]);
  return slotsOf(permute(layout, others)).map((first) => steps.map((step) => first + step));
}
