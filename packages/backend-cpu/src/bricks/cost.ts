// A rough time for a brick, on the scale of tiling/cost.ts. The weights were fitted, on drawn shapes and AVX-512, so that
// a brick is taken only where it is clearly the quicker: unlike a tile's, its code serves few shapes.
import { sizeOf } from "@opfuse/core/internal";
import { createLRU } from "lru.min";
import { isAvx2 } from "../schedule/code.js";
import { perRegister } from "../schedule/mover.js";
import { sharesShuffles } from "../schedule/shuffles.js";
import { range } from "../schedule/vectors.js";
import { L2_BYTES, overflow } from "../tiling/cost.js";
import { bytesWithin, contiguousElements, type Problem, type TileLayout } from "../tiling/problem.js";
import type { Workload } from "../tiling/workload.js";
import { type Brick, chunks, countOf, Footprint, loopsOf, positionsIn, rowLengthOf } from "./brick.js";
import { loadsFor } from "./loads.js";
import { isStreamed } from "./streaming.js";

const CYCLES = {
  /** For each of a workload's units, and for each load with its shuffle. */
  compute: 2,
  shuffle: 1.15,
  /** In place of `compute`: with AVX2, which has half the registers, and there where a brick `isFavoured`. */
  cramped: 2.6,
  favoured: 1,
  /** For each brick, and to start an innermost loop of them. */
  brick: 13,
  loop: 150,
  /** For each byte of memory, and more if it is written through the cache. */
  byte: 0.115,
  written: 0.1,
  /** For each stretch that the next brick does not continue, to read and to write. */
  readJump: 27,
  writeJump: 50,
  /** For each doubling past what a processor takes in its stride: of the stretches, for each byte, and of the code. */
  stretches: 0.038,
  code: 0.3,
  /** For each doubling of the registers that a vector of rows fills, past those that are free. */
  spills: 0.7,
} as const;

const FEW_STRETCHES = 8;
const FREE_REGISTERS = 24;
const SHORT_CODE = 256;
const SHORT_CHAIN = 12;
/** Shared shuffles take a round for each doubling of the loads. It costs more than one, as not every merge is full. */
const SHARED_ROUND = 1.5;
const SAMPLED_VECTORS = 3;

/** Shapes that differ only in their long axes ask the same. */
const knownLoads = createLRU<string, number>({ max: 1 << 10 });

/** The loads that a register of an access takes, on average over the first few. */
function loadsPerRegister(
  footprint: Footprint,
  rowLength: number,
  lanes: number,
  registerLanes: number,
): number {
  const key = `${footprint.extents} ${footprint.fixedStrides} ${rowLength} ${lanes} ${registerLanes}`;
  const known = knownLoads.get(key);
  if (known) return known;
  const rows = range(Math.min(sizeOf(footprint.extents) / rowLength, SAMPLED_VECTORS * lanes));
  const registers = chunks(
    rows.map((row) => footprint.locate(row * rowLength)),
    registerLanes,
  );
  const loads =
    registers.flatMap((wanted) => loadsFor(footprint, wanted, registerLanes)).length / registers.length;
  knownLoads.set(key, loads);
  return loads;
}

/** AVX2 transposes more slowly than a tile's weights say. But a brick has too few registers side by side to hide a long chain. */
const isFavoured = (work: Workload, rival: TileLayout): boolean =>
  rival.transposes && work.longestChain > 0 && work.longestChain <= SHORT_CHAIN;

export function estimateBrick(problem: Problem, brick: Brick, rival: TileLayout): number {
  const { work, elements } = problem;
  const { axes, extents } = brick;
  const lanes = work.vectorBytes / 4;
  const [positions, rowLength, count] = [positionsIn(brick), rowLengthOf(brick), countOf(brick)];
  const [inner, outer] = loopsOf(brick);
  const turns = Math.ceil(axes[inner].size / extents[inner]);
  const vectors = Math.ceil(positions / rowLength / lanes);

  let [shuffles, bytes, stretches, memory] = [0, 0, 0, 0];
  for (const transfer of [...work.transfers, ...work.results]) {
    const { access, unit, isOutput } = transfer;
    const registerLanes = perRegister(work, unit);
    const steps = sizeOf(
      axes.map(({ role, size, strides }) => (role !== "kept" && strides[access] ? size : 1)),
    );
    const loads = loadsPerRegister(new Footprint(brick, access), rowLength, lanes, registerLanes);
    const advance = Math.abs(axes[inner].strides[access]) * extents[inner];
    const shuffled = sharesShuffles(work, loads)
      ? Math.min(loads, 1 + SHARED_ROUND * Math.log2(loads))
      : loads;
    shuffles += (shuffled * steps * vectors * lanes) / registerLanes / (advance ? 1 : turns);
    if (!advance || bytesWithin([transfer], axes) <= L2_BYTES) continue;

    const [own, length] = [bytesWithin([transfer], axes, extents), contiguousElements(brick, access)];
    bytes += own;
    if (isOutput && !isStreamed(problem, brick, transfer)) memory += CYCLES.written * own;
    if (advance === length) stretches += own / unit / length;
    else memory += ((isOutput ? CYCLES.writeJump : CYCLES.readJump) * own) / unit / length;
  }
  memory += bytes * (CYCLES.byte + CYCLES.stretches * overflow(stretches, FEW_STRETCHES));
  const arithmetic = work.elementTime * vectors * lanes * rowLength;
  const looping = CYCLES.brick + (outer === undefined ? 0 : CYCLES.loop / turns);
  const withAvx2 = isFavoured(work, rival) ? CYCLES.favoured : CYCLES.cramped;
  const compute = isAvx2(work) ? withAvx2 : CYCLES.compute;
  const perBrick = compute * arithmetic + CYCLES.shuffle * shuffles + memory + looping;
  const registers = rowLength * Math.max(1, ...work.transfers.map(({ unit }) => unit / 4));
  // A tile that transposes has its rows go through scratch too.
  const spilling = rival.transposes ? 0 : CYCLES.spills * overflow(registers, FREE_REGISTERS);
  return (perBrick * count) / elements + CYCLES.code * overflow(arithmetic + shuffles, SHORT_CODE) + spilling;
}
