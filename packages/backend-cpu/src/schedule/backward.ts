// A reverse scan down a narrow table meets its rows from the last to the first, though they lie end to end. One by one
// they are slow to move. So they move together in the order of memory, and are turned round in scratch.
import type { Machine, Word } from "./code.js";
import type { Side } from "./copies.js";
import { moverOf, perRegister } from "./mover.js";
import type { Operand } from "./operand.js";
import { fitsRiffles } from "./riffles.js";
import type { StagingNeeds } from "./staging.js";
import { range } from "./vectors.js";

type Move = (memory: Side, staged: Side, count: Word) => void;

/** Reverses the lanes of each step in place. They must fill whole vectors. */
function turnLanes(
  { code, unit }: Operand,
  machine: Machine,
  staged: Side,
  [width, count]: readonly Word[],
): void {
  const { load, store } = moverOf(code, unit);
  const lanes = range(perRegister(machine, unit)).reverse();
  const last = code.mul(code.sub(width, lanes.length), unit);
  code.count(count, 1, (step) => {
    const start = code.at(staged.address, step, staged.across);
    code.count(code.add(code.word("shiftRight", last, 1), 1), lanes.length * unit, (offset) => {
      const ends = [offset, code.sub(last, offset)].map((at) => code.add(start, at));
      for (const [at, vector] of ends.map(load).entries())
        store(ends[1 - at], code.value(vector.type, { op: "shuffle", lanes }, vector, vector));
    });
  });
}

/** Lays the steps end to end at `to`, from the last on. It may write up to a vector more. */
function turnSteps(
  { code }: Operand,
  { vectorBytes }: Machine,
  to: Word,
  staged: Side,
  [bytes, count]: readonly Word[],
): void {
  const [target, source] = [to, code.at(staged.address, count, staged.across)].map((at) => code.variable(at));
  code.count(count, 1, () => {
    code.assign(source, code.sub(source, staged.across));
    code.count(bytes, vectorBytes, (at) => {
      const vector = code.value("f32", { op: "load", offset: 0 }, code.add(source, at));
      code.effect({ op: "store", offset: 0 }, code.add(target, at), vector);
    });
    code.advance(target, bytes);
  });
}

/** `move` takes a rectangle of this width to or from memory. The one that this gives has it do so forwards. */
export function forwards(
  operand: Operand,
  needs: StagingNeeds,
  how: "load" | "store",
  width: Word,
  move: Move,
): Move {
  if (!needs.backward || operand.isMirrored) return move;
  const { code, header, unit } = operand;
  const { machine } = needs;
  return (memory, staged, count) => {
    const [address, lane, across] = [memory.address, memory.lane, memory.across].map((word) =>
      code.variable(word),
    );
    const [area, pitch] = [staged.address, staged.across].map((word) => code.variable(word));

    const flipped = { address: code.at(address, code.sub(width, 1), lane), lane: code.sub(0, lane), across };
    const isWhole = code.not(code.and(width, perRegister(machine, unit) - 1));
    const isDense = code.and(
      code.eq(across, unit),
      fitsRiffles(code, machine, unit, flipped, [width, count]),
    );
    const turnsLanes = needs.transposes ? code.and(isWhole, isDense) : 0;
    const turn = (): void => code.when(turnsLanes, () => turnLanes(operand, machine, staged, [width, count]));
    code.when(turnsLanes, () => {
      code.assign(address, flipped.address);
      code.assign(lane, flipped.lane);
    });

    if (how === "store") {
      const bytes = code.mul(width, unit);
      code.when(code.and(operand.isContiguous(), code.not(code.add(across, bytes))), () => {
        code.assign(area, header.inScratch(header.setting("bounceAt")));
        turnSteps(operand, machine, area, staged, [bytes, count]);
        code.assign(address, code.at(address, code.sub(count, 1), across));
        for (const stride of [across, pitch]) code.assign(stride, bytes);
      });
      turn();
    }
    move({ address, lane, across }, { ...staged, address: area, across: pitch }, count);
    if (how === "load") turn();
  };
}
