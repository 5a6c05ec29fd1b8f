/** The layouts of tensors that torch computes, as it lays them out on a CPU. */

import { broadcastShapes } from "../engine/broadcast";
import { isContiguous, type Layout, numel, packed, slotsOf } from "../engine/layout";
import * as tensors from "../engine/tensor";
import { copy, create, hasFormat, type Kind, type Tensor, valueAt } from "../engine/tensor";
import { axesOf, demand, unsqueeze, wrap, wrapAll } from "../engine/views";
import { tuple } from "../parts/text";
import { afterCast, holdsExactly, LARGEST, promoted } from "./dtypes";
import { stateOf, unknown } from "./state";
import { assertSupported, isTensor, numberIn, type Value } from "./values";

export const computed = (shape: number[], like: Kind) => create(shape, unknown, like);

/** List the numbers in a tensor, in logical order, if they are known and few enough. */
export function numbersIn(x: Tensor): number[] | undefined {
  if (numel(x.shape) > 20_000) return undefined;
  const numbers = slotsOf(x).map((slot) => Number(x.storage.value(slot)));
  return numbers.every((n) => !Number.isNaN(n) && holdsExactly(x.dtype, n)) ? numbers : undefined;
}

export function cast(x: Tensor, dtype: string): Tensor {
  if (dtype === x.dtype) return x;
  const y = copy(x, "preserve_format");
  const value = (slot: number) => afterCast(x, y.storage.value(slot), dtype) ?? unknown(slot);
  const bounds =
    dtype === "int64" ||
    (dtype === "int32" &&
      x.dtype === "int64" &&
      y.storage.bounds?.every((n) => Math.abs(n) < 2 ** 31))
      ? y.storage.bounds
      : undefined;
  return { ...y, dtype, storage: { ...y.storage, value, bounds } };
}

/** Check that every index is at least `low` and below `size`, or else is `ignored`. */
export function checkIndices(index: Tensor, low: number, size: number, ignored?: number): void {
  const [least, greatest] = index.storage.bounds ?? [-Infinity, Infinity];
  if (low <= least && greatest < size) return;
  const numbers = numbersIn(index);
  assertSupported(
    !!numbers,
    `torch raises unless every index is from ${low} to ${size - 1}, and these are not worked out.`,
  );
  const outside = numbers.find((i) => (i < low || i >= size) && i !== ignored);
  demand(outside === undefined, `Index ${outside} is outside an axis of size ${size}.`);
}

/**
 * Check that a Python number can be stored in a dtype. Where it cannot, some of torch's functions
 * raise and others round or wrap. `strict` says that this one is known to raise for float16.
 */
export function checkStorable(value: Value, dtype: string, strict = false): void {
  const number = numberIn(value) as number;
  const least = dtype === "uint8" ? 0 : -LARGEST[dtype];
  const endless = dtype.includes("float") && !Number.isFinite(number);
  if (dtype === "bool" || endless || (least <= number && number <= LARGEST[dtype])) return;
  const message = `${number} does not fit in ${dtype}, whose largest value is ${LARGEST[dtype]}.`;
  assertSupported(dtype === "float16" && strict, `${message} torch may raise.`);
  demand(false, message);
}

export function deviceOf(operands: Tensor[]): string {
  const placed = operands.filter((x) => x.shape.length || x.device !== "cpu");
  const devices = [...new Set(placed.map((x) => x.device))];
  demand(devices.length < 2, `The tensors are on two devices: ${devices.join(" and ")}.`);
  return devices[0] ?? "cpu";
}

/**
 * Work out an elementwise result's strides. It takes its order from its operands, of which the
 * first has priority.
 */
export function stridesAfter(shape: number[], operands: Layout[]): number[] {
  const [first] = operands;
  if (operands.every((x) => String(x.shape) === String(shape))) {
    if (operands.every(isContiguous)) return packed(shape).stride;
    if (operands.every((x) => hasFormat(x, "channels_last"))) {
      return tensors.stridesFor(first, "channels_last");
    }
    const alike = operands.every((x) => String(x.stride) === String(first.stride));
    if (alike && tensors.isDense(first)) return first.stride;
  }
  const stretched = operands.map((x) =>
    shape.map((size, axis) => {
      const at = axis - shape.length + x.shape.length;
      return at < 0 || (x.shape[at] === 1 && size !== 1) ? 0 : x.stride[at];
    }),
  );
  const order = tensors.memoryOrder(shape, stretched);
  const rowMajor = order.every((axis, at) => axis === shape.length - 1 - at);
  return rowMajor ? packed(shape).stride : tensors.stridesInOrder(shape, order);
}

export function elementwise(operands: Value[], dtype: string): Tensor {
  const layouts = operands.map((x): Layout => (isTensor(x) ? x : packed([])));
  const shape = layouts.map((x) => x.shape).reduce(broadcastShapes);
  const device = deviceOf(operands.filter(isTensor));
  return { ...computed(shape, { dtype, device }), stride: stridesAfter(shape, layouts) };
}

export function matmul(a: Tensor, b: Tensor): Tensor {
  demand(a.shape.length > 0 && b.shape.length > 0, "A matrix product needs rank 1 or more.");
  const [columns, rows] = [a.shape.at(-1), b.shape.at(-2) ?? b.shape[0]];
  const shapes = `${tuple(a.shape)} @ ${tuple(b.shape)}`;
  demand(columns === rows, `${shapes}: the inner sizes, ${columns} and ${rows}, differ.`);
  const batch = broadcastShapes(a.shape.slice(0, -2), b.shape.slice(0, -2));
  assertSupported(
    numel(a.shape) * numel(b.shape) > 0 || a.dtype === b.dtype,
    "An operand is empty.",
  );
  demand(a.dtype === b.dtype, `A matrix product needs one dtype, not ${a.dtype} and ${b.dtype}.`);
  assertSupported(a.dtype !== "bool", "A matrix product of bools depends on torch's kernels.");
  const resultRows = a.shape.length > 1 ? a.shape.slice(-2, -1) : [];
  const resultColumns = b.shape.length > 1 ? b.shape.slice(-1) : [];
  const shape = [...batch, ...resultRows, ...resultColumns];
  // torch multiplies the transposes when a matrix that requires grad meets a batch.
  const isMatrix = a.shape.length === 2 || (a.shape.length === 3 && a.shape[0] === 1);
  const transposes = isMatrix && b.shape.length > 2 && !!stateOf(a).requiresGrad;
  assertSupported(
    !transposes || (numel(shape) > 0 && !shape.slice(-2).includes(1)),
    "The stride of its size-1 axis depends on whether the left side requires grad.",
  );
  return computed(shape, { dtype: a.dtype, device: deviceOf([a, b]) });
}

/** Make the result of a reduction over `dims`. An empty list means every axis. */
export function reduced(x: Tensor, dims: number[], keep: boolean, dtype: string): Tensor {
  const axes = dims.length ? wrapAll(dims, x.shape.length) : axesOf(x);
  const reducedAxis = keep ? [1] : [];
  const shape = x.shape.flatMap((size, axis) => (axes.includes(axis) ? reducedAxis : size));
  return computed(shape, { ...x, dtype });
}

/** Return the order in which `cat` would store a tensor, if its strides rise as channels_last. */
export function channelsLastOrder({ shape, stride }: Layout): number[] | undefined {
  const order = { 4: [1, 3, 2, 0], 5: [1, 4, 3, 2, 0] }[shape.length];
  if (!order || shape.includes(0) || stride[1] === 0) return undefined;
  let least = stride[1];
  for (const axis of order) {
    if (stride[axis] < least || (axis === 0 && least === stride[1])) return undefined;
    least = stride[axis] * shape[axis];
  }
  return order;
}

export function cat(all: Tensor[], dim: number): Tensor {
  const kind = { dtype: all.map((x) => x.dtype).reduce(promoted), device: deviceOf(all) };
  const scalar = all.some((x) => !x.shape.length);
  demand(!scalar, "A rank-0 tensor has no axis to be joined along.");
  const parts = all.filter((x) => String(x.shape) !== "0"); // torch lets shape (0,) join anything
  if (!parts.length) return computed([0], kind);
  const axis = wrap(dim, parts[0].shape.length);
  const others = (x: Tensor) => x.shape.map((size, at) => (at === axis ? "any" : size)).join();
  for (const x of parts) {
    const shapes = `${tuple(parts[0].shape)} and ${tuple(x.shape)}`;
    demand(others(x) === others(parts[0]), `${shapes} may differ only at axis ${axis}.`);
  }
  const length = parts.reduce((sum, x) => sum + x.shape[axis], 0);
  const shape = parts[0].shape.with(axis, length);
  const order = all.every(channelsLastOrder) && channelsLastOrder(all[0]);
  const stride = order ? tensors.stridesInOrder(shape, order) : packed(shape).stride;
  const joined = tensors.gathered(shape, stride, kind, (index, slot) => {
    let [at, part] = [index[axis], 0];
    while (at >= parts[part].shape[axis]) at -= parts[part++].shape[axis];
    const x = parts[part];
    return afterCast(x, valueAt(x, index.with(axis, at)), kind.dtype) ?? unknown(slot);
  });
  if (kind.dtype !== "int64") return joined;
  const few = (x: Tensor) => (numel(x.shape) <= 1000 ? numbersIn(x) : undefined);
  const ends = parts.flatMap((x) => x.storage.bounds ?? few(x) ?? [-Infinity, Infinity]);
  joined.storage.bounds = [
    ends.reduce((a, b) => Math.min(a, b), Infinity),
    ends.reduce((a, b) => Math.max(a, b), -Infinity),
  ];
  return joined;
}

/** Join the tensors with `cat`, and return that with the shape that `stack` views it as. */
export function stack(all: Tensor[], dim: number): [Tensor, number[]] {
  const { shape } = all[0];
  for (const x of all) {
    const shapes = `${tuple(shape)} and ${tuple(x.shape)}`;
    demand(String(x.shape) === String(shape), `stack needs equal shapes, not ${shapes}.`);
  }
  const axis = wrap(dim, shape.length + 1);
  const parts = axis < shape.length ? all : all.map((x) => ({ ...x, ...unsqueeze(x, axis) }));
  return [cat(parts, axis), shape.toSpliced(axis, 0, all.length)];
}
