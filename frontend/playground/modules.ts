/** What nn.Module adds to an instance: registered attributes, training mode, and conversion. */

import type { Tensor } from "../engine/tensor";
import { demand } from "../engine/views";
import { type Arguments, withArguments } from "./arguments";
import { isFloating } from "./dtypes";
import { expose } from "./invalidation";
import { call } from "./library";
import { type Machine, type Marked, ownSpan } from "./machine";
import { convert, destination } from "./operations";
import type { Node } from "./parse";
import { current, known, lineageOf, spoil, stateOf } from "./state";
import * as values from "./values";
import { assertSupported, type Instance, isModule, isTensor, Unknown, type Value } from "./values";

const RESERVED = new RegExp(
  `^(${[
    "T_destination add_module apply bfloat16 buffers call_super_init children compile cpu cuda",
    "double dump_patches eval float half ipu modules mtia parameters share_memory to to_empty",
    "train training type xpu zero_grad requires_grad_ named_\\w+ register_\\w+ \\w*state_dict\\w*",
    "[gs]et_(buffer|extra_state|parameter|submodule) _\\w*hook\\w* _(apply|buffers|get_name)",
    "_(modules|named_members|parameters|slow_forward|version|replicate_for_data_parallel)",
    "_\\w*call_impl _non_persistent_buffers_set",
  ]
    .join(" ")
    .replaceAll(" ", "|")})$`,
);

/** Tell whether nn.Module itself uses this name, other than for a subclass to fill in. */
export const isReserved = (name: string) => RESERVED.test(name);

const isParameter = (value: Value | undefined) =>
  isTensor(value) && !!(value as Marked).isParameter;

export function asParameter(x: Tensor, requiresGrad = true): Marked {
  if (requiresGrad) Object.assign(stateOf(x), { requiresGrad, leaf: true });
  return { ...x, isParameter: true, detached: false };
}

/** List the modules of a Sequential or a ModuleList. */
export function childrenOf(value: Value): Value[] | undefined {
  const lists =
    isModule(value) && value.type.partial && /^(Sequential|ModuleList)$/.test(value.type.name);
  if (!lists) return undefined;
  return [...value.fields].flatMap(([name, child]) => (/^\d+$/.test(name) ? [child as Value] : []));
}

/** The attributes that are registered as parameters or modules. They stay so when they hold None. */
const registered = new WeakMap<Instance, Map<string, string>>();

function roleOf(value: Value | undefined): string | undefined {
  if (isModule(value)) return "a module";
  return isParameter(value) ? "an nn.Parameter" : undefined;
}

/** Check an assignment to a module's attribute, and return what the attribute then holds. */
export function assignable(m: Machine, at: Node, module: Instance, name: string, value: Value) {
  const old = module.fields.get(name);
  const settable = name === "training" ? typeof value === "boolean" : !isReserved(name);
  assertSupported(
    settable &&
      (!module.type.partial || (old !== undefined && /^(weight|bias|training|p)$/.test(name))),
    `The playground does not set “${name}” on this module.`,
  );
  const roles = registered.get(module) ?? new Map<string, string>();
  registered.set(module, roles);
  const [before, after] = [roles.get(name) ?? roleOf(old), roleOf(value)];
  demand(!after || !!module.buffers, `Call super().__init__() before assigning ${after}.`);
  if (old instanceof Unknown) {
    m.report(`“${name}” is not known after line ${old.line}, and may refuse this.`, ownSpan(at));
    return expose(m, at, [value], "reads");
  }
  if (value instanceof Unknown) return value;
  const isBuffer = !!module.buffers?.has(name);
  assertSupported(
    !after || (!isBuffer && (!before || before === after)),
    `The playground does not turn “${name}” into ${after}.`,
  );
  demand(
    !before || !!after || value === null,
    `“${name}” is ${before}, and takes only that or None.`,
  );
  demand(
    !isBuffer || isTensor(value) || value === null,
    `The buffer “${name}” takes only a tensor.`,
  );
  if (before) roles.set(name, before);
  else if (after && !module.type.partial) module.fields.delete(name); // it is listed from when it is registered
  return value;
}

interface Tree {
  /** Each comes after those inside it. */
  modules: Instance[];
  /** The attributes that may be modules or parameters. */
  unknowns: Value[];
}

function treeOf(root: Instance, tree: Tree = { modules: [], unknowns: [] }): Tree {
  demand(!!root.buffers, "The module's __init__ has not called super().__init__().");
  for (const field of root.fields.values()) {
    const now = current(field as Value);
    if (isModule(now)) treeOf(now, tree);
    else if (now instanceof Unknown) tree.unknowns.push(field as Value);
  }
  tree.modules.push(root);
  return tree;
}

interface Context {
  m: Machine;
  at: Node;
  module: Instance;
}

/** Set aside what a method does to the parts of a module that are not known. */
function passOver({ m, at }: Context, unknowns: Value[], risk: values.Risk): void {
  if (!unknowns.length) return;
  m.report("A part of this module is not known. The others are followed.", ownSpan(at));
  expose(m, at, unknowns, risk);
}

function train(context: Context, training: boolean): Value {
  const { modules, unknowns } = treeOf(context.module);
  for (const module of modules) module.fields.set("training", training);
  passOver(context, unknowns, "reads");
  return context.module;
}

function convertAll(context: Context, dtype?: string, device?: string): Value {
  demand(!dtype || isFloating(dtype), "A module converts only to a floating dtype.");
  const { modules, unknowns } = treeOf(context.module);
  const replaced = new Map<Tensor, Tensor>();
  for (const { fields, buffers } of new Set(modules)) {
    for (const [name, field = null] of fields) {
      const x = current(field);
      if (!isTensor(x) || !(isParameter(x) || buffers?.has(name))) continue;
      const outcome = convert(x, isFloating(x.dtype) ? dtype : x.dtype, device);
      if (!("copy" in outcome)) continue;
      stateOf(outcome.copy).requiresGrad = stateOf(x).requiresGrad;
      stateOf(outcome.copy).madeForInference = context.m.mode === "inference_mode";
      if (isParameter(x) && !replaced.has(field as Tensor)) {
        replaced.set(field as Tensor, asParameter(outcome.copy));
      }
      fields.set(name, replaced.get(field as Tensor) ?? outcome.copy);
    }
  }
  // torch changes a parameter in place, so its other names would show the change too.
  for (const old of replaced.keys()) spoil(old, new Unknown(context.m.lineOf(context.at), true));
  passOver(context, unknowns, dtype || device !== "cpu" ? "anything" : "reads");
  return context.module;
}

function parameters({ m, at, module }: Context): Value {
  const { unknowns } = treeOf(module);
  const own = (each: Instance) => [...each.fields.values()].filter(isParameter) as Tensor[];
  const inOrder = (each: Instance): Tensor[] => [
    ...own(each),
    ...[...each.fields.values()].filter(isModule).flatMap(inOrder),
  ];
  const found = [...new Set(inOrder(module))];
  const unclear = new Set(found.map(stateOf)).size < found.length;
  if (unknowns.length || unclear) {
    m.report("The playground cannot list this module's parameters.", ownSpan(at));
    return expose(m, at, [...found, ...unknowns], "reads");
  }
  const source = found.values();
  return new values.Lazy(() => source, found);
}

function registerBuffer({ module }: Context, a: Arguments): Value {
  const name = a.text("name");
  const x = a.take("tensor") as Value;
  a.flag("persistent");
  demand(!!module.buffers, "Call super().__init__() before register_buffer.");
  const taken = module.fields.has(name) && !module.buffers.has(name);
  const inClass = lineageOf(module.type).some(({ members }) => members.has(name));
  const shadowed = inClass || isReserved(name) || /^(forward|extra_repr|__.*)$/.test(name);
  const plain = /^[a-z_]\w*$/i.test(name) && !shadowed && !isParameter(x);
  assertSupported(plain, `The playground does not register “${name}”.`);
  demand(!taken, `The module already has an attribute “${name}”.`);
  demand(isTensor(x) || x === null || x instanceof Unknown, "A buffer must be a tensor or None.");
  module.buffers.add(name);
  module.fields.set(name, x);
  return null;
}

function apply(context: Context, a: Arguments): Value {
  const { m, at, module } = context;
  const visitor = a.take("fn") as Value;
  const { modules, unknowns } = treeOf(module);
  const plain = !unknowns.length && new Set(modules).size === modules.length;
  assertSupported(plain, "The playground cannot list the modules inside this one.");
  for (const each of modules) call(m, at, visitor, [each], []);
  const after = treeOf(known(module) as Instance).modules;
  const same = after.length === modules.length && after.every((each, k) => each === modules[k]);
  assertSupported(same, "The function changes which modules there are.");
  return module;
}

export function initialise(module: Instance): null {
  assertSupported(!module.buffers, "The playground follows one call of Module.__init__.");
  module.buffers = new Set();
  module.fields.set("training", true);
  return null;
}

export const MODULE_METHODS: values.Table<(context: Context, a: Arguments) => Value> = {
  __init__: ["", ({ module }) => initialise(module)],
  register_buffer: ["name tensor persistent?", registerBuffer],
  train: ["mode?", (context, a) => train(context, a.flag("mode", true))],
  eval: ["", (context) => train(context, false)],
  to: ["device? dtype?", (context, a) => convertAll(context, ...destination(a))],
  cpu: ["", (context) => convertAll(context, undefined, "cpu")],
  cuda: ["", (context) => convertAll(context, undefined, "cuda")],
  half: ["", (context) => convertAll(context, "float16")],
  bfloat16: ["", (context) => convertAll(context, "bfloat16")],
  float: ["", (context) => convertAll(context, "float32")],
  double: ["", (context) => convertAll(context, "float64")],
  parameters: ["", parameters],
  apply: ["fn", apply],
};

export function moduleMethod(m: Machine, module: Instance, name: string): Value | undefined {
  const method = values.ownEntry(MODULE_METHODS, name);
  if (!method) return undefined;
  return {
    holds: [module],
    call: (given, named, at) =>
      withArguments(method[0], given, named, (a) =>
        method[1]({ m, at, module: known(module) as Instance }, a),
      ),
  };
}
