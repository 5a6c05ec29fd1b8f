/** Square windows over an image. It draws nothing, and is tested against torch. */

import { type Layout, numel, packed, slotsOf } from "./layout";
import { index, unfold } from "./views";

export interface Sliding {
  size: number;
  step: number;
  dilation: number;
}

/** How many pixels a window covers along one axis, with those that it skips. */
export const spanOf = ({ size, dilation }: Sliding): number => dilation * (size - 1) + 1;

/** The `(down, across, size, size)` view of a contiguous image's windows. */
export function windowsOf(shape: number[], sliding: Sliding): Layout {
  const span = spanOf(sliding);
  const whole = unfold(unfold(packed(shape), 0, span, sliding.step), 1, span, sliding.step);
  const spaced = { slice: [null, null, sliding.dilation] };
  return index(whole, ["...", spaced, spaced]);
}

/** For each pixel, how many windows read it. */
export function coverage(shape: number[], sliding: Sliding): number[] {
  const counts = Array(numel(shape)).fill(0);
  for (const slot of slotsOf(windowsOf(shape, sliding))) counts[slot] += 1;
  return counts;
}
