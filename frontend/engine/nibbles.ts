/** Four-bit weights: which nibble holds each one, and what it decodes to. */

export const ORDERS = ["low first", "high first", "halves"] as const;
export type Order = (typeof ORDERS)[number];

/** Matrices, as lists of rows. A row of `scales` or `zeros` has one entry for each group. */
export interface Packed {
  packed: number[][];
  scales: number[][];
  zeros: number[][];
}

export interface Decoded {
  row: number;
  /** The column of `packed`. */
  byte: number;
  high: boolean;
  /** The column of `scales` and `zeros`. */
  group: number;
  code: number;
  value: number;
}

/** Find the nibble of a column. "halves" pairs each group's first half with its second. */
function locate(column: number, groupSize: number, order: Order) {
  if (order !== "halves") {
    const isSecond = column % 2 === 1;
    return { byte: Math.floor(column / 2), high: order === "low first" ? isSecond : !isSecond };
  }
  const [half, inGroup] = [groupSize / 2, column % groupSize];
  return { byte: (column - inGroup) / 2 + (inGroup % half), high: inGroup >= half };
}

/** Decode every weight, in logical order. */
export function decode({ packed, scales, zeros }: Packed, order: Order): Decoded[] {
  const columns = 2 * packed[0].length;
  const groupSize = columns / scales[0].length;
  return packed.flatMap((bytes, row) =>
    Array.from({ length: columns }, (_, column) => {
      const { byte, high } = locate(column, groupSize, order);
      const code = high ? bytes[byte] >> 4 : bytes[byte] & 15;
      const group = Math.floor(column / groupSize);
      const value = (code - zeros[row][group]) * scales[row][group];
      return { row, byte, high, group, code, value };
    }),
  );
}
