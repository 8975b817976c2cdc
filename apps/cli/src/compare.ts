import type { HostTensor } from "@opfuse/core";
import { brief, sameShape, typeOf } from "@opfuse/core/internal";
import { differenceOf, type Mismatch, type Tolerances } from "./difference.js";
import type { Context, Report } from "./host.js";
import { type Input, readInput, resolveInputs } from "./inputs.js";
import type { Progress } from "./progress.js";
import type { ReadFlags } from "./read-flags.js";

export type CompareFlags = ReadFlags & Tolerances;

/** A raw file takes the dtype and shape of the other, unless it is given its own. */
async function readPair([got, want]: readonly Input[], progress: Progress): Promise<HostTensor[]> {
  const isRaw = ({ options }: Input): boolean => options.format === "bin";
  const gotLeads = isRaw(want) && (!isRaw(got) || (got.options.dtype && !want.options.dtype));
  const [leader, follower] = gotLeads ? [got, want] : [want, got];
  const model = await readInput(leader, progress);
  const inherited = isRaw(follower) ? { dtype: model.dtype, shape: model.shape } : {};
  const other = await readInput({ ...follower, options: { ...inherited, ...follower.options } }, progress);
  return gotLeads ? [model, other] : [other, model];
}

function describe(label: string, mismatch: Mismatch | undefined): string[] {
  if (!mismatch) return [];
  const { position, got, want, error, ulp } = mismatch;
  return [
    `${label} at [${position.join(", ")}]: got ${got}, want ${want}, off by ${brief(error)} (${brief(ulp)} ULP)`,
  ];
}

export async function compare(
  { progress }: Context,
  gotFile: string,
  wantFile: string,
  flags: CompareFlags,
): Promise<Report> {
  const files = new Map(Object.entries({ got: gotFile, want: wantFile }));
  const [got, want] = await readPair(resolveInputs(files, flags), progress);
  const heading = [`got:  ${typeOf(got)}`, `want: ${typeOf(want)}`];
  const types = {
    got: { dtype: got.dtype, shape: got.shape },
    want: { dtype: want.dtype, shape: want.shape },
  };
  if (!sameShape(got.shape, want.shape)) {
    return {
      text: [...heading, "MISMATCH: the shapes differ"].join("\n"),
      json: { match: false, ...types },
      failed: true,
    };
  }

  progress.begin("Comparing");
  const difference = differenceOf(got, want, flags);
  const { elements, mismatches, first, worst, maxError, maxRelativeError, maxUlp, ulpOf } = difference;
  const limits = (["atol", "rtol", "ulp"] as const)
    .filter((key) => flags[key])
    .map((key) => `${key} ${flags[key]}`);
  const rule = limits.length > 0 ? limits.join(", ") : "exact";
  const lines = [
    ...heading,
    `${mismatches > 0 ? "MISMATCH" : "MATCH"}: ${mismatches} of ${elements} elements differ (${rule})`,
    ...describe("worst", worst),
    ...describe("first", first === worst ? undefined : first),
    `largest error: ${brief(maxError)} absolute, ${brief(maxRelativeError)} relative, ${brief(maxUlp)} ULP of ${ulpOf}`,
  ];
  return {
    text: lines.join("\n"),
    json: { match: mismatches === 0, ...types, ...difference },
    failed: mismatches > 0,
  };
}
