/** Writes into a tensor, with the checks that torch and autograd make first. */

import { broadcastShapes, expandTo } from "../engine/broadcast";
import { type Layout, numel } from "../engine/layout";
import { isDense, type Tensor } from "../engine/tensor";
import { demand, wrap } from "../engine/views";
import { tuple } from "../parts/text";
import type { Arguments } from "./arguments";
import { binary, COMPUTATIONS, OPERATORS, type Run } from "./computations";
import { category, isFloating } from "./dtypes";
import type { Machine, Marked } from "./machine";
import type { Node } from "./parse";
import { checkIndices, checkStorable, deviceOf } from "./results";
import { current, forgetValues, stateOf, tensorsIn } from "./state";
import { subscript } from "./subscripts";
import { assertSupported, isTensor, numberIn, type Table, type Value } from "./values";

/** Check a write to `x`, and list the tensors that it reads. */
type Check = (x: Tensor, a: Arguments) => Tensor[];

const shareStorage = (a: Tensor, b: Tensor) => stateOf(a) === stateOf(b);
const layoutOf = ({ shape, stride, offset }: Layout) => JSON.stringify([shape, stride, offset]);
const repeats = (x: Layout) => x.shape.some((size, axis) => size > 1 && x.stride[axis] === 0);

function checkNoRepeats(x: Tensor): void {
  assertSupported(!repeats(x) || numel(x.shape) > 0, "The tensor is empty, and has a stride of 0.");
  demand(
    !repeats(x),
    "Several elements share one slot, so torch refuses the write. Clone it first.",
  );
}

/** torch notices an overlap only between two tensors that have no gaps. */
function checkOverlap(x: Tensor, source: Tensor): void {
  const [written, read] = [numel(x.shape), numel(source.shape)];
  if (!shareStorage(x, source) || !written || !read || !isDense(x) || !isDense(source)) return;
  const apart = x.offset + written <= source.offset || source.offset + read <= x.offset;
  const same =
    x.offset === source.offset && written === read && String(x.stride) === String(source.stride);
  demand(
    apart || same,
    "It reads slots that it also writes, so torch refuses. Clone what is read.",
  );
}

function checkFits(x: Tensor, shape: number[]): void {
  const fits = String(broadcastShapes(x.shape, shape)) === String(x.shape);
  demand(fits, `Shape ${tuple(shape)} does not fit a tensor of shape ${tuple(x.shape)}.`);
}

/** Check an elementwise write. `result` is what the operation would give out of place. */
function checkElementwise(x: Tensor, result: Tensor, sources: Tensor[]): Tensor[] {
  checkFits(x, result.shape);
  const fits = category(result.dtype) <= category(x.dtype);
  demand(fits, `A result in ${result.dtype} cannot be stored in ${x.dtype}.`);
  demand(
    result.device === x.device,
    `A result on ${result.device} cannot be stored on ${x.device}.`,
  );
  checkNoRepeats(x);
  for (const source of sources) checkOverlap(x, source);
  return sources;
}

function checkCopy(x: Tensor, source: Tensor): Tensor[] {
  checkFits(x, source.shape);
  const itself = shareStorage(x, source) && layoutOf(x) === layoutOf(source);
  assertSupported(!itself || !repeats(x), "torch may skip a copy of a tensor onto itself.");
  checkNoRepeats(x);
  checkOverlap(x, source);
  return [source];
}

/** Record a write to `target`. From here on, the values of its storage are not known. */
function write(m: Machine, at: Node, target: Marked, sources: Tensor[], mode = m.mode): void {
  const state = stateOf(target);
  const tracked = mode === "grad" && sources.some((source) => stateOf(source).requiresGrad);
  assertSupported(
    !(mode === "grad" && state.leaf && !target.detached),
    "It writes to a tensor that may require grad, which raises unless under no_grad.",
  );
  assertSupported(
    !state.guardedViews || !(state.requiresGrad || tracked),
    "autograd may refuse a write where split, chunk, unbind or no_grad has made a view.",
  );
  assertSupported(
    m.mode === "inference_mode" || ![target, ...sources].some((x) => stateOf(x).madeForInference),
    "torch may refuse a tensor that was made under inference_mode.",
  );
  state.requiresGrad ||= tracked && isFloating(target.dtype);
  forgetValues(target);
  m.record(at, current(target) as Tensor, undefined, "", "write");
}

export function writeBy(
  m: Machine,
  at: Node,
  x: Tensor,
  a: Arguments,
  check: Check,
  mode = m.mode,
) {
  write(m, at, x, check(x, a), mode);
  return x;
}

export function requireGrad(m: Machine, x: Marked, wanted: Value): Tensor {
  const state = stateOf(x);
  assertSupported(typeof wanted === "boolean", "The playground needs True or False here.");
  demand(!wanted || isFloating(x.dtype), `A tensor of ${x.dtype} cannot require grad.`);
  const plain =
    !x.detached && !state.madeForInference && !state.guardedViews && m.mode !== "inference_mode";
  assertSupported(
    plain && (!state.requiresGrad || !!x.isParameter),
    "It may be no leaf, so torch may refuse.",
  );
  if (wanted) Object.assign(state, { requiresGrad: true, leaf: true });
  return x;
}

/** Follow `x += value` and the like. */
export function updateInPlace(m: Machine, at: Node, operator: string, x: Tensor, value: Value) {
  const plain = (isTensor(value) || numberIn(value) !== undefined) && operator in OPERATORS;
  assertSupported(plain, `The playground does not follow this “${operator}=”.`);
  const { fresh } = binary(OPERATORS[operator], x, value) as { fresh: Tensor };
  assertSupported(
    operator !== "**" || fresh.dtype === x.dtype,
    "The playground does not follow this “**=”.",
  );
  write(m, at, x, checkElementwise(x, fresh, tensorsIn(value)));
  return x;
}

/** Follow `x[key] = value`. */
export function assignItem(m: Machine, at: Node, x: Tensor, key: Value, value: Value): void {
  assertSupported(
    isTensor(value) || numberIn(value) !== undefined,
    "The playground writes a tensor or a number.",
  );
  forgetValues(x); // torch may have written some of them by the time that it raises
  const read = subscript(x, key, !isTensor(value));
  const target = "copy" in read ? read.copy : { ...x, ...read };
  if (!isTensor(value)) {
    checkStorable(value, x.dtype);
    assertSupported(!repeats(x), "Elements share a slot, so torch may refuse the write.");
    write(m, at, "copy" in read ? x : target, []);
    return;
  }
  const first = value.shape.findIndex((size) => size !== 1); // torch drops leading axes of size 1
  const kept = first < 0 ? value.shape.length : first;
  const source = { ...value, shape: value.shape.slice(kept), stride: value.stride.slice(kept) };
  if ("copy" in read) {
    const plain =
      !shareStorage(x, value) &&
      !repeats(x) &&
      x.device === value.device &&
      numel(target.shape) > 0;
    assertSupported(plain, "torch may refuse this write through an index tensor.");
    checkFits(target, source.shape);
    assertSupported(
      value.dtype === x.dtype || numel(value.shape) > 1,
      "torch casts one value through some indices.",
    );
    demand(
      value.dtype === x.dtype,
      "A write through an index tensor does not cast, so the dtypes must agree.",
    );
    write(m, at, x, [value]);
  } else if (
    !shareStorage(x, value) ||
    layoutOf(target) !== layoutOf(value) ||
    m.entries.at(-1)?.kind !== "write"
  ) {
    checkFits(target, source.shape);
    const equalShapes = String(value.shape) === String(target.shape);
    assertSupported(
      value.shape.length > 0 || !repeats(target),
      "Elements share a slot, so torch may refuse the write.",
    );
    const stretched = equalShapes ? value : { ...value, ...expandTo(source, target.shape) };
    write(m, at, target, value.shape.length ? checkCopy(target, stretched) : [value]);
  }
}

const indexed: Check = (x, a) => {
  const [index, source] = [a.tensor("index"), a.tensor("source")];
  const axis = wrap(a.int("dim"), x.shape.length);
  const plain = [x, index, source].every(({ shape }) => shape.length && numel(shape));
  const apart = !shareStorage(x, source) && !shareStorage(x, index) && !repeats(x);
  assertSupported(
    plain && apart && index.dtype === "int64",
    "The playground needs an int64 index, and tensors with elements of their own.",
  );
  deviceOf([x, index, source]);
  demand(index.shape.length === 1, `The index must have rank 1, not ${index.shape.length}.`);
  demand(source.dtype === x.dtype, `The source is ${source.dtype}, and the tensor is ${x.dtype}.`);
  const wanted = x.shape.with(axis, index.shape[0]);
  demand(
    String(source.shape) === String(wanted),
    `The source must have shape ${tuple(wanted)}, not ${tuple(source.shape)}.`,
  );
  forgetValues(x);
  checkIndices(index, 0, x.shape[axis]);
  return [source];
};

function filled(name: string): Check {
  return (x, a) => {
    checkStorable(a.scalar(name), x.dtype, numel(x.shape) > 1 && !repeats(x));
    return [];
  };
}

function checkRandom(x: Tensor, valid: boolean): Tensor[] {
  assertSupported(
    valid && isFloating(x.dtype) && !repeats(x),
    "torch may refuse to draw these numbers.",
  );
  return [];
}

const normal: Check = (x, a) =>
  checkRandom(x, Math.abs(a.number("mean", 0)) < 1e4 && a.number("std", 1) >= 0);
const uniform =
  (from: string, to: string): Check =>
  (x, a) => {
    const [low, high] = [a.number(from, 0), a.number(to, 1)];
    return checkRandom(x, -1e4 < low && low <= high && high < 1e4);
  };
const hasFans = (x: Tensor) => x.shape.length > 1 && numel(x.shape) > 0;
const fanned: Check = (x) => checkRandom(x, hasFans(x));

/** The methods that change a tensor's values, and never its layout. */
export const WRITES: Table<Check> = {
  zero_: ["", () => []],
  fill_: ["value", filled("value")],
  normal_: ["mean? std?", normal],
  uniform_: ["from? to?", uniform("from", "to")],
  copy_: [
    "other non_blocking?",
    (x, a) => {
      a.flag("non_blocking");
      return checkCopy(x, a.tensor("other"));
    },
  ],
  index_copy_: ["dim index source", indexed],
  index_add_: ["dim index source", indexed],
};
for (const name of "add sub mul div clamp relu masked_fill tril triu".split(" ")) {
  const [signature, run] = COMPUTATIONS[name];
  WRITES[`${name}_`] = [
    signature,
    (x, a) => {
      const sources = tensorsIn(["other", "mask", "value"].map((each) => a.peek(each) ?? null));
      const elementwise = /^(add|sub|mul|div|clamp|relu)$/.test(name);
      const apart = !repeats(x) && !sources.some((source) => shareStorage(x, source));
      assertSupported(
        elementwise || apart,
        "Elements share a slot, so torch may refuse the write.",
      );
      return checkElementwise(x, (run(x, a) as { fresh: Tensor }).fresh, sources);
    },
  ];
}

/** Check an activation that is given `inplace=True`. */
export const activatedInPlace =
  (run: Run): Check =>
  (x, a) =>
    checkElementwise(x, (run(x, a) as { fresh: Tensor }).fresh, []);

/** torch.nn.init */
export const INITIALISERS: Table<Check> = {
  zeros_: ["", () => []],
  ones_: ["", () => []],
  constant_: ["val", filled("val")],
  normal_: ["mean? std?", normal],
  uniform_: ["a? b?", uniform("a", "b")],
  trunc_normal_: ["| std", (x, a) => checkRandom(x, a.number("std", 1) > 0 && numel(x.shape) > 0)],
  kaiming_uniform_: [
    "a?",
    (x, a) => checkRandom(x, Math.abs(a.number("a", 0)) < 1e4 && hasFans(x)),
  ],
  xavier_uniform_: ["", fanned],
  kaiming_normal_: ["", fanned],
};
