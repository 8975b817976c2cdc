// Which inputs are read in batches: the longest in bytes, and any other with as many rows.
import { stat } from "node:fs/promises";
import { FORMATS, isTable, type Joined, loadBatches, surveyJoined } from "@opfuse/io/internal";
import type { Context } from "../host.js";
import { type FileInput, reading } from "../inputs.js";
import { refusal } from "./refusal.js";

export interface Surveyed {
  readonly input: FileInput;
  readonly joined: Joined;
}

export const rowsIn = ({ joined }: Surveyed): number =>
  joined.members.reduce((sum, { rows = Number.NaN }) => sum + rows, 0);

export const bytesIn = ({ joined }: Surveyed): number =>
  joined.members.reduce((sum, { bytes }) => sum + bytes, 0);

const hasBatches = ({ options: { format } }: FileInput): boolean =>
  isTable(format) || FORMATS[format].openArray !== undefined;

async function checkReadable({ path, files: [first], options }: FileInput): Promise<void> {
  // A glob matches only plain files, and the reader says what is wrong with one that is not there.
  const stats = await stat(first).catch(() => undefined);
  if (stats && !stats.isFile() && !stats.isDirectory())
    throw refusal(path, "a pipe can be read only once", "Save it as a file");
  if (options.sortBy !== undefined)
    throw refusal("--sort-by", "sorting needs every row", "Sort the files beforehand");
}

/** A CSV has to be read to be counted. */
async function counted(
  { input, joined }: Surveyed,
  context: Context,
  signal?: AbortSignal,
): Promise<Surveyed> {
  const members = await reading(input, context, async (_, options) => {
    const counts = [];
    for (const member of joined.members) {
      let rows = 0;
      if (member.rows === undefined)
        for await (const batch of loadBatches(member.path, { ...options, signal, wanted: () => false }))
          rows += batch.rows;
      counts.push({ ...member, rows: member.rows ?? rows });
    }
    return counts;
  });
  return { input, joined: { ...joined, members } };
}

export async function findGrowing(
  inputs: readonly FileInput[],
  context: Context,
  signal?: AbortSignal,
): Promise<Surveyed[]> {
  for (const input of inputs) await checkReadable(input);
  const surveyed: Surveyed[] = [];
  for (const input of inputs.filter(hasBatches)) {
    const joined = await reading(input, context, (_, options) =>
      surveyJoined(input.files, { ...options, signal }),
    );
    if (joined.array?.shape.length !== 0 || input.files.length > 1) surveyed.push({ input, joined });
  }
  if (surveyed.length === 0)
    throw refusal(
      "The formula",
      "no input has rows that can be read in batches",
      "Use .npy, .bin, .csv, .parquet or .arrow",
    );
  if (surveyed.length === 1) return surveyed;

  const all: Surveyed[] = [];
  for (const each of surveyed) all.push(await counted(each, context, signal));
  const lead = all.reduce((longest, each) => (bytesIn(each) > bytesIn(longest) ? each : longest));
  return all.filter((each) => rowsIn(each) === rowsIn(lead));
}
