// One pass over files of prices, in a process of its own: `streamed.js CONTENDER THREADS FILE…`. It prints a `Pass`.

import { open } from "node:fs/promises";
import { amin, createExecutor, cummax, div, sub, type Tensor } from "opfuse";
import { readBatches } from "opfuse/io";
import { peakBytes } from "../measure/peak-memory.js";

export interface Pass {
  readonly milliseconds: number;
  readonly peakBytes: number;
  readonly drawdown?: number;
  readonly description?: string;
}

const READ_BYTES = 2 ** 22;
/** A large buffer starts 16 bytes into a page. A Zen 3 copies several times more slowly to just past its source's place in one. */
const READ_OFFSET = 48;

const [contender, threads, ...files] = process.argv.slice(2);

async function read(): Promise<Partial<Pass>> {
  const unread = files.values();
  async function readOn(): Promise<void> {
    const buffer = new Uint8Array(READ_OFFSET + READ_BYTES).subarray(READ_OFFSET);
    for (const file of unread) {
      await using handle = await open(file);
      while ((await handle.read(buffer)).bytesRead > 0);
    }
  }
  await Promise.all(Array.from({ length: Number(threads) }, readOn));
  return { description: `\`read\` of ${threads} files at a time into buffers of 4 MiB, and nothing else` };
}

async function stream(): Promise<Partial<Pass>> {
  await using executor = await createExecutor({ backend: "cpu:native", cpu: { threads: Number(threads) } });
  const worst = executor.stream((price: Tensor) => amin(sub(div(price, cummax(price, 0).values), 1), 0));
  let drawdown = Number.NaN;
  for (const file of files)
    for await (const batch of readBatches(file, { format: "npy", recycle: true }))
      drawdown = Number((await worst.push(batch)).item());
  return {
    drawdown,
    description: `\`readBatches\` and \`executor.stream\`, on ${executor.backend.description}`,
  };
}

const began = performance.now();
const found = await (contender === "read" ? read() : stream());
const milliseconds = performance.now() - began;
console.log(JSON.stringify({ ...found, milliseconds, peakBytes: peakBytes() }));
