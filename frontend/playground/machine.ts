/** The state of a running program: its names, and the record of what each statement did. */

import { numel } from "../engine/layout";
import type { Tensor } from "../engine/tensor";
import type { Outcome } from "./operations";
import type { Node, Span } from "./parse";
import { stateOf } from "./state";
import {
  assertSupported,
  type Code,
  checkedInt,
  type Names,
  Pair,
  sequence,
  type Value,
} from "./values";

const MAX_STEPS = 200;
const MAX_ENTRIES = 1000;
const MAX_RANK = 16;
const MAX_EVALUATIONS = 100_000;
const MAX_NESTING = 12;

export interface Step {
  kind: "new" | "view" | "copy" | "write";
  node: Node;
  code: string;
  /** The part of the program that it can depend on. */
  sourcePrefix: string;
  result: Tensor;
  source?: Tensor;
  /** Why it copied, if it did. */
  why?: string;
}

/** A statement that did not finish: torch or Python raises there, or the playground cannot tell. */
export interface Fault {
  kind: "raises" | "unfollowed";
  message: string;
  culprit: Span;
  node?: Node;
}

export type Entry = Step | Fault | { kind: "printed" | "note"; message: string; call?: string };

export const isStep = (entry: Entry): entry is Step => "result" in entry;
export const isFault = (entry: Entry): entry is Fault => "culprit" in entry;

/** Ends the whole run: it is past a limit, or any later line may have changed its meaning. */
export class Halt extends Error {}

/** A parameter is registered by the module that it is assigned to. */
export type Marked = Tensor & { isParameter?: boolean; detached?: boolean };

/** Find the part of a chain that one node adds, such as ".view(2, 3)". */
export function ownSpan(node: Node): Span {
  const [of] = node.parts;
  if (node.type === "CallExpression" && of.type === "MemberExpression") {
    return { start: ownSpan(of).start, end: node.end };
  }
  const named = (part: Node): boolean =>
    part.type === "VariableName" ||
    (/^[\w.]+$/.test(part.text) && /^(self|torch)\./.test(part.text));
  const isLink = node.type === "MemberExpression" && !named(of);
  return isLink ? { start: node.parts[1].start, end: node.end } : node;
}

export class Machine {
  readonly entries: Entry[] = [];
  /** From the innermost scope to the program's own. */
  scopes: Names[] = [new Map()];
  /** The scopes of class bodies, which the functions inside them do not see. */
  readonly classScopes = new WeakSet<Names>();
  /** The tensors that an unknown value may be, or be a view of. */
  readonly exposed = new Set<Tensor>();
  /** The program's own code that an unknown value may run. */
  readonly escaped = new Set<Code>();
  mode: "grad" | "no_grad" | "inference_mode" = "grad";
  /** Whether the innermost running statement has been reported as set aside. */
  reported = false;
  /** The top-level statement that is running: its end, and where its entries begin. */
  statement = { end: 0, firstEntry: 0 };
  private nesting = 0;
  private evaluations = 0;
  private steps = 0;

  constructor(readonly source: string) {}

  lineOf({ start }: Span): number {
    return this.source.slice(0, start).split("\n").length;
  }

  countEvaluation(): void {
    if (++this.evaluations > MAX_EVALUATIONS || this.entries.length > MAX_ENTRIES) {
      throw new Halt("The program runs too long for the playground.");
    }
  }

  /** List the scopes that a function or a comprehension sees, if it is made now. */
  enclosingScopes(): Names[] {
    return this.scopes.filter((scope) => !this.classScopes.has(scope));
  }

  /** Run a function's body or a loop's. */
  nested<T>(scopes: Names[], body: () => T): T {
    assertSupported(
      this.nesting < MAX_NESTING,
      `Calls and loops may be nested ${MAX_NESTING} deep.`,
    );
    const outer = this.scopes;
    [this.scopes, this.nesting] = [scopes, this.nesting + 1];
    try {
      return body();
    } finally {
      [this.scopes, this.nesting] = [outer, this.nesting - 1];
    }
  }

  /** Record why the running statement is set aside. Only its first reason is kept. */
  report(message: string, culprit: Span): void {
    const same = (entry: Entry) => isFault(entry) && entry.culprit.start === culprit.start;
    const repeated = this.reported || this.entries.slice(this.statement.firstEntry).some(same);
    if (!repeated) this.entries.push({ kind: "unfollowed", message, culprit });
    this.reported = true;
  }

  /** Record an operation's outcome as a step, or as one step for each piece. */
  step(node: Node, outcome: Outcome | Outcome[], inputs: Tensor[] = []): Value {
    const states = inputs.map(stateOf);
    const requiresGrad = this.mode === "grad" && states.some((state) => state.requiresGrad);
    assertSupported(
      !requiresGrad || !states.some((state) => state.madeForInference),
      "autograd may refuse a tensor that was made under inference_mode.",
    );
    const several = Array.isArray(outcome);
    const results = (several ? outcome : [outcome]).map((piece, at) => {
      const result = this.record(node, piece, inputs[0], several ? `[${at}]` : "");
      const state = stateOf(result);
      if (states.includes(state)) state.guardedViews ||= several || this.mode !== "grad";
      else {
        state.requiresGrad ||= requiresGrad && result.dtype.includes("float");
        state.madeForInference = this.mode === "inference_mode";
      }
      return result;
    });
    if (!several) return results[0];
    return sequence(results, outcome.some((piece) => "fresh" in piece) ? Pair : Array);
  }

  record(node: Node, outcome: Outcome, from?: Tensor, piece = "", as?: Step["kind"]): Tensor {
    if (++this.steps > MAX_STEPS) throw new Halt(`A program may have ${MAX_STEPS} steps.`);
    let made: Pick<Step, "kind" | "result" | "source" | "why">;
    if ("fresh" in outcome) made = { kind: "new", result: outcome.fresh };
    else if ("copy" in outcome) {
      made = { kind: "copy", result: outcome.copy, source: from, why: outcome.why };
    } else {
      const view = { ...from, ...outcome, isParameter: false } as Marked;
      made = { kind: as ?? "view", result: outcome === from ? from : view, source: from };
    }
    const { shape, stride, offset } = made.result;
    assertSupported(shape.length <= MAX_RANK, `The playground stops at rank ${MAX_RANK}.`);
    [numel(shape), offset, ...stride].forEach(checkedInt);
    const { start, end } = ownSpan(node);
    const code =
      this.source
        .slice(start, end)
        .trim()
        .replace(/\s*\n\s*/g, " ") + piece;
    const sourcePrefix = this.source.slice(0, this.nesting ? this.statement.end : end);
    this.entries.push({ ...made, node, code, sourcePrefix });
    return made.result;
  }
}
