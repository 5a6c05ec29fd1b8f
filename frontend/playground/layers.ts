/** The classes of torch.nn. A layer holds its weights and settings, and passes them to a function. */

import type { Tensor } from "../engine/tensor";
import { demand } from "../engine/views";
import { type Arguments, withArguments } from "./arguments";
import { iterate } from "./containers";
import { isFloating } from "./dtypes";
import { perAxis } from "./functional";
import { call } from "./library";
import type { Machine } from "./machine";
import { asParameter, childrenOf, initialise, isReserved } from "./modules";
import type { Node } from "./parse";
import { computed } from "./results";
import { current, known, stateOf, whollyKnown } from "./state";
import * as values from "./values";
import { assertSupported, Instance, type Keywords, type Value } from "./values";

type Fields = Record<string, Value>;
interface Layer {
  signature: string;
  /** Check the arguments, and return the attributes. */
  build(a: Arguments): Fields;
  /** The function that `forward` calls, and the attributes that it passes by name. */
  forward: [name: string, attributes: string];
}

function size(a: Arguments, name: string, usual?: number): number {
  const n = a.int(name, usual);
  assertSupported(n > 0, `The playground needs “${name}” to be above 0.`);
  return n;
}

function tensorFor(a: Arguments, shape: number[]): Tensor {
  const kind = { dtype: a.dtype() ?? "float32", device: a.device() ?? "cpu" };
  assertSupported(
    isFloating(kind.dtype) && Math.min(...shape) > 0,
    "The playground's weights are floats, with elements.",
  );
  return computed(shape, kind);
}

const parameter = (a: Arguments, shape: number[], wanted = true) =>
  wanted ? asParameter(tensorFor(a, shape)) : null;
const float = (a: Arguments, name: string, usual: number) => ({ float: a.number(name, usual) });

function linear(a: Arguments): Fields {
  const [in_features, out_features] = [size(a, "in_features"), size(a, "out_features")];
  const weight = parameter(a, [out_features, in_features]);
  return {
    in_features,
    out_features,
    weight,
    bias: parameter(a, [out_features], a.flag("bias", true)),
  };
}

function embedding(a: Arguments): Fields {
  const [rows, embedding_dim] = [size(a, "num_embeddings"), size(a, "embedding_dim")];
  const padding = a.has("padding_idx") ? a.int("padding_idx") : null;
  demand(
    padding === null || (-rows <= padding && padding < rows),
    `padding_idx is outside a table of ${rows} rows.`,
  );
  const padding_idx = padding && (padding + rows) % rows;
  return {
    num_embeddings: rows,
    embedding_dim,
    padding_idx,
    weight: parameter(a, [rows, embedding_dim]),
  };
}

function convolution(rank: number): Layer {
  return {
    signature:
      "in_channels out_channels kernel_size stride? padding? dilation? groups? bias? | device dtype",
    build(a) {
      const [in_channels, out_channels, groups] = [
        size(a, "in_channels"),
        size(a, "out_channels"),
        size(a, "groups", 1),
      ];
      demand(
        in_channels % groups === 0 && out_channels % groups === 0,
        `The channels do not split into ${groups} groups.`,
      );
      const sizes = (name: string, usual?: number) => {
        assertSupported(
          a.peek(name) === undefined || !values.isFloat(a.peek(name)),
          `“${name}” is a float.`,
        );
        return perAxis(a, name, rank, usual);
      };
      const kernel_size = sizes("kernel_size");
      return {
        ...{ in_channels, out_channels, groups, kernel_size },
        ...{
          stride: sizes("stride", 1),
          padding: sizes("padding", 0),
          dilation: sizes("dilation", 1),
        },
        weight: parameter(a, [out_channels, in_channels / groups, ...kernel_size]),
        bias: parameter(a, [out_channels], a.flag("bias", true)),
      };
    },
    forward: [`conv${rank}d`, "weight bias stride padding dilation groups"],
  };
}

function norm(a: Arguments): Fields {
  const shape = a.oneOrMore("normalized_shape");
  return {
    normalized_shape: shape,
    weight: parameter(a, shape, a.flag("elementwise_affine", true)),
  };
}

function layerNorm(a: Arguments): Fields {
  const fields = norm(a);
  const bias = parameter(
    a,
    fields.normalized_shape as number[],
    a.flag("bias", true) && !!fields.weight,
  );
  return { ...fields, eps: float(a, "eps", 1e-5), bias };
}

function batchNorm(a: Arguments): Fields {
  const shape = [size(a, "num_features")];
  return {
    ...{ num_features: shape[0], eps: float(a, "eps", 1e-5), momentum: float(a, "momentum", 0.1) },
    ...{ weight: parameter(a, shape), bias: parameter(a, shape) },
    ...{ running_mean: tensorFor(a, shape), running_var: tensorFor(a, shape) },
  };
}

function dropout(a: Arguments): Fields {
  const p = a.number("p", 0.5);
  demand(p >= 0 && p <= 1, "A probability is from 0 to 1.");
  return { p: a.peek("p") ?? { float: p } };
}

/** Describe a layer that only stores its arguments. Its function checks them when it is called. */
function storing(name: string, signature = "", usual: Fields = {}): Layer {
  const names = signature.match(/\w+/g) ?? [];
  const build = (a: Arguments) =>
    Object.fromEntries(
      names.map((each) => {
        const value = a.take(each);
        const plain =
          !(value instanceof values.List || values.isTensor(value)) &&
          (each !== "stride" || value !== 0);
        assertSupported(plain, `The playground does not store this “${each}”.`);
        return [each, value === undefined ? usual[each] : value];
      }),
    );
  return { signature, build, forward: [name, names.join(" ")] };
}

function maxPool(): Layer {
  const layer = storing("max_pool2d", "kernel_size stride? padding?", { stride: null, padding: 0 });
  const build = (a: Arguments) => {
    const fields = layer.build(a);
    return { ...fields, stride: fields.stride ?? fields.kernel_size };
  };
  return { ...layer, build };
}

const loss = (name: string) => storing(name, "| reduction", { reduction: "mean" });
const CLASS_LOSS = { reduction: "mean", ignore_index: -100, label_smoothing: { float: 0 } };
const BATCH_NORM: Layer = {
  signature: "num_features eps? momentum? | device dtype",
  build: batchNorm,
  forward: ["batch_norm", "running_mean running_var weight bias training momentum eps"],
};

const PLAIN_LAYERS: Record<string, Layer> = {
  Linear: {
    signature: "in_features out_features bias? | device dtype",
    build: linear,
    forward: ["linear", "weight bias"],
  },
  Embedding: {
    signature: "num_embeddings embedding_dim padding_idx? | device dtype",
    build: embedding,
    forward: ["embedding", "weight padding_idx"],
  },
  Conv1d: convolution(1),
  Conv2d: convolution(2),
  LayerNorm: {
    signature: "normalized_shape eps? elementwise_affine? bias? | device dtype",
    build: layerNorm,
    forward: ["layer_norm", "normalized_shape weight bias eps"],
  },
  RMSNorm: {
    signature: "normalized_shape eps? elementwise_affine? | device dtype",
    build: (a) => ({ ...norm(a), eps: a.has("eps") ? float(a, "eps", 0) : null }),
    forward: ["rms_norm", "normalized_shape weight eps"],
  },
  BatchNorm1d: BATCH_NORM,
  BatchNorm2d: BATCH_NORM,
  Dropout: { signature: "p?", build: dropout, forward: ["dropout", "p training"] },
  MaxPool2d: maxPool(),
  AdaptiveAvgPool2d: storing("adaptive_avg_pool2d", "output_size"),
  Flatten: storing("flatten", "start_dim? end_dim?", { start_dim: 1, end_dim: -1 }),
  Softmax: storing("softmax", "dim"),
  LogSoftmax: storing("log_softmax", "dim"),
  ReLU: storing("relu", "inplace?", { inplace: false }),
  SiLU: storing("silu", "inplace?", { inplace: false }),
  Sigmoid: storing("sigmoid"),
  Tanh: storing("tanh"),
  GELU: storing("gelu", "approximate?", { approximate: "none" }),
  CrossEntropyLoss: storing(
    "cross_entropy",
    "| ignore_index reduction label_smoothing",
    CLASS_LOSS,
  ),
  NLLLoss: storing("nll_loss", "| ignore_index reduction", CLASS_LOSS),
  MSELoss: loss("mse_loss"),
  L1Loss: loss("l1_loss"),
  SmoothL1Loss: loss("smooth_l1_loss"),
  BCELoss: loss("binary_cross_entropy"),
  BCEWithLogitsLoss: loss("binary_cross_entropy_with_logits"),
};

type Method = (self: Instance, given: Value[], at: Node) => Value;

/** Make a module whose methods each take `inputs` unnamed arguments. */
function moduleOf(
  name: string,
  fields: Keywords,
  methods: Record<string, Method>,
  inputs = 1,
): Instance {
  const type = new values.Class(name, new Map(), true, undefined, true);
  for (const [key, method] of Object.entries(methods)) {
    type.members.set(key, {
      binds: "instance",
      holds: [],
      call([self, ...given], named, at) {
        assertSupported(
          given.length === inputs && !named.length,
          `The playground's ${name} takes ${inputs} unnamed.`,
        );
        return method(known(self) as Instance, given, at);
      },
    });
  }
  const module = new Instance(type);
  initialise(module);
  for (const [key, value] of fields) {
    module.fields.set(key, value);
    if (key.startsWith("running_")) module.buffers?.add(key);
  }
  return module;
}

type Make = (m: Machine, at: Node, given: Value[], named: Keywords) => Value;

function plainLayer(
  name: string,
  { signature, build, forward: [target, attributes] }: Layer,
): Make {
  return (m, _, given, named) => {
    const keywords: Keywords = named.map(([key, value]) => [key, whollyKnown(value)]);
    // A layer may keep a float that its function will refuse, so that is no error yet.
    const sizes = [
      ...given,
      ...keywords
        .filter(([key]) => !/^(eps|p|momentum|label_smoothing)$/.test(key))
        .map(([, x]) => x),
    ];
    const lenient =
      /^(Conv|Embedding)/.test(name) ||
      (/Norm/.test(name) && keywords.some(([key]) => key === "elementwise_affine"));
    assertSupported(
      !lenient || !sizes.flat().some(values.isFloat),
      "A size is a float. To divide, use “//”.",
    );
    const fields = withArguments(`= ${signature}`, given.map(whollyKnown), keywords, build);
    assertSupported(
      m.mode !== "inference_mode",
      "The playground makes no layer under inference_mode.",
    );
    const forward: Method = (self, inputs, at) => {
      const [x] = inputs.map(current);
      if (name.startsWith("BatchNorm") && values.isTensor(x)) {
        const ranks = name === "BatchNorm1d" ? [2, 3] : [4];
        demand(
          ranks.includes(x.shape.length),
          `${name} takes rank ${ranks.join(" or ")}, not ${x.shape.length}.`,
        );
      }
      const passed: Keywords = (attributes.match(/\w+/g) ?? []).map((key) => [
        key,
        self.fields.get(key) as Value,
      ]);
      const global = target === "flatten" ? "torch.flatten" : `torch.nn.functional.${target}`;
      return call(m, at, { global }, inputs, passed);
    };
    return moduleOf(name, Object.entries(fields), { forward }, name.endsWith("Loss") ? 2 : 1);
  };
}

function checkedChild(child: Value): Value {
  const now = current(child);
  const fits = values.isModule(now) || now instanceof values.Unknown;
  assertSupported(now !== null, "The playground does not hold None among modules.");
  demand(fits, "It holds only modules.");
  return child;
}

const numbered = (children: Value[]): Keywords =>
  children.map((child, at) => [`${at}`, checkedChild(child)]);

const append: Method = (self, [child]) => {
  self.fields.set(
    `${values.checkedLength((childrenOf(self) as Value[]).length)}`,
    checkedChild(child),
  );
  return self;
};

const sequential: Make = (m, _, given, named) => {
  assertSupported(!named.length, "The playground's Sequential takes unnamed modules.");
  const forward: Method = (self, [input], at) => {
    let x = input;
    for (const child of iterate(m, at, self)) x = call(m, at, child, [x], []);
    return x;
  };
  return moduleOf("Sequential", numbered(given), { forward, append });
};

const moduleList: Make = (m, at, given, named) => {
  const source = withArguments("modules?", given, named, (a) => a.take("modules") ?? []);
  return moduleOf("ModuleList", numbered(values.sequence(iterate(m, at, source))), { append });
};

const moduleDict: Make = (_, __, given, named) => {
  const source = known(withArguments("modules", given, named, (a) => a.take("modules") as Value));
  assertSupported(source instanceof values.Dict, "The playground's ModuleDict takes a dict.");
  const children: Keywords = [...source].map(([key, child]) => {
    const taken = /^(clear|items|keys|pop|update|values|forward|extra_repr)$/;
    const plain =
      typeof key === "string" && /^[a-z]\w*$/i.test(key) && !isReserved(key) && !taken.test(key);
    assertSupported(plain, "The playground needs plain names as the keys.");
    return [key, checkedChild(child)];
  });
  return moduleOf("ModuleDict", children, {});
};

const wrapParameter: Make = (m, _, given, named) =>
  withArguments(
    "data requires_grad?",
    given.map(known),
    named.map(([key, value]) => [key, known(value)]),
    (a) => {
      const [x, requiresGrad] = [a.tensor("data"), a.flag("requires_grad", true)];
      demand(!requiresGrad || isFloating(x.dtype), `A tensor of ${x.dtype} cannot require grad.`);
      const plain = !stateOf(x).madeForInference && m.mode !== "inference_mode";
      assertSupported(plain, "The playground makes no parameter under inference_mode.");
      return asParameter(x, requiresGrad);
    },
  );

export const LAYERS: Record<string, Make> = {
  ...Object.fromEntries(
    Object.entries(PLAIN_LAYERS).map(([name, layer]) => [name, plainLayer(name, layer)]),
  ),
  Identity: () => moduleOf("Identity", [], { forward: (_, [x]) => x }), // it ignores its arguments
  Sequential: sequential,
  ModuleList: moduleList,
  ModuleDict: moduleDict,
  Parameter: wrapParameter,
};
