/** Numbers and shapes, written and read as in Python. */

export const tuple = (items: (number | string)[]): string =>
  items.length === 1 ? `(${items[0]},)` : `(${items.join(", ")})`;

export const counted = (n: number, noun: string): string =>
  `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** Split `text` at backticks into plain and code pieces. */
export const withCode = (text: string): (string | HTMLElement)[] =>
  text
    .split("`")
    .map((textContent, at) =>
      at % 2 ? Object.assign(document.createElement("code"), { textContent }) : textContent,
    );

/** Read "2, 3", "(2, 3)" or "2 3", or throw a message for the reader. */
export function parseShape(text: string, maxRank = 8): number[] {
  const words = text.split(/[\s,()[\]]+/).filter(Boolean);
  const bad = words.find((word) => !/^-?\d{1,9}$/.test(word));
  if (bad) throw new RangeError(`“${bad}” is not a size. Type whole numbers, such as 2, 3.`);
  if (words.length > maxRank) throw new RangeError(`Type at most ${maxRank} sizes.`);
  return words.map(Number);
}
