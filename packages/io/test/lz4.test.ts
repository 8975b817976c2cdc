import fc from "fast-check";
import { expect, test } from "vitest";
import { expandLz4 } from "../src/arrow/lz4.js";
import { withoutPause } from "../src/pace.js";
import { failure } from "./support.js";

/** Around the lengths at which a token overflows, and at which the way of copying changes. */
const lengths = fc.oneof(fc.nat(20), fc.integer({ min: 120, max: 136 }), fc.nat(600));
const literals = lengths.chain((length) => fc.uint8Array({ minLength: length, maxLength: length }));
const sequences = fc.array(fc.record({ literals, back: lengths, extra: lengths }), { maxLength: 6 });
const blocks = fc.array(fc.record({ sequences, last: literals }), { minLength: 1, maxLength: 3 });

const overflow = (length) =>
  length < 15 ? [] : [...Array(Math.floor((length - 15) / 255)).fill(255), (length - 15) % 255];
const littleEndian = (value, width) => Array.from({ length: width }, (_, at) => (value >>> (8 * at)) & 255);

/** A frame, and what the format says that it holds, a byte at a time. */
function frameOf(drawn) {
  const frame = [...littleEndian(0x184d2204, 4), 0x40, 0x40, 0];
  const meant = [];
  for (const { sequences, last } of drawn) {
    const block = [];
    const start = (bytes, extra) => {
      block.push(16 * Math.min(bytes.length, 15) + Math.min(extra, 15), ...overflow(bytes.length), ...bytes);
      meant.push(...bytes);
    };
    for (const { literals, back, extra } of sequences) {
      start(meant.length === 0 ? [7] : literals, extra);
      const distance = 1 + (back % meant.length);
      block.push(...littleEndian(distance, 2), ...overflow(extra));
      for (let count = 0; count < 4 + extra; count++) meant.push(meant.at(-distance));
    }
    start(last, 0);
    frame.push(...littleEndian(block.length, 4), ...block);
  }
  return [Uint8Array.from([...frame, 0, 0, 0, 0]), Uint8Array.from(meant)];
}

test("drawn frames expand to their literals and matches, however those overlap", () => {
  const property = fc.property(blocks, (drawn) => {
    const [frame, meant] = frameOf(drawn);
    expect(Buffer.compare(withoutPause(expandLz4(frame, meant.length)), meant)).toBe(0);
  });
  fc.assert(property, { seed: 4, numRuns: 500 });
});

test("a frame of another length than its buffer claims is refused", () => {
  const property = fc.property(blocks, fc.constantFrom(-9, -1, 1, 9), (drawn, error) => {
    const [frame, { length }] = frameOf(drawn);
    fc.pre(length + error >= 0);
    expect(() => withoutPause(expandLz4(frame, length + error))).toThrow(
      expect.objectContaining(failure("FORMAT", /LZ4/)),
    );
  });
  fc.assert(property, { seed: 4, numRuns: 100 });
});
