// Numbers a graph's steps in order, and finds where each value is needed and how crowded each loop is.
import { BANKS, type Block, Control, type Graph, type Step, type Value } from "./graph.js";

/** How many turns a loop is assumed to make. */
const TURNS = 4;
/** Further than any use within a loop. */
const AFTER_LOOP = 1 << 24;

export interface Life {
  /** Constants and parameters start before everything. A phi starts with its branch or loop. */
  start: number;
  /** Its last use, or the end of the outermost loop that uses it and does not set it. */
  end: number;
  readonly uses: number[];
  /** The first phi that it flows into, which is the innermost, and whose register it would best be in. */
  feeds: Value | undefined;
}

export interface Loop {
  /** Its phis take their first values just before this. */
  readonly start: number;
  end: number;
  /** How often a turn uses each phi, and each value from outside. Uses in cold blocks count for nothing. */
  readonly weights: Map<Value, number>;
  /** For each bank, the most values set in the loop that are live at once, outside cold blocks. */
  readonly pressure: number[];
  isInnermost: boolean;
}

export class Liveness {
  /** By the values' ids. */
  readonly lives: Life[];
  readonly loops = new Map<Control, Loop>();
  /** For each position, how many cold blocks it is in. */
  readonly #coldness: number[] = [];
  readonly #calls: number[] = [];
  readonly #defined: Value[] = [];
  readonly #open: Loop[] = [];
  #cold = 0;

  constructor(graph: Graph) {
    this.lives = new Array<Life>(graph.values);
    this.#block(graph.root);
    this.#measurePressure();
  }

  #advance(): number {
    return this.#coldness.push(this.#cold) - 1;
  }

  #define(value: Value, at: number): void {
    this.lives[value.id] = { start: at, end: at, uses: [], feeds: undefined };
    this.#defined.push(value);
  }

  #use(value: Value, at: number): Life {
    this.lives[value.id] ??= { start: -1, end: at, uses: [], feeds: undefined };
    const life = this.lives[value.id];
    life.uses.push(at);
    life.end = Math.max(life.end, at);
    this.#weigh(value, 1);
    return life;
  }

  #weigh(value: Value, weight: number): void {
    const loop = this.#open[this.#open.length - 1];
    if (!loop || this.lives[value.id].start > loop.start) return;
    const isHot = this.#cold === this.#coldness[loop.start];
    loop.weights.set(value, (loop.weights.get(value) ?? 0) + (isHot ? weight : 0));
  }

  #step({ args, result, constraints }: Step): void {
    const at = this.#advance();
    for (const arg of args) this.#use(arg, at);
    if (result) this.#define(result, at);
    if (constraints.clobbers === "all") this.#calls.push(at);
  }

  /** Where phis take their inputs. */
  #edge(phis: readonly Value[], side: number): number {
    const at = this.#advance();
    for (const phi of phis) this.#use(phi.inputs[side], at).feeds ??= phi;
    return at;
  }

  /** The allocator counts positions in the same way. */
  #block(block: Block): void {
    for (const statement of block.statements) {
      if (!(statement instanceof Control)) this.#step(statement);
      else if (statement.isLoop) this.#loop(statement);
      else this.#branch(statement);
    }
  }

  #branch({ test, blocks, phis }: Control): void {
    this.#step(test);
    for (const phi of phis) this.#define(phi, this.#coldness.length - 1);
    for (const [side, block] of blocks.entries()) {
      this.#cold += Number(block.isCold);
      this.#block(block);
      this.#edge(phis, side);
      this.#cold -= Number(block.isCold);
    }
  }

  #loop(control: Control): void {
    const { test, blocks, phis } = control;
    this.#edge(phis, 0);
    const loop: Loop = {
      start: this.#advance(),
      end: 0,
      weights: new Map(),
      pressure: [],
      isInnermost: true,
    };
    for (const outer of this.#open) outer.isInnermost = false;
    this.loops.set(control, loop);
    this.#open.push(loop);
    for (const phi of phis) this.#define(phi, loop.start);
    this.#block(blocks[0]);
    this.#step(test);
    loop.end = this.#edge(phis, 1);
    this.#open.pop();
    for (const [value, weight] of loop.weights) {
      const life = this.lives[value.id];
      if (life.start === loop.start) continue;
      life.end = loop.end;
      this.#weigh(value, TURNS * weight);
    }
  }

  #measurePressure(): void {
    const coldness = this.#coldness;
    const live = BANKS.map(() => new Int32Array(coldness.length));
    for (const { id, bank } of this.#defined) {
      live[bank][this.lives[id].start]++;
      live[bank][this.lives[id].end]--;
    }
    for (const counts of live) {
      for (let at = 1; at < counts.length; at++) counts[at] += counts[at - 1];
      // No register outlasts a call.
      for (const at of this.#calls) counts[at] = AFTER_LOOP;
      for (const { start, end, pressure } of this.loops.values()) {
        let most = 0;
        for (let at = start; at <= end; at++)
          if (counts[at] > most && coldness[at] === coldness[start]) most = counts[at];
        pressure.push(most - counts[start - 1]);
      }
    }
  }

  /** How many steps pass until `value` is next used, in this turn of `loop` or the next. Colder uses do not count. */
  distance(value: Value, now: number, loop: Loop | undefined): number {
    const { uses, start } = this.lives[value.id];
    const next = this.#nextUse(uses, now, now);
    if (!loop || next <= loop.end) return next - now;
    const again = start < loop.start ? this.#nextUse(uses, loop.start, now) : Infinity;
    return again < now ? loop.end - now + again - loop.start : AFTER_LOOP + next - now;
  }

  #nextUse(uses: readonly number[], from: number, now: number): number {
    let [low, high] = [0, uses.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (uses[middle] < from) low = middle + 1;
      else high = middle;
    }
    while (low < uses.length && this.#coldness[uses[low]] > this.#coldness[now]) low++;
    return uses[low] ?? Infinity;
  }
}
