/** The operations that only write a new layout. Where torch raises, they throw a RangeError. */

import { expandTo } from "./broadcast";
import { type Layout, numel, Raises, resolveShape, slotsNeeded } from "./layout";

export function demand(condition: boolean, message: string): asserts condition {
  if (!condition) throw new Raises(message);
}

/** An axis counted from the left. torch lets a rank-0 tensor be asked about axis 0 or -1. */
export function wrap(axis: number, rank: number): number {
  const n = Math.max(rank, 1);
  demand(-n <= axis && axis < n, `There is no axis ${axis} here: use ${-n} to ${n - 1}.`);
  return (axis + n) % n;
}

export function wrapAll(axes: number[], rank: number): number[] {
  const wrapped = axes.map((axis) => wrap(axis, rank));
  const twice = wrapped.find((axis, at) => wrapped.indexOf(axis) !== at);
  demand(twice === undefined, `Axis ${twice} is named twice.`);
  return wrapped;
}

function realAxis(x: Layout, axis: number): number {
  demand(x.shape.length > 0, "A rank-0 tensor has no axis to work on.");
  return wrap(axis, x.shape.length);
}

export const axesOf = (x: Layout): number[] => [...x.shape.keys()];

/** Only these axes, in this order. */
function pick({ shape, stride, offset }: Layout, axes: number[]): Layout {
  return { shape: axes.map((a) => shape[a]), stride: axes.map((a) => stride[a]), offset };
}

const without = (x: Layout, gone: number[]) =>
  pick(
    x,
    axesOf(x).filter((axis) => !gone.includes(axis)),
  );

function insert(x: Layout, axis: number, size: number, step: number): Layout {
  const { shape, stride, offset } = x;
  return { shape: shape.toSpliced(axis, 0, size), stride: stride.toSpliced(axis, 0, step), offset };
}

export function permute(x: Layout, order: number[]): Layout {
  const rank = x.shape.length;
  demand(order.length === rank, `Name all ${rank} axes, not ${order.length}.`);
  return pick(x, wrapAll(order, rank));
}

export function transpose(x: Layout, first: number, second: number): Layout {
  const [a, b] = [first, second].map((axis) => wrap(axis, x.shape.length));
  const swapped = (axis: number) => (axis === a ? b : axis === b ? a : axis);
  return pick(x, axesOf(x).map(swapped));
}

export function movedim(x: Layout, source: number[], destination: number[]): Layout {
  demand(source.length === destination.length, "Give as many destinations as sources.");
  const [from, to] = [source, destination].map((axes) => wrapAll(axes, x.shape.length));
  const others = axesOf(x).filter((axis) => !from.includes(axis));
  const order = axesOf(x).map((at) => from[to.indexOf(at)] ?? others.shift());
  return pick(x, order);
}

export function squeeze(x: Layout, axes: number[]): Layout {
  const ones = wrapAll(axes, x.shape.length).filter((axis) => x.shape[axis] === 1);
  return without(x, ones);
}

export function unsqueeze(x: Layout, dim: number): Layout {
  const axis = wrap(dim, x.shape.length + 1);
  return insert(x, axis, 1, (x.shape[axis] ?? 1) * (x.stride[axis] ?? 1));
}

export function expand(x: Layout, sizes: number[]): Layout {
  const added = sizes.length - x.shape.length;
  demand(added >= 0, `Give at least ${x.shape.length} sizes, one for each axis.`);
  const target = sizes.map((size, axis) => {
    const old = x.shape[axis - added];
    if (size === -1 && axis >= added) return old;
    demand(size >= 0, `Axis ${axis} cannot have size ${size}: -1 only keeps an existing size.`);
    const fits = axis < added || old === 1 || old === size;
    demand(fits, `Axis ${axis} has size ${old} and cannot become ${size}. Only a 1 can stretch.`);
    return size;
  });
  return expandTo(x, target);
}

export function select(x: Layout, dim: number, index: number): Layout {
  const axis = realAxis(x, dim);
  const size = x.shape[axis];
  demand(-size <= index && index < size, `Index ${index} is outside an axis of size ${size}.`);
  return { ...without(x, [axis]), offset: x.offset + ((index + size) % size) * x.stride[axis] };
}

export type Slice = { slice: (number | null)[] };

function slice(x: Layout, axis: number, [from, to, by]: Slice["slice"]): Layout {
  const [size, step] = [x.shape[axis], by ?? 1];
  demand(step > 0, "A step must be above 0: torch has no negative strides. flip makes a copy.");
  const clamp = (i: number) => Math.min(Math.max(i < 0 ? i + size : i, 0), size);
  const [start, stop] = [clamp(from ?? 0), clamp(to ?? size)];
  return {
    shape: x.shape.with(axis, Math.ceil(Math.max(stop - start, 0) / step)),
    stride: x.stride.with(axis, x.stride[axis] * step),
    offset: x.offset + start * x.stride[axis],
  };
}

export function narrow(x: Layout, dim: number, start: number, length: number): Layout {
  const axis = realAxis(x, dim);
  const size = x.shape[axis];
  const from = start < 0 ? start + size : start;
  const fits = from >= 0 && length >= 0 && from + length <= size;
  demand(fits, `Axis ${axis} has size ${size}, so ${length} from ${start} does not fit.`);
  return slice(x, axis, [from, from + length]);
}

export type IndexPart = number | Slice | null | "...";

export function index(source: Layout, parts: IndexPart[]): Layout {
  const rank = source.shape.length;
  const named = parts.filter((part) => part !== null && part !== "...").length;
  demand(named <= rank, `That indexes ${named} axes, and the tensor has ${rank}.`);
  demand(parts.filter((part) => part === "...").length < 2, "Use “...” only once in an index.");
  let [x, axis] = [source, 0];
  for (const part of parts) {
    if (part === "...") axis += rank - named;
    else if (part === null) x = unsqueeze(x, axis++);
    else if (typeof part === "number") x = select(x, axis, part);
    else x = slice(x, axis++, part.slice);
  }
  return x;
}

export function diagonal(x: Layout, shift: number, dim1: number, dim2: number): Layout {
  const [a, b] = wrapAll([dim1, dim2], x.shape.length);
  const [down, right] = [Math.max(-shift, 0), Math.max(shift, 0)];
  const length = Math.max(Math.min(x.shape[a] - down, x.shape[b] - right), 0);
  const offset = x.offset + (length ? down * x.stride[a] + right * x.stride[b] : 0);
  const rest = { ...without(x, [a, b]), offset };
  return insert(rest, rest.shape.length, length, x.stride[a] + x.stride[b]);
}

export function unfold(x: Layout, dim: number, size: number, step: number): Layout {
  const axis = wrap(dim, x.shape.length);
  const [length, stride] = [x.shape[axis] ?? 1, x.stride[axis] ?? 1];
  demand(0 <= size && size <= length, `A window of ${size} does not fit an axis of ${length}.`);
  demand(step > 0, "The step must be above 0.");
  const starts = x.shape.length ? slice(x, axis, [0, length - size + 1, step]) : x;
  // A window of 0 also fits at the very end, where a slice cannot start.
  if (x.shape.length) starts.shape[axis] = Math.floor((length - size) / step) + 1;
  return insert(starts, x.shape.length, size, stride);
}

export function asStrided(x: Layout, storageSize: number): Layout {
  demand(x.shape.length === x.stride.length, "Give one stride for each size.");
  demand(Math.min(...x.shape, ...x.stride, x.offset) >= 0, "Nothing here may be negative.");
  const needed = slotsNeeded(x);
  demand(needed <= storageSize, `That needs ${needed} slots; the storage has ${storageSize}.`);
  return x;
}

/** The shape that `flatten` asks `reshape` for, or null if it returns its input. */
export function flattened({ shape }: Layout, startDim: number, endDim: number): number[] | null {
  const [start, end] = [startDim, endDim].map((axis) => wrap(axis, shape.length));
  demand(start <= end, `The start, axis ${start}, comes after the end, axis ${end}.`);
  if (shape.length && start === end) return null;
  return shape.toSpliced(start, end - start + 1, numel(shape.slice(start, end + 1)));
}

export function unflattened(x: Layout, dim: number, sizes: number[]): number[] {
  const axis = realAxis(x, dim);
  demand(sizes.length > 0, "Give at least one size.");
  return x.shape.toSpliced(axis, 1, ...resolveShape(x.shape[axis], sizes));
}
