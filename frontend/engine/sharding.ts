/** What each rank holds of a matrix that counts from 0, and what a collective makes of that. */

import { numel, packed, slotsOf } from "./layout";

export type Placement = "Shard(0)" | "Shard(1)" | "Partial()";
/** The content of a slot. Padding is null. */
export type Slot = number | null;
export interface Local {
  shape: number[];
  slots: Slot[];
}

const axisOf = (placement: Placement) => Number(placement === "Shard(1)");

/** A rank's own contiguous tensor. Shards are cut as by `chunk`, so the last may be empty. */
export function localOf(whole: number[], placement: Placement, ranks: number, rank: number): Local {
  const layout = packed(whole);
  if (placement === "Partial()")
    return { shape: whole, slots: slotsOf(layout).map((n) => Math.floor((n + rank) / ranks)) };
  const axis = axisOf(placement);
  const most = Math.ceil(whole[axis] / ranks);
  const size = Math.max(0, Math.min(most, whole[axis] - rank * most));
  const shape = whole.map((n, at) => (at === axis ? size : n));
  return { shape, slots: slotsOf({ ...layout, shape, offset: rank * most * layout.stride[axis] }) };
}

/** What a rank sends: its tensor, padded to the shape of rank 0's. */
export function sentBy(whole: number[], placement: Placement, ranks: number, rank: number): Local {
  const own = localOf(whole, placement, ranks, rank);
  const { shape } = localOf(whole, placement, ranks, 0);
  const slots: Slot[] = Array(numel(shape)).fill(null);
  for (const [at, slot] of slotsOf({ ...packed(shape), shape: own.shape }).entries())
    slots[slot] = own.slots[at];
  return { shape, slots };
}

/** The result so far, once the first `heard` ranks have sent: their sum, or their slots in turn. */
export function received(whole: number[], placement: Placement, ranks: number, heard: number) {
  const sent = [...Array(heard).keys()].map((rank) => sentBy(whole, placement, ranks, rank).slots);
  if (placement !== "Partial()") return sent.flat();
  return (sent[0] ?? []).map((_, at) => sent.reduce((sum, slots) => sum + (slots[at] ?? 0), 0));
}

/** Copy a buffer of gathered columns into the whole's order, with the axis of ranks moved. */
export function reordered(whole: number[], ranks: number, buffer: Slot[]): Slot[] {
  const [rows, most] = localOf(whole, "Shard(1)", ranks, 0).shape;
  const moved = { shape: [rows, ranks, most], stride: [most, rows * most, 1], offset: 0 };
  return slotsOf(moved)
    .map((slot) => buffer[slot])
    .filter((value) => value !== null);
}
