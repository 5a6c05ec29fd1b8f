/** Repairs for a step that fails or copies. An edit is offered only if it works when it is run. */

import { blockingJoints, numel } from "../engine/layout";
import { type Fault, isFault, isStep, type Step } from "./machine";
import { bracketed, items, type Node, type Span, subtree } from "./parse";
import { run } from "./program";

export interface Repair {
  advice: string;
  /** The new code, and the whole program with it in place. */
  edit?: { code: string; program: string };
}
type Candidate = [at: Span, code: string, advice: string];

const methodOf = (node: Node) =>
  node.type === "CallExpression" ? node.parts[0].parts[2] : undefined;
const operand = ({ type, text }: Node) => (/^(Var|Mem|Call|Paren)/.test(type) ? text : `(${text})`);

function* editsForFault(node: Node, message: string): Generator<Candidate> {
  const method = methodOf(node);
  const given = node.type === "CallExpression" ? items(bracketed(node.parts[1])) : [];
  for (const part of subtree(node).filter((each) => each.type === "ArithOp" && each.text === "/")) {
    yield [part, "//", "A size must be a whole number, and “/” gives a float."];
  }
  if (method?.text.startsWith("view")) {
    yield [method, method.text.replace("view", "reshape"), "It copies where no view exists."];
  }
  if (/^(view|reshape)$/.test(method?.text ?? "")) {
    for (const [size, more] of given.toReversed()) {
      if (!more) yield [size, "-1", `In place of ${size.text}, it lets torch work that size out.`];
    }
  }
  if (method?.text === "t") {
    yield [
      { start: method.start, end: node.end },
      "mT",
      "It swaps the last two axes, at any rank.",
    ];
  }
  if (/^b?mm$/.test(method?.text ?? "")) yield [method as Node, "matmul", "It broadcasts."];
  const sides = node.type === "BinaryExpression" ? [node.parts[0], node.parts[2]] : given.flat();
  const multiplies = node.parts[1]?.text === "@" || /^(matmul|b?mm)$/.test(method?.text ?? "");
  const isElementwise = node.type === "BinaryExpression" || method?.text === "masked_fill";
  for (const side of sides.toReversed()) {
    const x = operand(side);
    if (multiplies)
      yield [
        side,
        `${x}.mT`,
        "The summed axis must be last on the left, and next to last on the right.",
      ];
    else if (method?.text === "masked_fill") yield [side, `${x}.bool()`, "A mask must be bool."];
    if (!multiplies && isElementwise && message.startsWith("The shapes clash")) {
      for (const index of ["..., None", ":, None", "..., None, None", ":, None, None"]) {
        yield [
          side,
          `${x}[${index}]`,
          "Shapes are aligned at the right. Check that these axes are the ones meant.",
        ];
      }
    } else if (given.length === 1) yield [side, `${x}.flatten(1)`, "It gives each sample one row."];
  }
}

function* editsForCopy({ node, result }: Step): Generator<Candidate> {
  const method = methodOf(node);
  if (method?.text === "repeat") {
    const call = `expand(${result.shape.join(", ")})`;
    yield [{ start: method.start, end: node.end }, call, "It stretches size-1 axes with no copy."];
  }
  if (node.type !== "MemberExpression") return;
  for (const list of bracketed(node.parts[1]).filter((part) => part.type === "ArrayExpression")) {
    const at = items(bracketed(list)).map(([{ text }]) => Number(text));
    const step = at.length > 1 ? at[1] - at[0] : 1;
    if (at[0] >= 0 && step > 0 && at.every((n, k) => n === at[0] + k * step)) {
      const slice = `${at[0]}:${at[at.length - 1] + 1}${step > 1 ? `:${step}` : ""}`;
      yield [list, slice, "Evenly spaced positions are a slice, which is a view."];
    }
  }
}

function adviceOnCopy({ node, source, result, why }: Step): string | undefined {
  const name = methodOf(node)?.text ?? "";
  const [joint] =
    source && /^(reshape|flatten)/.test(name) ? blockingJoints(source, result.shape) : [];
  if (source && joint) {
    const cuts = [0, ...blockingJoints(source, [numel(source.shape)]).map((j) => j.inner)];
    const sizes = cuts.map((from, k) => numel(source.shape.slice(from, cuts[k + 1])));
    const apart = `keep axes ${joint.outer} and ${joint.inner} apart`;
    return `To avoid it, ${apart}: the flattest view is (${sizes.join(", ")}). Otherwise copy once, and reuse it.`;
  }
  if (name === "contiguous")
    return "Most operations take any layout. Keep it only before one that does not, such as view.";
  if (why?.startsWith("A cast")) return "To avoid it, make the tensor in that dtype at the start.";
  if (/^(cat|concat|stack)/.test(name))
    return "In a loop, write each piece into one tensor that is made beforehand.";
}

export function repairOf(source: string, entry: Step | Fault): Repair | undefined {
  const { node } = entry;
  if (!node || entry.kind === "unfollowed") return;
  const candidates = isFault(entry) ? editsForFault(node, entry.message) : editsForCopy(entry);
  for (const [{ start, end }, code, advice] of candidates) {
    const program = source.slice(0, start) + code + source.slice(end);
    const nodeEnd = node.end + program.length - source.length;
    const there = run(program)
      .entries.filter(isStep)
      .filter((step) => step.node.start === node.start && step.node.end === nodeEnd);
    const works = (step: Step) =>
      isFault(entry) ||
      (step.kind === "view" && String(step.result.shape) === String(entry.result.shape));
    if (there.length && there.every(works)) return { advice, edit: { code, program } };
  }
  const advice = isStep(entry) ? adviceOnCopy(entry) : undefined;
  return advice ? { advice } : undefined;
}
