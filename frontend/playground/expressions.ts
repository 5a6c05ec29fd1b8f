/** The value of an expression. Each tensor that it makes on the way is a step. */

import { Raises } from "../engine/layout";
import { demand } from "../engine/views";
import { withArguments } from "./arguments";
import { binary, COMPUTATIONS, OPERATORS } from "./computations";
import { isTrue, itemOf, iterate, setItem, sliceOf } from "./containers";
import { closure } from "./functions";
import { attempt, haltIfRulesChange, isUnfollowed, skip } from "./invalidation";
import { attribute, call, prelude } from "./library";
import { formatted, number, stringOf } from "./literals";
import { type Machine, ownSpan } from "./machine";
import { childrenOf } from "./modules";
import { bracketed, items, type Node, separated, subtree } from "./parse";
import { operate } from "./python";
import { current, known, tensorsIn, whollyKnown } from "./state";
import { subscript } from "./subscripts";
import * as values from "./values";
import { assertSupported, isTensor, List, sequence, Unknown, type Value } from "./values";

/** The innermost expression at which each error arose. */
export const culprits = new WeakMap<Error, Node>();

export function evaluate(m: Machine, node: Node): Value {
  m.countEvaluation();
  try {
    const compute = values.ownEntry(EXPRESSIONS, node.type);
    assertSupported(!!compute, `The playground does not follow ${nameOf(node)}.`);
    const value = current(compute(m, node));
    if (value instanceof Unknown) {
      const name = /^[\w.]+$/.test(node.text) ? `“${node.text}”, which` : "a value that";
      m.report(`It needs ${name} is not known after line ${value.line}.`, ownSpan(node));
    }
    return value;
  } catch (error) {
    if (error instanceof Raises && !culprits.has(error)) culprits.set(error, node);
    if (!isUnfollowed(error)) throw error;
    m.report(error.message, ownSpan(node));
    return skip(m, node);
  }
}

function nameOf({ type }: Node): string {
  if (type === "TooDeep") return "what is nested this deep";
  return `this ${type.replace(/\B[A-Z]/g, " $&").toLowerCase()}`;
}

/** Evaluate one expression, or several with commas between them as a tuple, brackets or no. */
export function evaluateList(m: Machine, parts: Node[]): Value {
  if (parts.length === 1) return evaluate(m, parts[0]);
  const isTuple = parts.some((part) => part.text === ",");
  assertSupported(isTuple, "This is not valid Python: “*” needs a tuple around it.");
  return spread(m, items(parts));
}

function spread(m: Machine, runs: Node[][], type?: typeof List): Value[] {
  const found = runs.flatMap(([first, starred]) =>
    starred ? [...iterate(m, starred, evaluate(m, starred))] : [evaluate(m, first)],
  );
  return sequence(found, type);
}

export function lookUp(m: Machine, at: Node, name: string): Value {
  const scope = m.scopes.find((each) => each.has(name));
  const found = scope ? scope.get(name) : prelude(name);
  if (found !== undefined) return found;
  demand(!scope, `“${name}” is assigned in this function, and has no value in it yet.`);
  haltIfRulesChange(name);
  const hint =
    values.didYouMean(
      name,
      m.scopes.flatMap((each) => [...each.keys()]),
    ) ||
    " Give it one above. If it is a function of Python's or of a library's, the playground does not know it.";
  m.report(`“${name}” has not been given a value.${hint}`, at);
  return new Unknown(m.lineOf(at));
}

type Store = (target: Node, value: Value) => void;

/** Give each name in `parts` its share of the value. `store` takes any target but a name. */
export function unpack(m: Machine, parts: Node[], value: Value, store?: Store): void {
  const [only] = parts;
  if (parts.length === 1 && only.type === "VariableName") m.scopes[0].set(only.text, value);
  else if (parts.length === 1 && only.type === "MemberExpression" && store) store(only, value);
  else if (parts.length === 1 && only.type === "ParenthesizedExpression") {
    unpack(m, bracketed(only), value, store);
  } else {
    const several = parts.some((part) => part.text === ",");
    assertSupported(several || /^(Tuple|Array)E/.test(only.type), "That cannot be assigned to.");
    const targets = items(several ? parts : bracketed(only));
    const shares = sharesOf(m, { ...only, end: parts[parts.length - 1].end }, targets, value);
    for (const [at, target] of targets.entries()) unpack(m, target.slice(-1), shares[at], store);
  }
}

function sharesOf(m: Machine, at: Node, targets: Node[][], value: Value): Value[] {
  const stars = targets.filter((target) => target.length > 1);
  assertSupported(stars.length < 2, "This is not valid Python: only one name may have a “*”.");
  const shares = attempt(m, at, [[value], "reads"], () => {
    const given: Value[] = [];
    for (const each of iterate(m, at, value)) {
      given.push(each);
      if (value instanceof values.Lazy && !stars.length && given.length > targets.length) break;
    }
    const spare = given.length - (targets.length - 1); // the items that a starred target takes
    const fits = stars.length ? spare >= 0 : given.length === targets.length;
    demand(fits, `The left side takes ${targets.length} items, and the right has ${given.length}.`);
    const star = targets.indexOf(stars[0]);
    if (star >= 0) given.splice(star, spare, sequence(given.slice(star, star + spare), List));
    return given;
  });
  return Array.isArray(shares) ? shares : targets.map(() => shares);
}

/** Make the generator of `element for x in xs if test`. Like Python, it evaluates `xs` at once. */
function generator(m: Machine, node: Node, parts: Node[], element: (parts: Node[]) => Value) {
  const start = parts.findIndex((part) => part.type === "for");
  const unusual =
    parts.find((part) => /^(async|\*\*?)$/.test(part.text)) ??
    subtree(node).find(({ text }) => text === ":=");
  assertSupported(!unusual, `The playground does not follow “${unusual?.text}” here.`);
  const scopes: values.Names[] = [new Map(), ...m.enclosingScopes()];
  const inside = <T>(run: () => T) => m.nested(scopes, run);
  const sourceOf = (clauses: Node[]) =>
    clauses[clauses.findIndex((part) => part.type === "in") + 1];
  const outermost = evaluate(m, sourceOf(parts));
  const first = iterate(m, sourceOf(parts), outermost);

  function* run(clauses: Node[], ready?: Iterable<Value>): Generator<Value> {
    if (!clauses.length) yield inside(() => element(parts.slice(0, start)));
    else if (clauses[0].type === "if") {
      if (inside(() => isTrue(evaluate(m, clauses[1])))) yield* run(clauses.slice(2));
    } else {
      const source = sourceOf(clauses);
      const at = clauses.indexOf(source);
      for (const value of ready ??
        iterate(
          m,
          source,
          inside(() => evaluate(m, source)),
        )) {
        m.countEvaluation();
        inside(() => unpack(m, clauses.slice(1, at - 1), value));
        yield* run(clauses.slice(at + 1));
      }
    }
  }
  const source = run(parts.slice(start), first);
  return new values.Lazy(() => source, [{ node, scopes }, outermost]);
}

const comprehension = (m: Machine, node: Node) =>
  generator(m, node, bracketed(node), ([element]) => evaluate(m, element));

function entriesIn(m: Machine, node: Node): [Value, Value][] {
  const dict = known(evaluate(m, node));
  assertSupported(dict instanceof values.Dict, "The playground unpacks only a dict by “**”.");
  return [...dict];
}

function dictOf(entries: Iterable<Value>): Value {
  const dict = new values.Dict();
  for (const [key, value] of entries as Iterable<Value[]>) setItem(dict, key, value);
  return dict;
}

const entry = (m: Machine, [key, , value]: Node[]) => [evaluate(m, key), evaluate(m, value)];

export function argumentsOf(m: Machine, list: Node): [Value[], values.Keywords] {
  const runs = items(bracketed(list));
  if (list.parts.some((part) => part.type === "for")) {
    const bare =
      list.parts[2].type === "for" &&
      list.parts.findLastIndex((part) => part.text === ",") <
        list.parts.findLastIndex((part) => part.type === "in");
    assertSupported(bare, "This is not valid Python: the generator needs brackets of its own.");
    return [[comprehension(m, list)], []];
  }
  const isNamed = ([first, second]: Node[]) => first.text === "**" || second?.type === "AssignOp";
  const late = runs.some((run, at) => at > 0 && !isNamed(run) && isNamed(runs[at - 1]));
  assertSupported(!late, "The playground needs the named arguments after the others.");
  assertSupported(
    !list.parts.some(({ text }) => text === ":="),
    "The playground does not follow “:=”.",
  );
  const given = spread(
    m,
    runs.filter((run) => !isNamed(run)),
  );
  const named: values.Keywords = [];
  for (const [first, second, value] of runs.filter(isNamed)) {
    for (const [name, each] of value ? [[first.text, evaluate(m, value)]] : entriesIn(m, second)) {
      demand(typeof name === "string", "The name of an argument must be a string.");
      demand(!named.some(([other]) => other === name), `“${name}” is given twice.`);
      named.push([name, each]);
    }
  }
  return [given, named];
}

function evaluateCall(m: Machine, node: Node): Value {
  const [head, list] = node.parts;
  // An unknown method is marked together with its arguments.
  const isMethod = head.type === "MemberExpression" && head.parts[1].text === ".";
  const callee = isMethod
    ? attribute(m, node, evaluate(m, head.parts[0]), head.parts[2].text, true)
    : evaluate(m, head);
  return call(m, node, callee, ...argumentsOf(m, list));
}

/** Evaluate what follows the dot of a member, or stands in its brackets. */
export function keyOf(m: Machine, { parts }: Node): Value {
  return parts[1].text === "." ? parts[2].text : evaluateList(m, bracketed(parts[1]));
}

export function readMember(m: Machine, node: Node, given: Value, key: Value): Value {
  if (node.parts[1].text === ".") return attribute(m, node, given, key as string);
  const borrows = isTensor(given) || given instanceof Unknown;
  return attempt(m, node, [[given, key], "reads", borrows], () => {
    const owner = known(given);
    if (isTensor(owner)) {
      const index = whollyKnown(key);
      return m.step(node, subscript(owner, index), [owner, ...tensorsIn(index)]);
    }
    const children = typeof key === "number" && childrenOf(owner);
    const isModuleDict =
      values.isModule(owner) && owner.type.partial && owner.type.name === "ModuleDict";
    if (isModuleDict && values.isModule(owner.fields.get(key as string))) {
      return owner.fields.get(key as string) as Value;
    }
    return itemOf(children || owner, known(key));
  });
}

function slice(m: Machine, node: Node): Value {
  const bounds = separated(node.parts, ":").map(([part]) => (part ? evaluate(m, part) : null));
  return attempt(m, node, [bounds, "reads"], () => {
    demand(!bounds.some(values.isFloat), "A slice takes whole numbers. To divide, use “//”.");
    return sliceOf(bounds);
  });
}

export function applyOperator(m: Machine, at: Node, operator: string, x: Value, y: Value): Value {
  const tests = operator.startsWith("is"); // which runs no code, and keeps neither side
  return attempt(m, at, [tests ? [] : [x, y], "reads"], () => {
    const [a, b] = [known(x), known(y)];
    const method = values.ownEntry(OPERATORS, operator);
    if (!method || !(isTensor(a) || isTensor(b))) return operate(operator, a, b);
    const plain = [a, b].every((each) => isTensor(each) || values.numberIn(each) !== undefined);
    assertSupported(plain, "The playground combines a tensor only with a tensor or a number.");
    return m.step(at, binary(method, a, b), tensorsIn([a, b]));
  });
}

const operatorOf = ({ parts }: Node) =>
  parts
    .slice(1, -1)
    .map((part) => part.text)
    .join(" ");
const compares = (node: Node) =>
  node.type === "BinaryExpression" && /^([<>]=?|[=!]=|(not )?in|is( not)?)$/.test(operatorOf(node));

/** Return the result with its right operand, which `a < b < c` needs again unless it ends early. */
function evaluateBinary(m: Machine, node: Node): [result: Value, right?: Value] {
  const [left, right] = [node.parts[0], node.parts[node.parts.length - 1]];
  const chained = compares(node) && compares(left);
  const [earlier, a] = chained ? evaluateBinary(m, left) : [true, evaluate(m, left)];
  if (a === undefined || !isTrue(earlier)) return [earlier];
  const b = evaluate(m, right);
  return [applyOperator(m, node, operatorOf(node), a, b), b];
}

function unary(m: Machine, node: Node): Value {
  const [operator, given] = [node.parts[0].text, evaluate(m, node.parts[1])];
  return attempt(m, node, [[given], "reads"], () => {
    const x = known(given);
    if (isTensor(x)) {
      const [, run] = COMPUTATIONS[{ "~": "bitwise_not", "-": "neg" }[operator] ?? "positive"];
      return m.step(
        node,
        withArguments("", [], [], (a) => run(x, a)),
        [x],
      );
    }
    const plain = operator !== "~" && values.numberIn(x) !== undefined;
    assertSupported(plain, `The playground does not follow this “${operator}”.`);
    return operate("*", operator === "-" ? -1 : 1, x);
  });
}

function logic(m: Machine, parts: Node[]): Value {
  for (const word of ["or", "and"]) {
    const at = parts.findIndex((part) => part.type === word);
    if (at < 0) continue;
    const first = logic(m, parts.slice(0, at));
    return isTrue(first) === (word === "or") ? first : logic(m, parts.slice(at + 1));
  }
  return parts.length > 1 ? !isTrue(logic(m, parts.slice(1))) : evaluate(m, parts[0]);
}

function text(m: Machine, node: Node): Value {
  const fields = node.parts.filter((part) => part.type === "FormatReplacement");
  const pieces: Value[] = fields.map((field) => {
    const value = evaluate(m, field.parts[1]);
    return attempt(m, field, [[value], "reads", true], () => formatted(field, known(value)));
  });
  const missing = pieces.find((piece) => piece instanceof Unknown);
  return missing ?? stringOf(node, fields, pieces as string[]);
}

/** The kinds of expression that are followed, by the grammar's names. Any other is set aside. */
export const EXPRESSIONS: Record<string, (m: Machine, node: Node) => Value> = {
  Number: (_, node) => number(node.text),
  Boolean: (_, node) => node.text === "True",
  None: () => null,
  Ellipsis: () => ({ global: "Ellipsis" }),
  String: text,
  FormatString: text,
  ContinuedString: (m, { parts }) => parts.map((part) => known(text(m, part))).join(""),
  VariableName: (m, node) => lookUp(m, node, node.text),
  ParenthesizedExpression: (m, node) => evaluateList(m, bracketed(node)),
  TupleExpression: (m, node) => spread(m, items(bracketed(node))),
  ArrayExpression: (m, node) => spread(m, items(bracketed(node)), List),
  DictionaryExpression: (m, node) =>
    dictOf(
      items(bracketed(node)).flatMap((run) =>
        run.length > 2 ? [entry(m, run)] : entriesIn(m, run[1]),
      ),
    ),
  ComprehensionExpression: comprehension,
  ArrayComprehensionExpression: (m, node) =>
    sequence(iterate(m, node, comprehension(m, node)), List),
  DictionaryComprehensionExpression: (m, node) =>
    dictOf(
      iterate(
        m,
        node,
        generator(m, node, bracketed(node), (parts) => entry(m, parts)),
      ),
    ),
  ConditionalExpression: (m, { parts }) =>
    evaluate(m, isTrue(evaluate(m, parts[2])) ? parts[0] : parts[4]),
  LambdaExpression: (m, node) => closure(m, node, (body) => evaluate(m, body)),
  Slice: slice,
  Logic: (m, node) => logic(m, node.parts),
  UnaryExpression: unary,
  BinaryExpression: (m, node) => evaluateBinary(m, node)[0],
  MemberExpression: (m, node) => readMember(m, node, evaluate(m, node.parts[0]), keyOf(m, node)),
  CallExpression: evaluateCall,
};
