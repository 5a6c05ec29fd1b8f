/** The program's own functions: their parameters, and matching a call's arguments to them. */

import { demand } from "../engine/views";
import { evaluate } from "./expressions";
import type { Machine } from "./machine";
import { items, type Node, subtree } from "./parse";
import { boundNames, ofType } from "./syntax";
import * as values from "./values";
import { assertSupported, type Keywords, type Names, type Value } from "./values";

export interface Parameter {
  name: string;
  kind: "plain" | "keyword only" | "*" | "**";
  usual?: Value;
}

/** Give each parameter its value, or raise as Python does. */
export function bind(parameters: Parameter[], given: Value[], named: Keywords): Names {
  const ofKind = (kind: string) => parameters.filter((parameter) => parameter.kind === kind);
  const [plain, [rest], [others]] = ["plain", "*", "**"].map(ofKind);
  const found: Names = new Map(
    plain.slice(0, given.length).map(({ name }, at) => [name, given[at]]),
  );
  const most = `It takes at most ${plain.length} unnamed arguments, not ${given.length}.`;
  demand(!!rest || given.length <= plain.length, most);
  const spare = new values.Dict();
  for (const [name, value] of named) {
    const declared = parameters.some((each) => each.name === name && !each.kind.startsWith("*"));
    demand(declared || !!others, `It has no parameter “${name}”.`);
    demand(!found.has(name), `“${name}” is given twice.`);
    (declared ? found : spare).set(name, value);
  }
  if (rest) found.set(rest.name, given.slice(plain.length));
  if (others) found.set(others.name, spare);
  for (const { name, usual } of parameters.filter((each) => !found.has(each.name))) {
    demand(usual !== undefined, `“${name}” is missing.`);
    found.set(name, usual);
  }
  return found;
}

/** Refuse an annotation that could do anything. Others are not evaluated, as from Python 3.14. */
export function checkAnnotations(node: Node): void {
  const calls = (part: Node) => subtree(part).some(({ type }) => type === "CallExpression");
  assertSupported(!ofType(node, "TypeDef").some(calls), "Python reads that call as a type.");
}

function parametersOf(m: Machine, list: Node): Parameter[] {
  checkAnnotations(list);
  const parameters: Parameter[] = [];
  let kind: Parameter["kind"] = "plain";
  const parts = list.parts.filter((part) => !/^([()]|TypeDef)$/.test(part.type));
  for (const [first, second, usual] of items(parts)) {
    if (first.type === "VariableName") {
      const late = kind === "plain" && !usual && parameters.at(-1)?.usual !== undefined;
      demand(!late, `“${first.text}” has no default, and follows a parameter that has one.`);
      parameters.push({ name: first.text, kind, usual: usual && evaluate(m, usual) });
    } else {
      assertSupported(first.text !== "/", "The playground does not follow “/” among parameters.");
      if (second) parameters.push({ name: second.text, kind: first.text as "*" | "**" });
      kind = "keyword only";
    }
  }
  const names = new Set(parameters.map(({ name }) => name));
  demand(names.size === parameters.length, "Two parameters have one name.");
  return parameters;
}

/** The key under which a function's scope holds the name of its first parameter, for `super()`. */
export const FIRST_PARAMETER = "first parameter";

/** Make a function from a `def` or a `lambda`. `run` is called in the scope of its arguments. */
export function closure(m: Machine, node: Node, run: (body: Node) => Value): values.Callable {
  const body = node.parts[node.parts.length - 1];
  const unusual = subtree(node).find(({ type }) =>
    /^(yield|global|nonlocal|async|TypeParam)$/.test(type),
  );
  assertSupported(!unusual, `The playground does not follow “${unusual?.text}”.`);
  checkAnnotations(node);
  const parameters = ofType(node, "ParamList").flatMap((list) => parametersOf(m, list));
  const scopes = m.enclosingScopes();
  const locals = [...parameters.map(({ name }) => name), ...boundNames(body)];
  const unset = (): Names => new Map(locals.map((name) => [name, undefined]));
  return {
    binds: "instance",
    holds: [
      { node, scopes: [unset(), ...scopes] },
      ...parameters.map(({ usual }) => usual ?? null),
    ],
    call(given, named) {
      const scope = new Map([...unset(), ...bind(parameters, given, named)]);
      scope.set(FIRST_PARAMETER, parameters[0]?.kind === "plain" ? parameters[0].name : null);
      return m.nested([scope, ...scopes], () => run(body));
    },
  };
}
