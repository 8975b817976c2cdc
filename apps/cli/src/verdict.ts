// Whether one tensor passes for another, in words and as JSON.
import type { HostTensor } from "@opfuse/core";
import { brief, sameShape, typeOf } from "@opfuse/core/internal";
import { differenceOf, type Mismatch, type Tolerances } from "./difference.js";
import type { Report } from "./host.js";

export interface Criteria extends Tolerances {
  /** The share of the elements, from 0 to 1, that may be mismatches. */
  readonly maxMismatch?: number;
}

function describe(label: string, mismatch: Mismatch | undefined): string[] {
  if (!mismatch) return [];
  const { position, got, want, error, ulp, bits } = mismatch;
  const values = bits ? `got ${got} (${bits.got}), want ${want} (${bits.want})` : `got ${got}, want ${want}`;
  return [`${label} at [${position.join(", ")}]: ${values}, off by ${brief(error)} (${brief(ulp)} ULP)`];
}

const percent = (share: number): string => `${brief(100 * share)}%`;

export function judge(got: HostTensor, want: HostTensor, criteria: Criteria): Report {
  const { bitwise, maxMismatch = 0 } = criteria;
  const report = (match: boolean, verdict: string, details: string[] = [], json: object = {}): Report => ({
    text: [
      `got:  ${typeOf(got)}`,
      `want: ${typeOf(want)}`,
      `${match ? "MATCH" : "MISMATCH"}: ${verdict}`,
      ...details,
    ].join("\n"),
    json: {
      match,
      got: { dtype: got.dtype, shape: got.shape },
      want: { dtype: want.dtype, shape: want.shape },
      ...json,
    },
    failed: !match,
  });
  if (!sameShape(got.shape, want.shape)) return report(false, "the shapes differ");
  if (bitwise && got.dtype !== want.dtype) return report(false, "the dtypes differ (bitwise)");

  const difference = differenceOf(got, want, criteria);
  const { elements, differing, mismatches, first, worst, maxError, maxRelativeError, maxUlp, ulpOf } =
    difference;
  const limits = (["atol", "rtol", "ulp"] as const)
    .filter((key) => criteria[key])
    .map((key) => `${key} ${criteria[key]}`);
  const rule =
    limits.length > 0
      ? `, ${mismatches} beyond the tolerance (${limits.join(", ")})`
      : ` (${bitwise ? "bitwise" : "exact"})`;
  const share = mismatches / Math.max(elements, 1);
  const allowance = maxMismatch > 0 ? `: ${percent(share)}, where ${percent(maxMismatch)} is allowed` : "";
  const details = [
    ...describe("worst", worst),
    ...describe("first", first === worst ? undefined : first),
    `largest error: ${brief(maxError)} absolute, ${brief(maxRelativeError)} relative, ${brief(maxUlp)} ULP of ${ulpOf}`,
  ];
  const verdict = `${differing} of ${elements} elements differ${rule}${allowance}`;
  return report(share <= maxMismatch, verdict, details, difference);
}
