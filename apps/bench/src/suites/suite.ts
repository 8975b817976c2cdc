import { type Flags, namesIn } from "../flags.js";
import type { Contender } from "../measure/contenders.js";
import type { FormulaTask } from "../measure/protocol.js";
import type { Heat, RunSettings } from "../measure/run.js";
import type { JobRow, Report, Row } from "../report/report.js";

interface Described<R extends Row> {
  readonly summary: string;
  /** Its own flags, each as `--name VALUE`, with a line of help. */
  readonly flags: Readonly<Record<string, string>>;
  render(report: Report<R>): string;
  /** As SVG. */
  chart?(report: Report<R>): string;
}

/** A command of the benchmark that takes its own measurements. */
export interface Suite<R extends Row = Row> extends Described<R> {
  measure(flags: Flags, settings: RunSettings, turns?: number): Promise<Report<R>>;
}

/** One that only lists jobs. */
export interface JobSuite<Job extends FormulaTask = FormulaTask> extends Described<JobRow<Job>> {
  /** How long each contender is timed on each job. */
  readonly budgetMs: number;
  /** How many times to go through the list, where jobs are compared with each other and the machine's speed drifts. */
  readonly passes?: number;
  heats(flags: Flags): Heat<Job>[];
}

export const namesOf = (things: readonly { name: string }[]): string[] => things.map(({ name }) => name);

/** Those that `--contenders` names, or else the usual ones. */
export function entered(flags: Flags, known: readonly Contender[], usual = namesOf(known)): Contender[] {
  const names = namesIn("contenders", flags.contenders, namesOf(known)) ?? usual;
  return known.filter(({ name }) => names.includes(name));
}
