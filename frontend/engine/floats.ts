/** Binary floating-point formats of up to 32 bits. A number's bits are held as one integer. */

export interface Format {
  exponentBits: number;
  fractionBits: number;
}

export const biasOf = ({ exponentBits }: Format): number => 2 ** (exponentBits - 1) - 1;
const signBit = (f: Format) => 2 ** (f.exponentBits + f.fractionBits);
const infinity = (f: Format) => (2 ** f.exponentBits - 1) * 2 ** f.fractionBits;

export function fields(bits: number, f: Format) {
  const unit = 2 ** f.fractionBits;
  const exponent = Math.floor((bits % signBit(f)) / unit);
  return { negative: bits >= signBit(f), exponent, fraction: bits % unit };
}

/** The size that these bits would have if the top exponent were an ordinary one. */
function magnitude(bits: number, f: Format): number {
  const { exponent, fraction } = fields(bits, f);
  const digits = (exponent ? 1 : 0) + fraction / 2 ** f.fractionBits;
  return digits * 2 ** (Math.max(exponent, 1) - biasOf(f));
}

export function decode(bits: number, f: Format): number {
  const unsigned = bits % signBit(f);
  if (unsigned > infinity(f)) return Number.NaN;
  const size = unsigned === infinity(f) ? Number.POSITIVE_INFINITY : magnitude(bits, f);
  return bits >= signBit(f) ? -size : size;
}

/** The bits of the neighbour towards zero, and how far on `value` lies, in gaps. */
export function locate(value: number, f: Format): { below: number; part: number } {
  let [below, beyond] = [0, infinity(f) + 1];
  while (beyond - below > 1) {
    const middle = Math.floor((below + beyond) / 2); // larger bits always mean a larger size
    if (magnitude(middle, f) <= Math.abs(value)) below = middle;
    else beyond = middle;
  }
  const start = magnitude(below, f);
  const gap = magnitude(below + 1, f) - start;
  const part = below === infinity(f) ? 0 : (Math.abs(value) - start) / gap;
  return { below: below + (value < 0 || Object.is(value, -0) ? signBit(f) : 0), part };
}

/** Round to the nearest, and from halfway to the one whose last bit is 0. */
export function encode(value: number, f: Format): number {
  if (Number.isNaN(value)) return infinity(f) + 2 ** (f.fractionBits - 1);
  const { below, part } = locate(value, f);
  return below + (part > 0.5 || (part === 0.5 && below % 2) ? 1 : 0);
}

/** What is rounded to `f` by `torch.tensor(value).to(dtype)`, which makes a float32 first. */
export const source = (value: number, f: Format): number =>
  f.fractionBits < 23 ? Math.fround(value) : value;

/** Read a number as Python's `float` would, or throw a message for the reader. */
export function parseNumber(text: string): number {
  const word = text.trim().toLowerCase().replace("−", "-");
  if (word.length > 200) throw new RangeError("Type at most 200 characters.");
  if (/^[+-]?nan$/.test(word)) return Number.NaN;
  if (/^[+-]?inf(inity)?$/.test(word)) return (word[0] === "-" ? -1 : 1) / 0;
  if (/^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/.test(word)) return Number(word);
  const advice = "Type a number, such as 0.1, -3e-8, inf or nan.";
  throw new RangeError(word ? `“${text.trim()}” is not a number. ${advice}` : advice);
}

/** The shortest text that reads back as exactly `value`. */
export function formatNumber(value: number): string {
  if (Number.isNaN(value)) return "nan";
  if (!Number.isFinite(value)) return value < 0 ? "-inf" : "inf";
  if (value === 0) return Object.is(value, -0) ? "-0" : "0";
  return Math.abs(value) < 1e-4 || Math.abs(value) >= 1e16 ? value.toExponential() : String(value);
}

export const castBits = (text: string, f: Format): number =>
  encode(source(parseNumber(text), f), f);

export const bitsText = (bits: number, f: Format): string => formatNumber(decode(bits, f));
