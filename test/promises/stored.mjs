// What the files in fixtures/ hold.
const FLOATS = [
  [1.5, -0, Number.NaN],
  [Infinity, -Infinity, 0.1],
];

const VALUES = {
  bool: [
    [true, false, true],
    [false, false, true],
  ],
  int64: [
    [2n ** 63n - 1n, -(2n ** 63n), 0n],
    [2n ** 53n + 1n, -1n, 7n],
  ],
  uint64: [2n ** 64n - 1n, 0n],
  ...Object.fromEntries(
    [8, 16, 32].flatMap((bits) => [
      [`int${bits}`, [2 ** (bits - 1) - 1, -(2 ** (bits - 1))]],
      [`uint${bits}`, [2 ** bits - 1, 0]],
    ]),
  ),
  float16: FLOATS,
  bfloat16: FLOATS,
  float32: FLOATS,
  float64: [...FLOATS, [5e-324, Number.MAX_VALUE, 1 / 3]],
};

export const tensorsOf = (tensor) => ({
  ...Object.fromEntries(Object.entries(VALUES).map(([dtype, values]) => [dtype, tensor(values, { dtype })])),
  vector: tensor([3, Number.NaN, 1e21, -2.5e-7], { dtype: "float64" }),
  scalar: tensor(2.5, { dtype: "float64" }),
  empty: tensor(new Float32Array(0), { shape: [0, 3] }),
});
