// Stretches of the lines, each with its own places to select. They are the parts of a tiling.
import type { Register } from "../../schedule/code.js";
import type { Task } from "../phases/phase.js";
import type { Work } from "../phases/run.js";
import type { LineTiling } from "./tiles.js";

/** `first` is where its places start, and its results. */
export type Segment<Field = number> = Readonly<Record<"start" | "length" | "first", Field>>;

const WORDS = 3;

export class Segments {
  readonly #words: number[] = [];
  #elements = 0;
  longest = 0;

  add(start: number, length: number, first: number): this {
    this.#words.push(start, length, first);
    this.#elements += length;
    this.longest = Math.max(this.longest, length);
    return this;
  }

  *[Symbol.iterator](): Iterator<Segment> {
    for (let at = 0; at < this.#words.length; at += WORDS) {
      const [start, length, first] = this.#words.slice(at, at + WORDS);
      yield { start, length, first };
    }
  }

  /** The work on them all, from that on the longest, and the arguments that tell of them. */
  repeat(work: Work): {
    work: Work;
    args: Pick<LineTiling["args"], "parts"> & { segments: Uint32Array<ArrayBuffer> };
  } {
    const parts = this.#words.length / WORDS;
    return {
      work: { ...work, tasks: work.tasks * parts, elements: (work.elements / this.longest) * this.#elements },
      args: { parts, segments: new Uint32Array(this.#words) },
    };
  }
}

/** The segment that is a task's part. */
export function segmentOf(
  task: Pick<Task<"segments" | "parts">, "code" | "index" | "parameter">,
): Segment<Register> {
  const { code } = task;
  const record = code.at(
    task.parameter("segments"),
    code.word("rem", task.index, task.parameter("parts")),
    4 * WORDS,
  );
  const [start, length, first] = [0, 4, 8].map((offset) => code.loadUnsigned(record, offset));
  return { start, length, first };
}
