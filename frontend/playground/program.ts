/** Run a program, and keep a record of each tensor that it makes and each statement that fails. */

import { Raises } from "../engine/layout";
import { culprits, lookUp } from "./expressions";
import { expose, isUnfollowed } from "./invalidation";
import { call } from "./library";
import { type Entry, Halt, Machine, ownSpan } from "./machine";
import { items, type Node, parse, type Span, subtree } from "./parse";
import { Jump, namespace, runStatement } from "./statements";
import { boundNames } from "./syntax";
import { Class, isCallable, type Value } from "./values";

const MAX_CHARACTERS = 8000;

export interface Run {
  entries: Entry[];
  /** The value of the last line. */
  value?: Value;
}

/** Run a top-level statement as a notebook runs a cell: if it raises, the next one still runs. */
function runCell(m: Machine, node: Node, end: number, body: () => Value | undefined) {
  m.statement = { end, firstEntry: m.entries.length };
  m.reported = false;
  try {
    return body();
  } catch (error) {
    if (error instanceof Jump) return error.value; // the end of a body that was pasted without its `def`
    if (isUnfollowed(error)) return undefined; // it has been reported
    if (!(error instanceof Raises)) throw error;
    const at = culprits.get(error) ?? node;
    m.entries.push({ kind: "raises", message: error.message, culprit: ownSpan(at), node: at });
    // Python leaves a name as it was, but later lines were written for its new value.
    const [names] = m.scopes;
    for (const name of boundNames(node)) names.set(name, expose(m, at, [names.get(name)], "reads"));
  }
}

/**
 * Call a function that nothing calls. A pasted `def forward(self, x)` is run on the program's own
 * `self` and `x`.
 */
function callIfUnused(m: Machine, definition: Node, all: Node[]): undefined {
  const name = definition.parts.find((part) => part.type === "VariableName")?.text ?? "";
  const uses = all.filter((node) => node.type === "VariableName" && node.text === name);
  const callee = m.scopes[0].get(name);
  if (uses.length > 1 || !(isCallable(callee) || callee instanceof Class)) return;
  const list = definition.parts.find((part) => part.type === "ParamList")?.parts.slice(1, -1);
  const declared = items(list?.filter((part) => part.type !== "TypeDef") ?? []);
  const needed = declared.filter((run) => run.length === 1 && /^\w/.test(run[0].text));
  const names = needed.map(([{ text }]) => text);
  const missing = names.filter((each) => each !== "self" && !m.scopes[0].has(each));
  if (!list || missing.length) {
    const advice = list ? `give ${missing.join(" and ")} a value above it` : "make one and call it";
    m.entries.push({ kind: "note", message: `Nothing calls ${name}. To follow it, ${advice}.` });
    return;
  }
  const made = `${name}(${names.join(", ")})`;
  m.entries.push({ kind: "note", message: `Nothing calls ${name}, so: ${made}.`, call: made });
  if (!m.scopes[0].has("self")) m.scopes[0].set("self", namespace("self"));
  call(
    m,
    definition,
    callee,
    names.map((each) => lookUp(m, definition, each)),
    [],
  );
}

/** Run a program. `afterEach` is called when a top-level statement has run. */
export function run(source: string, afterEach?: (m: Machine) => void): Run {
  const m = new Machine(source);
  let [value, running]: [Value | undefined, Span] = [undefined, { start: 0, end: 0 }];
  try {
    if (source.length > MAX_CHARACTERS) {
      throw new Halt(`A program may have ${MAX_CHARACTERS} characters.`);
    }
    const statements = parse(source);
    for (const statement of statements) {
      running = statement;
      value = runCell(m, statement, statement.end, () => runStatement(m, statement));
      afterEach?.(m);
    }
    const all = statements.flatMap(subtree);
    for (const statement of statements) {
      running = statement;
      const inner = statement.type === "DecoratedStatement" ? statement.parts.at(-1) : statement;
      if (!inner?.type.endsWith("Definition")) continue;
      runCell(m, inner, source.length, () => callIfUnused(m, inner, all));
    }
  } catch (error) {
    if (!(error instanceof Halt)) throw error;
    const message = `${error.message} The rest was not followed.`;
    m.entries.push({ kind: "unfollowed", message, culprit: running });
    value = undefined;
  }
  return { entries: m.entries, value };
}
