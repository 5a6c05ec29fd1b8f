/** The functions of Python, its standard library and torch that make no tensor. */

import { Raises } from "../engine/layout";
import { demand } from "../engine/views";
import { deviceNamed, dtypeNamed, withArguments } from "./arguments";
import {
  FIELD,
  findAttribute,
  isSurelyAbsent,
  makeDataclass,
  setAttribute,
  superOf,
} from "./classes";
import { isTrue, iterate, lengthOf, range, sliceOf } from "./containers";
import { isFloating, LARGEST } from "./dtypes";
import { applyOperator } from "./expressions";
import { haltIfRulesChange } from "./invalidation";
import { call } from "./library";
import type { Machine } from "./machine";
import { item } from "./operations";
import type { Node } from "./parse";
import { describe, toPrinted, toText } from "./printing";
import { assertApart, isRounded, operate } from "./python";
import { current, known, lineageOf } from "./state";
import { namespace } from "./statements";
import * as values from "./values";
import { assertSupported, checkedInt, isTensor, Lazy, sequence, type Value } from "./values";

interface Call {
  m: Machine;
  at: Node;
  named: values.Keywords;
  /** Go through an iterable. */
  each(iterable: Value): Iterable<Value>;
}
/** It takes from `least` to `most` unnamed arguments, and those of `keywords` by name. */
type Builtin = [
  least: number,
  most: number,
  run: (given: Value[], call: Call) => Value,
  keywords?: RegExp,
];
const ANY = Infinity;

function asNumber(value: Value): number {
  const number = values.numberIn(isTensor(value) ? item(value) : value);
  assertSupported(number !== undefined, `The playground needs a number, not ${describe(value)}.`);
  return number;
}

function toWhole(round: (x: number) => number): Builtin {
  return [
    1,
    1,
    ([x]) => {
      assertApart(x, Math.round(asNumber(x)));
      return checkedInt(round(asNumber(x)));
    },
  ];
}

function toFloat([x]: Value[]): Value {
  const named = typeof x === "string" && /^[+-]?inf$/i.test(x);
  if (named) return { float: x.startsWith("-") ? -Infinity : Infinity };
  return values.isFloat(x) ? x : { float: asNumber(x) };
}

function mathematical(run: (x: number) => number, exact: boolean): Builtin {
  return [
    1,
    1,
    ([x]) => {
      assertApart(x, 0);
      const float = run(asNumber(x));
      assertSupported(Number.isFinite(float), "The result is not a finite real number.");
      return { float, rounded: isRounded(x) || !exact };
    },
  ];
}

function total(operator: string, start: number): Builtin {
  return [
    1,
    1,
    ([terms], { m, at, each }) => {
      let [result, floats]: [Value, number] = [start, 0];
      for (const term of each(terms)) {
        result = applyOperator(m, at, operator, result, term);
        floats += Number(values.isFloat(term));
      }
      // Python's versions differ in how they add up floats.
      return values.isFloat(result) && floats > 2 ? { ...result, rounded: true } : result;
    },
  ];
}

function extreme(operator: string): Builtin {
  return [
    1,
    ANY,
    (given, { each }) => {
      const items = given.length === 1 ? sequence(each(given[0])) : given;
      demand(items.length > 0, "There is nothing to compare.");
      return items.reduce((best, next) => (operate(operator, next, best) ? next : best));
    },
  ];
}

/** Make `any` or `all`, which stop at the first item whose truth is `decisive`. */
function searchFor(decisive: boolean): Builtin {
  return [
    1,
    1,
    ([items], { each }) => {
      for (const one of each(items)) if (isTrue(one) === decisive) return decisive;
      return !decisive;
    },
  ];
}

function lazily(holds: Value[], source: Generator<Value>): Lazy {
  return new Lazy(() => source, holds);
}

function* zipped(columns: Iterable<Value>[]): Generator<Value[]> {
  const sources = columns.map((column) => column[Symbol.iterator]());
  while (sources.length) {
    const row: Value[] = [];
    for (const source of sources) {
      const next = source.next();
      if (next.done) return;
      row.push(next.value);
    }
    yield row;
  }
}

function* mapped<T>(source: Iterable<T>, change: (item: T, at: number) => Value) {
  let at = 0;
  for (const each of source) yield change(each, at++);
}

function reversed([items]: Value[]): Value {
  assertSupported(Array.isArray(items), "The playground reverses a tuple, a list or a range.");
  const positions = range(items.length - 1, -1, -1);
  return lazily(
    [items],
    mapped(positions, (at) => {
      assertSupported(
        lengthOf(known(items)) === positions.length,
        "The list has changed its length.",
      );
      return current(items[at]);
    }),
  );
}

function rangeOf(given: Value[]): Value {
  demand(!given.some(values.isFloat), "range takes whole numbers. To divide, use “//”.");
  assertSupported(
    given.every((n) => typeof n === "number"),
    "The playground's range takes whole numbers.",
  );
  const [start, stop, step = 1] = given.length === 1 ? [0, given[0]] : given;
  demand(step !== 0, "A range's step cannot be 0.");
  return sequence(range(start, stop, step), values.Range);
}

function isInstance([x, given]: Value[]): boolean {
  const type = known(given);
  if (Array.isArray(type) && type.constructor === Array)
    return type.some((each) => isInstance([x, each]));
  const name = values.isGlobal(type) ? type.global : "";
  const lineage = x instanceof values.Instance ? lineageOf(x.type) : [];
  const inherits = lineage.some(
    (own) => own === type || (own.partial && `torch.nn.${own.name}` === name),
  );
  if (type instanceof values.Class || /^torch\.nn\.(?!Parameter|Module$)[A-Z]\w*$/.test(name))
    return inherits;
  const answers = {
    int: typeof x === "number" || typeof x === "boolean",
    float: values.isFloat(x),
    bool: typeof x === "boolean",
    str: typeof x === "string",
    list: x instanceof values.List,
    tuple: Array.isArray(x) && !(x instanceof values.List || x instanceof values.Range),
    dict: x instanceof values.Dict,
    "torch.Tensor": isTensor(x),
    "torch.nn.Module": values.isModule(x),
  };
  const answer = values.ownEntry(answers, name);
  assertSupported(answer !== undefined, `The playground does not test for ${describe(type)}.`);
  return answer;
}

function binding(binds: values.Callable["binds"]): Builtin {
  return [
    1,
    1,
    ([inner]) => {
      assertSupported(
        values.isCallable(inner) && inner.binds === "instance",
        "The playground needs a function here.",
      );
      return { ...inner, binds };
    },
  ];
}

function dataclass([type]: Value[], { m, named }: Call): Value {
  const frozen = withArguments("| frozen", [], named, (a) => a.flag("frozen"));
  if (type !== undefined) return makeDataclass(m, type, frozen);
  return {
    holds: [],
    call: (given, more, at) =>
      call(m, at, { global: "dataclasses.dataclass" }, given, [...named, ...more]),
  };
}

function field(_: Value[], { named }: Call): Value {
  assertSupported(named.length === 1, "The playground's field takes a default, or a factory.");
  return withFields(FIELD, named);
}

type Enter = <T>(m: Machine, body: () => T) => T;
const modes = new WeakMap<object, Enter>();

/** Return the function that runs a block under `torch.no_grad()` or the like, if it is that. */
export const modeOf = (value: Value) => (values.isCallable(value) ? modes.get(value) : undefined);

function gradMode(mode: Machine["mode"]): Builtin {
  const enter: Enter = (m, body) => {
    const outer = m.mode;
    if (outer !== "inference_mode") m.mode = mode;
    try {
      return body();
    } finally {
      m.mode = outer;
    }
  };
  return [
    0,
    1,
    (given, { m }) => {
      const decorate = ([inner, ...more]: Value[], named: values.Keywords = []): Value => {
        const plain =
          values.isCallable(inner) && inner.binds === "instance" && !more.length && !named.length;
        assertSupported(plain, "The playground needs a function here.");
        return { ...inner, call: (...all) => enter(m, () => inner.call(...all)) };
      };
      if (given.length) return decorate(given);
      const manager = { holds: [], call: decorate };
      modes.set(manager, enter);
      return manager;
    },
  ];
}

function withFields(name: string, fields: values.Keywords): Value {
  const made = namespace(name);
  for (const [field, value] of fields) made.fields.set(field, value);
  return made;
}

function floatInfo([dtype]: Value[]): Value {
  const name = dtypeNamed(dtype) ?? "";
  const float = LARGEST[name];
  assertSupported(isFloating(name), "The playground's finfo takes a floating dtype.");
  const info = withFields("finfo", Object.entries({ max: { float }, min: { float: -float } }));
  (info as values.Instance).type.frozen = true;
  return info;
}

function print(given: Value[], { m }: Call): Value {
  m.entries.push({ kind: "printed", message: given.map(toPrinted).join(" ") });
  return null;
}

/** Look up an attribute, which is `undefined` if Python would not find it. */
function optionalAttribute([owner, name]: Value[], { m, at }: Call): Value | undefined {
  const plain = owner instanceof values.Instance && typeof name === "string";
  assertSupported(plain, "The playground asks only an instance for an attribute.");
  try {
    const found = findAttribute(m, at, owner, name);
    assertSupported(
      found !== undefined || isSurelyAbsent(owner, name),
      `The playground does not know “${name}”.`,
    );
    return found;
  } catch (error) {
    assertSupported(
      !(error instanceof Raises),
      "A property raises, and Python hides some such errors here.",
    );
    throw error;
  }
}

/** By their full names. */
export const BUILTINS: Record<string, Builtin> = {
  print: [0, ANY, print],
  len: [1, 1, ([x]) => lengthOf(x)],
  tuple: [0, 1, ([x = []], { each }) => sequence(each(x))],
  list: [0, 1, ([x = []], { each }) => sequence(each(x), values.List)],
  dict: [0, 0, (_, { named }) => new values.Dict(named), /./],
  range: [1, 3, rangeOf],
  reversed: [1, 1, reversed],
  enumerate: [
    1,
    1,
    (given, { each }) =>
      lazily(
        given,
        mapped(each(given[0]), (x, at) => [at, x]),
      ),
  ],
  zip: [0, ANY, (given, { each }) => lazily(given, zipped(given.map(each)))],
  map: [
    2,
    ANY,
    ([f, ...columns], { m, at, each }) =>
      lazily(
        [f, ...columns],
        mapped(zipped(columns.map(each)), (row) => call(m, at, f, row, [])),
      ),
  ],
  int: toWhole(Math.trunc),
  float: [1, 1, toFloat],
  bool: [1, 1, ([x]) => isTrue(x)],
  str: [1, 1, ([x]) => toText(x)],
  abs: [
    1,
    1,
    ([x]) => {
      assertSupported(!isTensor(x), "For a tensor, write x.abs().");
      return values.isFloat(x) ? { ...x, float: Math.abs(x.float) } : Math.abs(asNumber(x));
    },
  ],
  min: extreme("<"),
  max: extreme(">"),
  any: searchFor(true),
  all: searchFor(false),
  sum: total("+", 0),
  isinstance: [2, 2, isInstance],
  hasattr: [2, 2, (given, call) => optionalAttribute(given, call) !== undefined],
  getattr: [
    2,
    3,
    (given, call) => {
      const found = optionalAttribute(given, call);
      demand(found !== undefined || given.length > 2, `It has no attribute ${describe(given[1])}.`);
      return found === undefined ? given[2] : found;
    },
  ],
  setattr: [
    3,
    3,
    ([owner, name, value], { m, at }) => {
      if (values.isGlobal(owner)) haltIfRulesChange("setattr");
      assertSupported(
        typeof name === "string" && !isTensor(owner),
        "The playground needs an instance and a name.",
      );
      setAttribute(m, at, owner, name, value);
      return null;
    },
  ],
  slice: [1, 3, (given) => sliceOf(given.length > 1 ? given : [null, ...given])],
  "dataclasses.field": [0, 0, field, /^default(_factory)?$/],
  super: [0, 2, (given, { m, at }) => superOf(m, at, given)],
  staticmethod: binding(undefined),
  classmethod: binding("class"),
  property: binding("property"),
  "dataclasses.dataclass": [0, 1, dataclass, /^frozen$/],
  "types.SimpleNamespace": [0, 0, (_, { named }) => withFields("SimpleNamespace", named), /./],
  "math.prod": total("*", 1),
  "math.sqrt": mathematical(Math.sqrt, true),
  "math.log": mathematical(Math.log, false),
  "math.exp": mathematical(Math.exp, false),
  "math.ceil": toWhole(Math.ceil),
  "math.floor": toWhole(Math.floor),
  "torch.Size": [
    1,
    1,
    (given) =>
      sequence(
        withArguments("sizes", given, [], (a) => a.ints("sizes")),
        values.Size,
      ),
  ],
  "torch.device": [1, 1, ([name]) => ({ deviceName: deviceNamed(name) })],
  "torch.finfo": [1, 1, floatInfo],
  "torch.no_grad": gradMode("no_grad"),
  "torch.enable_grad": gradMode("grad"),
  "torch.inference_mode": gradMode("inference_mode"),
  "torch.cuda.is_available": [0, 0, () => false],
  "torch.manual_seed": [
    1,
    1,
    ([seed]) => {
      assertSupported(typeof seed === "number", "The playground's seed is a whole number.");
      return namespace("Generator");
    },
  ],
};

export function callBuiltin(
  m: Machine,
  at: Node,
  name: string,
  given: Value[],
  named: values.Keywords,
) {
  const [least, most, run, keywords] = BUILTINS[name];
  const fits =
    least <= given.length && given.length <= most && named.every(([key]) => keywords?.test(key));
  assertSupported(fits, `The playground does not follow “${name}” with these arguments.`);
  return run(given.map(known), { m, at, named, each: (iterable) => iterate(m, at, iterable) });
}
