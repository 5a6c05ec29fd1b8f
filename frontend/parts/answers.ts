/**
 * The one reader of what people type into questions, drills and explorers. It takes torch's
 * printout and plain spellings alike. What it cannot read, it refuses with a RangeError, whose
 * message asks the reader again.
 */

/** Tuples, lists, sizes and tensors are all lists. A string is a word, such as a dtype. */
export type Answer = number | boolean | string | Answer[];

const WRAPPER = /\b(torch\.size|size|(torch\.)?(tensor|device)|(np\.)?array|float)(?=\s*[([])/g;
const NOTE = /,\s*(dtype|device|grad_fn|requires_grad|size)=(\([^)]*\)|[^,)]+)|\btype=/g;
const TOKEN = /[()[\],]|'[^']*'|"[^"]*"|[^\s,;()[\]]+/g;
const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/;
const DTYPE = /^(bool|b?float\d+\w*|u?int\d+|complex\d+)$/;
const SHORT_DTYPE = /^(fp|f|bf|i|u)(\d+)$/;
const FAMILIES: Record<string, string> = {
  fp: "float",
  f: "float",
  bf: "bfloat",
  i: "int",
  u: "uint",
};
const COUNTING = "zero one two three four five six seven eight nine ten eleven twelve".split(" ");
const SPELLINGS = new Map<string, Answer>([
  ...["true", "yes", "t"].map((word) => [word, true] as const),
  ...["false", "no", "f"].map((word) => [word, false] as const),
  ...["inf", "+inf", "infinity", "∞"].map((word) => [word, Infinity] as const),
  ...["-inf", "-infinity", "-∞"].map((word) => [word, -Infinity] as const),
  ...COUNTING.map((word, number) => [word, number] as const),
  ["nan", Number.NaN],
  // A bare "int" or "float" is left out, since Python's has 64 bits and torch's has 32.
  ...Object.entries({
    "torch.float": "float32",
    "torch.int": "int32",
    half: "float16",
    single: "float32",
    double: "float64",
    bfloat: "bfloat16",
    short: "int16",
    long: "int64",
    boolean: "bool",
    cfloat: "complex64",
    cdouble: "complex128",
  }),
]);

export const isDtype = (answer: Answer): boolean =>
  typeof answer === "string" && DTYPE.test(answer);

/** Fold case, and the look-alike signs of other keyboards. */
export const normalise = (text: string): string =>
  text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[−–]/g, "-")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replaceAll("`", "")
    .trim();

/** Brackets, commas and values, without what torch prints around them. */
function bare(text: string): string {
  const values = normalise(text)
    .replace(/(?<=[a-z)\]])\.$|[!?]+$/, "")
    .replace(NOTE, "")
    .replace(WRAPPER, "")
    .replace(/\band\b/g, " ")
    .replace(/\b(b?float|u?int|fp|bf)[ -](?=\d)/g, "$1")
    .replace(/(?<=\d),(?=0\d\d\b)/g, "") // no size is written 024, so 1,024 is one number
    .replace(/\s*\/\s*/g, "/");
  // Beside commas, as in (2, 3x4), an x is a product and not a separator.
  return values.includes(",") ? values : values.replace(/(?<=\d)\s*(x|×|by)\s*(?=-?\d)/g, ",");
}

function readWord(token: string): Answer {
  const word = token.replace(/^torch\.|^['"]|['"]$/g, "");
  const [top, bottom = "1", ...more] = word.replace(/(?<=\d)_(?=\d)/g, "").split("/");
  if (NUMBER.test(top) && NUMBER.test(bottom) && !more.length) return Number(top) / Number(bottom);
  const spelt = word.replace(SHORT_DTYPE, (_, family, bits) => FAMILIES[family] + bits);
  return SPELLINGS.get(token) ?? SPELLINGS.get(word) ?? spelt;
}

/** The items up to `closer`. As in Python, round brackets about one item need a comma to count. */
function readItems(tokens: string[], closer?: string): Answer {
  const items: Answer[] = [];
  let comma = false;
  for (let token = tokens.shift(); token !== closer; token = tokens.shift()) {
    if (token === undefined || token === ")" || token === "]")
      throw new RangeError("The brackets do not pair up.");
    if (token === ",") comma = true;
    else if (token === "(") items.push(readItems(tokens, ")"));
    else if (token === "[") items.push(readItems(tokens, "]"));
    else items.push(readWord(token));
  }
  return closer === ")" && items.length === 1 && !comma ? items[0] : items;
}

/** What stands side by side in `text`, outside all brackets. */
const readAll = (text: string): Answer[] => readItems(bare(text).match(TOKEN) ?? []) as Answer[];

export const asList = (answer: Answer): Answer[] => (Array.isArray(answer) ? answer : [answer]);

/** Read "2, 3", "2x3", "torch.Size([2, 3])", "tensor(44, dtype=torch.uint8)" or "fp16". */
export function readAnswer(text: string): Answer {
  const items = readAll(text);
  return items.length === 1 ? items[0] : items;
}

function asShape(answer: Answer, maxRank: number, noun = "a size"): number[] {
  const sizes = asList(answer);
  if (sizes.some(Array.isArray)) throw new RangeError("Type one list of numbers, such as 2, 3.");
  const bad = sizes.find((size) => !Number.isInteger(size) || Math.abs(Number(size)) >= 1e9);
  if (bad !== undefined)
    throw new RangeError(`“${bad}” is not ${noun}. Type whole numbers, such as 2, 3.`);
  if (sizes.length > maxRank) throw new RangeError(`Type at most ${maxRank} sizes.`);
  return sizes as number[];
}

/** Read one flat list of whole numbers. */
export const parseShape = (text: string, maxRank = 8): number[] =>
  asShape(readAnswer(text.replace(/^\s*shape\b[:=]?/i, "")), maxRank);

/** Read an order of axes. Its length is for the caller to judge. */
export const parseAxes = (text: string): number[] => asShape(readAnswer(text), Infinity, "an axis");

/** One number's own digits, for a caller that must not have them rounded to a float64. */
export const digitsOf = (text: string): string => bare(text).replace(/^\((.*)\)$/, "$1");

/** Read several shapes, each in its own brackets. */
export function parseShapes(text: string, maxRank = 8): number[][] {
  if (/[^\s,]/.test(bare(text).replace(/[([][^)\]]*[)\]]+/g, "")))
    throw new RangeError("Put each shape in brackets, such as (2, 3) (3, 4).");
  return readAll(text).map((shape) => asShape(shape, maxRank));
}
