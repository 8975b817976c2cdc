// The three loops over one tile, and how the vectors in them read and write.
import type { Access, Expr } from "@opfuse/codegen/internal";
import type { DType } from "@opfuse/core";
import { LINE_BYTES, unitOf } from "./block.js";
import type { Narrow, Register, VectorType, Word } from "./code.js";
import type { Frame } from "./frame.js";
import { gather } from "./gather.js";
import { Segments } from "./segments.js";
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

function narrowOf(access: Access, type: VectorType): Narrow | undefined {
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

/** The innermost loop, at one position of the other two. */
export interface InnerLoop {
  /** The step of the tile at which it starts. */
  readonly step: Word;
  /** The number of its first vector's slot among the tile's carries or accumulators. */
  slot(kind: SlotKind): Register;
  /** The address of the current vector's state. Across the rows, each vector has its own. */
  state(kind: SlotKind): Register;
  forEach(body: (place: Place) => void): void;
}

type SlotKind = "carry" | "accumulator";

/** What to ask for while computing: the next tile's inputs, the next band's, or nothing. */
export type Prefetch = "ahead" | "aheadBand" | undefined;

export class Tile {
  readonly #segments: Segments | undefined;
  readonly #streams: Word;

  /** Stages the inputs among `accesses`. A tile of elements may be part of some segments; one of rows is not. */
  constructor(
    private readonly frame: Frame,
    private readonly accesses: readonly Access[],
    of: "elements" | "rows",
  ) {
    const { code, staging, vectors } = frame;
    this.#segments = of === "elements" && frame.hasSpans ? new Segments(frame) : undefined;
    let isStaged: Word = 0;
    for (const access of accesses) {
      const args = [frame.record(access), frame.view(access)];
      if (access.kind === "input") code.call(staging.routine("openInput", unitOf(access)), ...args);
      else if (access.kind !== "output") this.#viewInPlace(access);
      else {
        code.call(staging.routine("openOutput", unitOf(access)), ...args, this.#segments?.isPartial ?? 0);
        if (unitOf(access) >= 4) isStaged = code.or(isStaged, frame.get(frame.view(access), "isStaged"));
      }
    }
    const canStream = vectors.machine.streams && of === "elements";
    this.#streams = canStream ? code.and(frame.setting("streams"), code.not(isStaged)) : 0;
  }

  #viewInPlace(access: Access): void {
    const { frame } = this;
    const { code, vectors } = frame;
    const view = frame.view(access);
    frame.set(view, {
      address: code.add(frame.of(access, "base"), frame.get(view, "cursor")),
      vector: code.mul(frame.of(access, "widthStride"), vectors.lanes),
      step: frame.of(access, "heightStride"),
      layer: frame.of(access, "depthStride"),
    });
  }

  /** Runs `body` for each innermost loop. A tile may be walked several times. */
  walk(prefetch: Prefetch, body: (loop: InnerLoop) => void): void {
    const { frame } = this;
    const { code, variant } = frame;
    const [width, height] = [frame.extent("width"), frame.extent("height")];
    const vectorCount = code.word("div", code.add(width, variant.lanes - 1), variant.lanes);
    const isDown = variant.walk === "down";
    const prefetchFor = this.#prefetcher(prefetch, width);
    const areas = {
      carry: ["carriesAt", frame.carries],
      accumulator: ["accumulatorsAt", frame.accumulators],
    } as const;

    code.count(frame.extent("depth"), 1, (layer) =>
      code.count(isDown ? vectorCount : height, 1, (middle) => {
        const slot = (kind: SlotKind): Register =>
          code.at(code.mul(layer, frame.setting(`${kind}Outer`)), middle, frame.setting(`${kind}Middle`));
        const states = new Map<SlotKind, Pointer>();
        const state = (kind: SlotKind): Register => {
          const [area, { bytes }] = areas[kind];
          const stride = variant.walk === "across" && (kind === "carry" || !variant.reducesLanes) ? bytes : 0;
          if (!states.has(kind))
            states.set(kind, { address: code.variable(frame.own(area, slot(kind), bytes)), stride });
          return (states.get(kind) as Pointer).address;
        };
        const forEach = (each: (place: Place) => void): void => {
          const pointers = this.#pointers(layer, middle);
          const spreads = this.#spreads();
          const firstLane = code.mul(middle, variant.lanes);
          code.count(isDown ? height : width, isDown ? 1 : variant.lanes, (inner) => {
            const [lane, step] = isDown ? [firstLane, inner] : [inner, middle];
            prefetchFor(pointers);
            each(this.#place(pointers, spreads, code.sub(width, lane), lane, step));
            for (const { address, stride } of [...pointers.values(), ...states.values()])
              code.advance(address, stride);
          });
        };
        body({ step: isDown ? 0 : middle, slot, state, forEach });
      }),
    );
  }

  #pointers(layer: Word, middle: Word): Map<Access, Pointer> {
    const { frame } = this;
    const { code } = frame;
    const [inner, outer] =
      frame.variant.walk === "down" ? (["step", "vector"] as const) : (["vector", "step"] as const);
    return new Map(
      this.accesses.map((access) => {
        const view = frame.view(access);
        const first = code.at(frame.get(view, "address"), layer, frame.get(view, "layer"));
        const address = code.variable(code.at(first, middle, frame.get(view, outer)));
        return [access, { address, stride: frame.get(view, inner) }];
      }),
    );
  }

  /** For each index, how far each lane is from the first. */
  #spreads(): Map<Access, Vector> {
    const { frame } = this;
    const { vectors } = frame;
    const spread = (access: Access): Vector =>
      vectors.apply("mul", vectors.laneNumbers(), vectors.splat(frame.of(access, "widthStride")));
    return new Map(
      this.accesses.filter(({ kind }) => kind === "index").map((access) => [access, spread(access)]),
    );
  }

  /**
   * The processor's own prefetcher stops at the end of each page, and knows nothing of the next tile. Inputs that are
   * read in place are asked for a fixed way ahead. Transposed ones get a line from each of the next tile's rows in turn.
   */
  #prefetcher(prefetch: Prefetch, width: Word): (pointers: ReadonlyMap<Access, Pointer>) => void {
    const { frame } = this;
    const { code, variant } = frame;
    const inputs = prefetch ? this.accesses.filter(({ kind }) => kind === "input") : [];
    const ask = (access: Access, address: Word): void => {
      for (let offset = 0; offset < variant.lanes * unitOf(access); offset += LINE_BYTES)
        code.effect({ op: "prefetch", offset }, address);
    };
    const distances = inputs.map((access) => frame.of(access, prefetch ?? "ahead"));
    if (!variant.transposes) {
      return (pointers) => {
        for (const [index, access] of inputs.entries())
          ask(access, code.add((pointers.get(access) as Pointer).address, distances[index]));
      };
    }
    const row = code.variable(0);
    const walkers = inputs.map((access, index) => {
      const origin = code.add(frame.of(access, "base"), frame.get(frame.view(access), "cursor"));
      const [step, wrap] = [frame.of(access, "aheadStep"), frame.of(access, "aheadWrap")];
      return { access, step, wrap, address: code.variable(code.add(origin, distances[index])) };
    });
    return () => {
      const wraps = code.eq(code.add(row, 1), width);
      code.assign(row, code.choose(wraps, 0, code.add(row, 1)));
      for (const { access, step, wrap, address } of walkers) {
        ask(access, address);
        code.advance(address, code.choose(wraps, wrap, step));
      }
    };
  }

  #place(
    pointers: ReadonlyMap<Access, Pointer>,
    spreads: ReadonlyMap<Access, Vector>,
    lanesLeft: Word,
    lane: Word,
    step: Word,
  ): Place {
    const { frame } = this;
    const { code, vectors } = frame;
    const segments = this.#segments;
    const addressOf = (access: Access): Register => (pointers.get(access) as Pointer).address;
    const within = (limit: "end" | "limit"): Vector => {
      const present = vectors.firstLanes(lanesLeft);
      return segments ? vectors.bitwise("and", present, segments.below(limit, lane, step)) : present;
    };
    return {
      isPartial: code.or(code.lt(lanesLeft, vectors.lanes), segments?.isPartial ?? 0),
      counted: () => within("limit"),
      read: (expr, [indices]) => {
        const { access } = expr as Extract<Expr, { op: "read" | "gather" }>;
        if (access.kind === "index")
          return vectors.apply("add", vectors.splat(addressOf(access)), spreads.get(access) as Vector);
        const address =
          access.kind === "gathered"
            ? gather(frame, access, addressOf(access), indices, within("end"))
            : addressOf(access);
        return vectors.load(vectorType(expr.type), address, 0, narrowOf(access, vectorType(expr.type)));
      },
      write: (access, vector) => this.#store(vector, addressOf(access), narrowOf(access, typeOf(vector))),
    };
  }

  #store(vector: Vector, address: Word, narrow: Narrow | undefined): void {
    const { code, vectors } = this.frame;
    const store = (): void => vectors.store("store", vector, address, 0, narrow);
    if (narrow || this.#streams === 0) store();
    else code.when(this.#streams, () => vectors.store("stream", vector, address), store);
  }

  /** Writes the staged outputs back. */
  close(): void {
    const { frame } = this;
    const { code, staging } = frame;
    const outputs = this.accesses.filter(({ kind }) => kind === "output");
    if (outputs.length === 0) return;
    const boxes = this.#segments?.counted() ?? [[0, frame.extent("width"), frame.extent("height")]];
    for (const access of outputs) {
      const args = [frame.record(access), frame.view(access)];
      code.when(frame.get(frame.view(access), "isStaged"), () => {
        for (const box of boxes) code.call(staging.routine("closeOutput", unitOf(access)), ...args, ...box);
      });
    }
  }
}

interface Pointer {
  readonly address: Register;
  readonly stride: Word;
}
