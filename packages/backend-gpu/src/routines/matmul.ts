// Each invocation keeps a small block of the product in registers, and sums over one part of the shared axis.
// Where there are several parts, further steps add them up.
import { machineTypeOf } from "@opfuse/codegen/internal";
import type { RoutineCall } from "@opfuse/core/internal";
import type { Value } from "../shader/ir.js";
import { add, and, constant, fma, lt, min, mul, sub } from "../shader/syntax.js";
import { asInput, asOutput, type Step, type StepArray, scratchArray } from "./step.js";
import type { StepWriter } from "./writer.js";

const BLOCK = 4;
/** A small product is cut into parts until about so many invocations have work. */
const BUSY_INVOCATIONS = 2 ** 16;
/** Mesa's software driver ends a shader's loops after 65,535 turns, and a long float32 sum loses digits. */
const [FEWEST_TERMS, MOST_TERMS] = [64, 4096];
/** How many parts one invocation adds up. */
const FAN_IN = 64;

export function matmulSteps({ inputs, outputs }: RoutineCall<"matmul">): Step[] {
  const [a, b] = inputs.map(asInput);
  const product = asOutput(outputs[0]) as StepArray;
  const [[batch, rows, columns], shared] = [product.sizes, a.sizes[2]];
  const [height, width] = [rows, columns].map((size) => (size === 1 ? 1 : BLOCK));
  const [down, across] = [Math.ceil(rows / height), Math.ceil(columns / width)];
  const busyTerms = Math.ceil((shared * batch * down * across) / BUSY_INVOCATIONS);
  const terms = Math.min(Math.max(busyTerms, FEWEST_TERMS), MOST_TERMS);

  const steps: Step[] = [];
  const sumsOf = (parts: number): StepArray =>
    parts === 1 ? product : scratchArray(steps.length % 2, product.dtype, [batch * parts, rows, columns]);
  let parts = Math.ceil(shared / terms);
  let sums = sumsOf(parts);
  steps.push({
    description: `multiplies blocks of ${height} by ${width}`,
    grid: [batch * parts, down, across],
    arrays: { a, b, sums },
    parameters: { rows, columns, parts, terms, all_terms: shared },
    write: (writer) => multiplyBlock(writer, height, width, constant(0, machineTypeOf(product.dtype))),
  });
  while (parts > 1) {
    const [addends, all_terms] = [sums, parts];
    parts = Math.ceil(parts / FAN_IN);
    sums = sumsOf(parts);
    steps.push({
      description: "adds up parts",
      grid: sums.sizes,
      arrays: { addends, sums },
      parameters: { parts, terms: FAN_IN, all_terms },
      write: (writer) => addParts(writer, constant(0, machineTypeOf(product.dtype))),
    });
  }
  return steps;
}

/** The grid's outer axis counts the parts of each matrix of the batch. */
function eachTerm(writer: StepWriter, write: (matrix: Value, term: Value) => void): void {
  const [matrix, part] = writer.divide(writer.own.outer, writer.parameter("parts"));
  const first = writer.let("first", mul(part, writer.parameter("terms")));
  const count = writer.let(
    "count",
    min(writer.parameter("terms"), sub(writer.parameter("all_terms"), first)),
  );
  writer.repeat(count, (n) => write(matrix, writer.let("term", add(first, n))));
}

/** A block's rows and columns are a grid apart, so that neighbouring invocations read neighbouring elements. */
function multiplyBlock(writer: StepWriter, height: number, width: number, zero: Value): void {
  const spread = (length: number, axis: "along" | "inner"): Value[] =>
    Array.from({ length }, (_, n) =>
      writer.let(axis, add(writer.own[axis], mul(n, writer.parameter(`grid_${axis}`)))),
    );
  const [rows, columns] = [spread(height, "along"), spread(width, "inner")];
  const [rowCount, columnCount] = [writer.parameter("rows"), writer.parameter("columns")];
  const sums = rows.map(() => columns.map(() => writer.var("sum", zero)));
  eachTerm(writer, (outer, term) => {
    const left = rows.map((row) =>
      writer.load("a", { outer, along: min(row, sub(rowCount, 1)), inner: term }),
    );
    const right = columns.map((column) =>
      writer.load("b", { outer, along: term, inner: min(column, sub(columnCount, 1)) }),
    );
    for (const [i, row] of sums.entries())
      for (const [j, sum] of row.entries()) writer.assign(sum, fma(left[i], right[j], sum));
  });
  for (const [i, along] of rows.entries())
    for (const [j, inner] of columns.entries())
      writer.when(and(lt(along, rowCount), lt(inner, columnCount)), () =>
        writer.store("sums", { along, inner }, sums[i][j]),
      );
}

function addParts(writer: StepWriter, zero: Value): void {
  const sum = writer.var("sum", zero);
  eachTerm(writer, (matrix, term) => {
    const outer = add(mul(matrix, writer.parameter("all_terms")), term);
    writer.assign(sum, add(sum, writer.load("addends", { outer })));
  });
  writer.store("sums", {}, sum);
}
