import type { WriteStream } from "node:tty";

export type Terminal = Pick<WriteStream, "write" | "isTTY" | "columns">;

const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** One line on a terminal that says what is under way. Pipes and files get nothing. */
export class Progress {
  readonly #timer: NodeJS.Timeout | undefined;
  #stage = "";
  #fraction: number | undefined;
  #began = 0;
  #drawn = 0;

  constructor(private readonly stream: Terminal) {
    if (stream.isTTY) this.#timer = setInterval(() => this.#draw(), REDRAW_MS).unref();
  }

  begin(stage: string): void {
    [this.#stage, this.#fraction, this.#began] = [stage, undefined, performance.now()];
    this.#draw();
  }

  /** Draws by itself, because work that never yields would starve the timer. */
  readonly advance = (fraction: number): void => {
    this.#fraction = fraction;
    if (performance.now() - this.#drawn > REDRAW_MS) this.#draw();
  };

  end(): void {
    clearInterval(this.#timer);
    if (this.#timer) this.stream.write(CLEAR_LINE);
  }

  #draw(): void {
    if (!this.#timer) return;
    this.#drawn = performance.now();
    const percent = this.#fraction === undefined ? "" : ` ${Math.floor(100 * this.#fraction)}%`;
    const line = `${this.#stage}${percent} (${((this.#drawn - this.#began) / 1000).toFixed(1)} s)`;
    // A line that wrapped could not be cleared.
    this.stream.write(CLEAR_LINE + line.slice(1 - (this.stream.columns || 80)));
  }
}
