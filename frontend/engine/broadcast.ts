/** The broadcasting rule, and the stride-0 views behind it. It is tested against torch. */

import { type Layout, Raises } from "./layout";

/** One axis of two shapes that are aligned at the right and padded with 1s. */
export interface AlignedAxis {
  sizes: [number, number];
  /** null where the sizes clash. */
  result: number | null;
}

const padded = (shape: number[], rank: number): number[] => [
  ...Array(rank - shape.length).fill(1),
  ...shape,
];

export function alignAxes(a: number[], b: number[]): AlignedAxis[] {
  const rank = Math.max(a.length, b.length);
  const others = padded(b, rank);
  return padded(a, rank).map((size, axis) => {
    const other = others[axis];
    const result = size === 1 ? other : other === 1 || other === size ? size : null;
    return { sizes: [size, other], result };
  });
}

/** The shape of `a + b`, or a RangeError. Like torch, it names the clash furthest to the right. */
export function broadcastShapes(a: number[], b: number[]): number[] {
  if ([...a, ...b].some((size) => size < 0)) throw new Raises("A size cannot be negative.");
  const axes = alignAxes(a, b);
  const clash = axes.findLastIndex(({ result }) => result === null);
  if (clash >= 0) {
    const sizes = axes[clash].sizes.join(" and ");
    throw new Raises(`The shapes clash at axis ${clash}: ${sizes} differ, and neither is 1.`);
  }
  return axes.flatMap(({ result }) => result ?? []);
}

/** The layout that `expand(target)` returns. `target` is a shape that this one broadcasts to. */
export function expandTo({ shape, stride, offset }: Layout, target: number[]): Layout {
  const added = target.length - shape.length;
  const sizes = padded(shape, target.length);
  const result: number[] = [];
  for (let axis = target.length - 1; axis >= 0; axis--) {
    // Like torch, give an added size-1 axis the stride that chains with the axis to its right.
    const kept = axis >= added ? stride[axis - added] : (target[axis + 1] ?? 0) * (result[0] ?? 0);
    result.unshift(sizes[axis] === target[axis] ? kept : 0);
  }
  return { shape: target, stride: result, offset };
}

/** The index in an operand of this shape that feeds `index` in the result. */
export const sourceIndex = (shape: number[], index: number[]): number[] =>
  index.slice(index.length - shape.length).map((i, axis) => (shape[axis] === 1 ? 0 : i));
