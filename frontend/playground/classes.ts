/** The program's own classes and dataclasses, and the attributes of their instances. */

import { Raises } from "../engine/layout";
import { demand } from "../engine/views";
import { bind, FIRST_PARAMETER, type Parameter } from "./functions";
import { call } from "./library";
import type { Machine } from "./machine";
import { assignable, isReserved, moduleMethod } from "./modules";
import type { Node } from "./parse";
import { describe } from "./printing";
import { current, known, lineageOf } from "./state";
import { namesIn, ofType } from "./syntax";
import * as values from "./values";
import { assertSupported, Class, Instance, type Keywords, type Value } from "./values";

/** The last four are allowed because all that would call them is set aside. */
export const SPECIAL_METHODS = [
  ...["__init__", "__post_init__", "__call__"],
  ...["__repr__", "__str__", "__len__", "__getitem__"],
];
export const BASES = ["object", "torch.nn.Module"];

/** The name under which a method's scopes hold its class, for `super()`. */
const OWN_CLASS = "own class";
const annotations = new WeakMap<Class, Node[]>();

/** Make a class. `runBody` is called in the scope of its members. */
export function defineClass(m: Machine, node: Node, bases: Value[], runBody: () => void): Class {
  const [given = { global: "object" }, second] = bases.map(known);
  const base = given instanceof Class ? given : undefined;
  const usual = values.isGlobal(given) && BASES.includes(given.global);
  assertSupported(
    second === undefined && (usual || !!base),
    "The playground follows one base: nn.Module, or a class of the program's own.",
  );
  const isModule = base?.isModule ?? describe(given) !== "object";
  const mangled = namesIn(node).find((name) => /^__(?!\w*__$)/.test(name));
  assertSupported(!mangled, `Python renames “${mangled}” inside a class.`);
  const type = new Class(node.parts[1].text, new Map(), isModule, base);
  m.classScopes.add(type.members);
  m.nested([type.members, new Map([[OWN_CLASS, type]]), ...m.enclosingScopes()], runBody);
  for (const name of type.members.keys()) {
    const special = name.startsWith("__")
      ? !SPECIAL_METHODS.includes(name)
      : isModule && isReserved(name);
    assertSupported(!special, `The playground does not follow a class that defines “${name}”.`);
  }
  const statements = ofType(node, "Body")[0].parts.flatMap((part) =>
    part.type === "StatementGroup" ? part.parts : [part],
  );
  annotations.set(
    type,
    statements.filter(
      ({ type, parts }) => type === "AssignStatement" && parts[1].type === "TypeDef",
    ),
  );
  return type;
}

function memberOf(type: Class | undefined, name: string): Value | undefined {
  if (!type) return undefined;
  const { members, base } = known(type) as Class;
  const member = members.get(name);
  const opaque = member instanceof values.Unknown && !member.isData; // it may act as a property does
  assertSupported(!opaque, `The class's “${name}” is not known.`);
  return members.has(name) ? member : memberOf(base, name);
}

/** The type of what `dataclasses.field` returns. No class of the program's can have this name. */
export const FIELD = "dataclasses.Field";
const isFieldRecord = (value: Value | undefined): value is Instance =>
  value instanceof Instance && value.type.name === FIELD;

export function makeDataclass(m: Machine, type: Value, frozen: boolean): Class {
  const plain = type instanceof Class && !type.isModule && !type.members.has("__init__");
  assertSupported(plain, "The playground's dataclass is no module, and has no __init__.");
  const alike = !type.base || (!!type.base.dataFields && type.base.frozen === frozen);
  assertSupported(alike, "The playground's dataclass inherits only from one like it.");
  const fields = new Map(type.base?.dataFields);
  const declarations = (annotations.get(type) ?? []).map(
    ({ parts }) => [parts[0].text, parts] as const,
  );
  for (const [name, annotation] of new Map(declarations).values()) {
    const marked = /ClassVar|InitVar|KW_ONLY/.exec(annotation.text)?.[0];
    assertSupported(!marked, `The playground does not follow “${marked}”.`);
    const declared = memberOf(type, name.text);
    const isField = isFieldRecord(declared);
    const usual = isField
      ? (declared.fields.get("default") ?? declared.fields.get("default_factory") ?? null)
      : declared;
    const isFactory = isField && declared.fields.has("default_factory");
    const mutable = !isFactory && (usual instanceof values.List || usual instanceof values.Dict);
    demand(
      !mutable,
      `The default of “${name.text}” is a list or a dict, which a dataclass refuses.`,
    );
    assertSupported(
      isFactory || !(usual instanceof Instance),
      "A dataclass may refuse an instance as a default.",
    );
    if (isFactory) type.members.delete(name.text);
    else if (isField) type.members.set(name.text, usual);
    fields.set(name.text, isFactory ? declared : usual);
  }
  const stray = [...type.members.values()].some(isFieldRecord);
  demand(!stray, "A field needs an annotation.");
  const parameters = [...fields].map(
    ([name, usual]): Parameter => ({ name, usual, kind: "plain" }),
  );
  const late = parameters.find(
    ({ usual }, at) => usual === undefined && parameters[at - 1]?.usual !== undefined,
  );
  demand(!late, `“${late?.name}” has no default, and follows a field that has one.`);
  const finishes = memberOf(type, "__post_init__") !== undefined;
  type.members.set("__init__", {
    binds: "instance",
    holds: [type, ...parameters.map(({ usual }) => usual ?? null)],
    call([first, ...given], named, at) {
      const self = known(first);
      assertSupported(self instanceof Instance, "The playground needs an instance here.");
      for (const [name, value] of bind(parameters, given, named)) {
        assertSupported(!isProperty(memberOf(self.type, name)), `“${name}” is also a property.`);
        const factory =
          isFieldRecord(value) && value === fields.get(name) && value.fields.get("default_factory");
        self.fields.set(name, factory === false ? value : call(m, at, factory ?? null, [], []));
      }
      if (finishes) call(m, at, attributeOf(m, at, self, "__post_init__"), [], []);
      return null;
    },
  });
  return Object.assign(type, { dataFields: fields, frozen });
}

function bound(m: Machine, at: Node, member: Value, owner: Instance | Class): Value {
  if (!values.isCallable(member) || !member.binds) return member;
  if (owner instanceof Class && member.binds !== "class") {
    assertSupported(member.binds !== "property", "The playground reads a property of an instance.");
    return member;
  }
  const first = member.binds === "class" && owner instanceof Instance ? owner.type : owner;
  const method: values.Callable = {
    holds: [member, first],
    call: (given, named, where) => member.call([first, ...given], named, where),
  };
  return member.binds === "property" ? call(m, at, method, [], []) : method;
}

const isProperty = (member: Value | undefined) =>
  values.isCallable(member) && member.binds === "property";

/** Look up an attribute. It is `undefined` if the playground has no record of it. */
export function findAttribute(m: Machine, at: Node, owner: Instance | Class, name: string) {
  const member = memberOf(owner instanceof Class ? owner : owner.type, name);
  if (owner instanceof Instance && owner.fields.has(name) && !isProperty(member)) {
    return owner.fields.get(name);
  }
  if (member !== undefined) return bound(m, at, member, owner);
  return values.isModule(owner) ? moduleMethod(m, owner, name) : undefined;
}

/** Tell whether Python too lacks an attribute that the playground has no record of. */
export function isSurelyAbsent(owner: Instance | Class, name: string): boolean {
  if (owner instanceof Class || owner.type.partial || name.startsWith("_")) return false;
  return !owner.type.isModule || !(isReserved(name) || /^(forward|extra_repr)$/.test(name));
}

export function attributeOf(m: Machine, at: Node, owner: Instance | Class, name: string): Value {
  const found = findAttribute(m, at, owner, name);
  if (found !== undefined) return found;
  assertSupported(isSurelyAbsent(owner, name), `The playground has no value for “${name}”.`);
  const { fields, type } = owner as Instance;
  const hint = values.didYouMean(name, [...fields.keys()]);
  throw new Raises(`This ${type.name} has no “${name}”.${hint}`);
}

/** Find what runs when an instance is called. */
export function callableOf(m: Machine, at: Node, instance: Instance): Value {
  const own = memberOf(instance.type, "__call__");
  if (own !== undefined) return bound(m, at, own, instance);
  assertSupported(instance.type.isModule, `The playground does not call ${describe(instance)}.`);
  demand(!!instance.buffers, "The module's __init__ has not called super().__init__().");
  const forward = findAttribute(m, at, instance, "forward");
  const isOwn = lineageOf(instance.type).every((type) => !type.partial);
  demand(forward !== undefined || !isOwn, `${instance.type.name} has no method named “forward”.`);
  assertSupported(forward !== undefined, "The playground has no value for “forward”.");
  return forward;
}

export function setAttribute(m: Machine, at: Node, owner: Value, name: string, value: Value): void {
  const plain = owner instanceof Instance && !name.startsWith("__");
  assertSupported(plain, `The playground does not set “${name}” on ${describe(owner)}.`);
  const member = memberOf(owner.type, name);
  assertSupported(!owner.type.isModule || member === undefined, `The class has a “${name}” too.`);
  demand(!isProperty(member), `“${name}” is a property, which cannot be set.`);
  for (const type of lineageOf(owner.type)) {
    const fixed = type.frozen && (type === owner.type || !!type.dataFields?.has(name));
    demand(!fixed, "A frozen dataclass cannot be changed.");
  }
  owner.fields.set(name, owner.type.isModule ? assignable(m, at, owner, name, value) : value);
}

export function instantiate(m: Machine, at: Node, type: Class, given: Value[], named: Keywords) {
  const self = new Instance(type);
  const init = findAttribute(m, at, self, "__init__");
  if (init === undefined)
    demand(!given.length && !named.length, `${type.name} takes no arguments.`);
  else {
    const result = current(call(m, at, init, given, named));
    demand(result === null || result instanceof values.Unknown, "__init__ must return None.");
  }
  return self;
}

/** Return what `super()` does: the attributes of the instance, as the base class has them. */
export function superOf(m: Machine, at: Node, given: Value[]): Value {
  const type = known(m.scopes.find((scope) => scope.has(OWN_CLASS))?.get(OWN_CLASS) ?? null);
  const [locals] = m.scopes;
  const self = known(locals.get(locals.get(FIRST_PARAMETER) as string) ?? null);
  const usual =
    given.length === 0 || (given.length === 2 && given[0] === type && given[1] === self);
  assertSupported(
    usual &&
      type instanceof Class &&
      self instanceof Instance &&
      lineageOf(self.type).includes(type),
    "The playground follows super() in a method, for its own class and instance.",
  );
  const proxy = new Instance(new Class("super", new Map(), false, undefined, true));
  proxy.fields.set("__self__", self);
  proxy.fields.set(
    "__init__",
    (type.isModule && moduleMethod(m, self, "__init__")) || {
      holds: [],
      call(more, named) {
        demand(!more.length && !named.length, "object.__init__ takes no arguments.");
        return null;
      },
    },
  );
  const bases = lineageOf(type.base).reverse();
  for (const [name, member = null] of bases.flatMap((base) => [...base.members])) {
    if (isProperty(member) || member instanceof values.Unknown) proxy.fields.delete(name);
    else proxy.fields.set(name, bound(m, at, member, self));
  }
  return proxy;
}
