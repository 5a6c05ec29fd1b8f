/** What an einsum equation means. It draws nothing, and is tested against torch. */

import { indexAt, numel, packed, slotOf } from "./layout";

const DOTS = "...";

interface Equation {
  inputs: string[][];
  output: string[];
}

/** An equation applied to shapes. The axes under an ellipsis have the labels e0, e1 and so on. */
export interface Plan extends Equation {
  shapes: number[][];
  summed: string[];
  sizes: Record<string, number>;
  shape: number[];
}

const refuse = (message: string): never => {
  throw new RangeError(message);
};
const unique = (labels: string[]) => [...new Set(labels)];
const letters = (labels: string[]) => labels.filter((label) => label !== DOTS);
const count = (labels: string[], label: string) => labels.filter((l) => l === label).length;

export const operandName = (at: number): string => `op${at}`;

function parseLabels(text: string): string[] {
  const labels: string[] = text.match(/\.\.\.|[^ ]/gu) ?? [];
  const bad = letters(labels).find((label) => !/[a-zA-Z]/.test(label));
  if (bad === ".") refuse("An ellipsis is exactly three dots.");
  if (bad === "-" || bad === ">") refuse("The arrow is written ->, and there is at most one.");
  if (bad) refuse(`“${bad}” is not a label here. Use one letter, a to z or A to Z, for each axis.`);
  if (count(labels, DOTS) > 1) refuse("An operand or the output can have only one ellipsis.");
  return labels;
}

/** Split an equation, and supply its output if it has no arrow; or throw what is wrong with it. */
export function parse(equation: string): Equation {
  const [left, right] = equation.split(/->(.*)/s);
  const inputs = left.split(",").map(parseLabels);
  const used = letters(inputs.flat());
  if (right === undefined) {
    return { inputs, output: [DOTS, ...used.filter((label) => count(used, label) === 1).sort()] };
  }
  const output = parseLabels(right);
  for (const label of letters(output)) {
    if (!used.includes(label)) refuse(`The output has ${label}, but no operand does.`);
    if (count(output, label) > 1) refuse(`The output has ${label} more than once.`);
  }
  return { inputs, output };
}

/** Small shapes that suit an equation. Up to four labels get a different size each. */
export function fittingShapes(equation: string): number[][] {
  const { inputs } = parse(equation);
  const labels = unique(inputs.flat());
  const kinds = labels.length > 4 ? 2 : 4;
  return inputs.map((own) => own.map((label) => 2 + (labels.indexOf(label) % kinds)));
}

/** Give each axis under an ellipsis a label. Like any broadcast, they line up from the right. */
function spellOut({ inputs, output }: Equation, shapes: number[][]): Equation {
  if (shapes.length !== inputs.length) {
    refuse(`Give one shape for each operand: ${inputs.length}, not ${shapes.length}.`);
  }
  const spare = inputs.map((own, at) => {
    const [named, rank] = [letters(own).length, shapes[at].length];
    if (rank < named || (rank > named && !own.includes(DOTS))) {
      refuse(`The labels of ${operandName(at)} are for rank ${named}, but it has rank ${rank}.`);
    }
    return rank - named;
  });
  const extra = Array.from({ length: Math.max(...spare) }, (_, axis) => `e${axis}`);
  const spell = (labels: string[], axes: number) =>
    labels.flatMap((label) => (label === DOTS ? extra.slice(extra.length - axes) : label));
  return {
    inputs: inputs.map((own, at) => spell(own, spare[at])),
    output: spell(output, extra.length),
  };
}

function sizesOf(inputs: string[][], shapes: number[][]): Record<string, number> {
  const sizes: Record<string, number> = {};
  for (const [at, own] of inputs.entries()) {
    for (const [axis, label] of own.entries()) {
      const [size, known] = [shapes[at][axis], sizes[label] ?? 1];
      const name = operandName(at);
      if (size < 0) refuse("A size cannot be negative.");
      if (size !== shapes[at][own.indexOf(label)]) {
        refuse(`${label} takes a diagonal of ${name}, so its axes there need equal sizes.`);
      }
      if (size !== 1 && known !== 1 && size !== known) {
        refuse(`${label} has size ${size} in ${name}, but ${known} before. Only a 1 stretches.`);
      }
      sizes[label] = size === 1 ? known : size;
    }
  }
  return sizes;
}

/** Throws a message for the reader wherever torch.einsum raises. */
export function plan(equation: string, shapes: number[][]): Plan {
  const { inputs, output } = spellOut(parse(equation), shapes);
  const sizes = sizesOf(inputs, shapes);
  const summed = unique(inputs.flat()).filter((label) => !output.includes(label));
  return { inputs, output, shapes, summed, sizes, shape: output.map((label) => sizes[label]) };
}

/** An operand's index, given each label's value. A stretched size-1 axis stays at 0. */
function indexOf<T>({ inputs, shapes, sizes }: Plan, at: number, value: (label: string) => T) {
  return inputs[at].map((label, axis) => (shapes[at][axis] === sizes[label] ? value(label) : 0));
}

/** Python that computes `out` from op0, op1 and so on. */
export function loops(plan: Plan): string {
  const { inputs, output, summed, sizes, shape } = plan;
  const element = (name: string, index: unknown[]) => `${name}[${index.join(", ") || "()"}]`;
  const factors = inputs.map((_, at) => element(operandName(at), indexOf(plan, at, String)));
  const nested = [
    ...[...output, ...summed].map((label) => `for ${label} in range(${sizes[label]}):`),
    `${element("out", output)} += ${factors.join(" * ")}`,
  ];
  const start = `out = torch.zeros(${shape.join(", ") || "()"})`;
  return [start, ...nested.map((line, depth) => "  ".repeat(depth) + line)].join("\n");
}

/** The products that are added into one output element: each is a position in every operand. */
export function terms(plan: Plan, position: number): number[][] {
  const labels = [...plan.output, ...plan.summed];
  const sizes = plan.summed.map((label) => plan.sizes[label]);
  const kept = indexAt(plan.shape, position);
  return Array.from({ length: numel(sizes) }, (_, turn) => {
    const values = [...kept, ...indexAt(sizes, turn)];
    const value = (label: string) => values[labels.indexOf(label)];
    return plan.shapes.map((shape, at) => slotOf(packed(shape), indexOf(plan, at, value)));
  });
}

/** The output in logical order, when each operand counts 1, 2, 3 and so on. */
export function evaluate(plan: Plan): number[] {
  const product = (term: number[]) => term.reduce((total, position) => total * (position + 1), 1);
  return Array.from({ length: numel(plan.shape) }, (_, position) =>
    terms(plan, position).reduce((total, term) => total + product(term), 0),
  );
}
