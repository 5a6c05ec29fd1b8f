/** What the reader's own numbers say about a message's cause. Where they settle nothing, nothing. */

import { numel } from "../engine/layout";
import { tuple } from "./text";

/** Each group of the pattern is given as the list of the numbers in it. */
type Reading = [RegExp, (...groups: number[][]) => string | false];

const withoutOnes = (shape: number[]) => String(shape.filter((size) => size !== 1));

/** The message merges the input's leading axes, so only the reader knows their batch size. */
function product([rows, columns]: number[], [inputs, outputs]: number[]): string {
  const said = [`Each row has ${columns} features, and the layer takes ${inputs}.`];
  const per = inputs / columns;
  if (Number.isInteger(per) && per > 1 && rows % per === 0) {
    said.push(
      `If your batch size is ${rows}, a flatten will not help.`,
      `If it is ${rows / per}, see the causes on \`flatten\`: ${rows} rows of ${columns} make ${rows / per} of ${inputs}.`,
    );
  } else if (columns === outputs) {
    said.push(
      `Both have ${columns} columns. A plain \`@\` needs a transpose, and a layer may have its two sizes swapped.`,
    );
  }
  if (rows % inputs === 0) said.push(`The ${inputs} may be on another axis of the input.`);
  said.push(`Only if the input is right, build the layer with \`in_features=${columns}\`.`);
  return said.join(" ");
}

function channels([wanted]: number[], shape: number[]): string | false {
  if (shape.at(-1) === wanted) {
    return `If your channels are last, use \`movedim(-1, 1)\`. If that ${wanted} is a width or a length, do not.`;
  }
  if (shape[0] === 1 && wanted === 1) {
    return `If ${shape[1]} is your batch size, the channel axis is missing. Use \`unsqueeze(1)\`.`;
  }
  if (wanted === 3 && shape[1] === 1) return "The input has 1 channel, as a grey image does.";
  return (
    wanted === 3 &&
    shape[1] === 4 &&
    "The input has 4 channels, as an image with transparency does."
  );
}

function invalidShape(shape: number[], [count]: number[]): string {
  const known = numel(shape.filter((size) => size !== -1));
  if (shape.includes(-1))
    return `${count} elements are not a multiple of ${known}, so no size can stand for the -1.`;
  const rest = numel(shape.slice(1));
  const fits =
    count % rest === 0 &&
    ` With ${count / rest} in place of the first size it would fit: is that your real batch size?`;
  return `That shape holds ${known} elements, and your tensor has ${count}.${fits || ""}`;
}

const READINGS: Reading[] = [
  [/multiplied \((\d+x\d+) and (\d+x\d+)/, product],
  [/m1: \[(\d+ x \d+)\], m2: \[(\d+ x \d+)\]/, product],
  [/input ?\[(.*?)\] to have (\d+) channels/, (shape, wanted) => channels(wanted, shape)],
  [/shape '\[(.*?)\]' is invalid for input of size (\d+)/, invalidShape],
  [
    /input batch_size \((\d+)\) to match target batch_size \((\d+)\)/,
    ([rows], [labels]) =>
      rows % labels === 0 &&
      `There are ${rows / labels} rows of scores for each label. Look for a \`view(-1, ...)\` with too few features, or for labels that were not flattened.`,
  ],
  [
    /target size \(torch.Size\(\[(.*?)\]\)\).*?input size \(torch.Size\(\[(.*?)\]/i,
    (target, input) =>
      withoutOnes(target) === withoutOnes(input) &&
      `${tuple(input)} and ${tuple(target)} differ only by an axis of size 1. Squeeze that axis, by name.`,
  ],
  [
    /hidden\S* size \((.*?)\), got [[(](.*?)[\])]/,
    (wanted, got) =>
      (wanted[0] === got[1] &&
        wanted[1] === got[0] &&
        `If your batch size is ${got[0]}, the state has the batch first, and its first two axes should swap.`) ||
      (wanted[0] === got[0] &&
        wanted[2] === got[2] &&
        `The input has a batch of ${wanted[1]}, and the state of ${got[1]}. If ${wanted[1]} is your length, set \`batch_first=True\`.`),
  ],
  [
    /index (-?\d+) is out of bounds for \w+ \d+ with size (\d+)/,
    ([index], [size]) =>
      (size === 0 && "The axis is empty.") ||
      (index === -100 && "-100 marks an ignored label, and has been used as an index.") ||
      (index === size && `${index} is one past the end: the last position is ${size - 1}.`),
  ],
  [
    /Target (-?\d+) is out of bounds/,
    ([label]) =>
      label < 0 || label === 255
        ? `If ${label} marks places to be left out, pass \`ignore_index=${label}\`. If it is a class, renumber it.`
        : `Axis 1 of your logits has at most ${label} classes, and this label needs ${label + 1}.`,
  ],
  [
    /got \[(.*?)\] at entry \d+ and \[(.*?)\] at entry/,
    (a, b) =>
      a.length === 3 &&
      a[0] !== b[0] &&
      String(a.slice(1)) === String(b.slice(1)) &&
      `If these are images, one has ${a[0]} channels and another ${b[0]}. Convert them all to RGB.`,
  ],
  [
    /shape torch.Size\(\[(.*?)\]\) from checkpoint.*?torch.Size\(\[(.*?)\]/,
    (saved, own) =>
      (String(saved.toReversed()) === String(own) &&
        "The saved shape is the model's, reversed. It may be a transpose.") ||
      (saved.includes(0) && "The saved tensor is empty, as a rank's shard can be.") ||
      (own.includes(0) && "The model's tensor is empty, as it can be once it is sharded.") ||
      (String(saved.slice(1)) === String(own.slice(1)) &&
        `Only the first size differs: ${saved[0]} in the file, and ${own[0]} in the model.`),
  ],
];

export function reading(message: string): string {
  for (const [pattern, read] of READINGS) {
    const groups = message.match(pattern)?.slice(1);
    if (groups)
      return read(...groups.map((group) => (group.match(/-?\d+/g) ?? []).map(Number))) || "";
  }
  return "";
}
