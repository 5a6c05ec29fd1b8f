/** Shape, stride and offset arithmetic. It draws nothing, and is tested against torch. */

/** torch or Python raises here. JavaScript's own RangeErrors say nothing about either. */
export class Raises extends RangeError {}

export interface Layout {
  shape: number[];
  stride: number[];
  offset: number;
}

/** Two neighbouring axes. They chain when the outer one has the stride that is needed. */
export interface Joint {
  outer: number;
  inner: number;
  needed: number;
  found: number;
}

export const numel = (shape: number[]): number => shape.reduce((a, b) => a * b, 1);

export function contiguousStrides(shape: number[]): number[] {
  return shape.map((_, axis) => numel(shape.slice(axis + 1).map((n) => Math.max(n, 1))));
}

export function packed(shape: number[]): Layout {
  return { shape, stride: contiguousStrides(shape), offset: 0 };
}

export function isContiguous({ shape, stride }: Layout): boolean {
  const wanted = contiguousStrides(shape);
  return shape.includes(0) || shape.every((n, axis) => n === 1 || stride[axis] === wanted[axis]);
}

/** The index of the element that comes at `position` in logical order. */
export function indexAt(shape: number[], position: number): number[] {
  let step = numel(shape);
  return shape.map((size) => {
    step /= size;
    return Math.floor(position / step) % size;
  });
}

export function slotOf({ stride, offset }: Layout, index: number[]): number {
  return index.reduce((slot, i, axis) => slot + i * stride[axis], offset);
}

/** The slot of every element, in logical order. */
export function slotsOf(layout: Layout): number[] {
  const { shape } = layout;
  return Array.from({ length: numel(shape) }, (_, at) => slotOf(layout, indexAt(shape, at)));
}

/** How many slots a storage must have to hold this layout. */
export function slotsNeeded(layout: Layout): number {
  const last = layout.shape.map((n) => n - 1);
  return layout.shape.includes(0) ? 0 : slotOf(layout, last) + 1;
}

/** Every pair of neighbours. Size-1 axes take no step and are passed over. */
export function joints({ shape, stride }: Layout): Joint[] {
  const stepping = [...shape.keys()].filter((axis) => shape[axis] !== 1);
  return stepping.slice(1).map((inner, at) => {
    const outer = stepping[at];
    return { outer, inner, needed: shape[inner] * stride[inner], found: stride[outer] };
  });
}

/** The joints that do not chain and that fall inside an axis of `target`. */
export function blockingJoints(layout: Layout, target: number[]): Joint[] {
  if (layout.shape.includes(0)) return [];
  const cuts = target.map((_, axis) => numel(target.slice(0, axis)));
  return joints(layout).filter(
    (joint) =>
      joint.needed !== joint.found && !cuts.includes(numel(layout.shape.slice(0, joint.inner))),
  );
}

/** The layout that `view(target)` returns, or null where it raises. `target` has no -1. */
export function viewAs(layout: Layout, target: number[]): Layout | null {
  const { shape, stride, offset } = layout;
  if (blockingJoints(layout, target).length) return null;
  if (shape.length === 0 || shape.includes(0)) {
    const same = String(shape) === String(target);
    return { shape: target, stride: same ? stride : contiguousStrides(target), offset };
  }
  // From the right. On reaching a break, take up the stride of the next chain. Like torch, give a
  // size-1 axis the stride that continues the chain to its right.
  const restarts = new Map(
    joints(layout)
      .filter((joint) => joint.needed !== joint.found)
      .map((joint) => [numel(shape.slice(joint.inner)), joint.found]),
  );
  const last = shape.length - 1;
  const innermost = shape.findLastIndex((n) => n !== 1);
  if (innermost >= 0 && innermost < last) restarts.set(1, stride[innermost]);
  const result: number[] = [];
  let [step, covered] = [stride[last], 1];
  for (const size of target.toReversed()) {
    if (size !== 1) step = restarts.get(covered) ?? step;
    result.unshift(step);
    step *= size;
    covered *= size;
  }
  return { shape: target, stride: result, offset };
}

/** Fill in a -1, or throw the reason why `shape` cannot hold `count` elements. */
export function resolveShape(count: number, shape: number[]): number[] {
  const known = numel(shape.filter((n) => n !== -1));
  const unknown = shape.filter((n) => n === -1).length;
  if (shape.some((n) => n < -1)) throw new Raises("The only negative size allowed is -1.");
  if (unknown > 1) throw new Raises("Only one size can be -1.");
  if (!unknown && known !== count) {
    throw new Raises(`That shape holds ${known} elements, and the tensor has ${count}.`);
  }
  if (unknown && known === 0) throw new Raises("A -1 cannot be worked out beside a size of 0.");
  if (unknown && count % known) {
    throw new Raises(`That shape needs a multiple of ${known} elements, not ${count}.`);
  }
  return shape.map((n) => (n === -1 ? count / known : n));
}

/** The axes that stand in the way of `view(target)`, in words. */
export const whyNoView = (x: Layout, target: number[]): string =>
  blockingJoints(x, target)
    .map(
      ({ outer, inner, needed, found }) =>
        `Axes ${outer} and ${inner} do not chain: axis ${outer} has stride ${found}, ` +
        `and merging them needs ${needed}.`,
    )
    .join(" ");
