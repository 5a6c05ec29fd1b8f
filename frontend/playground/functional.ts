/** torch.nn.functional, which the layers also run on. */

import { broadcastShapes, expandTo } from "../engine/broadcast";
import { isContiguous, numel, packed } from "../engine/layout";
import { copy, gathered, hasFormat, stridesInOrder, type Tensor, valueAt } from "../engine/tensor";
import { demand, narrow } from "../engine/views";
import { tuple } from "../parts/text";
import type { Arguments } from "./arguments";
import { binary, COMPUTATIONS, demandFloating, type Run, unary } from "./computations";
import type { Outcome } from "./operations";
import * as results from "./results";
import { channelsLastOrder, checkIndices, computed, deviceOf, elementwise } from "./results";
import { forgetValues, stateOf, unknown } from "./state";
import { assertSupported, type Table } from "./values";

/** Check that a layer's input and weights are of one floating dtype, on one device. */
function checkAlike(x: Tensor, weights: (Tensor | undefined)[], mixes = false): void {
  const all = [x, ...weights.filter((weight) => weight !== undefined)];
  assertSupported(
    all.every(({ shape }) => numel(shape) > 0),
    "A tensor is empty.",
  );
  deviceOf(all);
  const other = all.find(({ dtype }) => dtype !== x.dtype);
  assertSupported(!other || !mixes, "torch lets some dtypes mix here, and not others.");
  demand(!other, `The input is ${x.dtype}, and the weights are ${other?.dtype}.`);
  assertSupported(x.dtype.includes("float"), "The playground's layers take floats.");
}

function checkShape(name: string, x: Tensor | undefined, wanted: number[]): void {
  const fits = !x || String(x.shape) === String(wanted);
  demand(fits, `The ${name} must have shape ${tuple(wanted)}, not ${tuple(x?.shape ?? [])}.`);
}

const linear: Run = (x, a) => {
  const [weight, bias] = [a.tensor("weight"), a.optionalTensor("bias")];
  assertSupported(weight.shape.length === 2, "The playground follows a weight of rank 2 only.");
  const [outputs, inputs] = weight.shape;
  const found = `the input has shape ${tuple(x.shape)}`;
  demand(x.shape.at(-1) === inputs, `The layer needs a last axis of ${inputs}, and ${found}.`);
  checkAlike(x, [weight]);
  const shape = x.shape.with(-1, outputs);
  if (bias) {
    const usual =
      bias.shape.length === 1 && bias.dtype === x.dtype && (outputs > 1 || bias.shape[0] === 1);
    assertSupported(
      usual,
      "torch takes such a bias for some layouts of the input, and not others.",
    );
    deviceOf([x, bias]);
    if (bias.shape[0] !== 1) checkShape("bias", bias, [outputs]);
  }
  return { fresh: computed(shape, x) };
};

const embedding: Run = (x, a) => {
  const weight = a.tensor("weight");
  assertSupported(
    weight.shape.length === 2 && numel(weight.shape) > 0,
    "The playground needs a table with rows.",
  );
  const [rows, width] = weight.shape;
  const padding = a.has("padding_idx") ? a.int("padding_idx") : 0;
  demand(-rows <= padding && padding < rows, `padding_idx is outside a table of ${rows} rows.`);
  demand(/^int(32|64)$/.test(x.dtype), `Token ids must be int64 or int32, not ${x.dtype}.`);
  deviceOf([x, weight]);
  checkIndices(x, 0, rows);
  return { fresh: computed([...x.shape, width], weight) };
};

function checkNormalised(x: Tensor, a: Arguments, weights: (Tensor | undefined)[]): void {
  const sizes = a.ints("normalized_shape");
  const fits = sizes.length > 0 && String(x.shape.slice(-sizes.length)) === String(sizes);
  demand(fits, `The shape must end in ${tuple(sizes)}, and it is ${tuple(x.shape)}.`);
  for (const weight of weights) checkShape("weight and the bias", weight, sizes);
  checkAlike(demandFloating(x), weights, true);
}

const layerNorm: Run = (x, a) => {
  a.number("eps", 0);
  checkNormalised(x, a, [a.optionalTensor("weight"), a.optionalTensor("bias")]);
  return { fresh: computed(x.shape, x) };
};

const rmsNorm: Run = (x, a) => {
  if (a.has("eps")) a.number("eps");
  checkNormalised(x, a, [a.optionalTensor("weight")]);
  const plain = String(x.stride) === String(packed(x.shape).stride);
  assertSupported(
    plain,
    "For this layout of the input, the result's depends on the kernel that torch picks.",
  );
  return { fresh: inPlainFormat(x, x.shape, []) };
};

/**
 * Make a result in its input's format, as convolutions and pools do. That must be beyond doubt, and
 * the input's alone.
 */
function inPlainFormat(x: Tensor, shape: number[], weights: Tensor[]): Tensor {
  const suggests = (y: Tensor) => !!channelsLastOrder(y);
  const result = computed(shape, x);
  if (![x, ...weights].some(suggests) && isContiguous(x)) return result;
  const plain =
    weights.length > 0 && suggests(x) && hasFormat(x, "channels_last") && !isContiguous(x);
  assertSupported(
    plain && !shape.slice(1).includes(1) && x.dtype === "float32",
    "For this layout of the input, the result's depends on the kernel that torch picks.",
  );
  return { ...result, stride: stridesInOrder(shape, [1, 3, 2, 0]) };
}

/** Take a size for each of `rank` axes, or one for all. */
export function perAxis(a: Arguments, name: string, rank: number, usual?: number): number[] {
  const sizes = a.peek(name) === undefined && usual !== undefined ? [usual] : a.oneOrMore(name);
  const fits = sizes.length === rank || !Array.isArray(a.peek(name));
  assertSupported(fits, `The playground needs ${rank} numbers for “${name}”, or one.`);
  return sizes.length === rank ? sizes : Array(rank).fill(sizes[0]);
}

function windowCounts(
  sizes: number[],
  kernel: number[],
  stride: number[],
  padding: number[],
  dilation: number[],
) {
  const valid = Math.min(...kernel, ...stride, ...dilation) > 0 && Math.min(...padding) >= 0;
  assertSupported(valid, "The playground needs a kernel, a stride and a dilation above 0.");
  const counts = sizes.map((size, at) => {
    const reach = dilation[at] * (kernel[at] - 1) + 1;
    return Math.floor((size + 2 * padding[at] - reach) / stride[at]) + 1;
  });
  demand(Math.min(...counts) > 0, "The kernel is larger than the input.");
  return counts;
}

function convolution(rank: number): Run {
  return (x, a) => {
    const [weight, bias, groups] = [
      a.tensor("weight"),
      a.optionalTensor("bias"),
      a.int("groups", 1),
    ];
    const [stride, dilation] = ["stride", "dilation"].map((name) => perAxis(a, name, rank, 1));
    const padding = perAxis(a, "padding", rank, 0);
    const plain = weight.shape.length === rank + 2 && groups > 0 && x.shape.length !== rank + 1;
    assertSupported(plain, "The playground's convolution takes a batch, and a weight of its rank.");
    demand(
      x.shape.length === rank + 2,
      `It takes a batch of rank ${rank + 2}, or one sample of rank ${rank + 1}, not ${tuple(x.shape)}.`,
    );
    checkAlike(x, [weight, bias]);
    const [[batch, channels, ...sizes], [outputs, inputs, ...kernel]] = [x.shape, weight.shape];
    demand(
      channels === inputs * groups,
      `It takes ${inputs * groups} channels on axis 1, not ${channels}.`,
    );
    demand(outputs % groups === 0, `${outputs} outputs do not split into ${groups} groups.`);
    checkShape("bias", bias, [outputs]);
    const shape = [batch, outputs, ...windowCounts(sizes, kernel, stride, padding, dilation)];
    if (rank === 2) return { fresh: inPlainFormat(x, shape, [weight]) };
    assertSupported(isContiguous(weight), "The playground's conv1d takes a contiguous weight.");
    return { fresh: computed(shape, x) }; // torch makes the input contiguous first
  };
}

function checkImages(x: Tensor): void {
  assertSupported(x.shape.length === 4, "The playground pools a batch of images, of rank 4.");
  checkAlike(x, []);
}

const maxPool: Run = (x, a) => {
  checkImages(x);
  const [kernel, padding] = [perAxis(a, "kernel_size", 2), perAxis(a, "padding", 2, 0)];
  const stride = a.has("stride") ? perAxis(a, "stride", 2) : kernel;
  const counts = windowCounts(x.shape.slice(2), kernel, stride, padding, [1, 1]);
  demand(
    padding.every((n, at) => 2 * n <= kernel[at]),
    "The padding may be at most half the kernel.",
  );
  return { fresh: inPlainFormat(x, [...x.shape.slice(0, 2), ...counts], [x]) };
};

const adaptivePool: Run = (x, a) => {
  checkImages(x);
  const sizes = perAxis(a, "output_size", 2);
  assertSupported(Math.min(...sizes) > 0, "The playground needs sizes above 0.");
  return { fresh: inPlainFormat(x, [...x.shape.slice(0, 2), ...sizes], [x]) };
};

const batchNorm: Run = (x, a) => {
  const running = [a.tensor("running_mean"), a.tensor("running_var")];
  const weights = [...running, a.optionalTensor("weight"), a.optionalTensor("bias")];
  a.number("momentum", 0);
  const plain =
    a.number("eps", 1) > 0 &&
    x.shape.length > 1 &&
    weights.every((w) => !w || w.shape.length === 1);
  assertSupported(
    plain && !running.some((each) => stateOf(each).requiresGrad),
    "torch may refuse these statistics.",
  );
  checkAlike(x, weights, true);
  for (const weight of weights) checkShape("statistics and weights", weight, [x.shape[1]]);
  const single = a.flag("training") && numel(x.shape) === x.shape[1];
  demand(!single, "Training needs more than one value for each channel.");
  running.forEach(forgetValues);
  return { fresh: inPlainFormat(x, x.shape, [x]) };
};

const dropout: Run = (x, a) => {
  const [p, training] = [a.number("p", 0.5), a.flag("training", true)];
  demand(p >= 0 && p <= 1, "A probability is from 0 to 1.");
  if (!p || !training || !numel(x.shape)) return x;
  assertSupported(p < 1, "The playground does not drop everything.");
  return binary("mul", demandFloating(x), copy(x, "preserve_format"));
};

const pad: Run = (x, a) => {
  const amounts = a.ints("pad");
  a.choice("mode", ["constant"]);
  const value = a.has("value") ? a.number("value") : 0;
  results.checkStorable({ float: value }, x.dtype);
  const fits = amounts.length % 2 === 0 && amounts.length <= 2 * x.shape.length;
  demand(fits, `Give two amounts for each of the last axes, of which there are ${x.shape.length}.`);
  const ends = x.shape.map((_, axis) => {
    const at = 2 * (x.shape.length - 1 - axis);
    return [amounts[at] ?? 0, amounts[at + 1] ?? 0];
  });
  let kept = x;
  for (const [axis, [before, after]] of ends.entries()) {
    const cut = Math.max(-before, 0);
    kept = { ...x, ...narrow(kept, axis, cut, x.shape[axis] - cut - Math.max(-after, 0)) };
  }
  const why = "Padding always copies.";
  if (amounts.every((amount) => amount <= 0)) return { copy: copy(kept, "preserve_format"), why };
  const shape = x.shape.map((size, axis) => size + ends[axis][0] + ends[axis][1]);
  assertSupported(numel(shape) > 0, "The result has no elements.");
  const order = channelsLastOrder(x);
  const stride = order ? stridesInOrder(shape, order) : packed(shape).stride;
  const padded = gathered(shape, stride, x, (index, slot) => {
    const from = index.map((i, axis) => i - ends[axis][0]);
    if (from.every((i, axis) => i >= 0 && i < x.shape[axis])) return valueAt(x, from);
    return value === 0 ? "0" : unknown(slot);
  });
  return { copy: padded, why };
};

const reductionOf = (a: Arguments) => a.choice("reduction", ["mean", "sum", "none"]);

function classLoss(takesProbabilities: boolean): Run {
  return (x, a) => {
    const [target, weight] = [a.tensor("target"), a.optionalTensor("weight")];
    const [reduction, ignored] = [reductionOf(a), a.int("ignore_index", -100)];
    const smoothing = a.number("label_smoothing", 0);
    const plain = x.shape.length > 1 && numel(target.shape) > 0 && smoothing >= 0 && smoothing <= 1;
    assertSupported(plain, "The playground needs a batch of scores, and smoothing from 0 to 1.");
    checkAlike(demandFloating(x), [weight], true);
    deviceOf([x, target]);
    checkShape("weight", weight, [x.shape[1]]);
    assertSupported(
      !weight || !stateOf(weight).requiresGrad,
      "torch may refuse weights that require grad.",
    );
    const shape = x.shape.toSpliced(1, 1);
    if (takesProbabilities && String(target.shape) === String(x.shape)) {
      demand(
        target.dtype.includes("float"),
        `A target of the scores' shape must be floats, not ${target.dtype}.`,
      );
      const usual = target.dtype === x.dtype && ignored < 0 && reduction !== "none";
      assertSupported(
        usual,
        "The playground follows probabilities in the scores' dtype, to one number.",
      );
    } else {
      assertSupported(
        target.shape.length > 0 && target.dtype !== "uint8",
        "torch takes some such targets.",
      );
      checkShape("target", target, shape);
      demand(target.dtype === "int64", `Class numbers must be int64, not ${target.dtype}.`);
      checkIndices(target, 0, x.shape[1], ignored);
    }
    assertSupported(
      reduction !== "none" || !smoothing,
      "The playground smooths a loss of one number only.",
    );
    return { fresh: computed(reduction === "none" ? shape : [], x) };
  };
}

function pairLoss(broadcasts: boolean, check?: (x: Tensor) => void): Run {
  return (x, a) => {
    const [target, reduction] = [a.tensor("target"), reductionOf(a)];
    if (broadcasts) broadcastShapes(x.shape, target.shape);
    else checkShape("target", target, x.shape);
    checkAlike(x, [target], true);
    for (const each of [x, target]) check?.(each);
    if (reduction !== "none") return { fresh: computed([], x) };
    const plain =
      [x, target].every(isContiguous) &&
      String(x.shape) === String(target.shape) &&
      !x.shape.includes(1);
    assertSupported(
      plain,
      "The playground follows an unreduced loss on contiguous tensors of one shape.",
    );
    return { fresh: elementwise([x, target], x.dtype) };
  };
}

function checkProbabilities(x: Tensor): void {
  const numbers = results.numbersIn(x);
  assertSupported(
    !!numbers,
    "torch raises unless every value is from 0 to 1, and these are not worked out.",
  );
  demand(
    numbers.every((p) => p >= 0 && p <= 1),
    "Every value must be from 0 to 1.",
  );
}

const oneHot: Run = (x, a) => {
  const classes = a.int("num_classes");
  assertSupported(
    classes > 0 && numel(x.shape) > 0,
    "The playground needs a number of classes, and some ids.",
  );
  demand(x.dtype === "int64", `Class numbers must be int64, not ${x.dtype}.`);
  checkIndices(x, 0, classes);
  return { fresh: computed([...x.shape, classes], x) };
};

const normalize: Run = (x, a) => {
  assertSupported(
    a.number("p", 2) > 0 && numel(x.shape) > 0,
    "The playground needs a “p” above 0, and elements.",
  );
  const lengths = results.reduced(demandFloating(x), [a.int("dim", 1)], true, x.dtype);
  return binary("div", x, { ...lengths, ...expandTo(lengths, x.shape) });
};

const activation = (x: Tensor): Outcome => unary(demandFloating(x));
const gelu: Run = (x, a) => {
  a.choice("approximate", ["none", "tanh"]);
  return activation(x);
};
const ofTensor = (name: string, signature: string): [string, Run] => [
  signature,
  COMPUTATIONS[name][1],
];
const CONVOLUTION = "weight bias? stride? padding? dilation? groups?";

export const FUNCTIONAL: Table<Run> = {
  softmax: ofTensor("softmax", "= dim | dtype"),
  log_softmax: ofTensor("softmax", "= dim | dtype"),
  relu: ofTensor("relu", ""),
  sigmoid: ofTensor("sigmoid", ""),
  tanh: ofTensor("tanh", ""),
  silu: ["", activation],
  gelu: ["| approximate", gelu],
  dropout: ["p? training?", dropout],
  linear: ["weight bias?", linear],
  embedding: ["weight padding_idx?", embedding],
  layer_norm: ["normalized_shape weight? bias? eps?", layerNorm],
  rms_norm: ["normalized_shape weight? eps?", rmsNorm],
  batch_norm: ["running_mean running_var weight? bias? training? momentum? eps?", batchNorm],
  conv1d: [CONVOLUTION, convolution(1)],
  conv2d: [CONVOLUTION, convolution(2)],
  max_pool2d: ["kernel_size stride? padding?", maxPool],
  adaptive_avg_pool2d: ["output_size", adaptivePool],
  pad: ["pad mode? value?", pad],
  normalize: ["= p? dim?", normalize],
  one_hot: ["num_classes", oneHot],
  cross_entropy: ["target weight? | ignore_index reduction label_smoothing", classLoss(true)],
  nll_loss: ["target weight? | ignore_index reduction", classLoss(false)],
  mse_loss: ["target | reduction", pairLoss(true)],
  l1_loss: ["target | reduction", pairLoss(true)],
  smooth_l1_loss: ["target | reduction", pairLoss(true)],
  binary_cross_entropy: ["target | reduction", pairLoss(false, checkProbabilities)],
  binary_cross_entropy_with_logits: ["target | reduction", pairLoss(false)],
};
