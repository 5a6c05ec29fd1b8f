/**
 * Run statements. One that is not followed is recorded, all that it might have changed is lost, and
 * the rest go on. One that raises ends the top-level statement that it is in.
 */

import { demand } from "../engine/views";
import { modeOf } from "./builtins";
import { defineClass, setAttribute } from "./classes";
import { extend, isTrue, iterate, setItem } from "./containers";
import * as expressions from "./expressions";
import { evaluate, evaluateList, unpack } from "./expressions";
import { checkAnnotations, closure } from "./functions";
import { attempt, haltIfRulesChange, isUnfollowed, skip } from "./invalidation";
import { attribute, call, globalNamed } from "./library";
import type { Machine } from "./machine";
import { items, type Node, separated } from "./parse";
import { current, known, whollyKnown } from "./state";
import { jumpsOut, ofType } from "./syntax";
import * as values from "./values";
import { assertSupported, isTensor, Unknown, Unsupported, type Value } from "./values";
import { assignItem, requireGrad, updateInPlace } from "./writes";

/** Pasted code gives these their fields without making them first. */
const IMPLICIT_OBJECTS = ["self", "config"];

export const namespace = (name: string) =>
  new values.Instance(new values.Class(name, new Map(), false, undefined, true));

/** Unwinds to the call or the loop that it leaves. */
export class Jump {
  constructor(
    readonly kind: string,
    readonly value: Value = null,
  ) {}
}

/** Run a statement. It throws `Unsupported` if it is set aside and may jump out of its block. */
export function runStatement(m: Machine, node: Node): Value | undefined {
  const outer = m.reported;
  m.reported = false;
  try {
    if (node.unparsed) {
      m.report(node.unparsed.reason, node.unparsed.culprit ?? node);
      if (node.unparsed.isOutput) return undefined;
      throw new Unsupported();
    }
    const execute = values.ownEntry(STATEMENTS, node.type);
    assertSupported(
      !!execute,
      `The playground does not follow “${node.parts[0]?.text ?? node.text}”.`,
    );
    return execute(m, node);
  } catch (error) {
    if (!isUnfollowed(error)) throw error;
    m.report(error.message, node);
    skip(m, node);
    if (jumpsOut(node)) throw error;
  } finally {
    m.reported ||= outer;
  }
}

function runAll(m: Machine, { parts }: Node): Value | undefined {
  const statements = parts.filter((part) => part.text !== ":" && part.text !== ";");
  return statements.map((statement) => runStatement(m, statement)).at(-1);
}

function ownerOf(m: Machine, { parts: [base] }: Node): Value {
  if (IMPLICIT_OBJECTS.includes(base.text) && !m.scopes.some((scope) => scope.has(base.text))) {
    m.scopes[m.scopes.length - 1].set(base.text, namespace(base.text));
  }
  return evaluate(m, base);
}

function store(m: Machine, at: Node, target: Node, [given, key]: Value[], value: Value): void {
  const isItem = target.parts[1].text !== ".";
  if (values.isGlobal(given) || (given instanceof Unknown && given.name)) {
    haltIfRulesChange(`${values.isGlobal(given) ? given.global : given.name}.${key} =`);
  }
  const risk = isItem ? "writes values" : "anything";
  attempt(m, at, [[given, key, value], risk, isTensor(given)], () => {
    const owner = known(given);
    if (isTensor(owner) && isItem) assignItem(m, at, owner, whollyKnown(key), known(value));
    else if (isItem) setItem(owner, known(key), value);
    else if (isTensor(owner) && key === "requires_grad") requireGrad(m, owner, value);
    else setAttribute(m, target, owner, key as string, current(value));
    return null;
  });
}

function assignTo(m: Machine, at: Node, targets: Node[], value: Value): void {
  unpack(m, targets, value, (target, share) =>
    store(m, at, target, [ownerOf(m, target), expressions.keyOf(m, target)], share),
  );
}

function assign(m: Machine, node: Node): void {
  checkAnnotations(node);
  const sides = separated(
    node.parts.filter((part) => part.type !== "TypeDef"),
    "=",
  );
  if (sides.length < 2) {
    assertSupported(node.parts[0].type === "VariableName", "The playground annotates only a name.");
    return;
  }
  const value = evaluateList(m, sides.pop() as Node[]);
  for (const side of sides) assignTo(m, node, side, value);
}

function update(m: Machine, node: Node): void {
  const [target, { type, text }, ...right] = node.parts;
  const single = type === "UpdateOp" && /^(VariableName|MemberExpression)$/.test(target.type);
  assertSupported(single, "That cannot be assigned to.");
  const place = target.parts.length
    ? [ownerOf(m, target), expressions.keyOf(m, target)]
    : undefined;
  const given = place ? expressions.readMember(m, target, place[0], place[1]) : evaluate(m, target);
  const [operator, value] = [text.slice(0, -1), evaluateList(m, right)];
  const result = attempt(m, node, [[given, value], "writes values"], () => {
    const old = known(given);
    if (isTensor(old) && operator !== "@")
      return updateInPlace(m, node, operator, old, known(value));
    if (!(old instanceof values.List))
      return expressions.applyOperator(m, node, operator, old, value);
    const plain = operator === "+" && Array.isArray(value);
    assertSupported(plain, `The playground does not follow this “${text}”.`);
    extend(old, [...iterate(m, node, value)]);
    return old;
  });
  if (place) store(m, node, target, place, result);
  else m.scopes[0].set(target.text, result);
}

/** Names from these serve annotations, so they are set aside only where they are used as values. */
const FOR_ANNOTATIONS = /^(typing|collections\.abc|__future__)(\.|$)/;

function importNames(m: Machine, node: Node): void {
  const at = node.parts.findIndex((part) => part.type === "import");
  const joined = (parts: Node[]) => parts.map((part) => part.text).join("");
  const prefix = at ? `${joined(node.parts.slice(1, at))}.` : "";
  for (const run of items(node.parts.slice(at + 1).filter((part) => !/^[()]$/.test(part.text)))) {
    if (run[0].text === "*") haltIfRulesChange("import *");
    const [path, alias] = separated(run, "as");
    const full = prefix + joined(path);
    const imported = FOR_ANNOTATIONS.test(full)
      ? new Unknown(m.lineOf(node))
      : globalNamed(m, node, full);
    const whole = alias || at || path.length === 1;
    m.scopes[0].set((alias ?? path)[0].text, whole ? imported : globalNamed(m, node, path[0].text));
  }
}

function branch(m: Machine, { parts }: Node): Value | undefined {
  const bare = parts.some(({ type }, at) => type === "elif" && parts[at + 1].type === "Body");
  assertSupported(!bare, "This is not valid Python: “elif” needs a condition.");
  for (const [at, part] of parts.entries()) {
    const taken = () => parts[at - 1].type === "else" || isTrue(evaluate(m, parts[at - 1]));
    if (part.type === "Body" && taken()) return void runAll(m, part);
  }
}

/** Run a loop's body after each turn of `turns`, and then its `else`, unless it breaks. */
function loop(m: Machine, node: Node, turns: Iterable<unknown>): undefined {
  const [body, otherwise] = ofType(node, "Body");
  for (const _ of turns) {
    m.countEvaluation();
    try {
      m.nested(m.scopes, () => runAll(m, body));
    } catch (signal) {
      if (!(signal instanceof Jump) || signal.kind === "return") throw signal;
      if (signal.kind === "break") return;
    }
  }
  if (otherwise) runAll(m, otherwise);
}

function* forTurns(m: Machine, node: Node) {
  assertSupported(node.parts[0].type === "for", "The playground does not follow “async”.");
  const header = node.parts.slice(1, node.parts.indexOf(ofType(node, "Body")[0]));
  const [targets, source] = separated(header, "in");
  for (const value of iterate(m, source[0], evaluateList(m, source))) {
    yield assignTo(m, node, targets, value);
  }
}

function* whileTurns(m: Machine, node: Node) {
  while (isTrue(evaluate(m, node.parts[1]))) yield;
}

function define(m: Machine, node: Node): Value {
  return closure(m, node, (body) => {
    try {
      runAll(m, body);
      return null;
    } catch (signal) {
      if (isUnfollowed(signal)) return skip(m, body);
      if (!(signal instanceof Jump)) throw signal;
      assertSupported(signal.kind === "return", `“${signal.kind}” is outside a loop.`);
      return signal.value;
    }
  });
}

function definitionOf(m: Machine, node: Node): Value {
  if (node.type === "FunctionDefinition") return define(m, node);
  const [bases, named] = ofType(node, "ArgList").map((list) =>
    expressions.argumentsOf(m, list),
  )[0] ?? [[], []];
  const plain = !named.length && !ofType(node, "TypeParamList").length;
  assertSupported(plain, "The playground follows a class with at most a base in its brackets.");
  return defineClass(m, node, bases, () => runAll(m, ofType(node, "Body")[0]));
}

function decoratorOf(m: Machine, node: Node): Value {
  const [first, ...path] = ofType(node, "VariableName");
  let value = evaluate(m, first);
  for (const { text } of path) value = attribute(m, node, value, text);
  const [list] = ofType(node, "ArgList");
  return list ? call(m, node, value, ...expressions.argumentsOf(m, list)) : value;
}

function defineName(m: Machine, node: Node): undefined {
  const definition = node.type === "DecoratedStatement" ? node.parts[node.parts.length - 1] : node;
  const decorators = ofType(node, "Decorator").map((at) => ({ at, apply: decoratorOf(m, at) }));
  let value = definitionOf(m, definition);
  for (const { at, apply } of decorators.reverse()) value = call(m, at, apply, [value], []);
  m.scopes[0].set(ofType(definition, "VariableName")[0].text, value);
}

function within(m: Machine, node: Node): Value | undefined {
  const [first, manager, body] = node.parts;
  const plain = first.type === "with" && node.parts.length === 3;
  assertSupported(plain, "The playground follows “with” on one thing, and without “as”.");
  const run = modeOf(evaluate(m, manager));
  assertSupported(!!run, "The playground cannot tell what this does to the code inside it.");
  return run(m, () => runAll(m, body));
}

/** Raise the program's own error. Its message is not evaluated, so what that could change is lost. */
function fail(m: Machine, node: Node, message: string): never {
  for (const part of node.parts.slice(node.type === "AssertStatement" ? 3 : 1)) skip(m, part);
  demand(false, message);
}

function check(m: Machine, node: Node): undefined {
  const claim = evaluate(m, node.parts[1]);
  const holds = attempt(m, node, [[claim], "reads"], () => isTrue(claim));
  if (holds === false) fail(m, node, "The assertion fails.");
}

function jump(m: Machine, { parts: [word, ...result] }: Node): never {
  throw new Jump(word.text, result.length ? evaluateList(m, result) : null);
}

/** The kinds of statement that are followed, by the grammar's names. Any other is set aside. */
export const STATEMENTS: Record<string, (m: Machine, node: Node) => Value | undefined> = {
  ExpressionStatement: (m, { parts }) =>
    parts.length === 1 && parts[0].type === "String" ? undefined : evaluateList(m, parts),
  StatementGroup: runAll,
  ReturnStatement: jump,
  BreakStatement: jump,
  ContinueStatement: jump,
  RaiseStatement: (m, node) => fail(m, node, "The program raises an error of its own here."),
  AssertStatement: check,
  PassStatement: () => undefined,
  AssignStatement: (m, node) => void assign(m, node),
  UpdateStatement: (m, node) => void update(m, node),
  ImportStatement: (m, node) => void importNames(m, node),
  IfStatement: branch,
  ForStatement: (m, node) => loop(m, node, forTurns(m, node)),
  WhileStatement: (m, node) => loop(m, node, whileTurns(m, node)),
  WithStatement: within,
  FunctionDefinition: defineName,
  ClassDefinition: defineName,
  DecoratedStatement: defineName,
};
