// How a tile reaches memory. The vector loop only ever sees whole, contiguous vectors, so one loop serves every layout.
// These procedures point it at an operand itself where they can, and otherwise go through a staging area in scratch.
import { forwards } from "#tuning/schedule/backward";
import { writeTransposed } from "#tuning/schedule/bounce";
import { prefetchEnds } from "#tuning/schedule/prefetch";
import { inSpacedLanes } from "#tuning/schedule/spaced";
import { inSquares } from "#tuning/schedule/squares";
import type { Case, Code, Machine, Word } from "./code.js";
import { copyElements, copyStretches, fitsTranspose, type Side, transpose, turned } from "./copies.js";
import { openFlatInput } from "./flat.js";
import { moverOf, perRegister } from "./mover.js";
import { Operand } from "./operand.js";
import { fitsRiffles, transposeRiffled } from "./riffles.js";
import { shared } from "./shared.js";
import type { Variant } from "./variant.js";

/** The same elements from the last step to the first. */
const reversed = (code: Code, isReversed: Word, { address, lane, across }: Side, count: Word): Side => ({
  address: code.at(address, code.choose(isReversed, code.sub(count, 1), 0), across),
  lane,
  across: code.choose(isReversed, code.sub(0, across), across),
});

/** What a kernel's staging depends on. With `overreaches`, some input may be asked for elements that it does not have. */
export interface StagingNeeds
  extends Pick<Variant, "lanes" | "transposes" | "flat" | "backward" | "spacings"> {
  readonly machine: Machine;
  readonly overreaches: boolean;
}

const MORE_ARGS = { openInput: 0, openOutput: 1, closeOutput: 3 };

/**
 * - `openInput` sets the view, and fills the staging area if it uses it.
 * - `openOutput` (isPartial) sets the view. A tile of which only part counts is always staged.
 * - `closeOutput` (firstLane, width, height) writes that much of the staging area back.
 */
export const stagingProcedure = shared(
  (needs: StagingNeeds, name: keyof typeof MORE_ARGS, unit: number, isMirrored: boolean) => {
    const operand = new Operand(
      isMirrored ? `${name}Mirrored` : name,
      unit,
      needs.lanes,
      isMirrored,
      MORE_ARGS[name],
    );
    if (needs.flat && name === "openInput") openFlatInput(needs.machine, operand);
    else new Staging(needs.machine, needs)[name](operand);
    return operand.code.finish();
  },
);

class Staging {
  constructor(
    private readonly machine: Machine,
    private readonly needs: StagingNeeds,
  ) {}

  openInput(input: Operand): void {
    const { code, header, unit } = input;
    const width = header.extent("width");
    const { mayBeRead, needsGuard } = input.bounds(false);
    const stage = (memory: Side, staged: Side, count: Word): void => {
      const size = [code.choose(input.laneStride, width, input.lanes), count] as const;
      const first = code.add(input.field("base"), input.field("guardStart"));
      const length = input.field("guardLength");
      const exists = (source: Word): Word => code.lt(code.sub(source, first), length);
      code.firstOf([
        this.needs.overreaches && [
          needsGuard,
          () => copyElements(code, unit, [staged, memory], size, exists),
        ],
        [input.isContiguous(), () => this.#copy(input, staged, memory, width, count, 0)],
        [code.not(input.laneStride), () => this.#broadcast(input, staged, memory, count)],
        this.#transposition(input, memory, staged, size, (sides) =>
          code.firstOf([
            ...this.#inWholeVectors(input, "load", sides, size),
            [1, () => transpose(code, this.machine, unit, "pieces", sides, size)],
          ]),
        ),
        ...inSpacedLanes(input, this.needs, [memory, staged], size),
        [1, () => copyElements(code, unit, [staged, memory], size)],
      ]);
    };
    code.when(
      code.and(input.isContiguous(), mayBeRead),
      () => input.viewInPlace(),
      () => {
        input.viewStaged();
        input.unlessStaged(() =>
          input.forEachRectangle(
            0,
            header.extent("height"),
            forwards(input, this.needs, "load", width, stage),
          ),
        );
      },
    );
  }

  openOutput(output: Operand): void {
    const { code, header } = output;
    const bits = code.or(
      output.lowest(output.address, output.lanes),
      code.or(this.needs.flat ? 0 : output.field("heightStride"), output.field("depthStride")),
    );
    const isMisaligned = code.mul(header.setting("streams"), code.and(bits, output.field("streamMask")));
    code.when(
      code.and(
        code.and(output.isContiguous(), output.isWhole(this.needs.flat)),
        code.not(code.or(isMisaligned, code.args[2])),
      ),
      () => output.viewInPlace(),
      () => {
        output.viewStaged();
        if (this.machine.streams)
          code.when(header.setting("streams"), () => prefetchEnds(output, this.needs.backward));
      },
    );
  }

  closeOutput(output: Operand): void {
    const { code, header, unit } = output;
    const [, , lane, width, height] = code.args;
    const streams = header.setting("streams");
    const writeBack = (memory: Side, staged: Side, count: Word): void =>
      code.firstOf([
        [output.isContiguous(), () => this.#copy(output, memory, staged, width, count, streams)],
        this.#transposition(output, memory, staged, [width, count], (sides) =>
          this.#transposeOut(output, sides, [width, count]),
        ),
        [1, () => copyElements(code, unit, [memory, staged], [width, count])],
      ]);
    output.forEachRectangle(lane, height, forwards(output, this.needs, "store", width, writeBack));
  }

  #transposeOut(output: Operand, [target, source]: readonly [Side, Side], size: readonly [Word, Word]): void {
    const { code, unit } = output;
    const { machine } = this;
    const [width, count] = size;
    const layOut = (rows: Side): void =>
      code.firstOf([
        ...this.#inWholeVectors(output, "store", [rows, source], size),
        // Loading pieces is quicker than storing them, but needs a whole vector along each row.
        [
          fitsTranspose(code, machine, unit, count, width),
          () => transpose(code, machine, unit, "pieces", [turned(source), turned(rows)], [count, width]),
        ],
        [1, () => transpose(code, machine, unit, "vectors", [rows, source], size)],
      ]);
    writeTransposed(output, machine, [target, source], size, layOut);
  }

  /** The cases of very short rows, and of squares. */
  #inWholeVectors(
    { code, unit }: Operand,
    how: "load" | "store",
    sides: readonly [Side, Side],
    size: readonly [Word, Word],
  ): Case[] {
    const { machine } = this;
    return [
      [
        fitsRiffles(code, machine, unit, sides[0], size),
        () => transposeRiffled(code, machine, unit, how, sides, size),
      ],
      inSquares(code, machine, unit, how, sides, size),
    ];
  }

  #copy(operand: Operand, to: Side, from: Side, length: Word, count: Word, streams: Word): void {
    const { code, unit } = operand;
    const [target, source] = [to, from].map(({ address }) => operand.lowest(address, length));
    code.call(
      copyStretches(this.machine),
      target,
      to.across,
      source,
      from.across,
      count,
      code.mul(length, unit),
      streams,
    );
  }

  #broadcast({ code, unit, lanes }: Operand, staged: Side, memory: Side, count: Word): void {
    const { loadSplat, store } = moverOf(code, unit);
    code.count(count, 1, (index) => {
      const vector = loadSplat(code.at(memory.address, index, memory.across));
      for (let lane = 0; lane < lanes; lane += perRegister(this.machine, unit))
        store(code.at(staged.address, index, staged.across), vector, lane * unit);
    });
  }

  /** The case of memory that is contiguous across the lanes, either way, if this variant has it. */
  #transposition(
    { code, unit, isMirrored }: Operand,
    memory: Side,
    staged: Side,
    [width, count]: readonly [Word, Word],
    move: (sides: readonly [Side, Side]) => void,
  ): Case {
    if (!this.needs.transposes || isMirrored) return false;
    const isReversed = code.eq(code.add(memory.across, unit), 0);
    const isAcross = code.or(isReversed, code.eq(memory.across, unit));
    const fits = code.or(
      fitsTranspose(code, this.machine, unit, width, count),
      fitsRiffles(code, this.machine, unit, memory, [width, count]),
    );
    return [
      code.and(isAcross, fits),
      () => move([reversed(code, isReversed, memory, count), reversed(code, isReversed, staged, count)]),
    ];
  }
}
