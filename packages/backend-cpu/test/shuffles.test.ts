// A processor has few of the shuffles that a kernel may ask for, and the rest are put together from those.
import { describe, expect, test } from "vitest";
import { listing } from "../src/jit/compile.js";
import { x86 } from "../src/jit/x86/target.js";
import { Code } from "../src/schedule/code.js";
import { assemble } from "../src/schedule/shuffles.js";
import { range, Vectors } from "../src/schedule/vectors.js";
import { drawing, loaded, machineCode, setsHere } from "./jit/support.js";

const PIECE = 4;

/** Lanes of `sources` vectors. Those drawn one by one would hardly ever have a short way. */
function drawLanes(draw, count, sources) {
  const total = sources * count;
  const few = range(2 + draw(6)).map(() => draw(total));
  const [start, stride, group] = [draw(total), 1 + draw(8), 2 ** draw(3)];
  const halves = range(count / PIECE).map(() => 2 * draw(count / 2));
  const kinds = [
    () => draw(total),
    () => few[draw(few.length)],
    (lane) => (start + stride * lane) % total,
    (lane) => (group * few[Math.floor(lane / group) % few.length] + (lane % group)) % total,
    (lane) => few[(lane % PIECE) % few.length] ^ (lane - (lane % PIECE)),
    (lane) => halves[Math.floor(lane / PIECE)] + ((lane % PIECE) >> 1) + ((lane + start) % 2) * count,
  ];
  return range(count).map(kinds[draw(kinds.length)]);
}

/** Stores each pattern of the block's lanes in scratch. */
function programOf(machine, patterns) {
  const code = new Code();
  const count = machine.vectorBytes / 4;
  const vectors = new Vectors(code, machine, count);
  for (const [index, lanes] of patterns.entries()) {
    const registers = range(1 + Math.max(...lanes) / count).map(
      (source) => vectors.load("u32", code.block, source * machine.vectorBytes)[0],
    );
    const wanted = lanes.map((lane) => ({ source: registers[Math.floor(lane / count)], lane: lane % count }));
    const [a, b = a] = registers;
    const result =
      registers.length > 2
        ? assemble(vectors, [wanted])[0]
        : code.value("u32", { op: "shuffle", lanes }, a, b);
    vectors.store("store", [result], code.scratch, index * machine.vectorBytes);
  }
  return code.finish();
}

/** Stores registers that are filled together. */
function networkOf(machine, registers) {
  const code = new Code();
  const count = machine.vectorBytes / 4;
  const vectors = new Vectors(code, machine, count);
  const sources = range(1 + Math.max(...registers.flat()) / count).map(
    (source) => vectors.load("u32", code.block, source * machine.vectorBytes)[0],
  );
  const laneOf = (lane) => ({ source: sources[Math.floor(lane / count)], lane: lane % count });
  const filled = assemble(
    vectors,
    registers.map((lanes) => lanes.map(laneOf)),
  );
  vectors.store("store", filled, code.scratch);
  return code.finish();
}

const transposed = (rows, columns, count) =>
  range((rows * columns) / count).map((register) =>
    range(count).map((lane) => {
      const place = register * count + lane;
      return (place % rows) * columns + Math.floor(place / rows);
    }),
  );

describe.each(await setsHere())("on %s", (instructionSet) => {
  test.each([2, 3, 7])("drawn lanes of %i vectors arrive in their places", async (sources) => {
    const generator = await machineCode(instructionSet);
    const { vectorBytes } = generator.machine;
    const [draw, count] = [drawing(sources), vectorBytes / 4];
    const patterns = range(1000).map(() => drawLanes(draw, count, sources));
    const kernel = await loaded(generator, programOf(generator.machine, patterns), 1000 * vectorBytes);
    const results = new Uint32Array(kernel.run(Uint32Array.from(range(sources * count))));
    kernel.unload();
    expect(patterns.map((_, at) => [...results.subarray(at * count, (at + 1) * count)])).toEqual(patterns);
  });

  test("so do those of registers that are filled together", async () => {
    const generator = await machineCode(instructionSet);
    const { vectorBytes } = generator.machine;
    const [draw, count] = [drawing(1), vectorBytes / 4];
    for (let sources = 2; sources <= 35; sources++) {
      const drawn = range(2 + draw(20)).map(() => drawLanes(draw, count, sources));
      const registers = [drawn, transposed(count, sources, count), transposed(sources, count, count)];
      for (const wanted of registers) {
        const kernel = await loaded(
          generator,
          networkOf(generator.machine, wanted),
          wanted.length * vectorBytes,
        );
        const results = new Uint32Array(kernel.run(Uint32Array.from(range(sources * count))));
        kernel.unload();
        expect([...results.subarray(0, wanted.length * count)]).toEqual(wanted.flat());
      }
    }
  });
});

test.each([2, 3, 5, 7])("AVX2 permutes only once to read at a stride of %i", (stride) => {
  const target = x86("avx2", "linux");
  const program = programOf(target.machine, [range(8).map((lane) => stride * lane)]);
  expect(listing(program, target).match(/vperm/g)).toHaveLength(1);
});

test.each([4, 5, 7, 8, 9, 13, 15, 16])(
  "rows of %i go to lanes and back in about n log n shuffles",
  (length) => {
    const { machine } = x86("avx512", "linux");
    for (const wanted of [transposed(16, length, 16), transposed(length, 16, 16)]) {
      const [{ body }] = networkOf(machine, wanted);
      const spare = Number.isInteger(Math.log2(length)) ? 0 : 1;
      const rounds = Math.ceil(Math.log2(length)) + 1.5 * spare;
      expect(body.filter(({ op }) => op === "shuffle").length).toBeLessThanOrEqual(length * rounds);
    }
  },
);
