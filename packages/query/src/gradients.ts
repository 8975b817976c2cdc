// What a formula's calls of `grad` mean for a table.
import { OpfuseError, type Tensor } from "@opfuse/core";
import { postOrder, show } from "@opfuse/core/internal";
import { callOf } from "./axes.js";
import type { BoundTable } from "./bind.js";
import { type MadeCall, tensorsIn } from "./calls.js";

const isGrad = ({ op }: MadeCall): boolean => op.op.name === "grad";

/** Each gradient that the calls gave, with the tensor that it is for. */
export const gradientsOf = (calls: readonly MadeCall[]): [gradient: Tensor, source: Tensor][] =>
  calls
    .filter(isGrad)
    .flatMap(({ args, results }) =>
      tensorsIn(args[1]).map((source, at): [Tensor, Tensor] => [results[at], source]),
    );

/** A table's matrix is a copy of its columns, so a gradient for the one would miss what came through the other. */
export function checkGradients(calls: readonly MadeCall[], tables: readonly BoundTable[]): void {
  for (const { args } of calls.filter(isGrad)) {
    const read = new Set<unknown>();
    const sources = new Set<unknown>(tensorsIn(args[1]));
    postOrder(
      [args[0] as Tensor],
      (x) => callOf(x)?.inputs ?? [],
      (x) => read.has(x),
      (x) => read.add(x),
    );
    const crosses = (a: unknown, b: unknown): boolean => a !== b && sources.has(a) && read.has(b);
    for (const { name, table, matrix } of tables) {
      const mixed = matrix?.names.find((each) => {
        const column = table.columns.get(each);
        return crosses(column, matrix.tensor) || crosses(matrix.tensor, column);
      });
      if (mixed === undefined) continue;
      throw new OpfuseError(
        "CONFIG",
        `grad cannot follow ${name} into its column ${show(mixed)}. Write both of its arguments with ${name} alone, or with columns alone.`,
      );
    }
  }
}
