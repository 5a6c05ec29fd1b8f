/** The operations that compute new values. The playground works out only the result's layout. */

import { broadcastShapes, sourceIndex } from "../engine/broadcast";
import { numel } from "../engine/layout";
import { boundedAs, gathered, type Tensor, valueAt } from "../engine/tensor";
import { axesOf, demand, unsqueeze, wrap, wrapAll } from "../engine/views";
import { tuple } from "../parts/text";
import type { Arguments } from "./arguments";
import { isFloating, resultType } from "./dtypes";
import type { Outcome } from "./operations";
import { ARITHMETIC, COMPARISONS } from "./python";
import {
  cast,
  checkIndices,
  checkStorable,
  computed,
  deviceOf,
  elementwise,
  matmul,
  numbersIn,
  reduced,
} from "./results";
import { unknown } from "./state";
import { assertSupported, isFloat, isTensor, numberIn, type Table, type Value } from "./values";

export type Run = (x: Tensor, a: Arguments) => Outcome | Outcome[];

/** The method behind each operator. */
export const OPERATORS: Record<string, string> = {
  ...{ "+": "add", "-": "sub", "*": "mul", "/": "div", "**": "pow", "@": "matmul" },
  ...{ "//": "floor_divide", "%": "remainder" },
  ...{ "&": "bitwise_and", "|": "bitwise_or", "^": "bitwise_xor" },
  ...{ "==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge" },
};

const asFloat = (dtype: string) => (isFloating(dtype) ? dtype : "float32");
const castAll = (operands: Value[], dtype: string) =>
  operands.map((x) => (isTensor(x) ? cast(x, dtype) : x));
const refuseBool = (dtype: string) =>
  assertSupported(dtype !== "bool", "The playground does not follow this on bools.");
export const demandFloating = (x: Tensor) => {
  assertSupported(isFloating(x.dtype) || numel(x.shape) > 0, "The tensor is empty.");
  demand(isFloating(x.dtype), `It needs a floating dtype, not ${x.dtype}.`);
  return x;
};

export function binary(name: string, a: Value, b: Value): Outcome {
  if (name === "matmul") {
    demand(isTensor(a) && isTensor(b), "A matrix product needs two tensors.");
    return { fresh: matmul(a, b) };
  }
  const common = name === "div" ? asFloat(resultType([a, b])) : resultType([a, b]);
  if (/^(pow|floor_divide|remainder)/.test(name)) refuseBool(common);
  const bools = [a, b].some((x) => typeof x === "boolean" || (isTensor(x) && x.dtype === "bool"));
  demand(name !== "sub" || !bools, "Bools cannot be subtracted. To invert a mask, write ~mask.");
  demand(!name.startsWith("bitwise") || !isFloating(common), `It has no meaning for ${common}.`);
  const dtype = /^(eq|ne|[lg][te])$/.test(name) ? "bool" : common;
  for (const number of [a, b].filter((x) => !isTensor(x))) {
    if (name === "pow" || !isFloating(common)) checkStorable(number, common);
  }
  if (/^(floor_divide|remainder)$/.test(name) && !isFloating(common)) {
    const divisors = isTensor(b) ? numbersIn(cast(b, common)) : [numberIn(b)];
    const plain = !!divisors && [a, b].every((x) => !isTensor(x) || numel(x.shape) > 0);
    assertSupported(plain, "torch raises if a divisor is 0, and these are not worked out.");
    demand(!divisors.includes(0), "That divides whole numbers by zero.");
  }
  // A few operators have a route of their own when one side is a Python number.
  const [x] = [a, b].filter(isTensor);
  if (name === "pow" && !isTensor(a)) return { fresh: computed(x.shape, { ...x, dtype }) };
  if (name === "pow" && !isTensor(b)) {
    const negative = typeof b === "number" && b < 0 && !isFloating(dtype);
    demand(!negative, "Whole numbers cannot be raised to a negative power.");
    return { fresh: elementwise(castAll([x], common), dtype) };
  }
  if (name === "div" && !isTensor(a)) {
    return { fresh: elementwise([elementwise(castAll([x], common), dtype), a], dtype) };
  }
  const result = elementwise(castAll([a, b], common), dtype);
  const hasValues = common === (name.startsWith("bitwise") ? "bool" : "int64");
  return { fresh: hasValues ? withValues(result, name, a, b) : result };
}

const ON_MASKS: typeof ARITHMETIC = {
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "^": (a, b) => a ^ b,
};

/** Work out the values of whole-number arithmetic and of joined masks, since they often serve as indices. */
function withValues(result: Tensor, name: string, a: Value, b: Value): Tensor {
  const operator = Object.keys(OPERATORS).find((symbol) => OPERATORS[symbol] === name) ?? "";
  const apply = ARITHMETIC[operator] ?? COMPARISONS[operator] ?? ON_MASKS[operator];
  if (!apply || name === "pow") return result;
  const found = new Map<number, string>();
  const at = (x: Value, index: number[]) =>
    Number(isTensor(x) ? valueAt(x, sourceIndex(x.shape, index)) : numberIn(x));
  const made = gathered(result.shape, result.stride, result, (index, slot) => {
    if (!found.has(slot)) {
      const [x, y] = [at(a, index), at(b, index)];
      const value = Number.isNaN(x + y) ? NaN : Number(apply(x, y));
      found.set(slot, Math.abs(value) < 1e15 ? `${value + 0}` : unknown(slot));
    }
    return found.get(slot) as string;
  });
  const [left, right] = [a, b].map((x) => (isTensor(x) ? x.storage.bounds : [Number(x)]));
  const corners = left?.flatMap((x) => right?.map((y) => Number(apply(x, y))) ?? []) ?? [];
  if (/^(add|sub|mul)$/.test(name) && corners.length && corners.every((n) => Math.abs(n) < 1e15)) {
    made.storage.bounds = [Math.min(...corners), Math.max(...corners)];
  }
  return made;
}

export function where(condition: Tensor, a: Value, b: Value): Outcome {
  assertSupported(condition.dtype !== "uint8", "torch's versions differ on a condition of uint8.");
  demand(condition.dtype === "bool", `The condition must be bool, not ${condition.dtype}.`);
  const dtype = resultType([a, b]);
  for (const number of [a, b].filter((x) => !isTensor(x))) checkStorable(number, dtype);
  return { fresh: elementwise([condition, ...castAll([a, b], dtype)], dtype) };
}

const invert: Run = (x) => {
  if (isFloating(x.dtype)) return binary("bitwise_xor", x, 1); // which raises
  const result = elementwise([x], x.dtype);
  return { fresh: x.dtype === "bool" ? withValues(result, "bitwise_xor", x, true) : result };
};

const maskedFill: Run = (x, a) => {
  const mask = a.tensor("mask");
  demand(mask.dtype === "bool", `The mask must be bool, not ${mask.dtype}.`);
  const shape = broadcastShapes(x.shape, mask.shape);
  const value = a.operand("value");
  if (isTensor(value)) {
    const plain = !value.shape.length && value.dtype === x.dtype && value.device === x.device;
    assertSupported(
      plain,
      "The playground fills with a number, or a rank-0 tensor of the same dtype.",
    );
  } else checkStorable(value, x.dtype, true);
  return { fresh: computed(shape, { ...x, device: deviceOf([x, mask]) }) };
};

const gather: Run = (x, a) => {
  const [index, axis] = [a.tensor("index"), wrap(a.int("dim"), x.shape.length)];
  const plain =
    index.dtype === "int64" && numel(index.shape) > 0 && x.shape.length * index.shape.length > 0;
  assertSupported(plain, "The playground gathers by an int64 index that has axes and elements.");
  demand(index.shape.length === x.shape.length, "The index must have the rank of the input.");
  const fits = index.shape.every((size, at) => at === axis || size <= x.shape[at]);
  demand(fits, `Apart from axis ${axis}, ${tuple(index.shape)} must fit within ${tuple(x.shape)}.`);
  deviceOf([x, index]);
  checkIndices(index, 0, x.shape[axis]);
  return { fresh: boundedAs(x, computed(index.shape, x)) };
};

const softmax: Run = (x, a) => {
  wrap(a.int("dim"), x.shape.length);
  return { fresh: computed(x.shape, demandFloating({ ...x, dtype: a.dtype() ?? x.dtype })) };
};

const triangle: Run = (x, a) => {
  a.int("diagonal", 0);
  demand(x.shape.length >= 2, `It needs rank 2 or more, not ${x.shape.length}.`);
  return { fresh: computed(x.shape, x) };
};

const dimsOf = (a: Arguments) => (a.has("dim") ? a.oneOrMore("dim") : []);

function reduction(x: Tensor, a: Arguments, dtype: string): { fresh: Tensor } {
  const plain = a.peek("keepdim") === undefined || a.peek("dim") !== undefined;
  assertSupported(plain, "The playground follows “keepdim” only with “dim”.");
  return { fresh: reduced(x, dimsOf(a), a.flag("keepdim"), a.dtype() ?? dtype) };
}

function extreme(x: Tensor, a: Arguments, dtype: string): { fresh: Tensor } {
  const dims = dimsOf(a);
  const axes = dims.length ? wrapAll(dims, x.shape.length) : axesOf(x);
  demand(!axes.some((axis) => x.shape[axis] === 0), "An empty axis has no largest or smallest.");
  return reduction(x, a, dtype);
}

const valuesAndIndices: Run = (x, a) => {
  if (a.peek("dim") === undefined) return extreme(x, a, x.dtype);
  if (isTensor(a.peek("dim"))) {
    assertSupported(a.isUnnamed("dim"), "“dim” must be a number.");
    return binary("maximum", x, a.tensor("dim"));
  }
  a.int("dim");
  return [extreme(x, a, x.dtype), positions(x, extreme(x, a, "int64").fresh, a.int("dim"))];
};

/** Note that a result holds positions along an axis of `x`, or in all of it. */
function positions(x: Tensor, fresh: Tensor, dim?: number): Outcome {
  const size = dim === undefined ? numel(x.shape) : (x.shape.at(dim) ?? 1);
  fresh.storage.bounds = [0, size - 1];
  return { fresh };
}

const topk: Run = (x, a) => {
  const [k, axis] = [a.int("k"), wrap(a.int("dim", -1), x.shape.length)];
  a.flag("largest");
  a.flag("sorted");
  refuseBool(x.dtype);
  assertSupported(x.shape.length > 0, "The playground's topk needs an axis.");
  demand(k >= 0 && k <= x.shape[axis], `An axis of size ${x.shape[axis]} has no top ${k}.`);
  const shape = x.shape.with(axis, k);
  return [
    { fresh: computed(shape, x) },
    positions(x, computed(shape, { ...x, dtype: "int64" }), axis),
  ];
};

const outer: Run = (x, a) => {
  const y = a.tensor("vec2");
  demand(x.shape.length === 1 && y.shape.length === 1, "outer takes two tensors of rank 1.");
  return binary("mul", { ...x, ...unsqueeze(x, 1) }, y);
};

const clamp: Run = (x, a) => {
  const limits = ["min", "max"].filter((name) => a.has(name)).map((name) => a.scalar(name));
  demand(limits.length > 0, "Give “min”, “max” or both.");
  refuseBool(x.dtype);
  const dtype = limits.some(isFloat) ? asFloat(x.dtype) : x.dtype;
  for (const limit of limits) checkStorable(limit, dtype, true);
  const { fresh } = unary(x, dtype);
  const [low, high] = limits.map(numberIn) as number[];
  if (dtype === "int64" && low <= high) fresh.storage.bounds = [low, high];
  return { fresh };
};

const sumDtype = (x: Tensor) => (isFloating(x.dtype) ? x.dtype : "int64");
export const unary = (x: Tensor, dtype = x.dtype) => ({
  fresh: elementwise([cast(x, dtype)], dtype),
});
const signed: Run = (x) => {
  refuseBool(x.dtype);
  return unary(x);
};

function batched(rank: number): Run {
  return (x, a) => {
    const y = a.tensor("mat2");
    const fit = [x, y].every(({ shape }) => shape.length === rank);
    demand(fit, `It takes two tensors of rank ${rank}. “@” takes any rank.`);
    demand(rank === 2 || x.shape[0] === y.shape[0], "The batch sizes differ. “@” broadcasts.");
    return binary("matmul", x, y);
  };
}

export const COMPUTATIONS: Table<Run> = {
  mm: ["mat2", batched(2)],
  bmm: ["mat2", batched(3)],
  outer: ["vec2", outer],
  clamp: ["min? max?", clamp],
  topk: ["k dim? largest? sorted?", topk],
  positive: [
    "",
    (x) => {
      refuseBool(x.dtype);
      return x;
    },
  ],
  gather: ["dim index", gather],
  masked_fill: ["mask value", maskedFill],
  bitwise_not: ["", invert],
  sum: ["dim? keepdim? | dtype", (x, a) => reduction(x, a, sumDtype(x))],
  mean: [
    "dim? keepdim? | dtype",
    (x, a) => reduction(x, a, demandFloating({ ...x, dtype: a.dtype() ?? x.dtype }).dtype),
  ],
};

function define(names: string, signature: string, run: (name: string) => Run) {
  for (const name of names.split(" ")) COMPUTATIONS[name] = [signature, run(name)];
}
const withOther = (name: string): Run => {
  return (x, a) => binary(name, x, a.operand(name === "pow" ? "exponent" : "other"));
};
define(Object.values(OPERATORS).join(" "), "other", withOther);
define("pow", "exponent", withOther);
define("maximum minimum", "other", (name) => (x, a) => binary(name, x, a.tensor("other")));
define("exp log sqrt rsqrt sin cos tanh sigmoid", "", () => (x) => unary(x, asFloat(x.dtype)));
define("norm", "= | dim keepdim", () => (x, a) => {
  assertSupported(!Array.isArray(a.peek("dim")), "The playground's norm takes one axis, or all.");
  return reduction(x, a, demandFloating(x).dtype);
});
define("cumsum cumprod", "dim | dtype", () => (x, a) => {
  wrap(a.int("dim"), x.shape.length);
  const dtype = a.dtype() ?? sumDtype(x);
  refuseBool(dtype);
  return { fresh: computed(x.shape, { ...x, dtype }) };
});
define("square", "", () => (x) => binary("pow", x, 2));
define("neg abs relu", "", () => signed);
define("softmax log_softmax", "dim dtype?", () => softmax);
define("tril triu", "diagonal?", () => triangle);
define("amax amin", "dim? keepdim?", () => (x, a) => extreme(x, a, x.dtype));
define("max min", "dim? keepdim?", () => valuesAndIndices);
define("argmax argmin", "dim? keepdim?", () => (x, a) => {
  refuseBool(x.dtype);
  return positions(x, extreme(x, a, "int64").fresh, a.has("dim") ? a.int("dim") : undefined);
});
define("var std", "dim? | keepdim unbiased correction", () => (x, a) => {
  if (a.peek("unbiased") === undefined) a.number("correction", 1);
  else a.flag("unbiased");
  return reduction(x, a, demandFloating(x).dtype);
});
define("any all", "dim? keepdim?", () => (x, a) => {
  a.int("dim", 0);
  return reduction(x, a, x.dtype === "uint8" ? "uint8" : "bool");
});
