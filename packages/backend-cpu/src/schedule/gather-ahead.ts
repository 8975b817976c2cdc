// What is gathered from a large table misses the cache, and the processor sees too few turns of the vector loop to
// overlap many misses. So a tile first asks for all that it will pick, in a loop that does nothing else.
import type { Access, Expr } from "@opfuse/codegen/internal";
import { LINE_BYTES, TILE_AXES, unitOf } from "./block.js";
import type { Word } from "./code.js";
import type { Frame } from "./frame.js";

/** If a tile's first and last indices are no more than this apart for each index, they are probably in order. */
const DENSE_STEP = 8;

/** Only indices that lie in memory as they are can be read apart from the vector loop. */
function storedIndicesOf([indices]: readonly Expr[]): Access | undefined {
  if (indices.op !== "read") return undefined;
  const { access } = indices;
  return access.kind === "input" && !access.shifts && unitOf(access) >= 4 ? access : undefined;
}

function askForPicks(frame: Frame, table: Access, indices: Access, rowBytes: Word): void {
  const { code } = frame;
  const [origin, first] = [table, indices].map((access) =>
    code.add(frame.of(access, "base"), frame.get(frame.view(access), "cursor")),
  );
  const loops = TILE_AXES.toReversed().map((axis) => {
    const [tableStep, indexStep] = [table, indices].map((access) => frame.of(access, `${axis}Stride`));
    return { tableStep, indexStep, turns: code.choose(indexStep, frame.extent(axis), 1) };
  });
  const stride = frame.of(table, "gatherStride");
  const ask = (address: Word): void => code.effect({ op: "prefetch", offset: 0, soon: false }, address);

  function nest([loop, ...inner]: typeof loops, start: Word, index: Word): void {
    if (loop) {
      code.count(loop.turns, 1, (turn) =>
        nest(inner, code.at(start, turn, loop.tableStep), code.at(index, turn, loop.indexStep)),
      );
      return;
    }
    const row = code.at(start, code.loadUnsigned(index), stride);
    ask(row);
    code.count(code.add(row, rowBytes), LINE_BYTES, ask, code.add(code.or(row, LINE_BYTES - 1), 1));
  }

  // The processor follows those in order by itself.
  const last = loops.reduce((at, { turns, indexStep }) => code.at(at, code.sub(turns, 1), indexStep), first);
  const denseSpan = loops.reduce<Word>((span, { turns }) => code.mul(span, turns), DENSE_STEP);
  const span = code.sub(code.loadUnsigned(last), code.loadUnsigned(first));
  code.when(code.lt(denseSpan, span), () => nest(loops, origin, first));
}

/** It was fitted only on the machines that stream. A tile at an edge, whose halo may lie outside the indices, goes without. */
export function prefetchGathered(frame: Frame, exprs: Iterable<Expr>): void {
  const { code, vectors } = frame;
  if (!vectors.machine.streams) return;
  for (const expr of exprs) {
    const indices = expr.op === "gather" && storedIndicesOf(expr.args);
    if (!indices) continue;
    const rowBytes = frame.of(expr.access, "aheadStretch");
    const offset = code.sub(frame.get(frame.view(indices), "cursor"), frame.of(indices, "safeStart"));
    code.when(code.mul(rowBytes, code.lt(offset, frame.of(indices, "safeLength"))), () =>
      askForPicks(frame, expr.access, indices, rowBytes),
    );
  }
}
