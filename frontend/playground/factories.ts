/** The functions that make a tensor from nothing. */

import { numel } from "../engine/layout";
import { create, stridesFor, type Tensor } from "../engine/tensor";
import { demand } from "../engine/views";
import type { Arguments } from "./arguments";
import type { Run } from "./computations";
import { afterCast, dtypeOf, isFloating, promoted } from "./dtypes";
import { isRounded } from "./python";
import { checkStorable } from "./results";
import { unknown } from "./state";
import { assertSupported, isFloat, isTensor, numberIn, type Table, type Value } from "./values";

type Fill = (slot: number) => string;
const OPTIONS = "dtype device requires_grad";
const random: Fill = (slot) => `r${slot}`; // a name for each number, so that it can be followed
const FILLS: Record<string, Fill> = {
  zeros: () => "0",
  ones: () => "1",
  empty: () => "?",
  rand: random,
  randn: random,
};

/** Make a tensor of values that are written in one dtype and stored in the one asked for. */
function createAndCast(
  shape: number[],
  fill: Fill,
  from: string,
  dtype = from,
  device = "cpu",
): Tensor {
  const x = create(shape, fill, { dtype: from, device });
  return create(shape, (at) => afterCast(x, fill(at), dtype) ?? unknown(at), { dtype, device });
}

export function fromNumbers(data: Value, dtype?: string, device?: string): Tensor {
  const shape: number[] = [];
  let level = [data];
  while (Array.isArray(level[0])) {
    const { length } = level[0];
    const even = level.every((row) => Array.isArray(row) && row.length === length);
    assertSupported(even || length > 0, "The rows differ in length, and the first is empty.");
    demand(even, "The rows must all have one length.");
    assertSupported(level.length * length <= 20_000, "The playground reads up to 20,000 numbers.");
    shape.push(length);
    level = level.flat();
  }
  assertSupported(
    !level.some(isTensor),
    "The playground makes a tensor from Python's numbers only.",
  );
  const numbers = level.map(numberIn);
  assertSupported(
    !numbers.includes(undefined),
    "The playground needs equally nested lists of numbers.",
  );
  for (const number of level) checkStorable(number, dtype ?? "float32");
  const inferred = level.length ? level.map(dtypeOf).reduce(promoted) : "float32";
  return createAndCast(shape, (slot) => `${numbers[slot]}`, inferred, dtype, device);
}

function arange(a: Arguments): Tensor {
  const names = ["start", "end", "step"];
  const given = names.map((name) => a.peek(name));
  const [first, second, step = 1] = names.map((name, at) =>
    given[at] === undefined ? undefined : a.number(name),
  );
  const complete = first !== undefined && second !== undefined;
  const plain =
    complete || (given[2] === undefined && (second !== undefined || a.isUnnamed("start")));
  assertSupported(
    plain && a.dtype() !== "bool" && !given.some(isRounded),
    "The playground does not follow this arange.",
  );
  const [start, end] = second === undefined ? [0, first] : [first ?? 0, second];
  assertSupported(
    end !== undefined && Number.isFinite(end - start + step),
    "The playground needs a finite range.",
  );
  demand(step !== 0 && (end - start) * step >= 0, `A step of ${step} never reaches ${end}.`);
  const inferred = given.some(isFloat) ? "float32" : "int64";
  const truncates = given.some(isFloat) && a.dtype()?.includes("int");
  assertSupported(
    !truncates,
    "The playground does not count in floats into a dtype of whole numbers.",
  );
  const count = Math.abs(Math.ceil((end - start) / step));
  const fill: Fill = (slot) => String(Number((start + slot * step).toPrecision(15)));
  for (const number of [start, end, step]) checkStorable({ float: number }, a.dtype() ?? inferred);
  const x = createAndCast([count], fill, inferred, a.dtype(), a.device());
  const last = start + (count - 1) * step;
  if (x.dtype === "int64") x.storage.bounds = [Math.min(start, last), Math.max(start, last)];
  return x;
}

const createWithOptions = (
  a: Arguments,
  shape: number[],
  fill: Fill,
  dtype = "float32",
  device = "cpu",
) => {
  const kind = { dtype: a.dtype() ?? dtype, device: a.device() ?? device };
  const drawsFloats = fill === random && !isFloating(kind.dtype);
  assertSupported(!drawsFloats || numel(shape) > 0, "The tensor is empty.");
  demand(!drawsFloats, `It draws floats, not ${kind.dtype}.`);
  const x = create(shape, fill, kind);
  if (kind.dtype === "int64" && fill === FILLS.zeros) x.storage.bounds = [0, 0];
  return x;
};

function like(a: Arguments, fill: Fill): Tensor {
  const x = a.tensor("input");
  const stride = stridesFor(x, a.format("preserve_format"));
  return { ...createWithOptions(a, x.shape, fill, x.dtype, x.device), stride };
}

function full(a: Arguments, shape: number[], like?: Tensor): Tensor {
  const value = a.scalar("fill_value");
  const dtype = a.dtype() ?? like?.dtype ?? dtypeOf(value);
  checkStorable(value, dtype, numel(shape) > 1);
  const fill: Fill = (slot) => (isRounded(value) ? unknown(slot) : `${numberIn(value)}`);
  return createAndCast(shape, fill, dtypeOf(value), dtype, a.device() ?? like?.device);
}

function eye(a: Arguments): Tensor {
  const columns = a.int("m", a.int("n"));
  const fill: Fill = (slot) => `${Number(slot % columns === Math.floor(slot / columns))}`;
  return createWithOptions(a, [a.int("n"), columns], fill);
}

/** Draw whole numbers that are at least `low` and below `high`. */
function drawn(a: Arguments, shape: number[], low: number, high: number): Tensor {
  const x = createWithOptions(a, shape, (slot) => random(slot), "int64");
  assertSupported(
    x.dtype !== "bool" && !/16/.test(x.dtype),
    `The playground does not draw whole numbers as ${x.dtype}.`,
  );
  for (const end of [low, Math.max(high - 1, 0)]) checkStorable(end, x.dtype);
  if (!isFloating(x.dtype)) x.storage.bounds = [low, high - 1];
  return x;
}

/** torch takes `(high, size)` as well as `(low, high, size)`. */
function randint(a: Arguments): Tensor {
  const given = ["low", "high", "size"].filter((name) => a.peek(name) !== undefined);
  const short =
    given.length === 2 &&
    (a.isUnnamed("high") || (a.isUnnamed("low") && given[1] === "size") || given[0] === "high");
  assertSupported(given.length === 3 || short, "The playground needs “high” and “size” here.");
  const [low, high] = short ? [0, a.int(given[0])] : [a.int("low"), a.int("high")];
  demand(low < high, `There is no whole number from ${low} to below ${high}.`);
  return drawn(a, a.ints(given[given.length - 1]), low, high);
}

export const FACTORIES: Table<(a: Arguments) => Tensor> = {
  arange: [`start? end? step? | ${OPTIONS}`, arange],
  tensor: [`data | ${OPTIONS}`, (a) => fromNumbers(a.take("data") as Value, a.dtype(), a.device())],
  full: [`size fill_value | ${OPTIONS}`, (a) => full(a, a.ints("size"))],
  eye: [`n m? | ${OPTIONS}`, eye],
  randint: [`low? high? size? | ${OPTIONS}`, randint],
  randperm: [`n | ${OPTIONS}`, (a) => drawn(a, [a.int("n")], 0, a.int("n"))],
  full_like: [
    `input fill_value | ${OPTIONS}`,
    (a) => {
      const x = a.tensor("input");
      return { ...full(a, x.shape, x), stride: stridesFor(x, "preserve_format") };
    },
  ],
  linspace: [
    `start end steps | ${OPTIONS}`,
    (a) => {
      for (const end of ["start", "end"]) checkStorable({ float: a.number(end) }, "float16");
      assertSupported(
        isFloating(a.dtype() ?? "float32"),
        "The playground's linspace makes floats.",
      );
      return createWithOptions(a, [a.int("steps")], unknown);
    },
  ],
};
for (const [name, fill] of Object.entries(FILLS)) {
  FACTORIES[name] = [`*size | ${OPTIONS}`, (a) => createWithOptions(a, a.ints("size"), fill)];
  FACTORIES[`${name}_like`] = [`input | memory_format ${OPTIONS}`, (a) => like(a, fill)];
}

/** The methods that make a tensor of the same dtype, on the same device. */
export const NEW_METHODS: Table<Run> = {
  new_full: ["size fill_value | dtype device", (x, a) => ({ fresh: full(a, a.ints("size"), x) })],
};
for (const name of ["zeros", "ones", "empty"]) {
  NEW_METHODS[`new_${name}`] = [
    "*size | dtype device",
    (x, a) => ({ fresh: createWithOptions(a, a.ints("size"), FILLS[name], x.dtype, x.device) }),
  ];
}
