import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { createExecutor, slice, tensor } from "opfuse";
import { readTensor } from "opfuse/io";
import { afterAll, describe, expect, test } from "vitest";
import { CPU_ENGINES } from "../../test/support/programs.js";
import { averagePrecision, averagePrecisionScore } from "../src/recipes/average-precision.js";
import { bollingerSharpe } from "../src/recipes/bollinger.js";
import { covarianceMatrix, pairwiseCovarianceMatrix } from "../src/recipes/covariance-matrix.js";
import { discountedReturns } from "../src/recipes/discounted-returns.js";
import { entropy, klDivergence } from "../src/recipes/divergence.js";
import { drawdownFromReturns, maximumDrawdown } from "../src/recipes/drawdown.js";
import { macd, rsi } from "../src/recipes/indicators.js";
import { forwardFill, packedPositions } from "../src/recipes/last-marked.js";
import { dailyRank, drawdownByTicker } from "../src/recipes/long-table.js";
import { lookbackPut, simulatedLookbackPut } from "../src/recipes/lookback.js";
import { mlstmStabiliser } from "../src/recipes/mlstm.js";
import { benjaminiHochberg, holm } from "../src/recipes/p-values.js";
import { lgamma, poissonLogLikelihood } from "../src/recipes/poisson.js";
import { sampleTokens } from "../src/recipes/sampling.js";
import { tailRisk } from "../src/recipes/tail-risk.js";
import { tearSheet } from "../src/recipes/tear-sheet.js";
import fixtures from "./fixtures/recipes.json" with { type: "json" };

const MARKET = { spot: 100, rate: 0.05, volatility: 0.3, years: 2 };
const table = await readTensor(fileURLToPath(new URL("fixtures/prices.csv", import.meta.url)));

const RECIPES = {
  drawdown: ({ prices }) => maximumDrawdown(prices),
  divergence: ({ p, q }) => ({ entropy: entropy(p), kl: klDivergence(p, q) }),
  "p-values": ({ p }) => ({ holm: holm(p), bh: benjaminiHochberg(p) }),
  "average-precision": ({ correct }) => ({ precision: averagePrecision(correct, 30) }),
  "last-marked": ({ x, starts }) => ({ filled: forwardFill(x), positions: packedPositions(starts) }),
  lookback: ({ draws }) => ({ price: lookbackPut(draws, MARKET) }),
  poisson: ({ counts, rates, x }) => ({
    logLikelihood: poissonLogLikelihood(counts, rates),
    lgamma: lgamma(x),
  }),
  mlstm: ({ i, f }) => ({ stabiliser: mlstmStabiliser(i, f) }),
  "tear-sheet": () => tearSheet(slice(table, 1, { stop: 3 }), slice(table, 1, { start: 3 }), 10),
  "drawdown-from-returns": ({ returns }) => ({ drawdown: drawdownFromReturns(returns) }),
  bollinger: ({ prices }) => ({ sharpe: bollingerSharpe(prices, 0) }),
  indicators: ({ prices }) => ({ rsi: rsi(prices), ...macd(prices) }),
  "discounted-returns": ({ rewards, done }) => ({ returns: discountedReturns(rewards, done, 0.99) }),
  "monte-carlo": () => ({ price: simulatedLookbackPut(2 ** 13, 12, 7, MARKET) }),
  "scored-precision": ({ correct, scores }) => ({
    score: averagePrecisionScore(correct, scores),
    interpolated: averagePrecision(correct, 40, scores),
  }),
  "tail-risk": ({ returns }) => tailRisk(returns),
  "long-table": ({ close, day, ticker }) => ({
    ...drawdownByTicker(close, { ids: ticker, count: 5 }),
    rank: dailyRank(close, { ids: day, count: 12 }, { ids: ticker, count: 5 }),
  }),
  "covariance-matrix": ({ x, gappy }) => ({
    whole: covarianceMatrix(x),
    pairwise: pairwiseCovarianceMatrix(gappy),
  }),
  sampling: ({ logits, draws }) => ({
    tokens: sampleTokens(logits, draws, { k: 8, p: 0.9, temperature: 0.7 }),
  }),
};

/** Relative, so that it means something at 1e-300. Every other dtype, bfloat16 included, must match exactly. */
const TOLERANCES = { float64: 1e-12, float32: 1e-6 };
const OWN_TOLERANCES = {
  // MACD subtracts averages that agree to five digits, in pandas too.
  indicators: 1e-10,
  // Four standard errors.
  "monte-carlo": 0.04,
};

const numbersOf = ({ elements }) => elements.split(" ").map(Number);

function graphFor(name) {
  const inputs = Object.entries(fixtures[name].inputs).map(([key, input]) => [
    key,
    tensor(numbersOf(input), { dtype: input.dtype, shape: input.shape }),
  ]);
  return RECIPES[name](Object.fromEntries(inputs));
}

describe.each(["reference", ...CPU_ENGINES.map((engine) => `cpu:${engine}`)])("on %s", async (backend) => {
  const executor = await createExecutor({ backend });
  afterAll(() => executor.dispose());

  test.each(Object.keys(fixtures))("%s has the Python libraries' values", async (name) => {
    const results = await executor.evaluate(graphFor(name));
    for (const [key, expected] of Object.entries(fixtures[name].expected)) {
      const { dtype, shape } = results[key];
      expect({ dtype, shape }, key).toEqual({ dtype: expected.dtype, shape: expected.shape });
      const wanted = numbersOf(expected);
      const snapped = [results[key].toArray()].flat(Infinity).map((value, at) => {
        const isClose = Math.abs(value / wanted[at] - 1) <= (OWN_TOLERANCES[name] ?? TOLERANCES[dtype] ?? 0);
        return isClose ? wanted[at] : value;
      });
      expect(snapped, key).toEqual(wanted);
    }
  });
});

test.each([
  ["poisson", "logLikelihood", ["add", "lgamma", "sub", "sub", "sum", "xlogy"]],
  ["mlstm", "stabiliser", ["add", "cummax", "cumsum", "log", "sigmoid", "sub"]],
])("%s fuses as the guide says", async (name, result, fused) => {
  await using executor = await createExecutor({ backend: "cpu:wasm" });
  expect(executor.explain(graphFor(name)[result]).kernels[0].ops.toSorted()).toEqual(fused);
});

test.each(["bollinger", "lookback", "monte-carlo"])(
  "%s is one kernel on the CPU, with no temporary",
  async (name) => {
    await using executor = await createExecutor({ backend: "cpu:wasm" });
    const { kernels, workspaceBytes } = executor.explain(graphFor(name));
    expect([kernels.length, workspaceBytes]).toEqual([1, 0]);
  },
);

test("the built runner prints every recipe, and refuses an unknown one", () => {
  const main = fileURLToPath(new URL("../dist/main.js", import.meta.url));
  const env = { ...process.env, OPFUSE_BACKEND: "reference" };
  const run = (...args) =>
    execFileSync(process.execPath, [main, ...args], { env, encoding: "utf8", stdio: "pipe" });
  const printed = run();
  expect(printed.match(/^[\w-]+(?=:)/gm)).toEqual(Object.keys(fixtures));
  expect(printed).toContain("filled = [ NaN, 3, 3, 3, 7 ]");
  expect(() => run("sharpe")).toThrow(/no recipe "sharpe"/);
});
