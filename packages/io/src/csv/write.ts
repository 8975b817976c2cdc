import { type Numeric, OpfuseError } from "@opfuse/core";
import { elementReader, show } from "@opfuse/core/internal";
import Papa from "papaparse";
import type { NamedTensors } from "../format.js";

const CHUNK_CHARACTERS = 2 ** 16;

/** Every digit of the double, so that reading it back as float64 gives the same value. */
const spell = (value: Numeric): string => (Object.is(value, -0) ? "-0" : String(value));

/** One tensor is written bare. Several stand side by side, under their names. */
export function* encodeCsv(tensors: NamedTensors, path = ""): Generator<Uint8Array> {
  const delimiter = /\.tsv$/i.test(path) ? "\t" : ",";
  const blocks = tensors.map(([name, { data, dtype, shape }]) => {
    if (shape.length > 2) {
      throw new OpfuseError(
        "SHAPE",
        `a table has two axes, and ${show(name)} has shape ${show(shape)}. Reshape it, or write .npy.`,
      );
    }
    const [height = 1, width = 1] = shape;
    return { name, height, width, read: elementReader(data, dtype) };
  });
  const [{ height }] = blocks;
  if (blocks.some((block) => block.height !== height)) {
    const heights = blocks.map((block) => block.height);
    throw new OpfuseError(
      "SHAPE",
      `tensors of ${heights.join(", ")} rows do not make one table. Write .npz.`,
    );
  }

  const encoder = new TextEncoder();
  if (blocks.length > 1) {
    const names = blocks.flatMap(({ name, width }) =>
      width === 1 ? [name] : Array.from({ length: width }, (_, column) => `${name}_${column}`),
    );
    // A spreadsheet would run a name such as =A1 as a formula.
    yield encoder.encode(`${Papa.unparse([names], { delimiter, escapeFormulae: /^[-=+@\t\r]/ })}\n`);
  }
  let text = "";
  for (let row = 0; row < height; row++) {
    const cells: string[] = [];
    for (const { width, read } of blocks)
      for (let column = 0; column < width; column++) cells.push(spell(read(row * width + column)));
    text += `${cells.join(delimiter)}\n`;
    if (text.length < CHUNK_CHARACTERS && row < height - 1) continue;
    yield encoder.encode(text);
    text = "";
  }
}
