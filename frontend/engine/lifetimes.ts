/** Allocations over time, piled up in the order in which they were made. */

/** It is alive from moment `made` until just before `freed`. `source` says where it came from. */
export type Block = [nbytes: number, made: number, freed: number, source: number];

/** For each block, the bytes beneath it at each moment of its life. */
export function floors(blocks: Block[], moments: number): number[][] {
  const heights = Array<number>(moments).fill(0);
  return blocks.map(([nbytes, made, freed]) => {
    const beneath = heights.slice(made, freed);
    for (let moment = made; moment < freed; moment++) heights[moment] += nbytes;
    return beneath;
  });
}

/** The bytes that each source has alive at a moment, largest first. */
export function aliveAt(blocks: Block[], moment: number): [source: number, nbytes: number][] {
  const sums = new Map<number, number>();
  for (const [nbytes, made, freed, source] of blocks) {
    if (made <= moment && moment < freed) sums.set(source, (sums.get(source) ?? 0) + nbytes);
  }
  return [...sums].sort((a, b) => b[1] - a[1]);
}

export function size(nbytes: number): string {
  const power = [3, 2, 1].find((each) => nbytes >= 1024 ** each) ?? 0;
  return `${Number((nbytes / 1024 ** power).toPrecision(4))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}
