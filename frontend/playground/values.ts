/** The playground's values. A plain array is a tuple, and a plain number is an int. */

import type { Tensor } from "../engine/tensor";
import type { Slice } from "../engine/views";
import type { Node } from "./parse";

export type Value = number | boolean | null | string | Slice | Tensor | Value[] | Tagged | Objects;
type Tagged = Float | Global | Device | Callable;
type Objects = Dict | Lazy | Class | Instance | Unknown;
/** It is `rounded` if Python's last digit may differ from the browser's, as after a logarithm. */
export type Float = { float: number; rounded?: boolean };
/** Something of a library's that the playground knows, by its full name: "torch.float32", "len". */
type Global = { global: string };
type Device = { deviceName: string };
export type Keywords = [string, Value][];
/** A name that is `undefined` is a function's local that has no value yet. */
export type Names = Map<string, Value | undefined>;
export type Table<Run> = Record<string, [signature: string, run: Run]>;

/** What an operation can do to the values that it is given, if it is set aside. */
export type Risk = "reads" | "writes values" | "anything";

/** Some of the program's text, with the scopes in which its names are looked up. */
export interface Code {
  node: Node;
  scopes: Names[];
}

export interface Callable {
  call(given: Value[], named: Keywords, at: Node): Value;
  /** All that it can reach, besides its arguments. */
  holds: (Value | Code)[];
  /** How it is bound when it is found in a class. By default it is not. */
  binds?: "instance" | "class" | "property";
}

export class List extends Array<Value> {}
export class Size extends Array<Value> {}
export class Range extends Array<Value> {}
/** The `values` and `indices` that `max` returns. */
export class Pair extends Array<Value> {}
export class Dict extends Map<string | number | null, Value> {}

/** An iterator, or a view of a dict. Its items are worked out when they are asked for. */
export class Lazy {
  constructor(
    readonly open: () => Iterator<Value>,
    readonly holds: (Value | Code)[],
  ) {}
}

export class Class {
  /** A dataclass's fields, each with its default. */
  dataFields?: Names;
  frozen = false;
  constructor(
    readonly name: string,
    readonly members: Names,
    readonly isModule: boolean,
    readonly base?: Class,
    /** Whether it is a library's, and so has more members than the playground knows. */
    readonly partial = false,
  ) {}
}

export class Instance {
  readonly fields: Names = new Map();
  /** The names of a module's buffers. It is set by `nn.Module.__init__`. */
  buffers?: Set<string>;
  constructor(readonly type: Class) {}
}

/** The result of something that was set aside, or what it may have changed. */
export class Unknown {
  constructor(
    readonly line: number,
    /** Whether torch made it from tensors and numbers, so that using it runs no other code. */
    readonly isData = false,
    /** Its full name, if it is a library's. */
    readonly name?: string,
  ) {}
}

/** The playground cannot tell what happens. */
export class Unsupported extends RangeError {}

export function assertSupported(condition: boolean, reason: string): asserts condition {
  if (!condition) throw new Unsupported(reason);
}

const has = (value: unknown, key: string) =>
  typeof value === "object" && value !== null && !Array.isArray(value) && key in value;
export const isTensor = (value: unknown): value is Tensor => has(value, "storage");
export const isSlice = (value: unknown): value is Slice => has(value, "slice");
export const isFloat = (value: unknown): value is Float => has(value, "float");
export const isGlobal = (value: unknown): value is Global => has(value, "global");
export const isDevice = (value: unknown): value is Device => has(value, "deviceName");
export const isCallable = (value: unknown): value is Callable => has(value, "call");
export const isCode = (value: unknown): value is Code => has(value, "scopes");
export const isModule = (value: unknown): value is Instance =>
  value instanceof Instance && value.type.isModule;

export const ownEntry = <T>(table: Record<string, T>, name: string) =>
  Object.hasOwn(table, name) ? table[name] : undefined;

export function numberIn(value: Value | undefined): number | undefined {
  if (isFloat(value)) return value.float;
  return typeof value === "number" || typeof value === "boolean" ? Number(value) : undefined;
}

export function checkedInt(n: number): number {
  assertSupported(Math.abs(n) < 1e15, "The playground counts only up to 10¹⁵."); // exact below this
  return n + 0; // and never -0
}

const MAX_ITEMS = 1000;

export function checkedLength(length: number): number {
  assertSupported(length <= MAX_ITEMS, `A container may have ${MAX_ITEMS} items here.`);
  return length;
}

/** Make a tuple, or a sequence of another type such as `List`. */
export function sequence(items: Iterable<Value>, type: new () => Value[] = Array): Value[] {
  const result = new type();
  for (const item of items) checkedLength(result.push(item));
  return result;
}

/** Suggest the known name that shares most of its letters with `name`, if any is close. */
export function didYouMean(name: string, known: string[]): string {
  const apart = (a: string, b: string) => [...a].reduce((rest, c) => rest.replace(c, ""), b).length;
  const distance = (k: string) => apart(name, k) + apart(k, name);
  const alike = known.filter((k) => k !== name && k[0] === name[0] && k !== name.slice(0, -1));
  const [best] = alike.sort((a, b) => distance(a) - distance(b));
  return best && distance(best) <= Math.min(2, name.length - 4) ? ` Did you mean ${best}?` : "";
}
