// A tile that is transposed all at once is read, computed and written in turn, and memory idles for most of that time.
// So a long walk down moves a strip of a few steps at a time, between its own steps, and the three overlap.
import type { Access } from "@opfuse/codegen/internal";
import { bounce, isBounced, splitsLines } from "#tuning/schedule/bounce";
import { transposeSquares } from "#tuning/schedule/squares";
import { unitOf } from "./block.js";
import { Code, isAvx2, type Machine, type Register, type Word } from "./code.js";
import type { Frame } from "./frame.js";
import { shared } from "./shared.js";

/** Whole lines of any element. More steps would overlap less, and fewer would take more calls. */
const STRIP_STEPS = 32;
/** With AVX2: for a skewed loop, which fills and drains in each strip, and for a row that bounces. */
const LONG_STRIP_STEPS = 128;

/** What is done to the rows. */
type Way = "load" | "store" | "streamWhole";

/** An access as one vector of rows has it. */
interface Moved {
  readonly access: Access;
  readonly rows: Word;
  readonly stride: Word;
  readonly area: Word;
  readonly bounces: Word;
}

/** (rows, rowStride, area, steps) */
const moveStrip = shared((machine: Machine, lanes: number, unit: number, how: Way) => {
  const code = new Code(`${how}Strip${unit}`, 4);
  const [rows, rowStride, area, steps] = code.args;
  const sides = [
    { address: rows, lane: rowStride, across: unit },
    { address: area, lane: unit, across: lanes * unit },
  ] as const;
  transposeSquares(code, machine, unit, how, sides, [lanes, steps]);
  return code.finish();
});

/** The accesses of the current tile that go by strips. Each strip takes the start of its staging area. */
export class Strips {
  readonly #taken = new Map<Access, Register>();

  /** With `isPartial`, some of the tile must not be written. */
  constructor(
    private readonly frame: Frame,
    accesses: readonly Access[],
    isPartial: Word,
  ) {
    const { code, variant } = frame;
    const height = frame.extent("height");
    const isWhole = code.not(code.word("rem", frame.extent("width"), variant.lanes));
    const fits = code.and(isWhole, code.lt(STRIP_STEPS - 1, height));
    for (const access of accesses) {
      const unit = unitOf(access);
      // A pipelined tile is walked several times, so its inputs are staged whole.
      if (unit < 4 || access.kind === "gathered" || (access.kind === "input" && variant.pipelined)) continue;
      const isAcross = code.and(
        code.eq(frame.of(access, "heightStride"), unit),
        code.word("ne", frame.of(access, "widthStride"), 0),
      );
      const isBarred =
        access.kind === "input"
          ? this.#overreaches(access)
          : code.or(isPartial, splitsLines(frame, access, this.#origin(access)));
      this.#taken.set(access, code.and(code.and(fits, isAcross), code.not(isBarred)));
    }
  }

  #overreaches(access: Access): Word {
    const { frame } = this;
    const { code } = frame;
    const offset = code.sub(frame.get(frame.view(access), "cursor"), frame.of(access, "safeStart"));
    return code.mul(
      code.not(code.lt(offset, frame.of(access, "safeLength"))),
      frame.of(access, "guardLength"),
    );
  }

  #origin(access: Access): Register {
    const { frame } = this;
    return frame.code.add(frame.of(access, "base"), frame.get(frame.view(access), "cursor"));
  }

  takes(access: Access): Word {
    return this.#taken.get(access) ?? 0;
  }

  /** Sets the view of an access that it takes. */
  open(access: Access): void {
    const { frame } = this;
    const address = frame.inScratch(frame.of(access, "areaAt"));
    frame.set(frame.view(access), {
      address,
      vector: 0,
      step: frame.variant.lanes * unitOf(access),
      layer: 0,
      isStaged: 1,
      stagedExtents: 0,
    });
  }

  /** Runs `body` on each strip of the vector at `lane` and `layer`. It moves the addresses on, which are then put back. */
  forEach(
    [lane, layer]: readonly [Word, Word],
    addressOf: (access: Access) => Register,
    body: (first: Word, end: Word) => void,
  ): void {
    const { frame } = this;
    const { code } = frame;
    const { machine } = frame.vectors;
    const height = frame.extent("height");
    const first = code.variable(0);
    const operands = [...this.#taken].map(([access, isTaken]) => {
      const stride = frame.of(access, "widthStride");
      const rows = code.at(
        code.at(this.#origin(access), lane, stride),
        layer,
        frame.of(access, "depthStride"),
      );
      const area = code.variable(addressOf(access));
      return { access, isTaken, stride, rows, area, bounces: isBounced(frame, access) };
    });
    const isLong = operands
      .map(({ bounces }) => bounces)
      .reduce(code.or, Number(frame.variant.skewed && isAvx2(machine)));
    code.while(
      () => code.lt(first, height),
      () => {
        const next = code.add(first, code.choose(isLong, LONG_STRIP_STEPS, STRIP_STEPS));
        // The last strip takes what is left, so that none is too short for a square.
        const end = code.choose(code.lt(height, code.add(next, machine.vectorBytes / 4)), height, next);
        const steps = code.sub(end, first);
        for (const operand of operands)
          if (operand.access.kind === "input")
            code.when(operand.isTaken, () => this.#move(operand, "load", first, steps));
        body(first, end);
        for (const operand of operands) {
          const { access, isTaken, area } = operand;
          code.assign(addressOf(access), code.choose(isTaken, area, addressOf(access)));
          if (access.kind === "output") code.when(isTaken, () => this.#write(operand, first, steps));
        }
        code.assign(first, end);
      },
    );
  }

  #move({ access, stride, rows, area }: Moved, how: Way, first: Word, steps: Word): void {
    const { code, vectors } = this.frame;
    const move = moveStrip(vectors.machine, vectors.lanes, unitOf(access), how);
    code.call(move, code.at(rows, first, unitOf(access)), stride, area, steps);
  }

  #write(output: Moved, first: Word, steps: Word): void {
    const { frame } = this;
    const { code } = frame;
    const layOut = (rows: Word, stride: Word): void =>
      this.#move({ ...output, rows, stride }, "store", 0, steps);
    code.firstOf([
      [output.bounces, () => bounce(frame, output, [first, steps], layOut)],
      frame.vectors.machine.streams && [
        frame.setting("streams"),
        () => this.#move(output, "streamWhole", first, steps),
      ],
      [1, () => this.#move(output, "store", first, steps)],
    ]);
  }
}
