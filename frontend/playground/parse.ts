/** Lezer's Python grammar gives the tree. Nothing is ever evaluated as JavaScript. */

import type { SyntaxNode } from "@lezer/common";
import { parser } from "@lezer/python";

const MAX_SYNTAX_ERRORS = 20;
const MAX_DEPTH = 150;

export interface Span {
  start: number;
  end: number;
}

/** `type` is the grammar's name for it. Keywords, brackets and commas are among the `parts`. */
export interface Node extends Span {
  type: string;
  text: string;
  parts: Node[];
  unparsed?: Unparsed;
}

/** Lines that are kept from the grammar. In the tree, an "Unparsed" statement stands for them. */
interface Unparsed extends Span {
  reason: string;
  culprit?: Span;
  /** Whether it is what a pasted session printed, and so no code at all. */
  isOutput?: boolean;
}

const subtrees = new WeakMap<Node, Node[]>();

/** List a node and all those under it. */
export function subtree(node: Node): Node[] {
  const nodes = subtrees.get(node) ?? [node, ...node.parts.flatMap(subtree)];
  subtrees.set(node, nodes);
  return nodes;
}

/** Split parts at each separator, as into a call's arguments. */
export function separated(parts: Node[], separator = ","): Node[][] {
  const runs: Node[][] = [[]];
  for (const part of parts) {
    if (part.text === separator) runs.push([]);
    else runs[runs.length - 1].push(part);
  }
  return runs;
}

export const items = (parts: Node[]) => separated(parts).filter((run) => run.length);
export const bracketed = (node: Node) => node.parts.slice(1, -1);

/**
 * Find the line that holds `at`, with those after it that are indented under it or close a bracket.
 */
function statementAround(text: string, at: number): Span {
  const lineStart = text.slice(0, at).lastIndexOf("\n") + 1;
  const [first, ...others] = text.slice(lineStart).split("\n");
  const indent = Math.max(first.search(/\S/), 0);
  const next = others.findIndex(
    (line) => /^\s*[^\s)\]}]/.test(line) && line.search(/\S/) <= indent,
  );
  const lines = [first, ...others.slice(0, next < 0 ? undefined : next)];
  return { start: lineStart + indent, end: lineStart + lines.join("\n").trimEnd().length };
}

/** Find the first statement with a syntax error. The grammar's guess at it is never used. */
function firstSyntaxError(top: SyntaxNode, text: string): Unparsed | undefined {
  for (const cursor = top.cursor(); cursor.next(); ) {
    if (!cursor.type.isError) continue;
    let owner = cursor.node;
    while (owner.parent && !/^(Script|Body)$/.test(owner.parent.name)) owner = owner.parent;
    const from = Math.min(
      owner.from + text.slice(owner.from).search(/\S|$/),
      text.trimEnd().length,
    );
    const span = statementAround(text, from);
    const start = Math.min(cursor.from + text.slice(cursor.from).search(/\S|$/), span.end);
    const word = text.slice(start, span.end).match(/^(\w+|\S)/)?.[0] ?? "";
    const cause = word ? `“${word}” was not expected` : "it ends too soon";
    const culprit = { start, end: start + word.length };
    return { ...span, culprit, reason: `This is not valid Python: ${cause}.` };
  }
}

/**
 * Flatten `and`, `or` and `not` into one node, to be grouped later. The grammar reads `not a and b`
 * as `not (a and b)`.
 */
function flatLogic(node: Node): Node {
  if (!/^(Binary|Unary)Expression$/.test(node.type)) return node;
  if (!node.parts.some((part) => part.type === "and" || part.type === "or")) {
    if (node.parts[0].type !== "not") return node;
  }
  const parts = node.parts.flatMap((part) => (part.type === "Logic" ? part.parts : [part]));
  return { ...node, type: "Logic", parts };
}

function toNode(node: SyntaxNode, source: string, unparsed: Unparsed[], depth = 0): Node {
  const { name: type, from: start, to: end } = node;
  const result = { type, start, end, text: source.slice(start, end), parts: [] as Node[] };
  const lines = type === "ExpressionStatement" && unparsed.findLast((each) => each.start === start);
  if (lines) {
    return {
      ...result,
      ...lines,
      type: "Unparsed",
      text: source.slice(start, lines.end),
      unparsed: lines,
    };
  }
  if (depth > MAX_DEPTH) return { ...result, type: "TooDeep" };
  for (let child = node.firstChild; child; child = child.nextSibling) {
    if (child.name !== "Comment") result.parts.push(toNode(child, source, unparsed, depth + 1));
  }
  return flatLogic(result);
}

export function parse(source: string): Node[] {
  const unparsed: Unparsed[] = [];
  // Every change to `text` keeps its length, so that a place in it is a place in the source.
  let text = source
    .replace(/[\u00a0\r]/g, " ")
    .replace(/(?<![\w.])(\d[\d_]*)\.(?![\d.])/g, (_, digits) => `${digits}0`); // Lezer refuses `2.`
  const setAside = (lines: Unparsed) => {
    unparsed.push(lines);
    text = text.slice(0, lines.start) + "0".padEnd(lines.end - lines.start) + text.slice(lines.end);
  };

  for (const { 0: output, index } of text.matchAll(/^Out\[\d+\]:.*(\n(?!In \[).+)*/gm)) {
    setAside({
      start: index,
      end: index + output.length,
      reason: "It is IPython's output.",
      isOutput: true,
    });
  }
  text = text.replace(/^(In \[[\d ]*\]| +\.\.\.):/gm, (prompt) => " ".repeat(prompt.length));
  if (/^ *>>>/m.test(text)) {
    const outputs = /^( *(?:>>>|\.\.\.).*\n *)((?!>>>|\.\.\.)\S.*(?:\n(?! *>>>) *\S.*)*)/gm;
    for (const { 0: all, 1: prompted, index } of text.matchAll(outputs)) {
      const reason = "It has no “>>>”, so it is taken for the output of the line above.";
      setAside({ start: index + prompted.length, end: index + all.length, reason, isOutput: true });
    }
    text = text.replace(/^ *(>>>|\.\.\.)(?= |$)/gm, (prompt) => " ".repeat(prompt.length));
  }
  for (let errors = 1; ; errors++) {
    const top = parser.parse(text).topNode;
    const error = firstSyntaxError(top, text);
    if (!error) return toNode(top, source, unparsed).parts;
    if (errors > MAX_SYNTAX_ERRORS || error.end <= error.start) {
      const reason = `After ${MAX_SYNTAX_ERRORS} statements that are not Python, the playground gives up.`;
      const all = { start: 0, end: source.length, culprit: unparsed[0]?.culprit, reason };
      return [{ ...all, type: "Unparsed", text: source, parts: [], unparsed: all }];
    }
    setAside(error);
  }
}
