// Measures the CPU engines' worst errors and fails if one passes its bound. float32 exp and log are run on all 2^32
// inputs and compared with JavaScript's float64 functions; xlogy and the float64 functions are sampled.
import { createExecutor, type Executor, exp, log, type Tensor, tensor, xlogy } from "opfuse";
import { exactExp, exactLog, float64Ulps } from "./exact.js";

const CHUNK = 1 << 20;
const XLOGY_CHUNKS = 128;
const FLOAT64_SAMPLES = 1 << 19;

const executors = [
  await createExecutor({ backend: "cpu:native" }),
  await createExecutor({ backend: "cpu:wasm" }),
];
if (process.arch === "x64")
  executors.push(await createExecutor({ backend: "cpu:native", cpu: { compilerFlags: ["-march=x86-64"] } }));

interface Worst {
  ulps: number;
  input: string;
}

const worsts = (): Worst[] => executors.map(() => ({ ulps: 0, input: "" }));
const float32 = new Float32Array(1);
const float32Bits = new Uint32Array(float32.buffer);
const PER_ULP = Float64Array.from({ length: 256 }, (_, field) => 2 ** (150 - Math.max(field, 1)));

function float32Ulps(got: number, wanted: number): number {
  float32[0] = wanted;
  if (!Number.isFinite(float32[0]) || !Number.isFinite(got)) return Object.is(got, float32[0]) ? 0 : Infinity;
  // Just under a power of two, the spacing is that of the binade below.
  if (Math.abs(float32[0]) > Math.abs(wanted)) float32Bits[0]--;
  return Math.abs(got - wanted) * PER_ULP[(float32Bits[0] >>> 23) & 0xff];
}

const results = new Float32Array(CHUNK);

async function scoreFloat32(
  worst: Worst[],
  graph: Tensor<"float32">,
  wanted: Float64Array,
  inputs: Float32Array[],
): Promise<void> {
  for (const [engine, executor] of executors.entries()) {
    await executor.evaluate(graph, { out: results });
    const at = findWorse(results, wanted, worst[engine].ulps);
    if (at >= 0)
      worst[engine] = {
        ulps: float32Ulps(results[at], wanted[at]),
        input: inputs.map((input) => input[at]).join(", "),
      };
  }
}

function findWorse(got: Float32Array, wanted: Float64Array, than: number): number {
  let [at, worst] = [-1, than];
  for (let index = 0; index < CHUNK; index++) {
    // A correctly rounded result is within half a ULP, which is no news once the worst is past that.
    if (worst >= 0.5 && got[index] === Math.fround(wanted[index])) continue;
    const ulps = float32Ulps(got[index], wanted[index]);
    if (ulps > worst) {
      worst = ulps;
      at = index;
    }
  }
  return at;
}

function report(name: string, worst: Worst[], bound: (executor: Executor) => number): void {
  for (const [engine, executor] of executors.entries()) {
    const { ulps, input } = worst[engine];
    const holds = ulps <= bound(executor);
    console.log(
      `${name} | ${executor.backend.description} | ${ulps.toFixed(4)} ULP at ${input} | bound ${bound(executor)} | ${holds ? "ok" : "FAILED"}`,
    );
    if (!holds) process.exitCode = 1;
  }
}

let seed = 1;
function randomWord(): number {
  seed ^= seed << 13;
  seed ^= seed >>> 17;
  seed ^= seed << 5;
  return seed >>> 0;
}
const random = (): number => (randomWord() + randomWord() / 2 ** 32) / 2 ** 32;

async function measureFloat64(
  name: string,
  op: typeof log,
  exact: typeof exactLog,
  draw: (turn: number) => number,
): Promise<void> {
  const inputs = Float64Array.from({ length: FLOAT64_SAMPLES }, (_, index) => draw(index % 3));
  const outputs = await Promise.all(executors.map((executor) => executor.evaluate(op(tensor(inputs)))));
  const worst = worsts();
  for (const [index, x] of inputs.entries()) {
    const wanted = exact(x);
    for (const [engine, { data }] of outputs.entries()) {
      const ulps = float64Ulps(data[index], wanted);
      if (ulps > worst[engine].ulps) worst[engine] = { ulps, input: String(x) };
    }
  }
  report(name, worst, ({ backend }) => backend.accuracy.float64);
}

await measureFloat64(
  "float64 exp",
  exp,
  exactExp,
  (turn) => [random() * 1454.7 - 745, random() * 4 - 2, random() * 3 - 710][turn],
);
await measureFloat64(
  "float64 log",
  log,
  exactLog,
  (turn) =>
    [2 ** (random() * 2097 - 1074), 0.5 + random() * 1.5, 1 + (random() - 0.5) / 2 ** (random() * 30)][turn],
);

const [xs, ys, wanted] = [new Float32Array(CHUNK), new Float32Array(CHUNK), new Float64Array(CHUNK)];
const [x, y] = [xs, ys].map((data) => tensor(data, { copy: false }));
const [xBits, yBits] = [xs, ys].map(({ buffer }) => new Uint32Array(buffer));

const ofXlogy = worsts();
for (let chunk = 0; chunk < XLOGY_CHUNKS; chunk++) {
  for (let index = 0; index < CHUNK; index++) {
    xs[index] = (random() - 0.5) * 2 ** ((randomWord() % 128) - 64);
    if (chunk % 2) ys[index] = 0.5 + 1.5 * random();
    else yBits[index] = randomWord() >>> 1;
    wanted[index] = xs[index] * Math.log(ys[index]);
  }
  await scoreFloat32(ofXlogy, xlogy(x, y), wanted, [xs, ys]);
}
report("float32 xlogy", ofXlogy, ({ backend }) => backend.accuracy.xlogy);

function fillExhaustively(first: number, exact: (value: number) => number): void {
  for (let index = 0; index < CHUNK; index++) {
    xBits[index] = first + index;
    wanted[index] = exact(xs[index]);
  }
}

const [ofExp, ofHigh, ofLog] = [worsts(), worsts(), worsts()];
for (let first = 0; first < 2 ** 32; first += CHUNK) {
  fillExhaustively(first, Math.exp);
  await scoreFloat32(ofExp, exp(x), wanted, [xs]);
  await scoreFloat32(ofHigh, exp(x, { precision: "high" }), wanted, [xs]);
  fillExhaustively(first, Math.log);
  await scoreFloat32(ofLog, log(x), wanted, [xs]);
}
report("float32 exp", ofExp, ({ backend }) => backend.accuracy.exp);
report("float32 exp, high", ofHigh, ({ backend }) => backend.accuracy.expHigh);
report("float32 log", ofLog, ({ backend }) => backend.accuracy.log);
