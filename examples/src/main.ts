// Runs the recipes on small inputs: node examples/dist/main.js [NAME...]
import { createExecutor, type Groups, rand, type Tensor, tensor } from "opfuse";
import { averagePrecision, averagePrecisionScore } from "./recipes/average-precision.js";
import { bollingerSharpe } from "./recipes/bollinger.js";
import { covarianceMatrix } from "./recipes/covariance-matrix.js";
import { discountedReturns } from "./recipes/discounted-returns.js";
import { entropy, klDivergence } from "./recipes/divergence.js";
import { drawdownFromReturns, maximumDrawdown } from "./recipes/drawdown.js";
import { macd, rsi } from "./recipes/indicators.js";
import { forwardFill, packedPositions } from "./recipes/last-marked.js";
import { dailyRank, drawdownByTicker } from "./recipes/long-table.js";
import { lookbackPut, simulatedLookbackPut } from "./recipes/lookback.js";
import { mlstmStabiliser } from "./recipes/mlstm.js";
import { benjaminiHochberg, holm } from "./recipes/p-values.js";
import { poissonLogLikelihood } from "./recipes/poisson.js";
import { sampleTokens } from "./recipes/sampling.js";
import { tailRisk } from "./recipes/tail-risk.js";
import { tearSheet } from "./recipes/tear-sheet.js";

const float64 = (values: number[], shape?: number[]): Tensor => tensor(values, { dtype: "float64", shape });
const bfloat16 = (values: number[]): Tensor => tensor(values, { dtype: "bfloat16" });

const p = tensor([0.5, 0.5, 0, 0]);
const pValues = float64([0.012, 0.6, 1e-300, 0.01]);
const closes = [100, 101, 99, Number.NaN, 104, 103, 90, 95, 96, 110, 108];
const index = [50, 51, 50, 50, 52, 51, 48, 49, 50, 53, 52];
const groups = (ids: number[]): Groups => ({
  ids: tensor(ids, { dtype: "int32" }),
  count: Math.max(...ids) + 1,
});
const [day, ticker, close] = [
  groups([0, 0, 1, 1, 2]),
  groups([0, 1, 0, 1, 1]),
  float64([100, 50, 80, 90, 45]),
];
const market = { spot: 100, rate: 0.05, volatility: 0.2, years: 1 };

const RECIPES: Readonly<Record<string, Record<string, Tensor>>> = {
  drawdown: maximumDrawdown(float64([100, 50, 120, 40, 90, 60, 110, 54], [4, 2])),
  divergence: { entropy: entropy(p), kl: klDivergence(p, tensor([0.25, 0.25, 0.5, 0])) },
  "p-values": { holm: holm(pValues), benjaminiHochberg: benjaminiHochberg(pValues) },
  "average-precision": { precision: averagePrecision(tensor([true, false, true, true, false]), 4) },
  "last-marked": {
    filled: forwardFill(tensor([Number.NaN, 3, Number.NaN, Number.NaN, 7])),
    positions: packedPositions(tensor([true, false, false, true, false])),
  },
  lookback: { price: lookbackPut(float64([1, -1, -0.5, 0.5], [2, 2]), market) },
  poisson: { logLikelihood: poissonLogLikelihood(float64([0, 2, 30]), float64([0, 1.5, 28])) },
  mlstm: { stabiliser: mlstmStabiliser(bfloat16([2, -1, 0.5, 3]), bfloat16([1, 0, 4, -2])) },
  "tear-sheet": tearSheet(float64(closes, [closes.length, 1]), float64(index, [index.length, 1]), 5),
  "drawdown-from-returns": { drawdown: drawdownFromReturns(float64([-0.1, 0.05, 0.2, -0.25])) },
  bollinger: { sharpe: bollingerSharpe(float64(closes), 0, 3, 1) },
  indicators: { rsi: rsi(float64(closes), 3), ...macd(float64(closes)) },
  "discounted-returns": {
    returns: discountedReturns(tensor([1, 0, 2, 4]), tensor([false, true, false, true]), 0.5),
  },
  "monte-carlo": { price: simulatedLookbackPut(4096, 12, 1, market) },
  "scored-precision": { score: averagePrecisionScore(tensor([false, true, true]), tensor([0.5, 0.2, 0.9])) },
  "tail-risk": tailRisk(float64([0.01, -0.08, 0.03, -0.02, 0], [5, 1]), 0.25),
  "long-table": { ...drawdownByTicker(close, ticker), rank: dailyRank(close, day, ticker) },
  "covariance-matrix": { covariance: covarianceMatrix(float64([1, 6, 2, 4, 3, 2], [3, 2])) },
  sampling: {
    tokens: sampleTokens(tensor([[0, 3, -1, 2.5]]), rand([1, 8], { seed: 1 }), {
      k: 3,
      p: 0.9,
      temperature: 1,
    }),
  },
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(RECIPES, name));
if (unknown !== undefined) {
  console.error(`There is no recipe ${JSON.stringify(unknown)}. Use ${Object.keys(RECIPES).join(", ")}.`);
  process.exit(1);
}

await using executor = await createExecutor();
for (const name of asked.length > 0 ? asked : Object.keys(RECIPES)) {
  console.log(`${name}: ${executor.explain(RECIPES[name])}`);
  for (const [key, result] of Object.entries(await executor.evaluate(RECIPES[name])))
    console.log(`  ${key} =`, result.toArray());
}
