// Pitfalls of sorting, searching, scatter and groups. The values come from exact arithmetic.
import { fromBytes, type HostTensor, type Tensor, tensor } from "@opfuse/core";
import {
  arange,
  argsort,
  bincount,
  broadcastTo,
  cumsum,
  full,
  indexSelect,
  median,
  quantile,
  rank,
  scatter,
  scatterAdd,
  searchsorted,
  sort,
  sum,
  topk,
} from "@opfuse/ops";
import { allOf, type Check, fails, gives, INF, inBothWidths, int32, NAN } from "./expect.js";

/** JavaScript may rewrite the bits of a NaN that it holds as a number. */
function withSignSet(x: HostTensor, index: number): HostTensor {
  const { dtype, shape, data } = x;
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
  bytes[(index + 1) * data.BYTES_PER_ELEMENT - 1] |= 0x80;
  return fromBytes(bytes, { dtype, shape });
}

const IN_BOTH_WIDTHS = inBothWidths((of, dtype) => {
  const signedNaN = (): Tensor => withSignSet(of(2, NAN, -INF, INF, 1), 1);
  const search = (right: boolean) => (): Tensor =>
    searchsorted(of(1, 3, NAN, NAN), of(0, 3, INF, NAN), { right });
  const huge = dtype === "float64" ? 2 ** 1023 : 2 ** 127;
  return {
    "NaN ordered by its sign": allOf(
      gives(() => argsort(signedNaN(), 0), "int32", [2, 4, 0, 3, 1]),
      gives(() => topk(signedNaN(), 2, 0).indices, "int32", [1, 3]),
    ),
    "zeros ordered by their signs": allOf(
      gives(() => sort(of(0, -0, -1, 0, -0), 0).values, dtype, [-1, 0, -0, 0, -0]),
      gives(() => topk(of(-0, 0, -0), 2, 0).values, dtype, [-0, 0]),
    ),
    "Inf times a zero weight": allOf(
      gives(() => quantile(of(1, 2, INF), [0.5, 0.75]), dtype, [2, INF]),
      gives(() => quantile(of(-INF, -INF, 2), [0.25, 0.75, 1]), dtype, [-INF, -INF, 2]),
    ),
    "the gap between two elements overflows": gives(() => quantile(of(-huge, huge), 0.75), dtype, [huge / 2]),
    "a NaN tail derails a search": allOf(
      gives(search(false), "int32", [0, 1, 2, 2]),
      gives(search(true), "int32", [0, 2, 2, 4]),
    ),
    "an Inf spreads to other groups": allOf(
      gives(() => cumsum(of(INF, 1, 2, 3), 0, { by: { ids: int32(0, 0, 1, 1), count: 2 } }), dtype, [
        INF,
        INF,
        2,
        5,
      ]),
      gives(() => scatterAdd(of(0, 0), 0, int32(0, 0, 1, 1), of(INF, 1, 2, 3)), dtype, [INF, 5]),
    ),
    "a NaN spreads to other groups": gives(
      () => median(of(1, NAN, 3, 5), 0, { by: { ids: int32(2, 0, 2, 0), count: 3 } }),
      dtype,
      [NAN, NAN, 2],
    ),
  };
});

const badIndex = (apply: (x: Tensor, index: Tensor) => Tensor): Check =>
  allOf(
    ...[3, -1, 2 ** 31 - 1].map((bad) => fails("SHAPE", () => apply(tensor([1, 2, 3]), int32(0, bad, 1)))),
  );

export const ORDER: Record<string, Check> = {
  ...IN_BOTH_WIDTHS,
  "integers ordered as floats": gives(
    () => rank(int32(2 ** 24 + 1, 2 ** 24, 2 ** 24 + 1), 0),
    "float32",
    [2.5, 1, 2.5],
  ),
  "scatter out of range": badIndex((x, index) => scatter(x, 0, index, x)),
  "scatterAdd out of range": badIndex((x, index) => scatterAdd(x, 0, index, x)),
  "indexSelect out of range": badIndex((x, index) => indexSelect(x, 0, index)),
  "bincount out of range": badIndex((_, ids) => bincount(ids, 3)),
  "a group out of range": allOf(
    badIndex((x, ids) => sum(x, 0, { by: { ids, count: 3 } })),
    badIndex((x, ids) => median(x, 0, { by: { ids, count: 3 } })),
  ),
  "scatter index cut to 32 bits": fails("SHAPE", () => scatter(tensor([1, 2]), 0, tensor([2n ** 32n]), 7)),
  "a scatter's writes race": gives(
    () => scatter(int32(-1, -1), 0, full([100_000], 0, { dtype: "int32" }), arange(100_000)),
    "int32",
    [99_999, -1],
  ),
};

export const LARGE_ORDER: Record<string, Check> = {
  "a bin stalls at 2^24": gives(
    () => scatterAdd(tensor([0]), 0, broadcastTo(int32(0), [2 ** 24 + 1000]), 1),
    "float32",
    [16_778_216],
  ),
};
