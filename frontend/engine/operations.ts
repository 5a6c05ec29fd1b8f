/** Every operation that the playground knows, with torch's own parameter names. */

import { type Arguments, isFloat, type Value } from "./arguments";
import { type Layout, numel, resolveShape, viewAs, whyNoView } from "./layout";
import { copy, create, flip, hasFormat, repeat, type Tensor } from "./tensor";
import * as views from "./views";
import { demand } from "./views";

/** A layout is a view of the input. A copy comes with its reason. */
export type Outcome = Layout | { copy: Tensor; why: string };
type Table<Run> = Record<string, [signature: string, run: Run]>;

function view(x: Layout, sizes: number[]): Layout {
  const target = resolveShape(numel(x.shape), sizes);
  const result = viewAs(x, target);
  demand(result !== null, `No view exists. ${whyNoView(x, target)}`);
  return result;
}

function reshape(x: Tensor, sizes: number[] | null): Outcome {
  if (!sizes) return x;
  const target = resolveShape(numel(x.shape), sizes);
  const result = viewAs(x, target);
  if (result) return result;
  const flat = copy(x, "contiguous_format");
  return { copy: { ...flat, ...view(flat, target) }, why: whyNoView(x, target) };
}

function contiguous(x: Tensor, a: Arguments): Outcome {
  const format = a.format("contiguous_format");
  const why = `It was not ${format === "channels_last" ? "stored channels_last" : "contiguous"}.`;
  return hasFormat(x, format) ? x : { copy: copy(x, format), why };
}

function movedim(x: Tensor, a: Arguments): Outcome {
  const [source, destination] = [a.get("source"), a.get("destination")].map(Array.isArray);
  demand(source === destination, "Give two axes, or two tuples of axes.");
  return views.movedim(x, a.oneOrMore("source"), a.oneOrMore("destination"));
}

function asStrided(x: Tensor, a: Arguments): Outcome {
  const offset = a.get("storage_offset") == null ? x.offset : a.int("storage_offset");
  const layout = { shape: a.ints("size"), stride: a.ints("stride"), offset };
  return views.asStrided(layout, x.storage.size);
}

function arange(a: Arguments): Tensor {
  const [first, second, step = 1] = ["start", "end", "step"].map((name) => {
    const value = a.get(name);
    return value === undefined ? value : isFloat(value) ? value.float : a.int(name);
  });
  const [start, end] = second === undefined ? [0, first] : [first ?? 0, second];
  demand(end !== undefined, "“end” is missing.");
  demand(step !== 0 && (end - start) * step >= 0, `A step of ${step} never reaches ${end}.`);
  const count = Math.abs(Math.ceil((end - start) / step));
  return create([count], (slot) => String(Number((start + slot * step).toPrecision(15))));
}

const reversed = (x: Layout) => views.permute(x, views.axesOf(x).reverse());
const always = (result: Tensor) => ({ copy: result, why: "This operation always copies." });
const OPTIONS = "| dtype device requires_grad"; // none of them changes a layout
const filled = (value: (slot: number) => string): Table<(a: Arguments) => Tensor>[string] => [
  `*size ${OPTIONS}`,
  (a) => create(a.ints("size"), value),
];

export const FACTORIES: Table<(a: Arguments) => Tensor> = {
  arange: [`start? end? step? ${OPTIONS}`, arange],
  zeros: filled(() => "0"),
  ones: filled(() => "1"),
  empty: filled(() => "?"),
  randn: filled((slot) => `r${slot}`), // a name for each random number, so that it can be followed
};

export const METHODS: Table<(x: Tensor, a: Arguments) => Outcome> = {
  view: ["*size", (x, a) => view(x, a.ints("size"))],
  reshape: ["*shape", (x, a) => reshape(x, a.ints("shape"))],
  flatten: [
    "start_dim? end_dim?",
    (x, a) => reshape(x, views.flattened(x, a.int("start_dim", 0), a.int("end_dim", -1))),
  ],
  unflatten: ["dim sizes", (x, a) => view(x, views.unflattened(x, a.int("dim"), a.ints("sizes")))],
  contiguous: ["| memory_format", contiguous],
  clone: ["| memory_format", (x, a) => always(copy(x, a.format("preserve_format")))],
  t: [
    "",
    (x) => {
      demand(x.shape.length <= 2, `t() is for rank 2 at most, not ${x.shape.length}. Try mT.`);
      return reversed(x);
    },
  ],
  transpose: ["dim0 dim1", (x, a) => views.transpose(x, a.int("dim0"), a.int("dim1"))],
  permute: ["*dims", (x, a) => views.permute(x, a.ints("dims"))],
  movedim: ["source destination", movedim],
  squeeze: [
    "*dim?",
    (x, a) => views.squeeze(x, a.get("dim") === undefined ? views.axesOf(x) : a.oneOrMore("dim")),
  ],
  unsqueeze: ["dim", (x, a) => views.unsqueeze(x, a.int("dim"))],
  expand: ["*size", (x, a) => views.expand(x, a.ints("size"))],
  repeat: ["*repeats", (x, a) => always(repeat(x, a.ints("repeats")))],
  narrow: [
    "dim start length",
    (x, a) => views.narrow(x, a.int("dim"), a.int("start"), a.int("length")),
  ],
  select: ["dim index", (x, a) => views.select(x, a.int("dim"), a.int("index"))],
  diagonal: [
    "offset? dim1? dim2?",
    (x, a) => views.diagonal(x, a.int("offset", 0), a.int("dim1", 0), a.int("dim2", 1)),
  ],
  unfold: [
    "dimension size step",
    (x, a) => views.unfold(x, a.int("dimension"), a.int("size"), a.int("step")),
  ],
  flip: ["*dims", (x, a) => always(flip(x, a.ints("dims")))],
  as_strided: ["size stride storage_offset?", asStrided],
};

/** These have no `torch.name(x, ...)` spelling. */
export const METHOD_ONLY = ["view", "contiguous", "expand", "repeat", "unfold"];

export const PROPERTIES: Record<string, (x: Tensor) => Outcome> = {
  T: reversed,
  mT: (x) => {
    demand(x.shape.length !== 1, "mT swaps the last two axes, and this tensor has only one.");
    return x.shape.length ? views.transpose(x, -2, -1) : x;
  },
};

function oneOrAll(list: number[], a: Arguments): Value {
  if (a.get("dim") == null) return list;
  demand(list.length > 0, "A rank-0 tensor has no axis to ask about.");
  return list[views.wrap(a.int("dim"), list.length)];
}

/** Questions about a tensor. They make no step. */
export const QUERIES: Table<(x: Tensor, a: Arguments) => Value> = {
  size: ["dim?", (x, a) => oneOrAll(x.shape, a)],
  stride: ["dim?", (x, a) => oneOrAll(x.stride, a)],
  storage_offset: ["", (x) => x.offset],
  numel: ["", (x) => numel(x.shape)],
  is_contiguous: ["| memory_format", (x, a) => hasFormat(x, a.format("contiguous_format"))],
};
