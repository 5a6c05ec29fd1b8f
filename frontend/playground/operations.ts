/** The operations that view or copy a tensor, with torch's own parameter names. */

import { type Layout, numel, packed, resolveShape, viewAs, whyNoView } from "../engine/layout";
import {
  boundedAs,
  copy,
  flip,
  gathered,
  hasFormat,
  repeat,
  type Tensor,
  valueAt,
} from "../engine/tensor";
import * as views from "../engine/views";
import { demand } from "../engine/views";
import { type Arguments, deviceNamed, dtypeNamed } from "./arguments";
import { CASTS } from "./dtypes";
import { cast, cat, channelsLastOrder, checkIndices, deviceOf, numbersIn, stack } from "./results";
import { unknown } from "./state";
import {
  assertSupported,
  checkedLength,
  isTensor,
  List,
  Size,
  sequence,
  type Table,
  type Value,
} from "./values";

/** A layout is a view of the input. A copy comes with its reason. A fresh tensor has new values. */
export type Outcome = Layout | { copy: Tensor; why: string } | { fresh: Tensor };

const MAX_PIECES = 64;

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
  const [source, destination] = [a.peek("source"), a.peek("destination")].map(Array.isArray);
  assertSupported(source === destination, "Give two axes, or two tuples of axes.");
  return views.movedim(x, a.oneOrMore("source"), a.oneOrMore("destination"));
}

function asStrided(x: Tensor, a: Arguments): Outcome {
  const offset = a.has("storage_offset") ? a.int("storage_offset") : x.offset;
  const layout = { shape: a.ints("size"), stride: a.ints("stride"), offset };
  return views.asStrided(layout, x.storage.size);
}

function pieces(x: Tensor, dim: number, lengthsFor: (size: number) => number[]): Layout[] {
  demand(x.shape.length > 0, "A rank-0 tensor has no axis to cut.");
  const size = x.shape[views.wrap(dim, x.shape.length)];
  let start = 0;
  return lengthsFor(size).map((length) => {
    start += length;
    return views.narrow(x, dim, start - length, length);
  });
}

function equalLengths(size: number, length: number, count: number): number[] {
  assertSupported(
    count <= MAX_PIECES,
    `That makes ${count} pieces; the playground follows ${MAX_PIECES}.`,
  );
  return Array.from({ length: count }, (_, at) => Math.min(length, size - at * length));
}

function split(x: Tensor, a: Arguments, name: string): Layout[] {
  return pieces(x, a.int("dim", 0), (size) => {
    if (Array.isArray(a.peek(name))) {
      const total = a.ints(name).reduce((sum, length) => sum + length, 0);
      demand(total === size, `The lengths add up to ${total}, and the axis has size ${size}.`);
      return a.ints(name);
    }
    const length = a.int(name);
    demand(length > 0 || (length === 0 && size === 0), "The length of a piece must be above 0.");
    return equalLengths(size, length, Math.ceil(size / length) || 1);
  });
}

function chunk(x: Tensor, a: Arguments): Layout[] {
  const chunks = a.int("chunks");
  demand(chunks > 0, "The number of chunks must be above 0.");
  return pieces(x, a.int("dim", 0), (size) => {
    const length = Math.ceil(size / chunks);
    return equalLengths(size, length, size ? Math.ceil(size / length) : chunks);
  });
}

export function unbind(x: Tensor, dim: number): Layout[] {
  const slabs = pieces(x, dim, (size) => equalLengths(size, 1, size));
  return slabs.map((slab) => views.select(slab, dim, 0));
}

function interleaved(x: Tensor, times: number, dim: number): Tensor {
  assertSupported(x.shape.length > 0, "The playground's repeat_interleave needs an axis.");
  demand(times >= 0, "A count cannot be negative.");
  const axis = views.wrap(dim, x.shape.length);
  const wide = views.unsqueeze(x, axis + 1);
  const stretched = { ...x, ...views.expand(wide, wide.shape.with(axis + 1, times)) };
  const flat = copy(stretched, "contiguous_format");
  return { ...flat, ...view(flat, x.shape.with(axis, x.shape[axis] * times)) };
}

export function convert(x: Tensor, dtype = x.dtype, device = x.device): Outcome {
  if (dtype !== x.dtype) {
    return {
      copy: { ...cast(x, dtype), device },
      why: `A cast from ${x.dtype} to ${dtype} copies.`,
    };
  }
  const why = `A move from ${x.device} to ${device} copies.`;
  return device === x.device ? x : { copy: { ...copy(x, "preserve_format"), device }, why };
}

/** Read the arguments of `to`: a dtype, a device, both, or a tensor to take both from. */
export function destination(a: Arguments): [dtype?: string, device?: string] {
  const first = a.peek("device");
  const dtype = isTensor(first) ? first.dtype : dtypeNamed(first);
  if (!dtype) {
    assertSupported(
      first !== null || !a.isUnnamed("dtype"),
      "The playground needs a device before the dtype.",
    );
    return [a.dtype(), a.device()];
  }
  assertSupported(a.isUnnamed("device"), "“device” must be a device.");
  a.take("device");
  return [dtype, isTensor(first) ? first.device : undefined];
}

function roll(x: Tensor, a: Arguments): Tensor {
  const [shifts, dims] = [
    a.oneOrMore("shifts"),
    a.peek("dims") === undefined ? [] : a.oneOrMore("dims"),
  ];
  assertSupported(
    numel(x.shape) > 0 && x.shape.length > 0,
    "The playground rolls a tensor with axes and elements.",
  );
  demand(shifts.length === Math.max(dims.length, 1), "Give one shift for each axis.");
  const flat = copy(x, "contiguous_format");
  let y = dims.length ? x : { ...flat, ...view(flat, [-1]) };
  for (const [at, shift] of shifts.entries()) {
    const axis = views.wrap(dims[at] ?? 0, y.shape.length);
    const size = y.shape[axis];
    const start = (((size - shift) % size) + size) % size;
    const halves = [views.narrow(y, axis, start, size - start), views.narrow(y, axis, 0, start)];
    y = cat(
      halves.map((half) => ({ ...y, ...half })),
      axis,
    );
  }
  return dims.length ? y : { ...y, ...view(y, x.shape) };
}

function indexSelect(x: Tensor, a: Arguments): Tensor {
  const [index, axis] = [a.tensor("index"), views.wrap(a.int("dim"), x.shape.length)];
  const plain = [x, index].every(({ shape }) => shape.length && numel(shape));
  assertSupported(plain, "The playground needs tensors with axes and elements.");
  demand(
    index.shape.length === 1 && /^int(32|64)$/.test(index.dtype),
    "The index must be int64 or int32, of rank 1.",
  );
  deviceOf([x, index]);
  checkIndices(index, 0, x.shape[axis]);
  const shape = x.shape.with(axis, index.shape[0]);
  const picked = gathered(shape, packed(shape).stride, x, (at, slot) => {
    const i = Number(valueAt(index, [at[axis]]));
    return Number.isNaN(i) ? unknown(slot) : valueAt(x, at.with(axis, i));
  });
  return boundedAs(x, picked);
}

const detached = (x: Tensor) => ({ ...x, detached: true });
const reversed = (x: Layout) => views.permute(x, views.axesOf(x).reverse());
const alwaysCopied = (result: Tensor) => ({ copy: result, why: "This operation always copies." });

export const METHODS: Table<(x: Tensor, a: Arguments) => Outcome | Outcome[]> = {
  view: ["*size", (x, a) => view(x, a.ints("size"))],
  reshape: ["*shape", (x, a) => reshape(x, a.ints("shape"))],
  flatten: [
    "start_dim? end_dim?",
    (x, a) => reshape(x, views.flattened(x, a.int("start_dim", 0), a.int("end_dim", -1))),
  ],
  unflatten: [
    "= dim sizes",
    (x, a) => view(x, views.unflattened(x, a.int("dim"), a.ints("sizes"))),
  ],
  contiguous: ["| memory_format", contiguous],
  clone: ["| memory_format", (x, a) => alwaysCopied(copy(x, a.format("preserve_format")))],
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
    (x, a) => views.squeeze(x, a.peek("dim") === undefined ? views.axesOf(x) : a.oneOrMore("dim")),
  ],
  unsqueeze: ["dim", (x, a) => views.unsqueeze(x, a.int("dim"))],
  expand: ["*size", (x, a) => views.expand(x, a.ints("size"))],
  repeat: ["*repeats", (x, a) => alwaysCopied(repeat(x, a.ints("repeats")))],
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
  flip: ["*dims", (x, a) => alwaysCopied(flip(x, a.ints("dims")))],
  as_strided: ["size stride storage_offset?", asStrided],
  view_as: ["other", (x, a) => view(x, a.tensor("other").shape)],
  reshape_as: ["other", (x, a) => reshape(x, a.tensor("other").shape)],
  expand_as: ["other", (x, a) => views.expand(x, a.tensor("other").shape)],
  split: ["= split_size dim?", (x, a) => split(x, a, "split_size")],
  roll: ["shifts dims?", (x, a) => alwaysCopied(roll(x, a))],
  index_select: ["dim index", (x, a) => alwaysCopied(indexSelect(x, a))],
  broadcast_to: ["size", (x, a) => views.expand(x, a.ints("size"))],
  chunk: ["chunks dim?", chunk],
  unbind: ["dim?", (x, a) => unbind(x, a.int("dim", 0))],
  repeat_interleave: [
    "repeats dim",
    (x, a) => alwaysCopied(interleaved(x, a.int("repeats"), a.int("dim"))),
  ],
  detach: ["", detached],
  to: [
    "device? dtype? | non_blocking memory_format",
    (x, a) => {
      a.flag("non_blocking");
      const [converted, format] = [convert(x, ...destination(a)), a.format("preserve_format")];
      if (format === "preserve_format") return converted;
      if ("copy" in converted) return { ...converted, copy: copy(converted.copy, format) };
      // Unlike `contiguous`, it goes by the order of the strides, and lets gaps stay.
      assertSupported(x.shape.length !== 5, "The playground has no format for rank 5.");
      const now = channelsLastOrder(x) ? "channels_last" : "contiguous_format";
      return now === format ? x : { copy: copy(x, format), why: `It was not stored in ${format}.` };
    },
  ],
  type_as: ["other", (x, a) => convert(x, a.tensor("other").dtype, a.tensor("other").device)],
  cpu: ["", (x) => convert(x, x.dtype, deviceNamed("cpu"))],
  cuda: ["", (x) => convert(x, x.dtype, x.device.startsWith("cuda") ? x.device : "cuda")],
};
for (const [name, dtype] of Object.entries(CASTS)) METHODS[name] = ["", (x) => convert(x, dtype)];

export function join(name: string, a: Arguments): Outcome {
  const given = a.take("tensors");
  const fit = Array.isArray(given) && given.length > 0 && given.every(isTensor);
  demand(fit, `${name} takes a list of tensors.`);
  if (name !== "stack") return alwaysCopied(cat([...given], a.int("dim", 0)));
  const [joined, shape] = stack([...given], a.int("dim", 0));
  return alwaysCopied({
    ...joined,
    ...(String(shape) === String(joined.shape) ? {} : view(joined, shape)),
  });
}

/** Where `torch.name(x, ...)` has other parameters than the method. */
export const FUNCTION_FORMS: typeof METHODS = {
  split: ["= split_size_or_sections dim?", (x, a) => split(x, a, "split_size_or_sections")],
};

/** These have no `torch.name(x, ...)` spelling. */
export const METHOD_ONLY = [
  ..."view contiguous expand repeat unfold view_as reshape_as expand_as".split(" "),
  ...["to", "type_as", "cpu", "cuda", ...Object.keys(CASTS)],
];

export const PROPERTIES: Record<string, (x: Tensor) => Outcome> = {
  T: reversed,
  data: detached,
  mT: (x) => {
    demand(x.shape.length !== 1, "mT swaps the last two axes, and this tensor has only one.");
    return x.shape.length ? views.transpose(x, -2, -1) : x;
  },
};

function oneOrAll(list: number[], a: Arguments, type?: typeof Size): Value {
  if (a.peek("dim") === undefined) return sequence(list, type);
  demand(list.length > 0, "A rank-0 tensor has no axis to ask about.");
  return list[views.wrap(a.int("dim"), list.length)];
}

export function item(x: Tensor): Value {
  demand(numel(x.shape) === 1, `It needs one element, and the tensor has ${numel(x.shape)}.`);
  const [value] = numbersIn(x) ?? [];
  assertSupported(
    value !== undefined,
    "It depends on a value, and the playground works out layouts only.",
  );
  if (x.dtype.includes("float")) return { float: value };
  return x.dtype === "bool" ? value > 0 : value;
}

function toList(x: Tensor): Value {
  if (!x.shape.length) return item(x);
  checkedLength(Math.max(numel(x.shape), ...x.shape));
  const rows = Array.from({ length: x.shape[0] }, (_, at) => ({ ...x, ...views.select(x, 0, at) }));
  return sequence(rows.map(toList), List);
}

export const ATTRIBUTES: Record<string, (x: Tensor) => Value> = {
  shape: (x) => sequence(x.shape, Size),
  ndim: (x) => x.shape.length,
  dtype: (x) => ({ global: `torch.${x.dtype}` }),
  device: (x) => ({ deviceName: x.device }),
};

/** Questions about a tensor. They make no step. */
export const QUERIES: Table<(x: Tensor, a: Arguments) => Value> = {
  size: ["dim?", (x, a) => oneOrAll(x.shape, a, Size)],
  stride: ["dim?", (x, a) => oneOrAll(x.stride, a)],
  storage_offset: ["", (x) => x.offset],
  dim: ["", (x) => x.shape.length],
  item: ["", item],
  tolist: ["", toList],
  numel: ["", (x) => numel(x.shape)],
  element_size: ["", (x) => Number(x.dtype.match(/\d+/)?.[0] ?? 8) / 8],
  is_contiguous: ["| memory_format", (x, a) => hasFormat(x, a.format("contiguous_format"))],
};
