/** The playground's values, and matching a call's arguments to an operation's parameters. */

import type { Format, Tensor } from "./tensor";
import { demand, type Slice } from "./views";

/** A string stands for a constant, such as "torch.channels_last" or "...". */
export type Value = number | Float | boolean | null | string | Slice | Tensor | Value[];
type Float = { float: number };

const has = (value: Value | undefined, key: string) =>
  typeof value === "object" && value !== null && !Array.isArray(value) && key in value;
export const isTensor = (value?: Value): value is Tensor => has(value, "storage");
export const isSlice = (value?: Value): value is Slice => has(value, "slice");
export const isFloat = (value?: Value): value is Float => has(value, "float");

export class Arguments {
  private readonly given = new Map<string, Value>();

  /**
   * `signature` is like "dim start?": a "?" marks an optional parameter, and those after a "|" are
   * keywords only. With `spread`, a lone parameter marked "*" also takes `view(2, 3)`.
   */
  constructor(
    signature: string,
    positional: Value[],
    keywords: [string, Value][],
    spread: boolean,
  ) {
    const [ordered, keywordOnly] = `${signature}|`.split("|").map((s) => s.match(/\S+/g) ?? []);
    const names = [...ordered, ...keywordOnly].map((word) => word.replace(/[*?]/g, ""));
    const gather = spread && ordered[0]?.startsWith("*") && typeof positional[0] === "number";
    const values = gather ? [positional] : positional;
    const most = `It takes at most ${ordered.length} unnamed arguments here, not ${values.length}.`;
    demand(values.length <= ordered.length, most);
    for (const [at, value] of values.entries()) this.given.set(names[at], value);
    for (const [written, value] of keywords) {
      const name = written === "axis" ? "dim" : written;
      demand(names.includes(name), `It has no parameter “${written}”, only: ${names.join(", ")}.`);
      demand(!this.given.has(name), `“${name}” is given twice.`);
      this.given.set(name, value);
    }
    for (const [at, word] of ordered.entries()) {
      demand(word.endsWith("?") || this.given.has(names[at]), `“${names[at]}” is missing.`);
    }
  }

  get(name: string): Value | undefined {
    return this.given.get(name);
  }

  int(name: string, fallback?: number): number {
    const value = this.given.has(name) ? this.get(name) : fallback;
    demand(typeof value === "number", `“${name}” must be a whole number.`);
    return value;
  }

  ints(name: string): number[] {
    const value = this.get(name);
    const whole = Array.isArray(value) && value.every((item) => typeof item === "number");
    demand(whole, `“${name}” must be whole numbers in brackets, such as (2, 3).`);
    return value;
  }

  oneOrMore(name: string): number[] {
    return Array.isArray(this.get(name)) ? this.ints(name) : [this.int(name)];
  }

  format(fallback: Format): Format {
    const name = String(this.get("memory_format") ?? fallback).replace("torch.", "");
    const known = ["contiguous_format", "channels_last", fallback];
    demand(known.includes(name), "Use torch.contiguous_format or torch.channels_last.");
    return name as Format;
  }
}
