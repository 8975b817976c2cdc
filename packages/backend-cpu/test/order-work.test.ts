// Counts the instructions that the order routines run. Both engines print one program, so wasm stands for both.
import { tensor } from "@opfuse/core";
import { createExecutor } from "@opfuse/executor";
import * as ops from "@opfuse/ops";
import { afterAll, describe, expect, test } from "vitest";
import { backendOver } from "../src/backend.js";
import { host } from "../src/host.node.js";
import { WasmEngine } from "../src/wasm/engine.js";
import { drawLine, randomFrom } from "./drawn-orders.mjs";

/** Has every block of a program add its length to the counter at `address`. */
function counting(program, address) {
  const copies = new Map();
  for (const procedure of program) {
    const total = { id: procedure.registers.length, type: "word" };
    const counted = (body) => [
      { op: "loadUnsigned", offset: 0, bytes: 4, result: total, args: [address] },
      { op: "add", result: total, args: [total, body.length] },
      { op: "storeUnsigned", offset: 0, bytes: 4, args: [address, total] },
      ...body.map((instruction) => {
        const copy = { ...instruction, callee: copies.get(instruction.callee) };
        for (const name of ["head", "body", "otherwise"]) copy[name] &&= counted(copy[name]);
        return copy;
      }),
    ];
    copies.set(procedure, {
      ...procedure,
      registers: [...procedure.registers, total],
      body: counted(procedure.body),
    });
  }
  return [...copies.values()];
}

const engine = new WasmEngine(host, 1);
const counter = engine.allocate(256);
const load = engine.load.bind(engine);
engine.load = (program) => load(counting(program, counter.address));
const executor = await createExecutor({
  backend: { name: "counting", open: async () => backendOver(engine, []) },
});
afterAll(() => executor.dispose());

const JOBS = {
  sort: (x) => ops.sort(x, 0).values,
  argsort: (x) => ops.argsort(x, 0),
  largest: (x) => ops.topk(x, 20, 0).indices,
  smallest: (x) => ops.topk(x, 20, 0, { largest: false }).indices,
  median: (x) => ops.median(x, 0),
  quartiles: (x) => ops.quantile(x, [0.25, 0.5, 0.75], 0, { skipNaN: true }),
  rank: (x) => ops.rank(x, 0),
};

const medianByGroups = (x) =>
  ops.median(x, 0, { by: { ids: ops.randint(0, 50, x.shape, { seed: 1 }), count: 50 } });

const lines = new Map();

/** Instructions for each element, of a job or of its name. */
async function workForEach(job, dtype, pattern, length) {
  const key = [dtype, pattern, length].join();
  if (!lines.has(key)) lines.set(key, tensor(drawLine(dtype, pattern, length, randomFrom(length))));
  const count = new Uint32Array(1);
  await engine.write(counter, count);
  await executor.evaluate((JOBS[job] ?? job)(lines.get(key)));
  await engine.read(counter, count);
  return count[0] / length;
}

const PATTERNS = [
  "normal",
  "sorted",
  "reversed",
  "constant",
  "few-valued",
  "organ-pipe",
  "geometric",
  "all but equal",
];
/** In a block, in a thread's scratch, and in neither. */
const LENGTHS = [2000, 30_000, 270_000];

describe.each(["float32", "float64"])("on %s", (dtype) => {
  test.each(Object.keys(JOBS))("%s takes n log n instructions, whatever the input", async (job) => {
    for (const pattern of PATTERNS) {
      for (const length of LENGTHS) {
        const work = await workForEach(job, dtype, pattern, length);
        expect(work, `${length} ${pattern}`).toBeGreaterThan(1);
        expect(work, `${length} ${pattern}`).toBeLessThan(32 * Math.log2(length));
      }
    }
  });

  test.each(LENGTHS.slice(1))("topk and median do not sort %i elements", async (length) => {
    const work = (job) => workForEach(job, dtype, "normal", length);
    const sorting = await work("sort");
    expect(await work("largest")).toBeLessThan(sorting / 5);
    expect(await work("median")).toBeLessThan(sorting / 2);
  });

  test("a median by groups does not sort", async () => {
    const work = (job) => workForEach(job, dtype, "normal", LENGTHS[2]);
    expect(await work(medianByGroups)).toBeLessThan(await work("argsort"));
  });

  test.each(LENGTHS)("gaps add little to the quartiles of %i elements", async (length) => {
    const work = (pattern) => workForEach("quartiles", dtype, pattern, length);
    expect(await work("prices with gaps")).toBeLessThan(1.5 * (await work("normal")));
  });
});
