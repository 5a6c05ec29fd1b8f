/** Matching a call's arguments to an operation's parameters. None may go unchecked. */

import type { Format, Tensor } from "../engine/tensor";
import { demand } from "../engine/views";
import { CASTS, DTYPES } from "./dtypes";
import { describe } from "./printing";
import * as values from "./values";
import { assertSupported, isFloat, isGlobal, isTensor, numberIn, type Value } from "./values";

export function dtypeNamed(value: Value | undefined): string | undefined {
  if (!isGlobal(value)) return undefined;
  const ofPython = values.ownEntry({ float: "float64", int: "int64", bool: "bool" }, value.global);
  const name = value.global.replace("torch.", "");
  const aliases = name === "byte" || name === "char" ? {} : CASTS;
  return ofPython ?? values.ownEntry(aliases, name) ?? DTYPES.find((dtype) => dtype === name);
}

export function deviceNamed(value: Value): string {
  if (values.isDevice(value)) return value.deviceName;
  const known = typeof value === "string" && /^(cpu|(cuda|mps)(:\d)?)$/.test(value);
  assertSupported(known, `The playground does not know the device ${describe(value)}.`);
  return value.replace(":0", "");
}

/** NumPy's names, which the functions that torch writes in C++ also take. */
const ALIASES: Record<string, string> = { axis: "dim", keepdims: "keepdim" };

export class Arguments {
  private readonly given = new Map<string, Value>();
  private readonly unnamed: string[];
  readonly unchecked = new Set<string>();

  /**
   * Match the arguments to the parameters, and throw if they do not fit.
   *
   * `signature` is like "dim start?": a "?" marks an optional parameter, and those after a "|" are
   * keywords only. A lone parameter marked "*" also takes `view(2, 3)`. A leading "=" says that
   * NumPy's names are not taken.
   */
  constructor(signature: string, positional: Value[], keywords: values.Keywords) {
    const [ordered, keywordOnly] = `${signature}|`.split("|").map((s) => s.match(/[^\s=]+/g) ?? []);
    const names = [...ordered, ...keywordOnly].map((word) => word.replace(/[*?]/g, ""));
    const spread =
      ordered[0]?.startsWith("*") && positional.length && !Array.isArray(positional[0]);
    const unnamed = spread ? [positional] : positional;
    const most = `The playground follows at most ${ordered.length} unnamed arguments here, not ${unnamed.length}.`;
    assertSupported(unnamed.length <= ordered.length, most);
    this.unnamed = names.slice(0, unnamed.length);
    for (const [at, value] of unnamed.entries()) this.given.set(names[at], value);
    for (const [given, value] of keywords) {
      const name = (!signature.includes("=") && values.ownEntry(ALIASES, given)) || given;
      const known = names.join(", ") || "none";
      assertSupported(
        names.includes(name),
        `The playground knows no “${given}” here. It knows ${known}.`,
      );
      assertSupported(!this.given.has(name), `“${name}” is given twice.`);
      this.given.set(name, value);
    }
    for (const [at, word] of ordered.entries()) {
      const present = word.endsWith("?") || this.given.has(names[at]);
      demand(present || !word.startsWith("*"), `“${names[at]}” is missing.`);
      assertSupported(present, `The playground needs “${names[at]}” here.`); // torch may have another form
    }
    for (const name of this.given.keys()) this.unchecked.add(name);
  }

  isUnnamed(name: string): boolean {
    return this.unnamed.includes(name);
  }

  /** Look at an argument, without counting it as checked. */
  peek(name: string): Value | undefined {
    return this.given.get(name);
  }

  /** Take an argument of any type. The caller answers for checking it. */
  take(name: string): Value | undefined {
    this.unchecked.delete(name);
    return this.given.get(name);
  }

  /** Tell whether an argument that may be None is anything else. */
  has(name: string): boolean {
    if (this.peek(name) === null) this.take(name);
    return this.peek(name) != null;
  }

  /** torch converts some types in some functions, so a type that is not the usual one is set aside. */
  private typed<T>(
    name: string,
    kind: string,
    fallback: T | undefined,
    read: (value: Value) => T | undefined,
  ): T {
    const value = this.take(name);
    const result = value === undefined ? fallback : read(value);
    assertSupported(
      result !== undefined,
      `The playground needs ${kind} for “${name}”, not ${describe(value ?? null)}.`,
    );
    return result;
  }

  private whole(name: string, value: Value): number | undefined {
    demand(!isFloat(value), `“${name}” takes whole numbers, not ${describe(value)}.`);
    return typeof value === "number" ? value : undefined;
  }

  int(name: string, fallback?: number): number {
    return this.typed(name, "a whole number", fallback, (value) => this.whole(name, value));
  }

  ints(name: string): number[] {
    return this.typed(name, "whole numbers in brackets", undefined, (value) => {
      if (!Array.isArray(value) || value instanceof values.Range) return undefined;
      const numbers = [...value].map((item) => this.whole(name, item));
      return numbers.includes(undefined) ? undefined : (numbers as number[]);
    });
  }

  oneOrMore(name: string): number[] {
    return Array.isArray(this.peek(name)) ? this.ints(name) : [this.int(name)];
  }

  number(name: string, fallback?: number): number {
    return this.typed(name, "a number", fallback, (x) =>
      typeof x === "boolean" ? undefined : numberIn(x),
    );
  }

  flag(name: string, fallback = false): boolean {
    return this.typed(name, "True or False", fallback, (x) =>
      typeof x === "boolean" ? x : undefined,
    );
  }

  text(name: string): string {
    return this.typed(name, "a string", undefined, (x) => (typeof x === "string" ? x : undefined));
  }

  /** Take one of some strings, of which the first is the default. */
  choice(name: string, choices: string[]): string {
    return this.typed(name, choices.join(" or "), choices[0], (x) => choices.find((c) => c === x));
  }

  tensor(name: string): Tensor {
    return this.typed(name, "a tensor", undefined, (x) => (isTensor(x) ? x : undefined));
  }

  optionalTensor(name: string): Tensor | undefined {
    return this.has(name) ? this.tensor(name) : undefined;
  }

  scalar(name: string): Value {
    return this.typed(name, "a number", undefined, (x) =>
      numberIn(x) === undefined ? undefined : x,
    );
  }

  operand(name: string): Value {
    return isTensor(this.peek(name)) ? this.tensor(name) : this.scalar(name);
  }

  dtype(name = "dtype"): string | undefined {
    return this.has(name)
      ? this.typed(name, "one of its dtypes", undefined, dtypeNamed)
      : undefined;
  }

  device(): string | undefined {
    return this.has("device") ? deviceNamed(this.take("device") as Value) : undefined;
  }

  format(fallback: Format): Format {
    const formats: Format[] = ["contiguous_format", "channels_last", fallback];
    return this.typed(
      "memory_format",
      "torch.contiguous_format or torch.channels_last",
      fallback,
      (x) => formats.find((format) => isGlobal(x) && x.global === `torch.${format}`),
    );
  }
}

/** Run an operation on a call's arguments. It is set aside if it leaves any of them unchecked. */
export function withArguments<T>(
  signature: string,
  given: Value[],
  named: values.Keywords,
  operation: (a: Arguments) => T,
): T {
  const a = new Arguments(signature, given, named);
  const result = operation(a);
  const [left] = a.unchecked;
  assertSupported(left === undefined, `The playground does not check “${left}” here.`);
  return result;
}
