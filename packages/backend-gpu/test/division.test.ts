// Software drivers divide exactly, but WGSL allows 2.5 ULP, and NVIDIA's cards use most of that.
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import { div, floorDivide, remainder } from "@opfuse/ops";
import { expect, test } from "vitest";
import { gpu } from "../src/index.js";
import { deviceWith, skipsDriver } from "./drivers.js";

const skips = await skipsDriver("SwiftShader", "the tests of inexact division");

const words = (length, seed) =>
  Uint32Array.from({ length }, (_, n) => Math.imul(n + seed, n * n + 0x9e3779b1));

test.skipIf(skips).each([2, -2])(
  "remainders and integer quotients stay exact if division is %d ULP off",
  async (ulps) => {
    const quotient = "bits(float(top) / float(bottom))";
    const createShaderModule =
      (real) =>
      ({ code }) =>
        real.createShaderModule({ code: code.replace(quotient, `(${quotient} + ${ulps >>> 0}u)`) });
    await using executor = await createExecutor({
      backend: gpu({ device: await deviceWith({ createShaderModule }) }),
    });

    const [a, b] = [1, 2].map((seed) => new BigUint64Array(words(512, seed).buffer));
    const divisors = b.map((each, n) => each >> BigInt(n % 64) || 1n);
    const x = Float32Array.from(words(256, 3), (word, n) => (word + 1) * 2 ** ((n % 80) - 40));
    const y = Float32Array.from(words(256, 4), (word) => (word + 1) / 2 ** 30);
    const [half, quotients, rests] = await executor.evaluate([
      div(tensor([3]), 6),
      floorDivide(tensor(a), tensor(divisors)),
      remainder(tensor(x), tensor(y)),
    ]);
    expect(half.item()).not.toBe(0.5);
    expect(quotients.data).toEqual(a.map((each, n) => each / divisors[n]));
    expect(rests.data).toEqual(x.map((each, n) => each % y[n]));
  },
);
