/** What a call that is not followed can do, going by its name. By default, it can do anything. */

import { COMPUTATIONS } from "./computations";
import { FACTORIES } from "./factories";
import { FUNCTIONAL } from "./functional";
import { METHODS, QUERIES } from "./operations";
import { type Node, subtree } from "./parse";
import { defersCode, targetsIn } from "./syntax";
import type { Keywords, Risk, Value } from "./values";
import { INITIALISERS, WRITES } from "./writes";

/** Functions that reach the program's names or torch's settings, and writes to a library. */
export const CHANGES_THE_RULES = new RegExp(
  [
    /^(exec|eval|setattr|delattr|globals|locals|vars|__import__|__builtins__|builtins|importlib)(\.|$)/,
    /(^|\.)(set_(default|grad|autocast)_|use_deterministic|set_deterministic|register_module_)/,
    /\.(_C|__future__|_getframe|currentframe|__(enter|dict|globals|defaults|code)__)(\.|$)/,
    /^(?!torch\.backends\.cud).* =$|^import \*$/,
  ]
    .map(({ source }) => source)
    .join("|"),
);

const READERS = new Set([
  ...Object.keys({ ...METHODS, ...COMPUTATIONS, ...QUERIES, ...FACTORIES, ...FUNCTIONAL }),
  ..."cat concat concatenate stack where einsum scaled_dot_product_attention".split(" "),
  ..."allclose equal isnan isinf isfinite data_ptr untyped_storage rearrange".split(" "),
  ..."print len range int float ValueError RuntimeError NotImplementedError".split(" "),
]);
READERS.delete("batch_norm"); // it updates the running statistics

/** In-place methods that are not followed, and that leave a layout as it is. */
const OTHER_WRITES =
  /^(scatter\w*|index_(put|fill)|addc(mul|div)|lerp|pow|sqrt|exp|neg|abs|\w+_(normal|uniform)|orthogonal|bernoulli|clip_grad_norm)_$/;

/** The libraries that keep torch's rule: only a name that ends in “_” changes a tensor's layout. */
const CONVENTIONAL =
  /^(torch(\.(nn|nn\.functional|nn\.init|nn\.utils|linalg|fft|special|optim))?|einops)\.\w+$/;

/** Judge a method of a tensor, or a function of torch's, by its name and its arguments. */
export function riskOfName(name: string, given: Value[] = [], named: Keywords = []): Risk {
  const keywords = named.filter(([, value]) => value !== false).map(([keyword]) => keyword);
  if (keywords.includes("out") || name.startsWith("_")) return "anything";
  if (name.endsWith("_"))
    return Object.hasOwn({ ...WRITES, ...INITIALISERS }, name) || OTHER_WRITES.test(name)
      ? "writes values"
      : "anything";
  const inPlace = /^(relu|silu)$/.test(name)
    ? given.length > 1
    : name === "dropout" && given.length > 3;
  const writes = inPlace || keywords.includes("inplace") || keywords.includes("max_norm");
  return READERS.has(name) && !writes ? "reads" : "writes values";
}

/** Judge a library's function by its full name. */
export function riskOfFunction(full: string, given: Value[], named: Keywords): Risk {
  if (!CONVENTIONAL.test(full)) return "anything";
  return riskOfName(full.slice(full.lastIndexOf(".") + 1), given, named);
}

/** Tell whether some code can only read tensors and bind names, if its names hold only data. */
export function onlyReads(code: Node): boolean {
  const reads = (name = "") => READERS.has(name) && !/relu|silu|dropout/.test(name);
  if (defersCode(code) || /\b(out|inplace|max_norm)\s*=|\*\*\s*\w+\s*\)/.test(code.text))
    return false;
  return subtree(code).every((node) => {
    if (node.unparsed) {
      const called = [...node.text.matchAll(/(\w+|[)\]]) *\(/g)].map(([, name]) => name);
      return called.every(reads) && !/[=@]|\b(del|for|as)\b/.test(node.text.replace(/^\w+ *=/, ""));
    }
    if (node.type === "CallExpression") return reads(node.parts[0].text.match(/\w+$/)?.[0]);
    const acts = /^(Update|With|Import|Scope|Decorated|Class|Await|Yield|TooDeep)/.test(node.type);
    return !acts && targetsIn(node).every((target) => target.type === "VariableName");
  });
}
