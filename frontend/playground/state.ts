/** What has happened to a value since it was made: writes, autograd's marks, and being lost. */

import type { Storage, Tensor } from "../engine/tensor";
import { assertSupported, type Class, isTensor, Unknown, Unsupported, type Value } from "./values";

/** It is shared by all the tensors on one storage. Each flag is set if it may hold for any. */
interface StorageState {
  /** Earlier steps keep their pictures, so a write makes a new `Storage`. */
  latest: Storage;
  requiresGrad?: boolean;
  leaf?: boolean;
  /** It has a view from `split` or the like, or from under `no_grad`. autograd guards those. */
  guardedViews?: boolean;
  madeForInference?: boolean;
}

const MAX_NESTED_ITEMS = 25_000;

const states = new WeakMap<Storage, StorageState>();
const lost = new WeakMap<object, Unknown>();

/** Name a value that is not worked out, so that it can be followed through later steps. */
export const unknown = (slot: number) => `v${slot}`;

export function stateOf({ storage }: Tensor): StorageState {
  const state = states.get(storage) ?? { latest: storage };
  states.set(storage, state);
  return state;
}

export function forgetValues(x: Tensor): void {
  const state = stateOf(x);
  state.latest = { size: x.storage.size, value: unknown };
  states.set(state.latest, state);
}

/** Lose an object under all its names. With a tensor go all the others on its storage. */
export function spoil(value: object, marker: Unknown): void {
  const key = isTensor(value) ? stateOf(value) : value;
  if (!lost.has(key)) lost.set(key, marker);
}

/** Bring a value up to date with all that has happened to it. */
export function current(value: Value): Value {
  if (typeof value !== "object" || value === null) return value;
  if (!isTensor(value)) return lost.get(value) ?? value;
  const state = stateOf(value);
  const updated = state.latest === value.storage ? value : { ...value, storage: state.latest };
  return lost.get(state) ?? updated;
}

export function known(value: Value): Value {
  const now = current(value);
  if (!(now instanceof Unknown)) return now;
  throw new Unsupported(`It needs a value that is not known after line ${now.line}.`);
}

/** Bring a value up to date, with the items of its tuples and lists. All must be known. */
export function whollyKnown(given: Value): Value {
  let count = 0;
  function update(value: Value, depth: number): Value {
    assertSupported(
      ++count <= MAX_NESTED_ITEMS && depth <= 20,
      "That holds too many items for the playground.",
    );
    const now = known(value);
    return Array.isArray(now) ? now.map((item) => update(item, depth + 1)) : now;
  }
  return update(given, 0);
}

/** List a class and its bases, from the class itself. All must be known. */
export const lineageOf = (type?: Class): Class[] =>
  type ? [known(type) as Class, ...lineageOf(type.base)] : [];

export function tensorsIn(value: Value): Tensor[] {
  if (Array.isArray(value)) return [...value].flatMap(tensorsIn);
  return isTensor(value) ? [value] : [];
}
