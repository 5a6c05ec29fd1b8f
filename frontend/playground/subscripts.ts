/** Indexing a tensor: a view if every index is basic, and a copy if any is a list or a tensor. */

import { broadcastShapes, expandTo } from "../engine/broadcast";
import { indexAt, type Layout, numel, packed, viewAs } from "../engine/layout";
import { boundedAs, create, gathered, type Tensor, valueAt } from "../engine/tensor";
import { axesOf, demand, type IndexPart, index, permute } from "../engine/views";
import { tuple } from "../parts/text";
import { fromNumbers } from "./factories";
import type { Outcome } from "./operations";
import { describe } from "./printing";
import { cast, checkIndices, numbersIn, stridesAfter } from "./results";
import { unknown } from "./state";
import {
  assertSupported,
  isFloat,
  isGlobal,
  isSlice,
  isTensor,
  List,
  Range,
  type Value,
} from "./values";

const isMask = (x: Tensor) => x.dtype === "bool";

function indexPart(part: Value): IndexPart | Tensor {
  if (part === null || typeof part === "number" || isSlice(part)) return part;
  if (isGlobal(part) && part.global === "Ellipsis") return "...";
  const whole = (item: Value): boolean =>
    Array.isArray(item) ? item.every(whole) : !isFloat(item);
  assertSupported(
    !Array.isArray(part) || whole(part),
    "The playground does not index by a list of floats.",
  );
  const x = Array.isArray(part) ? fromNumbers(part, part.length ? undefined : "int64") : part;
  assertSupported(typeof x !== "boolean", "The playground does not index by True or False.");
  demand(!isFloat(x), `${describe(x)} cannot be an index. To divide, use “//”.`);
  assertSupported(isTensor(x), `The playground does not index by ${describe(x)}.`);
  assertSupported(!/^u?int(8|16)/.test(x.dtype), `The playground does not index by ${x.dtype}.`);
  demand(!x.dtype.includes("float"), `An index tensor cannot be ${x.dtype}.`);
  if (x.shape.length) return x;
  const [only] = numbersIn(x) ?? [];
  assertSupported(
    !isMask(x) && only !== undefined,
    "The result depends on the value of a rank-0 index.",
  );
  return only;
}

/** Turn a mask into one index tensor for each of its axes. */
function positionsOf(mask: Tensor, covered: number[], anyCount: boolean): Tensor[] {
  const shapes = `shape ${tuple(mask.shape)} cannot cover axes of sizes ${tuple(covered)}`;
  demand(String(mask.shape) === String(covered), `A mask of ${shapes}.`);
  const flags = numbersIn(mask) ?? (anyCount ? [] : undefined);
  assertSupported(
    !!flags,
    "The shape depends on how many of the mask are true, which is not worked out.",
  );
  const hits = flags.flatMap((flag, at) => (flag ? [indexAt(mask.shape, at)] : []));
  const kind = { dtype: "int64", device: mask.device };
  return axesOf(mask).map((axis) => create([hits.length], (at) => `${hits[at][axis]}`, kind));
}

/** Copy the elements that index tensors pick. `picks` has the tensor for each axis that has one. */
function pick(x: Tensor, picks: Map<number, Tensor>): Tensor {
  const [axes, given] = [[...picks.keys()], [...picks.values()]];
  const common = given.map((i) => i.shape).reduce(broadcastShapes);
  const indices = given.map((i) => cast(i, "int64")).map((i) => ({ ...i, ...expandTo(i, common) }));
  const rest = axesOf(x).filter((axis) => !picks.has(axis));
  const adjacent = axes[axes.length - 1] - axes[0] < axes.length;
  const at = adjacent ? axes[0] : 0;
  const others = permute(x, [...rest, ...axes]);
  const spliced = (list: number[], middle: number[]) =>
    list.slice(0, rest.length).toSpliced(at, 0, ...middle);
  const shape = spliced(others.shape, common);

  assertSupported(
    numel(shape) > 0 || given.some((i) => !numel(i.shape)),
    "The result has no elements.",
  );
  for (const [k, axis] of axes.entries()) {
    if (numel(shape)) checkIndices(given[k], -x.shape[axis], x.shape[axis]);
  }

  // torch walks the source, with stride 0 along the picked axes, beside each index tensor.
  const source = { shape, stride: spliced(others.stride, Array(common.length).fill(0)), offset: 0 };
  const padded = spliced(Array(rest.length).fill(1), common);
  const walked = indices.map((i) => viewAs(i, padded) as Layout);
  const stride = shape.length ? stridesAfter(shape, [source, ...walked]) : packed(shape).stride;
  const picked = gathered(shape, stride, x, (position, slot) => {
    const from = position.toSpliced(at, common.length);
    for (const [k, axis] of axes.entries()) {
      const i = Number(valueAt(indices[k], position.slice(at, at + common.length)));
      const size = x.shape[axis];
      if (Number.isNaN(i) || i < -size || i >= size) return unknown(slot);
      from.splice(axis, 0, i < 0 ? i + size : i);
    }
    return valueAt(x, from);
  });
  return boundedAs(x, picked);
}

/** Work out `x[key]`. If it is only to be `filled` with one number, a lone mask's values do not matter. */
export function subscript(x: Tensor, key: Value, filled = false): Outcome {
  assertSupported(!(key instanceof Range), "The playground does not index by a range.");
  if (key instanceof List) {
    const flat = key.every((item) => typeof item === "number" || typeof item === "boolean");
    assertSupported(
      flat,
      "torch's versions differ on such a list. Write a tuple, or torch.tensor(...).",
    );
  }
  const parts = (Array.isArray(key) && !(key instanceof List) ? key : [key]).map(indexPart);
  assertSupported(
    parts.filter((part) => part === "...").length < 2,
    "The playground follows one “...” in an index.",
  );
  // The number of the view's axes that a part stands for. A number drops its axis.
  const width = (part: IndexPart | Tensor) => {
    if (isTensor(part) && isMask(part)) return part.shape.length;
    return typeof part === "number" ? 0 : 1;
  };
  const all: IndexPart = { slice: [] };
  const basic = parts.flatMap((part) => (isTensor(part) ? Array(width(part)).fill(all) : [part]));
  const view = { ...x, ...index(x, basic) };
  if (!parts.some(isTensor)) return view;

  const picks = new Map<number, Tensor>();
  const explicitAxes = parts.reduce(
    (sum: number, part) => sum + (part === "..." ? 0 : width(part)),
    0,
  );
  let axis = 0;
  for (const part of parts) {
    const next = axis + (part === "..." ? view.shape.length - explicitAxes : width(part));
    if (isTensor(part)) {
      const placed = part.device === "cpu" || part.device === x.device;
      demand(placed, `An index on ${part.device} cannot index a tensor on ${x.device}.`);
      const indices = isMask(part)
        ? positionsOf(
            part,
            view.shape.slice(axis, next),
            filled && parts.filter(isTensor).length === 1,
          )
        : [part];
      for (const [k, i] of indices.entries()) picks.set(axis + k, i);
    }
    axis = next;
  }
  return { copy: pick(view, picks), why: "A list, an index tensor or a mask always copies." };
}
