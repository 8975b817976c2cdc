// Measures rows of the report: starts the contenders, checks their answers, and only then times them.
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "@opfuse/core/internal";
import { type Expected, expectedResults, findMismatch } from "./check.js";
import { Child, type Command } from "./child.js";
import type { Contender, Settings } from "./contenders.js";
import { trafficOf } from "./drivers/floor.js";
import { inputFile } from "./inputs.js";
import { Lacks, type Task } from "./protocol.js";
import { type Cell, type Entrant, WARM_CACHE } from "./report.js";
import { type Stopwatch, takeTurns } from "./timing.js";
import { WORKLOADS } from "./workloads.js";

export type Cells = Record<string, Cell>;

/** Logs a line for each time that it runs. */
const COUNTING_COMPILER = '#!/bin/sh\necho >> "$BENCH_COMPILER_LOG"\nexec "$BENCH_COMPILER" "$@"\n';

const cellFor = (error: unknown): Cell =>
  error instanceof Lacks ? { lacks: error.message } : { failure: messageOf(error) };

export class Bench {
  readonly entrants: Record<string, Entrant> = {};
  readonly #children = new Map<string, Child>();
  readonly #expected = new WeakMap<Task, Expected[]>();

  constructor(
    private readonly settings: Settings,
    /** A fixed number of turns, in place of the adaptive one. */
    private readonly turns?: number,
  ) {}

  /** Milliseconds per call, with the contenders taking turns. */
  async time(task: Task, contenders: readonly Contender[]): Promise<Cells> {
    for (const name of this.#children.keys())
      if (!contenders.some((it) => it.name === name)) this.#stop(name);
    const stopwatches = new Map<string, Stopwatch>();
    const cells: Cells = await this.#each(contenders, async (contender) => {
      const { name } = contender;
      const child = this.#children.get(name) ?? (await this.#start(contender));
      this.#children.set(name, child);
      await this.#prepare(contender, child, task);
      stopwatches.set(name, (calls) =>
        child.ask("time", calls).catch((error) => {
          cells[name] = cellFor(error);
          return Infinity;
        }),
      );
      return { samples: [] };
    });
    const samples = await takeTurns([...stopwatches.values()], this.turns);
    for (const [index, name] of [...stopwatches.keys()].entries())
      if ("samples" in cells[name]) cells[name] = { samples: samples[index] };
    // One that failed may have crashed, so it starts the next task afresh.
    for (const [name, cell] of Object.entries(cells)) if ("failure" in cell) this.#stop(name);
    return cells;
  }

  /** Milliseconds to the first result in a new process with empty caches; for cpu:native, with a warm one too. */
  async timeCold(task: Task, contenders: readonly Contender[]): Promise<Cells> {
    const cache = mkdtempSync(join(this.settings.folder, "cold-"));
    const [compiler, log] = [join(cache, "cc"), join(cache, "compiler.log")];
    writeFileSync(compiler, COUNTING_COMPILER, { mode: 0o700 });
    const settings = {
      ...this.settings,
      cpu: { ...this.settings.cpu, compiler, cacheDir: join(cache, "opfuse") },
    };
    const env = {
      BENCH_COMPILER: this.settings.cpu.compiler ?? process.env.CC ?? "cc",
      BENCH_COMPILER_LOG: log,
      JAX_ENABLE_COMPILATION_CACHE: "false",
      TORCHINDUCTOR_CACHE_DIR: join(cache, "inductor"),
      // Inductor keeps its precompiled headers under the temporary folder, whatever its cache folder is.
      TMPDIR: cache,
    };
    const again = contenders
      .filter(({ name }) => name === "cpu:native")
      .map((it) => ({ ...it, name: WARM_CACHE }));
    return this.#each([...contenders, ...again], async (contender) => {
      writeFileSync(log, "");
      using child = await this.#start(contender, settings, env);
      const firstMs = await this.#prepare(contender, child, task);
      return { samples: [firstMs], compilerRuns: readFileSync(log).length };
    });
  }

  /** The rise in a new process's resident memory over two calls, divided by the bytes of inputs and outputs. */
  async measureMemory(task: Task, contenders: readonly Contender[]): Promise<Cells> {
    const { reads, writes } = trafficOf(task);
    const needed = [...reads, ...writes].reduce((total, bytes) => total + bytes);
    return this.#each(contenders, async (contender) => {
      using child = await this.#start(contender);
      await this.#prepare(contender, child, task);
      await child.ask("time", 1);
      return { samples: [(await child.ask("peakBytes")) / needed] };
    });
  }

  [Symbol.dispose](): void {
    for (const name of this.#children.keys()) this.#stop(name);
  }

  #stop(name: string): void {
    this.#children.get(name)?.[Symbol.dispose]();
    this.#children.delete(name);
  }

  async #each(
    contenders: readonly Contender[],
    measure: (contender: Contender) => Promise<Cell>,
  ): Promise<Cells> {
    const cells: Cells = {};
    for (const contender of contenders) {
      this.entrants[contender.name] ??= { role: contender.role };
      const entrant = this.entrants[contender.name];
      const cell = entrant.missing ? undefined : await measure(contender).catch(cellFor);
      if (cell && !entrant.missing) cells[contender.name] = cell;
    }
    return cells;
  }

  async #start(contender: Contender, settings = this.settings, env?: Command["env"]): Promise<Child> {
    try {
      const command = contender.command(settings);
      return await Child.start({ ...command, env: { ...command.env, ...env } });
    } catch (error) {
      this.entrants[contender.name].missing = messageOf(error);
      throw error;
    }
  }

  /** Gives the milliseconds to the first result, provided that the result is right. */
  async #prepare({ name, role }: Contender, child: Child, task: Task): Promise<number> {
    const workload = WORKLOADS[task.workload];
    if (!this.#expected.has(task)) this.#expected.set(task, await expectedResults(workload, task));
    // The floor computes nothing, and has no use for the inputs' values.
    const expected = role === "floor" ? [] : (this.#expected.get(task) as Expected[]);
    const inputs = role === "floor" ? [] : workload.inputs;

    const { firstMs, elements } = await child.ask("prepare", {
      task,
      files: inputs.map((input) => inputFile(this.settings.folder, input, task)),
      positions: expected.map(({ positions }) => positions),
    });
    this.entrants[name].description ??= await child.ask("describe");
    const mismatch = findMismatch(expected, elements);
    if (mismatch) throw new Error(`wrong answer: ${mismatch}`);
    return firstMs;
  }
}
