/** Runs as plain data, for the tests that set the playground against Python and torch. */

import { numel, slotsOf } from "../engine/layout";
import type { Tensor } from "../engine/tensor";
import { SPECIAL_METHODS } from "./classes";
import { DICT_METHODS, LIST_METHODS } from "./containers";
import { EXPRESSIONS } from "./expressions";
import { libraryNames, METHOD_NAMES } from "./library";
import { type Entry, isFault, isStep } from "./machine";
import { isReserved, MODULE_METHODS } from "./modules";
import { ATTRIBUTES, PROPERTIES } from "./operations";
import { run } from "./program";
import { current, stateOf } from "./state";
import { STATEMENTS } from "./statements";
import * as values from "./values";

/** A value that is not worked out becomes null. */
const valuesOf = (x: Tensor) => slotsOf(x).map((slot) => Number(x.storage.value(slot)));

function verdict(entries: Entry[]) {
  const first = (kind: string) => entries.filter(isFault).find((e) => e.kind === kind)?.message;
  const printed = entries.flatMap((entry) => (entry.kind === "printed" ? entry.message : []));
  return { printed, raises: first("raises") ?? null, unfollowed: first("unfollowed") ?? null };
}

/** Describe a value as `tests/playground/judge.py` does. What is not known is "?". */
function snapshot(given: values.Value, storages: object[], depth = 0): unknown {
  const value = current(given);
  const inner = (item?: values.Value) => snapshot(item ?? null, storages, depth + 1);
  if (depth > 4 || value instanceof values.Unknown) return "?";
  if (values.isTensor(value)) {
    const { shape, stride, offset, dtype, storage } = value;
    if (!storages.includes(stateOf(value))) storages.push(stateOf(value));
    const numbers = numel(shape) <= 64 ? valuesOf(value) : null;
    const memory = storages.indexOf(stateOf(value));
    return { shape, stride, offset, dtype, memory, values: numbers, bounds: storage.bounds };
  }
  if (Array.isArray(value)) {
    const types = { list: values.List, Size: values.Size, range: values.Range };
    const [type] = Object.entries(types).find(([, each]) => value instanceof each) ?? ["tuple"];
    return { type, items: [...value].map(inner) };
  }
  if (value instanceof values.Dict) return { type: "dict", items: [...value].flat().map(inner) };
  if (value instanceof values.Instance) {
    return { fields: Object.fromEntries([...value.fields].map(([name, x]) => [name, inner(x)])) };
  }
  if (values.isFloat(value)) return { float: `${value.float}`, rounded: !!value.rounded };
  return typeof value === "object" && value !== null ? "?" : { plain: value };
}

/** Run a program, and list its steps. */
export function trace(source: string) {
  const { entries } = run(source);
  const steps = entries.filter(isStep).map(({ result, kind }) => {
    return [result.shape, result.stride, result.offset, kind === "view", valuesOf(result)];
  });
  const dtypes = entries.filter(isStep).map(({ result }) => result.dtype);
  return { steps, dtypes, ...verdict(entries) };
}

/** Run a program, and give the verdict on each top-level statement, with the names that it leaves. */
export function follow(source: string) {
  const cells: object[] = [];
  run(source, (m) => {
    const storages: object[] = [];
    const names = [...m.scopes[0]].map(([name, value]) => [
      name,
      snapshot(value ?? null, storages),
    ]);
    cells.push({
      ...verdict(m.entries.slice(m.statement.firstEntry)),
      names: Object.fromEntries(names),
    });
  });
  return cells;
}

/** List all that is followed, from the interpreter's own tables. */
export function subset(moduleAttributes: string[]) {
  return {
    syntax: Object.keys({ ...STATEMENTS, ...EXPRESSIONS }),
    library: libraryNames(),
    tensor: [...METHOD_NAMES, ...Object.keys({ ...ATTRIBUTES, ...PROPERTIES })],
    module: Object.keys(MODULE_METHODS),
    containers: Object.keys({ ...LIST_METHODS, ...DICT_METHODS }),
    special: SPECIAL_METHODS,
    unreserved: moduleAttributes.filter((name) => !isReserved(name)),
  };
}
