/** A layout on a storage, and the operations that make a new storage. Values are found on demand. */

import { isContiguous, type Layout, numel, packed, slotOf } from "./layout";
import { axesOf, demand, wrapAll } from "./views";

export interface Storage {
  size: number;
  /** The text in a slot. */
  value(slot: number): string;
  note?: string;
  /** The least and the greatest value that a slot can hold, where the values are not known. */
  bounds?: [number, number];
}

export interface Tensor extends Layout {
  storage: Storage;
  dtype: string;
  device: string;
}

export type Kind = Pick<Tensor, "dtype" | "device">;

export type Format = "contiguous_format" | "channels_last" | "preserve_format";

const CHANNELS_LAST = [1, 3, 2, 0]; // axes from the innermost outwards, as in every `order` here

export function create(shape: number[], value: Storage["value"], { dtype, device }: Kind): Tensor {
  demand(Math.min(...shape) >= 0, "A size cannot be negative.");
  return { ...packed(shape), storage: { size: numel(shape), value }, dtype, device };
}

/** Strides with no gaps, for axes stored in this order. */
export function stridesInOrder(shape: number[], order: number[]): number[] {
  return shape.map((_, axis) => numel(order.slice(0, order.indexOf(axis)).map((a) => shape[a])));
}

function isDenseInOrder({ shape, stride }: Layout, order: number[]): boolean {
  return stridesInOrder(shape, order).every((step, a) => shape[a] === 1 || stride[a] === step);
}

export function hasFormat(x: Layout, format: Format): boolean {
  if (format !== "channels_last") return isContiguous(x);
  return x.shape.length === 4 && isDenseInOrder(x, CHANNELS_LAST);
}

export function isDense(x: Layout): boolean {
  const byStride = axesOf(x).sort((a, b) => x.stride[a] - x.stride[b]);
  return isContiguous(x) || isDenseInOrder(x, byStride);
}

/** The order that torch gives a result, from each operand's strides. Stride 0 has no say in it. */
export function memoryOrder(shape: number[], operands: number[][]): number[] {
  function compare(a: number, b: number): number {
    for (const stride of operands) {
      const later = stride[a] - stride[b] || Number(shape[a] > shape[b]);
      if (stride[a] && stride[b] && later) return later;
    }
    return 0;
  }
  const order = [...shape.keys()].reverse();
  for (let next = 1; next < order.length; next++) {
    let moving = next;
    for (let at = next - 1; at >= 0; at--) {
      const [a, b] = [order[at], order[moving]];
      const later = compare(a, b);
      if (later < 0) break;
      if (later > 0) [order[at], order[moving], moving] = [b, a, at];
    }
  }
  return order;
}

export function stridesFor(x: Layout, format: Format): number[] {
  if (format === "contiguous_format") return packed(x.shape).stride;
  if (format === "channels_last") {
    demand(x.shape.length === 4, `channels_last is for rank 4, not rank ${x.shape.length}.`);
    return stridesInOrder(x.shape, CHANNELS_LAST);
  }
  return isDense(x) ? x.stride : stridesInOrder(x.shape, memoryOrder(x.shape, [x.stride]));
}

export const valueAt = (x: Tensor, index: number[]) => x.storage.value(slotOf(x, index));

/** A new tensor with these strides, which leave no gaps. `value` gives each element. */
export function gathered(
  shape: number[],
  stride: number[],
  kind: Kind,
  value: (index: number[], slot: number) => string,
): Tensor {
  const indexOf = (slot: number) =>
    shape.map((size, axis) => (size === 1 ? 0 : Math.floor(slot / stride[axis]) % size));
  return { ...create(shape, (slot) => value(indexOf(slot), slot), kind), stride };
}

/** Note that a new tensor holds only values of `source`. */
export function boundedAs(source: Tensor, made: Tensor): Tensor {
  made.storage.bounds = source.storage.bounds;
  return made;
}

/** `from` maps an index of the copy to the index that it is copied from. */
export function copy(x: Tensor, format: Format, from = (index: number[]) => index): Tensor {
  return boundedAs(
    x,
    gathered(x.shape, stridesFor(x, format), x, (index) => valueAt(x, from(index))),
  );
}

export function flip(x: Tensor, dims: number[]): Tensor {
  const axes = wrapAll(dims, x.shape.length);
  const mirror = (i: number, axis: number) => (axes.includes(axis) ? x.shape[axis] - 1 - i : i);
  return copy(x, "preserve_format", (index) => index.map(mirror));
}

export function repeat(x: Tensor, counts: number[]): Tensor {
  const added = counts.length - x.shape.length;
  demand(added >= 0, `Give at least ${x.shape.length} counts, one for each axis.`);
  // Like torch, refuse a negative count only where it makes a negative size. The + 0 turns -0 to 0.
  const shape = counts.map((count, axis) => count * (x.shape[axis - added] ?? 1) + 0);
  const tiled = gathered(shape, packed(shape).stride, x, (index) => {
    const wrapped = index.slice(added).map((i, axis) => i % x.shape[axis]);
    return valueAt(x, wrapped);
  });
  return boundedAs(x, tiled);
}
