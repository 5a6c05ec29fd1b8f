/** Python's tuples, lists and dicts, and iteration over them. */

import { numel } from "../engine/layout";
import { demand } from "../engine/views";
import { isTorchFunction } from "./library";
import type { Machine } from "./machine";
import { childrenOf } from "./modules";
import { item, unbind } from "./operations";
import type { Node } from "./parse";
import { describe } from "./printing";
import { asKey, assertApart, equal } from "./python";
import { current, known, lineageOf, spoil } from "./state";
import * as values from "./values";
import { assertSupported, Dict, isTensor, Lazy, List, sequence, type Value } from "./values";

/** Wrap an iterator so that a loop that is left early does not close it. */
const resumable = (source: Iterator<Value>): Iterable<Value> => ({
  [Symbol.iterator]: () => ({ next: () => source.next() }),
});

/** Go through a container that the loop's body may change or lose. */
function* live(container: Value, items: () => Value[]): Generator<Value> {
  for (let at = 0; known(container) && at < items().length; at++) yield current(items()[at]);
}

function* entriesOf(dict: Dict, pick: (key: Value, value: Value) => Value): Generator<Value> {
  const keys = JSON.stringify([...dict.keys()]);
  for (const key of [...dict.keys(), undefined]) {
    const unchanged = JSON.stringify([...(known(dict) as Dict).keys()]) === keys;
    assertSupported(unchanged, "The dict's keys change while a loop goes through it.");
    if (key !== undefined) yield current(pick(key, dict.get(key) as Value));
  }
}

const running = new WeakSet<Iterator<Value>>();

function advance(lazy: Lazy, source: Iterator<Value>, line: number): IteratorResult<Value> {
  known(lazy);
  assertSupported(!running.has(source), "An iterator asks itself for an item.");
  running.add(source);
  try {
    return source.next();
  } catch (error) {
    spoil(lazy, new values.Unknown(line)); // after an error, some iterators go on and others end
    throw error;
  } finally {
    running.delete(source);
  }
}

export function iterate(m: Machine, at: Node, given: Value): Iterable<Value> {
  const value = known(given);
  if (isTensor(value)) return m.step(at, unbind(value, 0), [value]) as Value[];
  if (Array.isArray(value)) return resumable(live(value, () => value));
  if (value instanceof Dict) return resumable(entriesOf(value, (key) => key));
  if (value instanceof Lazy) {
    const source = value.open();
    return resumable({ next: () => advance(value, source, m.lineOf(at)) });
  }
  const children = childrenOf(value);
  if (children) return resumable(live(value, () => childrenOf(value) as Value[]));
  const isScalar = value === null || values.numberIn(value) !== undefined;
  demand(!isScalar, `That is ${describe(value)}, which has no items.`);
  throw new values.Unsupported(`The playground does not go through ${describe(value)}.`);
}

export function lengthOf(value: Value): number {
  demand(!isTensor(value) || value.shape.length > 0, "A rank-0 tensor has no length.");
  if (isTensor(value)) return value.shape[0];
  if (value instanceof Dict) return value.size;
  const items = Array.isArray(value) ? value : childrenOf(value);
  assertSupported(!!items, `The playground does not know the length of ${describe(value)}.`);
  return items.length;
}

export function isTrue(given: Value): boolean {
  const value = known(given);
  if (isTensor(value)) {
    demand(
      numel(value.shape) < 2,
      `A tensor of ${numel(value.shape)} elements is neither true nor false. Use .any() or .all(). To join two masks, write (a < x) & (x < b), with the brackets.`,
    );
    return isTrue(item(value));
  }
  if (Array.isArray(value) || value instanceof Dict || childrenOf(value))
    return lengthOf(value) > 0;
  const mayBeEmpty = ({ members, name }: values.Class) =>
    members.has("__len__") || name === "ModuleDict";
  const unclear =
    value instanceof Lazy ||
    (value instanceof values.Instance && lineageOf(value.type).some(mayBeEmpty));
  assertSupported(!unclear, `The playground cannot tell whether ${describe(value)} is empty.`);
  assertApart(value, 0);
  return Boolean(values.numberIn(value) ?? value);
}

export function range(start: number, stop: number, step: number): number[] {
  const length = values.checkedLength(Math.max(Math.ceil((stop - start) / step), 0));
  return Array.from({ length }, (_, at) => start + at * step);
}

export function sliceOf(bounds: Value[]): Value {
  const isWhole = (x: Value) => isTensor(x) && x.dtype === "int64" && !x.shape.length;
  const numbers = bounds.map(known).map((x) => (isTensor(x) && isWhole(x) ? item(x) : x));
  const fit = numbers.every((bound) => bound === null || typeof bound === "number");
  assertSupported(fit, "The playground slices by whole numbers.");
  return { slice: numbers };
}

function positionIn(items: Value[], key: Value): number {
  demand(!values.isFloat(key), "An index must be a whole number. To divide, use “//”.");
  assertSupported(
    typeof key === "number",
    `The playground does not index that by ${describe(key)}.`,
  );
  demand(key >= -items.length && key < items.length, `That has only ${items.length} items.`);
  return key < 0 ? key + items.length : key;
}

export function itemOf(owner: Value, key: Value): Value {
  if (owner instanceof Dict) {
    demand(owner.has(asKey(key)), `The dict has no key ${describe(key)}.`);
    return owner.get(asKey(key)) as Value;
  }
  const isOfTorch = values.isGlobal(owner) && isTorchFunction(owner.global);
  demand(
    !values.isCallable(owner) && !isOfTorch,
    "That is a function. Call it, with round brackets.",
  );
  assertSupported(Array.isArray(owner), `The playground does not index ${describe(owner)}.`);
  if (!values.isSlice(key)) return owner[positionIn(owner, key)];
  const [from, to, by] = key.slice;
  const [step, count] = [by ?? 1, owner.length];
  demand(step !== 0, "A slice's step cannot be 0.");
  const [low, high] = step > 0 ? [0, count] : [-1, count - 1];
  const clamp = (at: number) => Math.min(Math.max(at < 0 ? at + count : at, low), high);
  const [defaultStart, defaultStop] = step > 0 ? [low, high] : [high, low];
  const start = from == null ? defaultStart : clamp(from);
  const stop = to == null ? defaultStop : clamp(to);
  const picked = range(start, stop, step).map((at) => owner[at]);
  return sequence(
    picked,
    owner instanceof values.Pair ? Array : (owner.constructor as typeof List),
  );
}

export function setItem(owner: Value, key: Value, value: Value): void {
  if (owner instanceof Dict) values.checkedLength(owner.set(asKey(key), value).size);
  else {
    assertSupported(
      Array.isArray(owner),
      `The playground does not assign into ${describe(owner)}.`,
    );
    demand(owner instanceof List, "A tuple cannot be changed.");
    owner[positionIn(owner, key)] = value;
  }
}

/** `all` lists the items of an iterable. A method's arguments have no names. */
export type Method<Owner> = [
  least: number,
  most: number,
  run: (owner: Owner, given: Value[], all: (iterable: Value) => Value[]) => Value,
];

export function extend(list: Value[], items: Value[]): null {
  values.checkedLength(list.push(...items));
  return null;
}

export const SEQUENCE_METHODS: Record<string, Method<Value[]>> = {
  index: [
    1,
    1,
    (items, [wanted]) => {
      const at = items.findIndex((each) => equal(each, wanted));
      demand(at >= 0, `${describe(wanted)} is not among the items.`);
      return at;
    },
  ],
};

export const LIST_METHODS: Record<string, Method<Value[]>> = {
  ...SEQUENCE_METHODS,
  append: [1, 1, extend],
  extend: [1, 1, (list, [more], all) => extend(list, all(more))],
  insert: [
    2,
    2,
    (list, [at, value]) => {
      assertSupported(typeof at === "number", "The playground inserts at a whole number.");
      list.splice(at, 0, value);
      return extend(list, []);
    },
  ],
  pop: [0, 1, (list, [at = -1]) => list.splice(positionIn(list, at), 1)[0]],
  copy: [0, 0, (list) => sequence(list, List)],
  reverse: [0, 0, (list) => extend(list.reverse(), [])],
};

function view(pick: (key: Value, value: Value) => Value): Method<Dict> {
  return [0, 0, (dict) => new Lazy(() => entriesOf(dict, pick), [dict])];
}

export const DICT_METHODS: Record<string, Method<Dict>> = {
  keys: view((key) => key),
  values: view((_, value) => value),
  items: view((key, value) => [key, value]),
  get: [1, 2, (dict, [key, usual = null]) => (dict.has(asKey(key)) ? itemOf(dict, key) : usual)],
  copy: [0, 0, (dict) => new Dict(dict)],
  pop: [
    1,
    2,
    (dict, [key, usual]) => {
      const value = usual === undefined || dict.has(asKey(key)) ? itemOf(dict, key) : usual;
      dict.delete(asKey(key));
      return value;
    },
  ],
  update: [
    1,
    1,
    (dict, [other]) => {
      const source = known(other);
      assertSupported(source instanceof Dict, "The playground updates a dict from a dict.");
      for (const [key, value] of source) setItem(dict, key, value);
      return null;
    },
  ],
};

/** Find a container's method, bound to it. */
export function containerMethod(m: Machine, owner: Value, name: string): Value | undefined {
  let table = {};
  if (owner instanceof Dict) table = DICT_METHODS;
  else if (Array.isArray(owner)) table = owner instanceof List ? LIST_METHODS : SEQUENCE_METHODS;
  const method = values.ownEntry(table as Record<string, Method<Value>>, name);
  if (!method) return undefined;
  const [least, most, run] = method;
  return {
    holds: [owner],
    call(given, named, at) {
      const fits = !named.length && least <= given.length && given.length <= most;
      assertSupported(fits, `The playground does not follow “${name}” with these arguments.`);
      return run(known(owner), given, (iterable) => sequence(iterate(m, at, iterable)));
    },
  };
}
