// The three loops over one tile.
import type { Access } from "@opfuse/codegen/internal";
import { prefetcher } from "#tuning/schedule/prefetch";
import type { Register, Word } from "./code.js";
import type { Frame } from "./frame.js";
import type { Prefetch } from "./prefetch.js";
import type { Strips } from "./strips.js";
import type { Place, Tile } from "./tile.js";

type StateKind = "carry" | "accumulator";

/** The innermost loop, at one position of the other two. */
export interface InnerLoop {
  /** The step of the tile at which it starts. */
  readonly step: Word;
  /** The number of the current vector's slot among the tile's carries. */
  readonly carrySlot: Word;
  /** The address of the current vector's state. Across the rows, each vector has its own. */
  readonly state: Readonly<Record<StateKind, Word>>;
  addressOf(access: Access): Word;
  /** Asks for what a later turn will read, given where this one is. */
  prefetch(addressOf: (access: Access) => Word): void;
  /** The last walk of a tile also moves its `strips`. */
  forEach(body: (place: Place) => void, strips?: Strips): void;
  /** Along the lanes: the whole vectors, which need no test, and then any that is partial. */
  forEachThenLast(body: (place: Place) => void): void;
  /** Leaves it to `body` to go through the loop, or through each strip. A turn may be visited several times. */
  inAnyOrder(
    body: (turns: Word, visit: (turn: Word, prefetches: boolean) => Place) => void,
    strips?: Strips,
  ): void;
  /** The same loop for one stage of whole rows. This one must then not be run. */
  again(stage: number): InnerLoop;
  /** The place of a later turn, before any has been taken. */
  placeAt(turn: Word): Place;
}

/** Something that moves with each of the loops, from the outermost. */
interface Motion {
  readonly first: Word;
  readonly strides: readonly [Word, Word, Word];
}

function motionOf(frame: Frame, access: Access): Motion {
  const [address, layer, step, vector] = (["address", "layer", "step", "vector"] as const).map((field) =>
    frame.get(frame.view(access), field),
  );
  return {
    first: address,
    strides: frame.variant.walk === "down" ? [layer, vector, step] : [layer, step, vector],
  };
}

function stateMotion(frame: Frame, kind: StateKind, first: Word, bytes: number): Motion {
  const { code, variant } = frame;
  const [outer, middle] = [frame.setting(`${kind}Outer`), frame.setting(`${kind}Middle`)];
  const isPerVector = variant.walk === "across" && (kind === "carry" || !variant.reducesLanes);
  return { first, strides: [code.mul(outer, bytes), code.mul(middle, bytes), isPerVector ? bytes : 0] };
}

/** Runs `body` for each innermost loop. A tile may be walked several times. */
export function walk(frame: Frame, tile: Tile, prefetch: Prefetch, body: (loop: InnerLoop) => void): void {
  const { code, variant, carries, accumulators } = frame;
  const { lanes } = variant;
  const isDown = variant.walk === "down";
  const [width, height] = [frame.rowLength(), variant.flat ? 1 : frame.extent("height")];
  const later = variant.wholeRows && !variant.transposes ? "aheadBand" : undefined;
  const prefetches = [prefetch, later] as const;
  const prefetchers = prefetches.map((kind) => prefetcher(frame, tile.accesses, kind));
  const motions = [
    stateMotion(frame, "carry", 0, 1),
    stateMotion(frame, "carry", frame.own("carriesAt", 0, 0), carries.bytes),
    stateMotion(frame, "accumulator", frame.own("accumulatorsAt", 0, 0), accumulators.bytes),
    ...tile.accesses.map((access) => motionOf(frame, access)),
  ];
  const numberOf = (access: Access): number =>
    motions.length - tile.accesses.length + tile.accesses.indexOf(access);
  const advance = (values: readonly Register[], level: number): void => {
    for (const [index, value] of values.entries()) code.advance(value, motions[index].strides[level]);
  };

  function innerLoop(layer: Word, middle: Word, start: readonly Register[], stage = 0): InnerLoop {
    const current = start.map((value) => code.variable(value));
    const addressOf = (access: Access): Register => current[numberOf(access)];
    const place = (inner: Word, at: (access: Access) => Word): Place =>
      isDown ? tile.place(middle, inner, at) : tile.place(inner, middle, at);
    const turn = (each: (place: Place) => void, inner: Word, known?: Pick<Place, "isPartial">): void => {
      prefetchers[stage]?.(addressOf);
      each({ ...place(inner, addressOf), ...known });
      advance(current, 2);
    };
    return {
      again: (stage) => innerLoop(layer, middle, current, stage),
      placeAt: (turn) =>
        place(code.mul(turn, isDown ? 1 : lanes), (access) =>
          code.at(addressOf(access), turn, motions[numberOf(access)].strides[2]),
        ),
      step: isDown ? 0 : middle,
      addressOf,
      prefetch: (at) => prefetchers[stage]?.(at),
      carrySlot: current[0],
      state: { carry: current[1], accumulator: current[2] },
      forEach(each, strips) {
        const next = (inner: Word): void => turn(each, inner);
        // Each step lies within the one before, so that what is the same in all of them is computed once.
        const unroll = (step: number): void =>
          code.when(code.lt(step, height), () => {
            next(step);
            if (step + 1 < variant.unrolledSteps) unroll(step + 1);
          });
        if (strips)
          strips.forEach([middle, layer], addressOf, (first, end) => code.count(end, 1, next, first));
        else if (variant.unrolledSteps && prefetches[stage]) unroll(0);
        else code.count(isDown ? height : width, isDown ? 1 : lanes, next);
      },
      inAnyOrder(each, strips) {
        const by = isDown ? 1 : lanes;
        function run(first: Word, end: Word): void {
          const origins = current.map((value) => code.variable(value));
          const turns = code.word("div", code.add(code.sub(end, first), by - 1), by);
          const goTo = (turn: Word): void => {
            for (const [index, value] of current.entries())
              code.assign(value, code.at(origins[index], turn, motions[index].strides[2]));
          };
          each(turns, (turn, prefetches) => {
            goTo(turn);
            if (prefetches) prefetchers[stage]?.(addressOf);
            return place(code.at(first, turn, by), addressOf);
          });
          goTo(turns);
        }
        if (strips) strips.forEach([middle, layer], addressOf, run);
        else run(0, isDown ? height : width);
      },
      forEachThenLast(each) {
        const left = code.word("rem", width, lanes);
        const whole = code.sub(width, left);
        code.count(whole, lanes, (inner) => turn(each, inner, { isPartial: 0 }));
        code.when(left, () => turn(each, whole, { isPartial: 1 }));
      },
    };
  }

  const atLayer = motions.map(({ first }) => code.variable(first));
  code.count(frame.extent("depth"), 1, (layer) => {
    const atMiddle = atLayer.map((value) => code.variable(value));
    code.count(isDown ? width : height, isDown ? lanes : 1, (middle) => {
      body(innerLoop(layer, middle, atMiddle));
      advance(atMiddle, 1);
    });
    advance(atLayer, 0);
  });
}
