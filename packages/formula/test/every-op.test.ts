import { tensor } from "@opfuse/core";
import { builtins, mul, select, sort, transpose, unsqueeze } from "@opfuse/ops";
import { expect, test } from "vitest";
import { FUNCTIONS, OPERATORS } from "../src/advice.js";
import { formula } from "../src/index.js";
import { namedResults } from "../src/internal.js";
import { executor } from "./support.js";

const float64 = { dtype: "float64" };
const int32 = { dtype: "int32" };
const inputs = {
  x: tensor(
    [
      [0.1, 0.7, 0.4],
      [0.9, Number.NaN, 0.2],
    ],
    float64,
  ),
  y: tensor(
    [
      [0.5, 0.3, 0.8],
      [0.6, 0.1, 0.7],
    ],
    float64,
  ),
  a: tensor(
    [
      [5, 0, 2],
      [1, 7, 3],
    ],
    int32,
  ),
  b: tensor(
    [
      [1, 0, 2],
      [2, 1, 1],
    ],
    int32,
  ),
  mask: tensor([false, false, true]),
  Ticker: { ids: tensor([1, 0, 1], int32), count: 2, labels: ["A", "B"] },
};
const { x, y, a, b, mask } = inputs;

/** An argument or option by its name in a signature: as text, and as the value that code would pass. */
const ARGUMENTS = {
  x: ["x", x],
  y: ["y", y],
  a: ["a", a],
  b: ["b", b],
  condition: ["mask", mask],
  starts: ["!!mask", mask],
  by: ["Ticker", inputs.Ticker],
  tensors: ["[x, y]", [x, y]],
  shape: ["[2, 1 + 2]", [2, 3]],
  dims: ["[1, 0]", [1, 0]],
  dtype: ["float32", "float32"],
  indexDtype: ["int64", "int64"],
  precision: ["'high'", "high"],
  sorted: ["sort(y, 1).values", sort(y, 1).values],
  values: ["x", x],
  source: ["y", y],
  ids: ["a", a],
  q: ["[0.25, 1 / 2]", [0.25, 0.5]],
  method: ["'dense'", "dense"],
  interpolation: ["'higher'", "higher"],
  approximate: ["'tanh'", "tanh"],
  ...Object.fromEntries(
    Object.entries({
      ...{ dim: -1, d0: 0, d1: 1, n: 1, index: 1, window: 2, low: 2, high: 9, min: 0.2, max: 0.6, value: 3 },
      ...{ start: 1, stop: 2, step: 2, before: 1, after: 2, fill: 0.5, seed: 1, minCount: 1, correction: 0 },
      ...{ alpha: 0.3, span: 20, halflife: 2, eps: 0.1, rtol: 1, atol: 9, nan: 1, posinf: 2, neginf: 3 },
      ...{ k: 2, count: 8, bins: 3, descending: true, largest: false, right: true },
      ...{ keepDims: true, skipNaN: true, reverse: true, equalNan: true, ignoreNaN: true, adjust: false },
    }).map(([name, value]) => [name, [String(value), value]]),
  ),
};

const EXCEPTIONS = {
  gather: { index: ["b", b] },
  indexSelect: { index: ["select(b, 0, 0)", select(b, 0, 0)] },
  matmul: { b: ["transpose(y, 0, 1)", transpose(y, 0, 1)] },
  scatter: { index: ["b", b] },
  scatterAdd: { index: ["b", b] },
  randint: { dtype: ["int64", "int64"] },
  squeeze: { x: ["unsqueeze(x, 2)", unsqueeze(x, 2)] },
};
const DECAYS = ["alpha", "span", "halflife"];

/** A call with all that the op requires, and one more for each option. */
function callsOf({ name, signature }) {
  const [parameters, options = []] = signature.split("{").map((part) => part.match(/\w+/g));
  const known = { ...ARGUMENTS, ...EXCEPTIONS[name] };
  const required = options.filter((key) => ["seed", "span", "min", "max"].includes(key));
  const withEach = options.map((key) => (DECAYS.includes(key) ? [key] : [...new Set([...required, key])]));
  return [required, ...withEach].map((keys) => {
    const args = parameters.map((parameter) => known[parameter]);
    const text = `{ ${keys.map((key) => `${key}: ${known[key][0]}`).join(", ")} }`;
    if (keys.length > 0) args.push([text, Object.fromEntries(keys.map((key) => [key, known[key][1]]))]);
    return [`${name}(${args.map(([text]) => text).join(", ")})`, args.map(([, value]) => value)];
  });
}

async function contentsOf(result) {
  const evaluated = await executor.evaluate(namedResults(result));
  return Object.entries(evaluated).map(([name, { dtype, shape, data }]) => ({ name, dtype, shape, data }));
}

test.each(builtins.list())("$name, with each option, is in a formula what it is in code", async (op) => {
  for (const [text, args] of callsOf(op))
    expect(await contentsOf(formula(text, inputs)), text).toEqual(
      await contentsOf(builtins.get(op.name)(...args)),
    );
});

// The ops that refuse plain numbers, or floats, are left out.
const onNumbers = builtins.list().filter(({ name, kind, dtypes }) => {
  return (
    kind === "map" && dtypes.includes("float64") && !["cast", "full", "where", "nanToNum"].includes(name)
  );
});

test.each(onNumbers)(
  "$name of plain numbers is as exact as of float64 tensors",
  async ({ name, signature }) => {
    const numbers = [0.7, 0.3, 0.9].slice(0, signature.split("{")[0].match(/\w+/g).length);
    const want = mul(y, builtins.get(name)(...numbers.map((number) => tensor(number, float64))));
    expect(await contentsOf(formula(`y * ${name}(${numbers})`, inputs))).toEqual(await contentsOf(want));
  },
);

test("every formula that an error advises can be built", () => {
  for (const advice of new Set([...FUNCTIONS.values(), ...OPERATORS.values()]))
    for (const text of advice.replace(/ \([a-z][\w ]+\)/g, "").split(" or "))
      expect(() => formula(text, inputs), text).not.toThrow();
});

test("no advice hides behind an op of that name", () => {
  expect(builtins.list().filter(({ name }) => FUNCTIONS.has(name.toLowerCase()))).toEqual([]);
});
