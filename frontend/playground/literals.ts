/** Numbers and strings, as they are written in a program. */

import type { Node } from "./parse";
import { toText } from "./printing";
import { assertSupported, checkedInt, checkedLength, type Value } from "./values";

export function number(text: string): Value {
  const value = Number(text.replaceAll("_", ""));
  assertSupported(!Number.isNaN(value), "The playground has no complex numbers.");
  assertSupported(!/^0\d*[1-9]\d*$|__|_$/.test(text), "This is not a valid number in Python.");
  return /^[\d_]+$|^0[xob]/i.test(text) ? checkedInt(value) : { float: value };
}

/** Write one field of an f-string. */
export function formatted(field: Node, value: Value): string {
  const extras = field.parts.slice(2, -1).map((part) => part.type);
  const labelled = String(extras) === "FormatSelfDoc";
  assertSupported(
    labelled || !extras.length,
    "The playground does not follow a format after “:” or “!”.",
  );
  if (!labelled) return toText(value);
  return field.text.slice(1, -1) + toText([value]).slice(1, -2); // `repr`, as inside a tuple
}

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", "\\": "\\", "'": "'", '"': '"' };

/** Work out a string's value, given the text for each of its fields. */
export function stringOf(node: Node, fields: Node[], filled: string[]): string {
  const [opening, prefix, quote] = /^(\w*)('''|"""|'|")/.exec(node.text) as string[];
  assertSupported(
    /^f?$/.test(prefix),
    `The playground does not follow a string marked “${prefix}”.`,
  );
  const starts = [node.start + opening.length, ...fields.map((field) => field.end)];
  const ends = [...fields.map((field) => field.start), node.end - quote.length];
  const pieces = starts.map((start, at) => {
    const written = node.text.slice(start - node.start, ends[at] - node.start);
    const plain = (prefix ? written.replace(/([{}])\1/g, "$1") : written).replace(
      /\\(.)/gs,
      (all, letter) => {
        assertSupported(letter in ESCAPES, `The playground does not follow “${all}”.`);
        return ESCAPES[letter];
      },
    );
    return plain + (filled[at] ?? "");
  });
  checkedLength(filled.join("").length);
  return pieces.join("");
}
