/** Values as text: exactly as Python writes them, or described for a message. */

import { tuple } from "../parts/text";
import { DTYPES } from "./dtypes";
import { known } from "./state";
import * as values from "./values";
import { assertSupported, isFloat, isGlobal, isTensor, Unsupported, type Value } from "./values";

function floatText({ float, rounded }: values.Float): string {
  assertSupported(!rounded, "Python's last digit may differ from the browser's.");
  if (!Number.isFinite(float)) return `${float}`.replace("Infinity", "inf").toLowerCase();
  if (Object.is(float, -0)) return "-0.0";
  const plain = float === 0 || (Math.abs(float) >= 1e-4 && Math.abs(float) < 1e16);
  if (plain) return `${float}`.replace(/^-?\d+$/, "$&.0");
  return float.toExponential().replace(/e([+-])(\d)$/, "e$10$2");
}

/** Write a value as `repr` does. `other` writes what the playground has no exact text for. */
function repr(
  given: Value,
  other: (value: Value) => string,
  depth = 0,
  seen = { items: 0 },
): string {
  const value = known(given);
  const inner = (item: Value) => repr(item, other, depth + 1, seen);
  assertSupported(
    depth <= 8 && ++seen.items <= 2000,
    "That is too long for the playground to write.",
  );
  if (value instanceof values.Size) return `torch.Size([${value.join(", ")}])`;
  if (value instanceof values.List) return `[${[...value].map(inner).join(", ")}]`;
  if (Array.isArray(value) && value.constructor === Array) return tuple(value.map(inner));
  if (value instanceof values.Dict) {
    return `{${[...value].map(([key, item]) => `${inner(key)}: ${inner(item)}`).join(", ")}}`;
  }
  if (isFloat(value)) return floatText(value);
  if (isGlobal(value) && DTYPES.includes(value.global.replace("torch.", ""))) return value.global;
  if (typeof value === "boolean") return value ? "True" : "False";
  if (typeof value === "string" && /^[ -&(-[\]-~]*$/.test(value)) return `'${value}'`;
  if (typeof value === "number") return `${value}`;
  return value === null ? "None" : other(value);
}

const refuse = (value: Value): never => {
  throw new Unsupported(`The playground does not write ${describe(value)} as text.`);
};

/** Write a value as `str` does. */
export function toText(value: Value, other: (value: Value) => string = refuse): string {
  if (values.isDevice(value) && value.deviceName === "cpu") return "cpu";
  return typeof value === "string" ? value : repr(value, other);
}

/** Write a value for `print`. A tensor's values are not worked out, so its shape stands in. */
export const toPrinted = (value: Value) =>
  toText(value, (x) => (isTensor(x) ? `‹${describe(x)}›` : refuse(x)));

function kindOf(value: Value): string {
  if (isTensor(value)) return `a tensor of shape ${tuple(value.shape)}`;
  if (isGlobal(value)) return value.global;
  if (values.isDevice(value)) return value.deviceName;
  if (value instanceof values.Instance) return `an instance of ${value.type.name}`;
  return values.isCallable(value) ? "a function" : "an object";
}

/** Describe any value, for a message. */
export function describe(value: Value): string {
  try {
    const text = isFloat(value) && value.rounded ? `about ${value.float}` : repr(value, kindOf);
    return text.length > 200 ? `${text.slice(0, 200)}…` : text;
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error;
    return "a value that cannot be shown";
  }
}
