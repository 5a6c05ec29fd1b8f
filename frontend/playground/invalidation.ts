/**
 * Set aside what the playground does not model. Its result is an `Unknown`, and so is everything
 * that it could have changed. Every operation runs inside `attempt`, and every piece of syntax
 * falls back on `skip`.
 */

import { Raises } from "../engine/layout";
import { CHANGES_THE_RULES, onlyReads } from "./effects";
import { Halt, type Machine, ownSpan } from "./machine";
import { type Node, subtree } from "./parse";
import { current, forgetValues, spoil, stateOf } from "./state";
import { boundNames, defersCode, namesIn, targetsIn } from "./syntax";
import * as values from "./values";
import { type Code, isCode, isTensor, type Risk, Unknown, type Value } from "./values";

type Held = Value | Code | undefined;

/** Tell whether an error means that the playground cannot tell, as when its own stack runs out. */
export const isUnfollowed = (error: unknown): error is RangeError =>
  error instanceof RangeError
    ? !(error instanceof Raises)
    : (error as Error).name === "InternalError"; // Firefox's name for it

export function haltIfRulesChange(name: string): void {
  if (CHANGES_THE_RULES.test(name)) throw new Halt(`“${name}” can change what any line means.`);
}

function haltIfCodeChangesRules(code: Node): void {
  for (const { type, text, unparsed } of subtree(code)) {
    if (type === "PropertyName") haltIfRulesChange(`.${text}`);
    if (type === "VariableName") haltIfRulesChange(text);
    if (type === "ImportStatement" && text.endsWith("*")) haltIfRulesChange("import *");
    if (unparsed || type === "TooDeep") text.match(/\.?\w+/g)?.forEach(haltIfRulesChange);
  }
}

function valuesNamedIn({ node, scopes }: Code): Held[] {
  return namesIn(node).map((name) => scopes.find((scope) => scope.has(name))?.get(name));
}

function heldBy(value: Held): Held[] {
  if (Array.isArray(value)) return [...value];
  if (value instanceof values.Dict) return [...value.values()];
  if (value instanceof values.Lazy || values.isCallable(value)) return value.holds;
  if (value instanceof values.Instance) return [value.type, ...value.fields.values()];
  if (value instanceof values.Class) return [value.base, ...value.members.values()];
  return isCode(value) ? valuesNamedIn(value) : [];
}

function reachableFrom(m: Machine, roots: Held[]): Held[] {
  const found = new Set(roots);
  for (const value of found) {
    m.countEvaluation();
    for (const held of heldBy(value)) if (typeof held === "object") found.add(held);
  }
  return [...found];
}

const isMutable = (value: Held): boolean =>
  [values.List, values.Dict, values.Instance, values.Class].some((type) => value instanceof type);

/** Tell whether torch can be given this without any other code running, or a container changing. */
function isData(value: Held, listsToo: boolean): boolean {
  if (isCode(value) || values.isCallable(value)) return false;
  const now = current(value ?? null);
  if (now instanceof Unknown) return now.isData;
  return (
    !isMutable(now) || (listsToo && (now instanceof values.List || now instanceof values.Dict))
  );
}

/** Lose what a piece of code could change by name, if it ran. */
function loseNamesSetBy(m: Machine, code: Code, marker: Unknown): void {
  m.escaped.add(code);
  const nodes = subtree(code.node);
  haltIfCodeChangesRules(code.node);
  for (const node of nodes.filter(({ type }) => type === "ScopeStatement")) {
    for (const name of namesIn(node)) {
      const holders = code.scopes.filter((scope) => scope.has(name));
      for (const scope of [...holders, ...code.scopes.slice(-1)]) scope.set(name, marker);
    }
  }
  for (const { type, text } of nodes.flatMap(targetsIn)) {
    const [root] = text.split(/\W/);
    const owner = code.scopes.find((scope) => scope.has(root))?.get(root);
    const ofLibrary = values.isGlobal(owner) || (!owner && /^(torch|nn|F|math)$/.test(root));
    if (type === "MemberExpression" && ofLibrary) haltIfRulesChange(`${text} =`);
  }
}

/**
 * Lose what an operation that is not followed could change, and return its result. `borrows` says
 * that it neither keeps nor changes a list that it is given, as is true of torch's functions.
 */
export function expose(m: Machine, at: Node, operands: Held[], risk: Risk, borrows = false) {
  const given = reachableFrom(m, operands);
  const contained = risk !== "anything" && given.every((value) => isData(value, borrows));
  const marker = new Unknown(m.lineOf(at), contained);
  const throughUnknown = given.some((x) => !isCode(x) && current(x ?? null) instanceof Unknown);
  const aliases = throughUnknown ? [...m.exposed] : [];
  for (const value of given) {
    if (isTensor(value)) m.exposed.add(value);
    if (value instanceof values.Lazy) spoil(value, marker);
  }
  if (contained && risk === "reads") return marker;

  for (const x of [...given, ...aliases].filter(isTensor)) {
    const state = stateOf(x);
    forgetValues(x);
    state.requiresGrad ||= x.dtype.includes("float");
    if (state.guardedViews && state.requiresGrad) spoil(x, marker);
  }
  // Even `backward` can run the program's own code, if it was given some as a hook.
  const changed = reachableFrom(m, [...m.escaped, ...(contained ? [] : [...given, ...aliases])]);
  const runsCode = changed.some(isCode);
  const anything = new Unknown(marker.line);
  for (const value of runsCode ? [...changed, ...m.exposed] : changed) {
    if (isCode(value)) loseNamesSetBy(m, value, anything);
    else if (value instanceof Unknown) haltIfRulesChange(value.name ?? "");
    else if (isTensor(value)) spoil(value, new Unknown(marker.line, true));
    else if (isMutable(value) || value instanceof values.Lazy) spoil(value as object, anything);
  }
  return marker;
}

/** Run one operation on these operands, or set it aside if the playground cannot tell. */
export function attempt(
  m: Machine,
  at: Node,
  [operands, risk, borrows]: [operands: Held[], risk: Risk, borrows?: boolean],
  operation: () => Value,
): Value {
  try {
    return operation();
  } catch (error) {
    if (!isUnfollowed(error)) throw error;
    m.report(error.message, ownSpan(at));
    return expose(m, at, operands, risk, borrows);
  }
}

/** Lose all that some code could change, in place of running it, and return its result. */
export function skip(m: Machine, node: Node): Unknown {
  haltIfCodeChangesRules(node);
  // In a class's body, a method does not see the names that the body itself does.
  const codes = [m.scopes, m.enclosingScopes()].map((scopes) => ({ node, scopes }));
  const marker = onlyReads(node)
    ? expose(m, node, codes.flatMap(valuesNamedIn), "reads")
    : expose(m, node, codes, "anything");
  // Unless it makes a function, it has run its course, and cannot run again.
  if (!defersCode(node)) for (const code of codes) m.escaped.delete(code);
  for (const name of boundNames(node)) m.scopes[0].set(name, marker);
  return marker;
}
