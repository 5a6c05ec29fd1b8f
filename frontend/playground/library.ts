/** Calls and attributes: which of the tables a name belongs to, and the step that it makes. */

import { Raises } from "../engine/layout";
import type { Tensor } from "../engine/tensor";
import { demand, permute } from "../engine/views";
import { type Arguments, dtypeNamed, withArguments } from "./arguments";
import { BUILTINS, callBuiltin } from "./builtins";
import { attributeOf, BASES, callableOf, instantiate } from "./classes";
import { COMPUTATIONS, where } from "./computations";
import { containerMethod } from "./containers";
import { riskOfFunction, riskOfName } from "./effects";
import { FACTORIES, NEW_METHODS } from "./factories";
import { FUNCTIONAL } from "./functional";
import { attempt, haltIfRulesChange } from "./invalidation";
import { LAYERS } from "./layers";
import { type Machine, ownSpan } from "./machine";
import * as operations from "./operations";
import { ATTRIBUTES, METHODS, type Outcome, PROPERTIES, QUERIES } from "./operations";
import type { Node } from "./parse";
import { describe } from "./printing";
import { current, known, tensorsIn, whollyKnown } from "./state";
import * as values from "./values";
import {
  assertSupported,
  isTensor,
  type Keywords,
  ownEntry,
  Unknown,
  Unsupported,
  type Value,
} from "./values";
import { activatedInPlace, INITIALISERS, requireGrad, WRITES, writeBy } from "./writes";

const TENSOR_METHODS = { ...METHODS, ...COMPUTATIONS, ...NEW_METHODS };
const UNPREDICTABLE_LAYOUTS: Record<string, string> = {
  scaled_dot_product_attention:
    "Its result's layout depends on the kernel that torch picks. Write (q @ k.mT * q.size(-1) ** -0.5).softmax(-1) @ v.",
  einsum:
    "Its result's layout depends on the order that torch picks. Write it with “@”, sum and permute.",
};
const CONSTANTS: Record<string, Value> = {
  "math.inf": { float: Infinity },
  "torch.inf": { float: Infinity },
  "math.pi": { float: Math.PI },
  "torch.pi": { float: Math.PI },
};
const MODULES =
  "torch torch.nn torch.nn.functional torch.nn.init torch.cuda math dataclasses types";
const FORMATS = ["torch.contiguous_format", "torch.channels_last", "torch.preserve_format"];

/** What a program may use without importing it. */
export function prelude(name: string): Value | undefined {
  if (name === "__name__") return "__main__";
  const modules = { torch: "torch", nn: "torch.nn", F: "torch.nn.functional", math: "math" };
  const full = ownEntry({ ...modules, dataclass: "dataclasses.dataclass" }, name);
  const builtin = Object.hasOwn(BUILTINS, name) || name === "object";
  return full || builtin ? { global: full ?? name } : undefined;
}

function whyNotKnown(name: string, others: string[], full = name): string {
  const hint = values.didYouMean(name, others);
  return ownEntry(UNPREDICTABLE_LAYOUTS, name) ?? `The playground does not know “${full}”.${hint}`;
}

type Run = (m: Machine, at: Node, given: Value[], named: Keywords) => Value;

/** Make a library function of a table's row. Its arguments must be known through and through. */
function stepping(signature: string, operation: (a: Arguments) => Outcome | Outcome[]): Run {
  return (m, at, given, named) => {
    let [source, requiresGrad]: [Value | undefined, boolean] = [undefined, false];
    const outcome = withArguments(signature, given, named, (a) => {
      [source, requiresGrad] = [a.peek("input"), a.flag("requires_grad")];
      return operation(a);
    });
    const inputs = tensorsIn([source ?? null, ...given, ...named.map(([, value]) => value)]);
    if (requiresGrad) requireGrad(m, (outcome as { fresh: Tensor }).fresh, true);
    return m.step(at, outcome, inputs);
  };
}

/** Follow an einsum that only reorders axes. */
function einsum(m: Machine, at: Node, given: Value[], named: Keywords): Value {
  const [equation, x] = given;
  const [from, to = "", more] = String(equation).replaceAll(" ", "").split("->");
  const order = [...to].map((label) => from.indexOf(label));
  const usesEachAxisOnce = String(order.toSorted()) === String([...Array(from.length).keys()]);
  const plain =
    given.length === 2 && !named.length && typeof equation === "string" && more === undefined;
  const reorders = plain && /^[a-z]+$/i.test(from) && usesEachAxisOnce;
  assertSupported(reorders && isTensor(x), UNPREDICTABLE_LAYOUTS.einsum);
  return m.step(at, permute(x, order), [x]);
}

function tabulateFunctions(): Record<string, Run> {
  const table: Record<string, Run> = {
    "torch.einsum": einsum,
    "torch.where": stepping("condition input other", (a) =>
      where(a.tensor("condition"), a.operand("input"), a.operand("other")),
    ),
  };
  const withInput = (module: string, rows: typeof METHODS) => {
    for (const [name, [signature, run]] of Object.entries(rows)) {
      table[`${module}.${name}`] = stepping(`input ${signature}`, (a) => run(a.tensor("input"), a));
    }
  };
  withInput("torch", { ...METHODS, ...COMPUTATIONS, ...operations.FUNCTION_FORMS });
  withInput("torch.nn.functional", FUNCTIONAL);
  for (const name of ["relu", "silu"]) {
    const [full, run] = [`torch.nn.functional.${name}`, FUNCTIONAL[name][1]];
    table[full] = (m, at, given, named) =>
      withArguments("input inplace?", given, named, (a) => {
        const x = a.tensor("input");
        return a.flag("inplace")
          ? writeBy(m, at, x, a, activatedInPlace(run))
          : m.step(at, run(x, a), [x]);
      });
  }
  for (const name of operations.METHOD_ONLY) delete table[`torch.${name}`];
  for (const name of ["cat", "concat", "concatenate", "stack"]) {
    table[`torch.${name}`] = stepping("tensors dim?", (a) => operations.join(name, a));
  }
  for (const [name, [signature, make]] of Object.entries(FACTORIES)) {
    table[`torch.${name}`] = stepping(signature, (a) => ({ fresh: make(a) }));
  }
  for (const [name, [signature, check]] of Object.entries(INITIALISERS)) {
    table[`torch.nn.init.${name}`] = (m, at, given, named) =>
      withArguments(`= tensor ${signature}`, given, named, (a) =>
        writeBy(m, at, a.tensor("tensor"), a, check, "no_grad"),
      );
  }
  return table;
}

/** The tables' modules import one another, so what is made from them waits until it is needed. */
function lazy<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => {
    made ??= make();
    return made;
  };
}

const functions = lazy(tabulateFunctions);

export const isTorchFunction = (name: string) => Object.hasOwn(functions(), name);

/** List the full name of every library function and class that is followed. */
export const libraryNames = () => [
  ...Object.keys({ ...BUILTINS, ...functions() }),
  ...Object.keys(LAYERS).map((name) => `torch.nn.${name}`),
];

const globals = lazy(() => [
  ...MODULES.split(" "),
  ...FORMATS,
  ...BASES,
  "torch.Tensor",
  ...libraryNames(),
]);

export function globalNamed(m: Machine, at: Node, name: string): Value {
  const dtype = name.startsWith("torch.") && dtypeNamed({ global: name });
  if (dtype) return { global: `torch.${dtype}` };
  const others = globals();
  if (others.includes(name)) return { global: name };
  if (Object.hasOwn(CONSTANTS, name)) return CONSTANTS[name];
  haltIfRulesChange(name);
  const [, module = "", last] = name.match(/^(.*\.)?(.*)$/) as string[];
  const isMethod = module === "torch." && operations.METHOD_ONLY.includes(last);
  const neighbours = others.flatMap((other) =>
    other.startsWith(module) ? other.slice(module.length) : [],
  );
  m.report(
    isMethod
      ? `torch has no function “${last}”. Write x.${last}(...).`
      : whyNotKnown(last, neighbours, name),
    ownSpan(at),
  );
  return new Unknown(m.lineOf(at), false, name);
}

function callMethod(
  m: Machine,
  at: Node,
  x: Tensor,
  name: string,
  given: Value[],
  named: Keywords,
) {
  const [query, write] = [ownEntry(QUERIES, name), ownEntry(WRITES, name)];
  if (query) return withArguments(query[0], given, named, (a) => query[1](x, a));
  if (write) return withArguments(write[0], given, named, (a) => writeBy(m, at, x, a, write[1]));
  if (name === "requires_grad_") {
    return requireGrad(
      m,
      x,
      withArguments("requires_grad?", given, named, (a) => a.flag("requires_grad", true)),
    );
  }
  const method = ownEntry(TENSOR_METHODS, name);
  if (!method) throw new Unsupported(whyNotKnown(name, METHOD_NAMES));
  const outcome = withArguments(method[0], given, named, (a) => method[1](x, a));
  return m.step(at, outcome, tensorsIn([x, ...given, ...named.map(([, value]) => value)]));
}

export const METHOD_NAMES = [
  ...Object.keys({ ...TENSOR_METHODS, ...QUERIES, ...WRITES }),
  "requires_grad_",
];

const isTensorProperty = (name: string) => Object.hasOwn({ ...ATTRIBUTES, ...PROPERTIES }, name);

const allKnown = (given: Value[], named: Keywords): [Value[], Keywords] => [
  given.map(whollyKnown),
  named.map(([name, value]) => [name, whollyKnown(value)]),
];
const operandsOf = (given: Value[], named: Keywords) => [
  ...given,
  ...named.map(([, value]) => value),
];

/** Bind a method to a tensor, or to something that is not known. */
function tensorMethod(m: Machine, owner: Tensor | Unknown, name: string): Value {
  return {
    holds: [owner],
    call(given, named, at) {
      const risk = riskOfName(name, [], named);
      const borrows = isTensor(owner) || risk === "reads";
      return attempt(m, at, [[owner, ...operandsOf(given, named)], risk, borrows], () =>
        callMethod(m, at, known(owner) as Tensor, name, ...allKnown(given, named)),
      );
    },
  };
}

function plainAttribute(m: Machine, at: Node, owner: Value, name: string): Value | undefined {
  if (owner instanceof values.Instance || owner instanceof values.Class)
    return attributeOf(m, at, owner, name);
  if (isTensor(owner)) {
    const property = ownEntry(PROPERTIES, name);
    return property ? m.step(at, property(owner), [owner]) : ownEntry(ATTRIBUTES, name)?.(owner);
  }
  if (owner instanceof values.Pair) {
    const isOfTensor = METHOD_NAMES.includes(name) || isTensorProperty(name);
    demand(
      !isOfTensor,
      `That is a pair of tensors, which has no “${name}”. Take its .values or its .indices.`,
    );
    return owner[["values", "indices"].indexOf(name)];
  }
  if (values.isDevice(owner) && name === "type") return owner.deviceName.split(":")[0];
  demand(owner !== null || name.startsWith("_"), `It is None, which has no “${name}”.`);
  return containerMethod(m, owner, name);
}

/** Look up `owner.name`. With `called`, a method that is not known is set aside only when it is called. */
export function attribute(m: Machine, at: Node, given: Value, name: string, called = false): Value {
  const owner = current(given);
  if (values.isGlobal(owner)) return globalNamed(m, at, `${owner.global}.${name}`);
  if (owner instanceof Unknown && owner.name) return globalNamed(m, at, `${owner.name}.${name}`);
  haltIfRulesChange(`.${name}`);
  if (
    (isTensor(owner) || owner instanceof Unknown) &&
    (called ? !isTensorProperty(name) : METHOD_NAMES.includes(name))
  ) {
    return tensorMethod(m, owner, name);
  }
  // Pasted code may ask `self` for a field that it was never given. That changes nothing.
  const isLoose = owner instanceof values.Instance && owner.type.partial && !owner.type.isModule;
  const operands = isLoose && owner.type.name !== "super" && !name.startsWith("_") ? [] : [owner];
  return attempt(m, at, [operands, "reads"], () => {
    const found = plainAttribute(m, at, known(owner), name);
    if (found !== undefined) return found;
    throw new Unsupported(
      whyNotKnown(name, isTensor(owner) ? [...METHOD_NAMES, ...Object.keys(ATTRIBUTES)] : []),
    );
  });
}

function callGlobal(m: Machine, at: Node, name: string, given: Value[], named: Keywords): Value {
  const operands = operandsOf(given, named);
  if (Object.hasOwn(BUILTINS, name)) {
    // Printing a container does not keep it.
    return attempt(m, at, [operands, "reads", name === "print"], () =>
      callBuiltin(m, at, name, given, named),
    );
  }
  const risk = riskOfFunction(name, given, named);
  return attempt(m, at, [operands, risk, risk !== "anything"], () => {
    const layer = name.replace(/^torch\.nn\./, "");
    if (Object.hasOwn(LAYERS, layer)) return LAYERS[layer](m, at, given, named);
    const run = ownEntry(functions(), name);
    assertSupported(!!run, `The playground does not know “${name}”.`);
    return run(m, at, ...allKnown(given, named));
  });
}

export function call(m: Machine, at: Node, target: Value, given: Value[], named: Keywords): Value {
  const callee = current(target);
  if (values.isGlobal(callee)) return callGlobal(m, at, callee.global, given, named);
  if (callee instanceof Unknown && callee.name) return callGlobal(m, at, callee.name, given, named);
  return attempt(m, at, [[target, ...operandsOf(given, named)], "anything"], () => {
    if (values.isCallable(callee) && (callee.binds ?? "instance") === "instance") {
      return callee.call(given, named, at);
    }
    if (callee instanceof values.Class) return instantiate(m, at, callee, given, named);
    if (callee instanceof values.Instance)
      return call(m, at, callableOf(m, at, callee), given, named);
    throw new Raises(`That is ${describe(known(callee))}, which cannot be called.`);
  });
}
