// How a chunk of a run reaches memory. The vector loop only ever sees whole, contiguous packs: a stream that is
// strided or broadcast, and any stream in a ragged last chunk, goes through a staging area in scratch.
import type { Access, Expr } from "@opfuse/codegen/internal";
import type { DType } from "@opfuse/core";
import { unitOf } from "./block.js";
import type { Narrow, Register, VectorType, Word } from "./code.js";
import { type Frame, maxStrip } from "./frame.js";
import { type Pack, typeOf, vectorType } from "./packs.js";

const NARROW: Partial<Record<DType, Narrow>> = {
  bool: "uint8",
  int8: "int8",
  uint8: "uint8",
  int16: "int16",
  uint16: "uint16",
  float16: "uint16",
  bfloat16: "uint16",
};

function narrowOf(stream: Access, type: VectorType): Narrow | undefined {
  if (stream.kind === "index") return undefined;
  return stream.dtype === "float16" && type === "f32" ? "float16" : NARROW[stream.dtype];
}

/**
 * How much is asked for ahead of a loop, over all its inputs. The processor's own prefetcher stops at the end of each
 * page, and a user's array has small pages.
 */
const PREFETCH_BYTES = 4096;
const PREFETCH_GRAIN = 64;

interface Window {
  /** The stream's own address, or index, at the chunk's first element. */
  readonly origin: Register;
  readonly stride: Register;
  /** Where the vector loop finds it, and how far it moves for each pack. */
  readonly start: Register;
  readonly step: Word;
  readonly staged: Word;
}

export class Chunk {
  readonly #windows = new Map<Access, Window>();
  readonly #streaming: Word;

  /** Stages the inputs among `streams`. `length` is a multiple of the lanes, or less than one pack. */
  constructor(
    private readonly frame: Frame,
    streams: readonly Access[],
    readonly offset: Word,
    readonly length: Word,
  ) {
    const { code, packs } = frame;
    const ragged = code.lt(length, packs.lanes);
    for (const stream of streams) this.#windows.set(stream, this.#open(stream, ragged));

    const outputs = [...this.#windows].filter(([{ kind }]) => kind === "output").map(([, window]) => window);
    const unfit = outputs.reduce<Word>(
      (so, { start, staged }) => code.word("or", so, code.word("or", staged, code.word("and", start, 15))),
      0,
    );
    this.#streaming = packs.machine.streams ? code.word("and", frame.count("streams"), code.eq(unfit, 0)) : 0;
  }

  #open(stream: Access, ragged: Word): Window {
    const { frame } = this;
    const { code, packs } = frame;
    const unit = unitOf(stream);
    const stride = frame.ofStream(stream, "laneStride");
    const origin = code.at(frame.cursor(stream), this.offset, stride);
    if (stream.kind === "index" || stream.kind === "gathered")
      return { origin, stride, start: origin, step: code.mul(stride, packs.lanes), staged: 0 };

    const staged = code.word("or", ragged, code.word("ne", stride, unit));
    const start = code.choose(staged, frame.reserve(maxStrip(frame.variant) * unit), origin);
    if (stream.kind === "output") return { origin, stride, start, step: packs.lanes * unit, staged };
    // A broadcast needs only one pack, which the loop reads again and again.
    const count = code.choose(stride, this.length, packs.lanes);
    code.when(staged, () => this.#copy(unit, count, start, unit, origin, stride));
    return { origin, stride, start, step: code.choose(stride, packs.lanes * unit, 0), staged };
  }

  #copy(bytes: number, count: Word, to: Word, toStride: Word, from: Word, fromStride: Word): void {
    const { code } = this.frame;
    const [target, source] = [code.variable(to), code.variable(from)];
    const one = (): void => {
      code.effect({ op: "copy", bytes }, target, source);
      code.advance(target, toStride);
      code.advance(source, fromStride);
    };
    code.count(code.word("div", count, 4), 1, () => [0, 1, 2, 3].forEach(one));
    code.count(code.word("rem", count, 4), 1, one);
  }

  /** Runs `body` for each pack. There may be several such loops over one chunk. */
  loop(body: (position: Position) => void): void {
    const { code, packs } = this.frame;
    const windows = [...this.#windows];
    const addresses = new Map(windows.map(([stream, { start }]) => [stream, code.variable(start)]));
    const spreads = new Map(
      windows
        .filter(([{ kind }]) => kind === "index")
        .map(([stream, { stride }]) => [
          stream,
          packs.apply("mul", packs.laneNumbers(), packs.splat(stride)),
        ]),
    );
    code.count(this.length, packs.lanes, (index) => {
      const addressOf = (stream: Access): Register => addresses.get(stream) as Register;
      this.#prefetch(addresses);
      body({
        index,
        read: (expr, [indices]) => {
          const { access: stream } = expr as Extract<Expr, { op: "read" | "gather" }>;
          const type = vectorType(expr.type);
          if (stream.kind === "index")
            return packs.apply("add", packs.splat(addressOf(stream)), spreads.get(stream) as Pack);
          const address =
            stream.kind === "gathered" ? this.#gather(stream, addressOf(stream), indices) : addressOf(stream);
          return packs.load(type, address, 0, narrowOf(stream, type));
        },
        write: (stream, pack) => this.#store(pack, addressOf(stream), narrowOf(stream, typeOf(pack))),
      });
      for (const [stream, { step }] of windows) code.advance(addressOf(stream), step);
    });
  }

  #prefetch(addresses: ReadonlyMap<Access, Register>): void {
    const { code, packs } = this.frame;
    const inputs = [...addresses].filter(([{ kind }]) => kind === "input");
    const ahead = Math.ceil(PREFETCH_BYTES / inputs.length);
    for (const [stream, address] of inputs) {
      for (let at = 0; at < packs.lanes * unitOf(stream); at += PREFETCH_GRAIN)
        code.effect({ op: "prefetch", offset: ahead + at }, address);
    }
  }

  #store(pack: Pack, address: Word, narrow: Narrow | undefined): void {
    const { code, packs } = this.frame;
    const store = (): void => packs.store("store", pack, address, 0, narrow);
    if (narrow || !packs.machine.streams) store();
    else code.when(this.#streaming, () => packs.store("stream", pack, address), store);
  }

  /** Picks one pack's elements into scratch, and gives their address. A bad index is reported and read as zero. */
  #gather(stream: Access, line: Word, indices: Pack): Register {
    const { frame } = this;
    const { code, packs } = frame;
    const unsigned = packs.bitcast(indices, typeOf(indices) === "i64" ? "u64" : "u32");
    const fits = packs.compare(
      "lt",
      unsigned,
      packs.convert(packs.splat(frame.ofStream(stream, "lineSize")), typeOf(unsigned)),
    );
    code.seldom(packs.any(packs.bitwise("and", packs.firstLanes(this.length), packs.not(fits))), () =>
      code.effect({ op: "atomicStore" }, frame.control("fault"), frame.sweep.accesses.indexOf(stream) + 1),
    );

    const unit = unitOf(stream);
    const [safe, picked] = [frame.reserve(4 * packs.lanes), frame.reserve(unit * packs.lanes)];
    packs.store("store", packs.select(fits, packs.convert(indices, "i32"), packs.constant("i32", 0)), safe);
    const { stride } = this.#windows.get(stream) as Window;
    const lineStride = frame.ofStream(stream, "lineStride");
    code.count(code.min(this.length, packs.lanes), 1, (lane) => {
      const index = code.value("word", { op: "load32" }, code.at(safe, lane, 4));
      code.effect(
        { op: "copy", bytes: unit },
        code.at(picked, lane, unit),
        code.at(code.at(line, lane, stride), index, lineStride),
      );
    });
    return picked;
  }

  /** Writes the staged outputs back. */
  close(): void {
    for (const [stream, { origin, stride, start, staged }] of this.#windows) {
      const unit = unitOf(stream);
      if (stream.kind === "output")
        this.frame.code.when(staged, () => this.#copy(unit, this.length, origin, stride, start, unit));
    }
  }
}

/** One pack's place in a chunk. */
export interface Position {
  /** Its first lane, counted from the chunk's start. */
  readonly index: Register;
  read(expr: Expr, args: readonly Pack[]): Pack;
  write(stream: Access, pack: Pack): void;
}

/** Covers `length` elements with a chunk of whole packs and then a ragged one, from one copy of the code. */
export function forEachChunk(
  frame: Frame,
  streams: readonly Access[],
  length: Word,
  body: (chunk: Chunk) => void,
): void {
  const { code, packs } = frame;
  const offset = code.variable(0);
  code.while(
    () => code.lt(offset, length),
    () => {
      const rest = code.sub(length, offset);
      const whole = code.sub(rest, code.word("rem", rest, packs.lanes));
      const chunk = new Chunk(frame, streams, offset, code.choose(whole, whole, rest));
      body(chunk);
      chunk.close();
      code.advance(offset, chunk.length);
    },
  );
}
