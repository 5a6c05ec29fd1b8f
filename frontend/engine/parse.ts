/** A parser for the small part of Python that the playground reads. Nothing is ever evaluated as JS. */

export const MAX_LENGTH = 2000;
export const MAX_DEPTH = 20;

export interface Span {
  start: number;
  end: number;
}

/** A message for the reader, and the text that it is about. */
export class Fault extends Error {
  constructor(
    message: string,
    readonly span: Span,
  ) {
    super(message);
  }
}

export type Node = Span &
  (
    | { kind: "number"; text: string }
    | { kind: "name"; name: string }
    | { kind: "tuple"; items: Node[]; list: boolean }
    | { kind: "star"; of: Node }
    | { kind: "slice"; parts: (Node | null)[] }
    | { kind: "arithmetic"; operator: string; left: Node; right: Node }
    | { kind: "attribute"; of: Node; name: string }
    | { kind: "index"; of: Node; index: Node }
    | { kind: "call"; of: Node; positional: Node[]; keywords: [string, Node][] }
  );

export interface Statement {
  target?: Node;
  value: Node;
}

type Token = Span & { text: string };

const TOKEN = /#.*|^[ \t]*import .*|\\\n|\d[\d_]*\.?\d*|[A-Za-z_]\w*|\.\.\.|\/\/|\*\*|\n|\S/gmu;
const isName = (text: string) => /^[A-Za-z_]/.test(text);

function tokenise(source: string): Token[] {
  const tokens: Token[] = [];
  let depth = 0;
  for (const { 0: text, index: start } of source.matchAll(TOKEN)) {
    const token = { text, start, end: start + text.length };
    depth += Number("([".includes(text)) - Number(")]".includes(text));
    if (depth > MAX_DEPTH) throw new Fault(`Brackets may be nested ${MAX_DEPTH} deep.`, token);
    const ignored = /^(#|\s*import |\\\n)/.test(text) || (text === "\n" && depth > 0);
    if (!ignored) tokens.push(token);
  }
  return [...tokens, { text: "", start: source.length, end: source.length }];
}

export function parse(source: string): Statement[] {
  if (source.length > MAX_LENGTH) {
    const message = `A program may have ${MAX_LENGTH} characters; this has ${source.length}.`;
    throw new Fault(message, { start: MAX_LENGTH, end: MAX_LENGTH + 1 });
  }
  const tokens = tokenise(source);
  let at = 0;
  const sees = (...texts: string[]) => texts.includes(tokens[at].text);
  const takes = (...texts: string[]) => (sees(...texts) ? tokens[at++].text : undefined);
  const since = ({ start }: Span) => ({ start, end: tokens[at - 1].end });
  const expected = (what: string) => {
    const found = sees("", "\n") ? "the line ends" : `found “${tokens[at].text}”`;
    return new Fault(`Expected ${what}, but ${found}.`, tokens[at]);
  };

  /** Items with commas between. Also tells whether there was a comma, which makes a tuple. */
  function commas(closers: string[], item: () => Node): [Node[], boolean] {
    const items: Node[] = [];
    let comma = false;
    while (!sees(...closers)) {
      items.push(item());
      if (!takes(",")) break;
      comma = true;
    }
    return [items, comma];
  }

  function group(closers: string[], item: () => Node): Node {
    const first = tokens[at];
    if (sees(...closers)) throw expected("a value");
    const [items, comma] = commas(closers, item);
    return comma ? { kind: "tuple", items, list: false, ...since(first) } : items[0];
  }

  function close(bracket: string) {
    if (!takes(bracket)) throw expected(`“,” or “${bracket}”`);
  }

  function starred(): Node {
    const first = tokens[at];
    return takes("*") ? { kind: "star", of: sum(), ...since(first) } : sum();
  }

  function subscript(): Node {
    const first = tokens[at];
    const part = () => (sees(":", ",", "]") ? null : sum());
    const parts = [sees(":") ? null : sum()];
    while (parts.length < 3 && takes(":")) parts.push(part());
    return parts.length === 1 && parts[0] ? parts[0] : { kind: "slice", parts, ...since(first) };
  }

  function atom(): Node {
    const token = tokens[at];
    const { text } = token;
    if (/^\d/.test(text)) return { kind: "number", ...tokens[at++] };
    if (isName(text) || text === "...") return { kind: "name", name: text, ...tokens[at++] };
    if (!takes("(", "[")) throw expected("a number, a name or a bracket");
    const list = text === "[";
    const [items, comma] = commas([list ? "]" : ")"], starred);
    close(list ? "]" : ")");
    if (items.length === 1 && !comma && !list) return { ...items[0], ...since(token) };
    return { kind: "tuple", items, list, ...since(token) };
  }

  function call(of: Node): Node {
    const positional: Node[] = [];
    const keywords: [string, Node][] = [];
    commas([")"], () => {
      const name = isName(tokens[at].text) && tokens[at + 1].text === "=" && tokens[at].text;
      if (!name && keywords.length) throw expected("a keyword, since one came before");
      at += name ? 2 : 0;
      const value = starred();
      if (name) keywords.push([name, value]);
      else positional.push(value);
      return value;
    });
    close(")");
    return { kind: "call", of, positional, keywords, ...since(of) };
  }

  function trailers(): Node {
    let of = atom();
    for (let opener = takes(".", "(", "["); opener; opener = takes(".", "(", "[")) {
      if (opener === "(") of = call(of);
      else if (opener === "[") {
        const index = group(["]"], subscript);
        close("]");
        of = { kind: "index", of, index, ...since(of) };
      } else if (isName(tokens[at].text)) {
        of = { kind: "attribute", of, name: tokens[at++].text, ...since(of) };
      } else throw expected("a name after the dot");
    }
    return of;
  }

  function signed(): Node {
    const first = tokens[at];
    let negative = false;
    while (takes("-")) negative = !negative;
    const right = binary(["**"], trailers);
    const left: Node = { kind: "number", ...first, text: "0" };
    return negative ? { kind: "arithmetic", operator: "-", left, right, ...since(first) } : right;
  }

  function binary(operators: string[], operand: () => Node): Node {
    let left = operand();
    for (let operator = takes(...operators); operator; operator = takes(...operators)) {
      left = { kind: "arithmetic", operator, left, right: operand(), ...since(left) };
      if (operator === "**") break; // it would group from the right; brackets make that plain
    }
    return left;
  }

  function sum(): Node {
    return binary(["+", "-"], () => binary(["*", "//", "/", "%", "@"], signed));
  }

  const ends = ["", "\n", ";", "="];
  const statements: Statement[] = [];
  while (!sees("")) {
    if (takes("\n", ";")) continue;
    const first = group(ends, sum);
    statements.push(takes("=") ? { target: first, value: group(ends, sum) } : { value: first });
    if (!sees("", "\n", ";")) throw expected("the end of the line");
  }
  return statements;
}
