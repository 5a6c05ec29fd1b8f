/** `sb.show`: real tensors, grouped by the storage that they share. */

import { memory, type View } from "../parts/memory";

interface State {
  storages: { size: number; values: Record<number, string>; note: string; views: View[] }[];
}

export default ({ storages }: State) =>
  storages.map(({ size, values, note, views }) =>
    memory({ size, note, value: (slot) => values[slot] ?? "?" }, views),
  );
