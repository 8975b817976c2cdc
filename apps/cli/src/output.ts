// `--out`: results to a file, whole or not at all.
import { OpfuseError } from "@opfuse/core";
import { show } from "@opfuse/core/internal";
import { writeTensors } from "@opfuse/io";
import { chooseFormat, isTable, writeTable } from "@opfuse/io/internal";
import { type LabelledResult, tablesOf } from "@opfuse/query/internal";

const STOP_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

export interface OutputFlags {
  readonly out?: string;
  readonly labelled?: boolean;
}

/** A mistyped extension should not cost the whole computation. */
export function checkOutput({ out, labelled }: OutputFlags): void {
  const format = out === undefined ? undefined : chooseFormat(out, undefined);
  if (labelled && !(format && isTable(format)))
    throw new OpfuseError(
      "CONFIG",
      "--labelled writes a table. Add --out with a .csv, .parquet or .arrow file.",
    );
}

/** Holds a signal back until the half-written file has been removed, then lets it end the process. */
async function interruptibly(write: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  const stop = (name: NodeJS.Signals): void => controller.abort(name);
  const { signal } = controller;
  for (const name of STOP_SIGNALS) process.once(name, stop);
  try {
    await write(signal);
  } finally {
    for (const name of STOP_SIGNALS) process.off(name, stop);
    if (signal.aborted) process.kill(process.pid, signal.reason);
  }
}

export function writeResults(
  path: string,
  results: readonly LabelledResult[],
  labelled = false,
): Promise<void> {
  if (!labelled) {
    const tensors = Object.fromEntries(results.map(({ name, tensor }) => [name, tensor]));
    return interruptibly((signal) => writeTensors(path, tensors, { signal }));
  }
  const [table, other] = tablesOf(results);
  if (!other) return interruptibly((signal) => writeTable(path, table.columns(), { signal }));
  const [first, second] = [table, other].map((each) => show(each.results[0].name));
  throw new OpfuseError(
    "SHAPE",
    `--labelled: ${first} and ${second} do not have the same rows, so they do not make one table. Write each to a file of its own.`,
  );
}
