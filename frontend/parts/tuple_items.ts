/** Finds the items of a tuple that ends some Python, so that each can have a field of its own. */

const TOKEN = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*|[\s\S]/g;

/** Split at the separators outside all brackets. Code whose brackets do not pair up is one piece. */
function split(code: string, separators: string[]): string[] {
  const pieces = [""];
  let depth = 0;
  for (const token of code.match(TOKEN) ?? []) {
    if ("([{".includes(token)) depth += 1;
    if (")]}".includes(token)) depth -= 1;
    if (depth < 0) return [code];
    if (depth === 0 && separators.includes(token)) pieces.push("");
    else if (!token.startsWith("#")) pieces[pieces.length - 1] += token;
  }
  return pieces.map((piece) => piece.trim()).filter(Boolean);
}

/** List the code of each item. An expression that is not written out as a tuple is one item. */
export function tupleItems(code: string): string[] {
  const last = split(code, ["\n", ";"]).at(-1) ?? "";
  const [, inside] = last.match(/^[([]([\s\S]*)[)\]]$/) ?? [];
  const items = split(last, [","]);
  const found = items.length === 1 && inside ? split(inside, [","]) : items;
  const hasOtherCommas = found.some((item) => /^\*|^lambda\b|\bfor [\w\s]+$/.test(item));
  return hasOtherCommas ? [last] : found;
}
