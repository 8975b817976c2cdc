// Writes a broadcast out in scratch, so that a flat tile can read it as it does a contiguous operand.
import type { Code, Machine, Word } from "./code.js";
import { copyStretches } from "./copies.js";
import { moverOf, perRegister } from "./mover.js";
import type { Operand } from "./operand.js";

/** What does not lie flat is the same along each step, or the same in every step. */
export function openFlatInput(machine: Machine, input: Operand): void {
  const { code, header, unit, laneStride } = input;
  const [height, stepStride] = [header.extent("height"), input.field("heightStride")];
  const stepBytes = code.mul(header.extent("width"), unit);
  const liesFlat = code.and(input.isContiguous(), code.eq(stepStride, stepBytes));
  const stageLayer = (layer: Word): void => {
    const from = code.at(input.address, layer, input.field("depthStride"));
    const to = code.at(input.area(), layer, input.field("stagedDepth"));
    const bytes = code.mul(stepBytes, height);
    code.firstOf([
      [
        code.not(laneStride),
        () => repeatElements(code, machine, unit, [to, stepBytes], [from, stepStride], height),
      ],
      [1, () => repeatStretch(code, machine, [to, bytes], [from, code.choose(liesFlat, bytes, stepBytes)])],
    ]);
  };
  code.when(
    code.and(liesFlat, input.bounds(true).mayBeRead),
    () => input.viewInPlace(),
    () => {
      input.viewStaged(true);
      const layers = code.choose(input.field("depthStride"), header.extent("depth"), 1);
      input.unlessStaged(() => code.count(layers, 1, stageLayer));
    },
  );
}

/** Fills `bytes` with a stretch of `length` bytes, over and over, by doubling what is there. */
function repeatStretch(
  code: Code,
  machine: Machine,
  [to, bytes]: readonly [Word, Word],
  [from, length]: readonly [Word, Word],
): void {
  const [source, done, next] = [from, 0, length].map((word) => code.variable(word));
  code.while(
    () => next,
    () => {
      code.call(copyStretches(machine), code.add(to, done), 0, source, 0, 1, next, 0);
      code.advance(done, next);
      code.assign(source, to);
      code.assign(next, code.min(done, code.sub(bytes, done)));
    },
  );
}

/** Spreads each of `count` elements over `bytes`, end to end. It may write up to a vector more. */
function repeatElements(
  code: Code,
  machine: Machine,
  unit: number,
  [to, bytes]: readonly [Word, Word],
  [from, stride]: readonly [Word, Word],
  count: Word,
): void {
  const { loadSplat, store } = moverOf(code, unit);
  const filled = unit * perRegister(machine, unit);
  code.count(count, 1, (index) => {
    const vector = loadSplat(code.at(from, index, stride));
    const start = code.at(to, index, bytes);
    store(start, vector);
    code.count(bytes, filled, (at) => store(code.add(start, at), vector), filled);
  });
}
