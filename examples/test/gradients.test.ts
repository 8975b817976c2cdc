import { createExecutor, tensor } from "opfuse";
import { afterAll, describe, expect, test } from "vitest";
import { CPU_ENGINES } from "../../test/support/programs.js";
import { fitGarch } from "../src/gradients/garch.js";
import { greeks } from "../src/gradients/greeks.js";
import { leastDrawdown } from "../src/gradients/least-drawdown.js";
import { fitTemperature } from "../src/gradients/temperature.js";
import fixtures from "./fixtures/gradients.json" with { type: "json" };

const float64 = (values) => tensor(values, { dtype: "float64" });

describe.each(CPU_ENGINES)("on cpu:%s", async (engine) => {
  const executor = await createExecutor({ backend: `cpu:${engine}` });
  afterAll(() => executor.dispose());

  test("GARCH has the parameters that SciPy finds", async () => {
    const { returns, ...expected } = fixtures.garch;
    const found = await fitGarch(executor, float64(returns));
    for (const [name, value] of Object.entries(expected))
      expect(found[name].item() / value, name).toBeCloseTo(1, 5);
  });

  // The optimum is at a kink, which steps of a falling size only approach.
  test("the least drawdown is SciPy's", async () => {
    const { returns, depth, weights } = fixtures.least_drawdown;
    const found = await leastDrawdown(executor, float64(returns));
    expect(found.depth.item() / depth).toBeCloseTo(1, 3);
    expect(found.weights.toArray()).toEqual(weights.map((weight) => expect.closeTo(weight, 2)));
  });

  test("price, delta and vega are within four standard errors of PyTorch's", async () => {
    const { call, estimates } = fixtures.greeks;
    const found = await greeks(executor, call, 32);
    for (const [name, { mean, std }] of Object.entries(estimates))
      expect(Math.abs(found[name] - mean), name).toBeLessThan(4 * std * Math.sqrt(2 ** -17 + 2 ** -20));
  });

  test("the temperature is SciPy's", async () => {
    const { logits, target, temperature } = fixtures.temperature;
    expect((await fitTemperature(executor, float64(logits), float64(target))) / temperature).toBeCloseTo(
      1,
      6,
    );
  });
});
