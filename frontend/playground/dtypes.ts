/** Dtypes matter to layout because a cast copies, unless the tensor has that dtype already. */

import type { Tensor } from "../engine/tensor";
import { isFloat, isTensor, type Value } from "./values";

/** By the name of the method that casts to it, from the narrowest to the widest. */
export const CASTS: Record<string, string> = {
  bool: "bool",
  byte: "uint8",
  char: "int8",
  short: "int16",
  int: "int32",
  long: "int64",
  half: "float16",
  bfloat16: "bfloat16",
  float: "float32",
  double: "float64",
};
export const DTYPES = Object.values(CASTS);

export const LARGEST: Record<string, number> = {
  ...{ bool: 1, uint8: 255, int8: 127, int16: 2 ** 15 - 1, int32: 2 ** 31 - 1, int64: 2 ** 62 },
  float16: 65504,
  bfloat16: (2 - 2 ** -7) * 2 ** 127,
  float32: (2 - 2 ** -23) * 2 ** 127,
  float64: Number.MAX_VALUE,
};

export const isFloating = (dtype: string) => dtype.includes("float");

/** Rank a dtype for promotion: bool, then the integers, then the floats. */
export function category(dtype: string): number {
  if (dtype === "bool") return 0;
  return isFloating(dtype) ? 2 : 1;
}

export function promoted(a: string, b: string): string {
  const pair = [a, b].sort().join();
  if (pair === "int8,uint8") return "int16";
  if (pair === "bfloat16,float16") return "float32";
  return DTYPES.indexOf(a) > DTYPES.indexOf(b) ? a : b;
}

export function dtypeOf(value: Value): string {
  if (isTensor(value)) return value.dtype;
  if (isFloat(value)) return "float32";
  return typeof value === "boolean" ? "bool" : "int64";
}

/**
 * Work out the promoted dtype of an operation. A rank-0 tensor, and after it a Python number,
 * counts only if it is of a higher category.
 */
export function resultType(operands: Value[]): string {
  const withAxes = operands.filter((x) => isTensor(x) && x.shape.length > 0);
  const rankZero = operands.filter((x) => isTensor(x) && x.shape.length === 0);
  const numbers = operands.filter((x) => !isTensor(x));
  const groups = [withAxes, rankZero, numbers].map((group) => group.map(dtypeOf));
  const types = groups.filter((group) => group.length).map((group) => group.reduce(promoted));
  return types.reduce((kept, next) => (category(next) > category(kept) ? next : kept));
}

/** Tell whether a value is stored as it was written, and was not rounded to its dtype. */
export const holdsExactly = (dtype: string, value: number) =>
  !isFloating(dtype) || dtype === "float64" || Math.fround(value) === value;

/** Return a value's text after a cast, if the cast surely keeps it. */
export function afterCast(x: Tensor, text: string, dtype: string): string | undefined {
  const widens = promoted(x.dtype, dtype) === dtype && category(x.dtype) === category(dtype);
  // Whole numbers are exact up to 2²⁴ in float32, and up to 127 in int8.
  const exactUpTo = /64|32/.test(dtype) ? 2 ** 24 : 127;
  const limit = dtype === "bool" ? 1 : exactUpTo;
  const exact = Number.isNaN(Number(text)) || holdsExactly(x.dtype, Number(text));
  return (widens && (exact || dtype === x.dtype)) || (/^\d+$/.test(text) && Number(text) <= limit)
    ? text
    : undefined;
}
