/**
 * Marks a typed answer, for questions and drills alike. An answer is wrong only if all of it was
 * understood and no reading of it is right. Anything else is asked again.
 */

import { type Answer, asList, isDtype, normalise, readAnswer } from "./answers";

/** The answer to a question whose code raises. */
export const RAISES = "error";

export type Mark = "right" | "wrong" | { askAgain: string };

export interface Asked {
  /** RAISES, or a value, nested as it must be typed. */
  expected: Answer;
  /** The question's words and code. An answer may borrow one of them, as in "16 bytes". */
  question: string;
  /** If the question has several parts, the code of this one. */
  part?: string;
}

const VERB = "(raises?|throws?|gives?|fails?|crash(es)?|errors( out)?)";
const ERROR = String.raw`(an? )?(\w+ )??[\w.]*(error|exception)`;
const SAYS_RAISES = new RegExp(`^(it |it will )?(${VERB}|(${VERB} )?${ERROR})([.!]?$|:)`);
const DOUBT = /^[^:]*\b(no|not|never|without|zero|gives?$)\b/;
const LEAD_IN =
  /^=?\s*((it's|it|is|the|gives|answer|value|result|dim|dimension|dtype|size)\b[\s:=]+)*/;
const LABEL = /^([a-z]{4,})\b(?:\s+(?:is|are)\b)?[\s:=]*(?=[-\d([])/;
const UNIT = /(?<=[\d)\]]\s*|[a-z]\s+)([a-z]{4,})\.?$/;

const leaves = (answer: Answer): Answer[] =>
  Array.isArray(answer) ? answer.flatMap(leaves) : [answer];
const isWord = (answer: Answer) => typeof answer === "string" && !isDtype(answer);

/** Drop a label or a unit, but only one that the question uses: 15 elements are not 15 bytes. */
function withoutWords(text: string, { question, part = question }: Asked): string {
  const dropIfIn = (source: string) => (found: string, word: string) => {
    const isUsed = source.toLowerCase().includes(word.replace(/s$/, ""));
    return isUsed && isWord(readAnswer(word)) ? "" : found;
  };
  return text.replace(LEAD_IN, "").replace(LABEL, dropIfIn(part)).replace(UNIT, dropIfIn(question));
}

/** List what `text` may mean, given decimal commas, thousands' separators and brackets. */
function readings(text: string, expected: Answer): Answer[] {
  const grouped = Array.isArray(expected)
    ? /\b[1-9]\d{0,2}(,\d{3})+\b/g
    : /^-?[1-9]\d{0,2}([,. ]\d{3})+(?=\.\d*$|$)/g;
  const texts = [text, text.replace(grouped, (number) => number.replace(/[,. ]/g, ""))];
  // Where a list of one is expected, "3,0" is a list of two.
  if (!Array.isArray(expected) || leaves(expected).length > 1)
    texts.push(text.replace(/(?<=\d),(?=\d)/g, "."));
  if (asList(expected).some(Array.isArray) && !text.includes("="))
    texts.push(text.replaceAll("(", "[").replaceAll(")", "]"));
  // C writes a shape as [3][4].
  if (!asList(expected).some(Array.isArray) && /^(\[\d+\]\s*)+$/.test(text))
    texts.push(text.replace(/\]\s*\[/g, ","));
  return texts.map(readAnswer);
}

type Near = (given: number, expected: number) => boolean;

function same(given: Answer, expected: Answer, near: Near): boolean {
  if (Array.isArray(expected))
    return (
      Array.isArray(given) &&
      given.length === expected.length &&
      expected.every((item, at) => same(given[at], item, near))
    );
  if (given === expected || Object.is(given, expected)) return true;
  return typeof given === "number" && typeof expected === "number" && near(given, expected);
}

/** Accept a number that is as close as torch prints it: four decimals, or five digits. */
function asPrinted(text: string): Near {
  const scientific = /\d\.\d{4}e[+-]/.test(text);
  return (given, expected) => {
    if (scientific && given === Number(expected.toPrecision(5))) return true;
    if (Number.isInteger(expected) || !Number.isFinite(expected) || given === 0) return false;
    return given === Number(expected.toFixed(4)) || Math.abs(given / expected - 1) <= 5e-5;
  };
}

/** Accept a fraction that was rounded or cut after two digits or more, as 0.66 is of 2/3. */
const roughly: Near = (given, expected) => {
  if (Number.isInteger(given) || Number.isInteger(expected) || !Number.isFinite(given))
    return false;
  const digits = given.toExponential().replace(/e.*|\D/g, "").length;
  const lastPlace = 10 ** (Math.floor(Math.log10(Math.abs(given))) - digits + 1);
  return digits >= 2 && Math.abs(given - expected) < lastPlace * 0.99;
};

/** Say what to type instead, if `given` holds a word or a value of a kind that was not asked for. */
function strayAdvice(given: Answer, expected: Answer): string | undefined {
  const kindOf = (leaf: Answer) => (isDtype(leaf) ? "dtype" : isWord(leaf) ? leaf : typeof leaf);
  const wanted = expected === RAISES ? ["dtype"] : leaves(expected).map(kindOf);
  const takesNumbers = expected === RAISES || !wanted.length || wanted.includes("number");
  if (takesNumbers) wanted.push("number");
  const stray = leaves(given).find((leaf) => !wanted.includes(kindOf(leaf)));
  if (stray === undefined) return undefined;
  if (takesNumbers) return "Type only the value, such as 12, 0.5 or (2, 3).";
  if (wanted.includes("dtype")) return "Type a dtype with its bits, such as int8 or float64.";
  return wanted.includes("boolean") ? "Type True or False." : "Type it as Python would print it.";
}

/** Say what to type instead, if `given` may be shorthand for an answer of another form. */
function formAdvice(text: string, given: Answer, expected: Answer): string | undefined {
  const bracketed = /[([]/.test(text);
  if (expected === RAISES) return undefined;
  if (!Array.isArray(expected)) {
    const wrapsIt = leaves(given).length === 1 && leaves(given)[0] === expected;
    return Array.isArray(given) && (!bracketed || wrapsIt) ? "Type one value." : undefined;
  }
  if (expected.some(Array.isArray)) {
    const lacksOuterPair = expected.length === 1 && !asList(given).some(Array.isArray);
    const isUnclear = !bracketed || text.includes(";") || lacksOuterPair;
    return isUnclear ? "Type every bracket, to show which numbers belong together." : undefined;
  }
  return expected.length > 1 && isAbridged(text, given, expected)
    ? "Type every value, with commas between them."
    : undefined;
}

/** Say whether `text` may stand for a whole list, as "6" or "4x6" for four sixes, or "0001". */
function isAbridged(text: string, given: Answer, expected: Answer[]): boolean {
  const isRepeated = expected.every((item) => item === asList(given).at(-1));
  if (Array.isArray(given)) return isRepeated && /[x×]/.test(text);
  return isRepeated || !Number.isInteger(given) || text === expected.join("");
}

function markValue(text: string, expected: Answer): Mark {
  const meanings = readings(text, expected);
  const fits = (near: Near) =>
    meanings.some((one) => same(Array.isArray(expected) ? asList(one) : one, expected, near));
  const [given] = meanings;
  if (!leaves(given).length && !/[([]/.test(text)) return { askAgain: "Type an answer first." };
  const printed = asPrinted(text);
  if (fits(printed)) return "right";
  if (fits((a, b) => printed(a, b) || roughly(a, b))) return { askAgain: "Give more digits." };
  const advice = strayAdvice(given, expected) ?? formAdvice(text, given, expected);
  return advice ? { askAgain: advice } : "wrong";
}

export function mark(typed: string, asked: Asked): Mark {
  const { expected } = asked;
  if (typed.trim() === expected) return "right";
  const text = normalise(typed);
  if (SAYS_RAISES.test(text) && !DOUBT.test(text)) {
    if (expected === RAISES) return "right";
    // The question may be about an error, as in "Which axis does the error name?"
    if (!/\bexcept\b/.test(asked.question)) return "wrong";
    return { askAgain: "The code catches its error. Type what the last line gives." };
  }
  try {
    const hasWords = expected !== RAISES && leaves(expected).some(isWord);
    return markValue(hasWords ? text : withoutWords(text, asked), expected);
  } catch (error) {
    if (error instanceof RangeError) return { askAgain: error.message };
    throw error;
  }
}
