import type { WriteStream } from "node:tty";

export type Terminal = Pick<WriteStream, "write" | "isTTY" | "columns">;

const REDRAW_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

function outlookOf(bytes: number, fraction: number, seconds: number): string {
  const rate = (bytes * fraction) / seconds / 1e6;
  const left = Math.ceil((seconds * (1 - fraction)) / fraction);
  const time = left < 120 ? `${left} s` : `${Math.round(left / 60)} min`;
  return `, ${rate.toFixed(rate < 10 ? 1 : 0)} MB/s, ${time} left`;
}

/** One line on a terminal that says what is under way. Pipes and files get nothing. */
export class Progress {
  readonly #timer: NodeJS.Timeout | undefined;
  #stage = "";
  #fraction: number | undefined;
  #bytes: number | undefined;
  #began = 0;
  #drawn = 0;

  constructor(private readonly stream?: Terminal) {
    if (stream?.isTTY) this.#timer = setInterval(() => this.#draw(), REDRAW_MS).unref();
  }

  /** A stage that says how many bytes it will read also shows its rate and the time left. */
  begin(stage: string, bytes?: number): void {
    [this.#stage, this.#bytes, this.#fraction, this.#began] = [stage, bytes, undefined, performance.now()];
    this.#draw();
  }

  /** Draws by itself, because work that never yields would starve the timer. */
  readonly advance = (fraction: number): void => {
    this.#fraction = fraction;
    if (performance.now() - this.#drawn > REDRAW_MS) this.#draw();
  };

  end(): void {
    clearInterval(this.#timer);
    if (this.#timer) this.stream?.write(CLEAR_LINE);
  }

  #draw(): void {
    if (!this.stream?.isTTY) return;
    this.#drawn = performance.now();
    const percent = this.#fraction === undefined ? "" : ` ${Math.floor(100 * this.#fraction)}%`;
    const seconds = (this.#drawn - this.#began) / 1000;
    const outlook = this.#bytes && this.#fraction ? outlookOf(this.#bytes, this.#fraction, seconds) : "";
    const line = `${this.#stage}${percent} (${seconds.toFixed(1)} s${outlook})`;
    // A line that wrapped could not be cleared.
    this.stream.write(CLEAR_LINE + line.slice(1 - (this.stream.columns || 80)));
  }
}
