// One tile of a kernel's operands, and how a vector in it reads and writes.
import type { Access, Expr } from "@opfuse/codegen/internal";
import type { DType } from "@opfuse/core";
import { startDrain } from "#tuning/schedule/drain";
import { unitOf } from "./block.js";
import type { Narrow, VectorType, Word } from "./code.js";
import type { Drain } from "./drain.js";
import type { Frame } from "./frame.js";
import { gather } from "./gather.js";
import { Segments } from "./segments.js";
import { stagingProcedure } from "./staging.js";
import { Strips } from "./strips.js";
import { typeOf, type Vector, vectorType } from "./vectors.js";

const NARROW: Partial<Record<DType, Narrow>> = {
  bool: "uint8",
  int8: "int8",
  uint8: "uint8",
  int16: "int16",
  uint16: "uint16",
  float16: "uint16",
  bfloat16: "uint16",
};

export function narrowOf(access: Access, type: VectorType): Narrow | undefined {
  if (access.kind === "index") return undefined;
  return access.dtype === "float16" && type === "f32" ? "float16" : NARROW[access.dtype];
}

/** One vector's place in a tile. */
export interface Place {
  read(expr: Expr, args: readonly Vector[]): Vector;
  write(access: Access, vector: Vector): void;
  /** Whether some lanes do not count, being past the end or in a halo, and the mask of those that do. */
  readonly isPartial: Word;
  counted(): Vector;
}

export class Tile {
  readonly strips: Strips | undefined;
  /** Whether some positions are in a halo, or past the end of the last segment. */
  readonly isPartial: Word;
  readonly #segments: Segments | undefined;
  readonly #streams: Word;
  readonly #width: Word;
  /** For each index, how far each lane is from the first. */
  readonly #spreads = new Map<Access, Vector>();
  readonly #drains = new Map<Access, Drain | undefined>();

  /** Stages the inputs among `accesses`. A tile of elements may be part of some segments; one of rows is not. */
  constructor(
    private readonly frame: Frame,
    readonly accesses: readonly Access[],
    of: "elements" | "rows",
  ) {
    const { code, vectors } = frame;
    this.#segments = of === "elements" && frame.hasSegments ? new Segments(frame) : undefined;
    this.#width = frame.extent("width");
    const isPartial = this.#segments?.isPartial ?? 0;
    this.isPartial = isPartial;
    this.strips =
      of === "elements" && frame.variant.inStrips ? new Strips(frame, accesses, isPartial) : undefined;
    let isStaged: Word = 0;
    for (const access of accesses) {
      if (access.kind === "input") this.#open(access, "openInput");
      else if (access.kind !== "output" || this.#isOneLane(access)) this.#viewInPlace(access);
      else {
        this.#withExtentsOf(access, () => this.#open(access, "openOutput", isPartial));
        this.#drains.set(access, startDrain(frame, access));
        if (unitOf(access) >= 4) isStaged = code.or(isStaged, frame.get(frame.view(access), "isStaged"));
      }
    }
    const canStream = vectors.machine.streams && (of === "elements" || !frame.variant.reducesLanes);
    this.#streams = canStream ? code.and(frame.setting("streams"), code.not(isStaged)) : 0;
  }

  #isResult(output: Access): boolean {
    return this.frame.stages.some(({ reducedStores }) =>
      reducedStores.some(({ access }) => access === output),
    );
  }

  /** A result into which the lanes were combined is one element, which needs no staging unless it is narrow. */
  #isOneLane(output: Access): boolean {
    return this.frame.variant.reducesLanes && unitOf(output) >= 4 && this.#isResult(output);
  }

  /** A tile of whole rows also has their results, each at one position of its row. */
  #withExtentsOf(output: Access, body: () => void): void {
    const { frame } = this;
    const { variant } = frame;
    const axis = variant.walk === "down" ? "height" : "width";
    const length = variant.wholeRows && this.#isResult(output) && frame.extent(axis);
    if (length) frame.setExtent(axis, 1);
    body();
    if (length) frame.setExtent(axis, length);
  }

  #open(access: Access, name: "openInput" | "openOutput", ...more: Word[]): void {
    const { frame, strips } = this;
    const { code, vectors } = frame;
    const procedure = stagingProcedure(frame.staging, name, unitOf(access), frame.isMirrored(access));
    const isOverlapped = frame.variant.overlapped && name === "openOutput" && !this.#isResult(access);
    code.firstOf([
      strips !== undefined && [strips.takes(access), () => strips.open(access)],
      isOverlapped && [code.lt(vectors.lanes - 1, frame.rowLength()), () => this.#viewInPlace(access)],
      [1, () => code.call(procedure, frame.record(access), frame.view(access), ...more)],
    ]);
  }

  #viewInPlace(access: Access): void {
    const { frame } = this;
    const { code, vectors } = frame;
    const [view, stride] = [frame.view(access), frame.of(access, "widthStride")];
    this.#spreads.set(access, vectors.apply("mul", vectors.laneNumbers(), vectors.splat(stride)));
    frame.set(view, {
      address: code.add(frame.of(access, "base"), frame.get(view, "cursor")),
      vector: code.mul(stride, vectors.lanes),
      step: frame.of(access, "heightStride"),
      layer: frame.of(access, "depthStride"),
      isStaged: 0,
    });
  }

  /** The vector that starts at `lane` and `step`, with each access at `addressOf`. */
  place(lane: Word, step: Word, addressOf: (access: Access) => Word): Place {
    const { frame } = this;
    const { code, vectors } = frame;
    const segments = this.#segments;
    const lanesLeft = code.sub(this.#width, lane);
    const within = (limit: "end" | "limit"): Vector => {
      const present = vectors.firstLanes(lanesLeft);
      return segments ? vectors.bitwise("and", present, segments.below(limit, lane, step)) : present;
    };
    const turned = (access: Access, vector: Vector): Vector =>
      frame.isMirrored(access) ? vectors.permute(vector, (each) => vectors.lanes - 1 - each) : vector;
    return {
      isPartial: code.or(code.lt(lanesLeft, vectors.lanes), this.isPartial),
      counted: () => within("limit"),
      read: (expr, [indices]) => {
        const { access } = expr as Extract<Expr, { op: "read" | "gather" }>;
        if (access.kind === "index")
          return vectors.apply("add", vectors.splat(addressOf(access)), this.#spreads.get(access) as Vector);
        const address =
          access.kind === "gathered"
            ? gather(frame, access, addressOf(access), indices, {
                count: lanesLeft,
                present: within("end"),
                counted: within("limit"),
              })
            : addressOf(access);
        return turned(
          access,
          vectors.load(vectorType(expr.type), address, 0, narrowOf(access, vectorType(expr.type))),
        );
      },
      write: (access, vector) =>
        this.#isOneLane(access)
          ? code.effect({ op: "storeFirst", offset: 0 }, addressOf(access), vectors.first(vector))
          : this.#store(access, turned(access, vector), addressOf(access)),
    };
  }

  #store(access: Access, vector: Vector, address: Word): void {
    const { code, vectors } = this.frame;
    const narrow = narrowOf(access, typeOf(vector));
    const store = (): void => vectors.store("store", vector, address, 0, narrow);
    // A walk down streams in place only where each vector fills its lines.
    const op = this.frame.variant.walk === "down" ? "streamWhole" : "stream";
    code.when(narrow ? 0 : this.#streams, () => vectors.store(op, vector, address), store);
    this.#drains.get(access)?.follow(address);
  }

  /** Writes the staged outputs back. */
  close(): void {
    const { frame } = this;
    const { code, staging } = frame;
    for (const access of this.accesses) {
      if (access.kind !== "output" || this.#isOneLane(access)) continue;
      const procedure = stagingProcedure(staging, "closeOutput", unitOf(access), frame.isMirrored(access));
      const writeBack = (): void => {
        for (const box of this.#segments?.counted() ?? [[0, frame.extent("width"), frame.extent("height")]])
          code.call(procedure, frame.record(access), frame.view(access), ...box);
      };
      const isStaged = frame.get(frame.view(access), "isStaged");
      const drain = this.#drains.get(access);
      code.firstOf([
        drain !== undefined && [drain.isOn, drain.finish],
        [
          code.and(isStaged, code.not(this.strips?.takes(access) ?? 0)),
          () => this.#withExtentsOf(access, writeBack),
        ],
      ]);
    }
  }
}
