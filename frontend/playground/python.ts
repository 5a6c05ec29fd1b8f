/** Python's operators, on values that are not tensors. */

import { demand } from "../engine/views";
import { describe } from "./printing";
import { known, whollyKnown } from "./state";
import * as values from "./values";
import { assertSupported, checkedInt, isFloat, List, numberIn, type Value } from "./values";

function remainder(a: number, b: number): number {
  const rest = a % b;
  return rest && rest < 0 !== b < 0 ? rest + b : rest || Math.sign(b) * 0;
}

export const ARITHMETIC: Record<string, (a: number, b: number) => number> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "//": (a, b) => Math.round((a - remainder(a, b)) / b) || (a / b) * 0,
  "%": remainder,
  "**": (a, b) => a ** b,
};
export const COMPARISONS: Record<string, (a: number, b: number) => boolean> = {
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
};

export const isRounded = (value: Value | undefined) => isFloat(value) && !!value.rounded;

/** Refuse to tell two numbers apart by their last digits, if those may not be Python's. */
export function assertApart(value: Value, other: number): void {
  const close = isFloat(value) && Math.abs(value.float - other) <= 1e-9 * (1 + Math.abs(other));
  assertSupported(!close || !isRounded(value), "It depends on the last digit of a float.");
}

function power(x: number, y: number, floats: boolean): Value {
  demand(x !== 0 || y >= 0, "That divides by zero.");
  const root = Math.sqrt(x);
  if (Math.abs(y) === 0.5 && Number.isInteger(root)) {
    return { float: y > 0 ? root : 1 / root, rounded: y < 0 && !Number.isInteger(Math.log2(root)) };
  }
  assertSupported(Number.isFinite(x ** y), "That power is not a finite real number.");
  const whole = Number.isInteger(x) && Number.isInteger(y) && y >= 0 && Math.abs(x ** y) < 1e15;
  const result = whole
    ? Number(BigInt(x) ** BigInt(Math.abs(x) > 1 ? y : y && 2 - (y % 2)))
    : x ** y;
  return floats || y < 0 ? { float: result, rounded: !whole } : checkedInt(result);
}

function arithmetic(operator: string, a: Value, b: Value): Value {
  const [x, y] = [a, b].map(numberIn) as number[];
  const [floats, rounded] = [isFloat(a) || isFloat(b), isRounded(a) || isRounded(b)];
  if (operator in COMPARISONS) {
    assertApart(a, y);
    assertApart(b, x);
    return COMPARISONS[operator](x, y);
  }
  if (["/", "//", "%"].includes(operator)) {
    assertApart(b, 0);
    demand(y !== 0, "That divides by zero.");
    assertSupported(operator === "/" || !rounded, "It depends on the last digit of a float.");
  }
  const number = ARITHMETIC[operator](x, y);
  let result: Value = { float: number };
  if (operator === "**") result = power(x, y, floats);
  else if (!floats && operator !== "/") result = checkedInt(number);
  assertSupported(!Number.isNaN(number), "The playground does not compute with nan.");
  return isFloat(result) && rounded ? { ...result, rounded } : result;
}

/** Name the type of a value that has no operators of its own, or only a container's. */
function plainType(value: Value): string | undefined {
  if (value instanceof List) return "list";
  if (value instanceof values.Range || value instanceof values.Pair) return undefined;
  if (Array.isArray(value)) return "tuple";
  if (numberIn(value) !== undefined) return "number";
  if (values.isGlobal(value)) return "global";
  if (values.isDevice(value)) return "device";
  if (typeof value === "string") return "string";
  return value === null ? "None" : undefined;
}

export function equal(first: Value, second: Value): boolean {
  const [a, b] = [whollyKnown(first), whollyKnown(second)];
  const types = [a, b].map(plainType);
  const refusal = `The playground does not compare ${describe(a)} with ${describe(b)}.`;
  assertSupported(!types.includes(undefined), refusal);
  const functions = [a, b].every(
    (x) => values.isGlobal(x) && !/^torch\.\w*(\d|bool)$/.test(x.global),
  );
  assertSupported(!functions, refusal); // one function may have two names
  const gpus = [a, b].every((x) => values.isDevice(x) && x.deviceName !== "cpu");
  assertSupported(!gpus, refusal); // "cuda" and "cuda:0" are one device here, and unequal in torch
  if (types[0] !== types[1]) return false;
  if (Array.isArray(a) && Array.isArray(b)) {
    assertSupported(a.length === b.length || [...a, ...b].every(plainType), refusal);
    return a.length === b.length && a.every((item, at) => equal(item, b[at]));
  }
  if (types[0] === "number") return arithmetic("==", a, b) as boolean;
  return JSON.stringify(a) === JSON.stringify(b);
}

function identical(a: Value, b: Value): boolean {
  const unique = (x: Value) =>
    x === null || typeof x === "boolean" || x instanceof List || x instanceof values.Instance;
  assertSupported(unique(a) || unique(b), "The playground does not follow “is” on these.");
  return a === b;
}

export function asKey(value: Value): string | number | null {
  const key = known(value);
  const plain = typeof key === "string" || typeof key === "number" || key === null;
  assertSupported(plain, "The playground's dicts take strings, whole numbers and None as keys.");
  return key;
}

function contains(container: Value, item: Value): boolean {
  if (container instanceof values.Dict) return container.has(asKey(item));
  if (typeof container === "string" && typeof item === "string") return container.includes(item);
  assertSupported(
    Array.isArray(container),
    `The playground does not search ${describe(container)}.`,
  );
  return container.some((each) => equal(item, each));
}

function joined(a: Value[], b: Value[]): Value[] {
  demand(a instanceof List === b instanceof List, "A list and a tuple cannot be added.");
  const items = [...a, ...b];
  if (!(a instanceof values.Size || b instanceof values.Size)) {
    return values.sequence(items, a instanceof List ? List : Array);
  }
  const whole = items.every((item) => typeof item === "number");
  assertSupported(whole, "The playground joins a shape only with whole numbers.");
  return values.sequence(items, values.Size);
}

export function operate(operator: string, first: Value, second: Value): Value {
  const [a, b] = [known(first), known(second)];
  if (operator === "==" || operator === "!=") return equal(a, b) === (operator === "==");
  if (/^is( not)?$/.test(operator)) return identical(a, b) === (operator === "is");
  if (/^(not )?in$/.test(operator)) return contains(b, a) === (operator === "in");
  const types = [a, b].map(plainType);
  if (types.every((type) => type === "number")) {
    if (operator in ARITHMETIC || operator in COMPARISONS) return arithmetic(operator, a, b);
  }
  if (operator === "+" && typeof a === "string" && typeof b === "string") {
    values.checkedLength(a.length + b.length);
    return a + b;
  }
  if (!types.includes(undefined)) {
    if (operator === "+" && Array.isArray(a) && Array.isArray(b)) return joined(a, b);
    const [items, times] = typeof a === "number" ? [b, a] : [a, b];
    if (operator === "*" && typeof times === "number") {
      const count = values.checkedLength(Math.max(times, 0));
      if (typeof items === "string")
        return items.repeat(values.checkedLength(items.length * count) && count);
      if (Array.isArray(items)) {
        const copies = Array.from({ length: count }, () => [...items]).flat();
        return values.sequence(copies, items.constructor as typeof List);
      }
    }
    const lacksOperators = types.includes("None") && !types.includes("string");
    demand(!lacksOperators, `None has no “${operator}”.`);
  }
  throw new values.Unsupported(
    `The playground does not follow ${describe(a)} ${operator} ${describe(b)}.`,
  );
}
