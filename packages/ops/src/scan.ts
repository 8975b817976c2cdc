// A scan's op: its axis, its direction, and the variant that its options ask for.
import type { DType, Tensor } from "@opfuse/core";
import { aBoolean, anything, checkDim, isFloat } from "@opfuse/core/internal";
import { where } from "./builtin/logic.js";
import { memoized, type OpFunction, withOp } from "./definition.js";
import { FoldOp, type FoldResult } from "./fold.js";
import { callReader, checkStarts } from "./fold-arguments.js";
import { type FoldSpec, partsOf } from "./fold-definition.js";
import { masked, orIfEmpty, segmented } from "./fold-variants.js";
import { reshaped } from "./structural.js";

export interface SegmentOptions {
  /** Starts afresh wherever this is true. It broadcasts to `x`, and marks each segment's lowest position. */
  starts?: Tensor<DType>;
}

export interface ScanOptions extends SegmentOptions {
  /** Scans from the last position to the first. */
  reverse?: boolean;
  /** The result is NaN where `x` is, and the state carries on. */
  skipNaN?: boolean;
}

export interface ScanSpec extends FoldSpec {
  /** It has a rule of its own for NaN, and so no `skipNaN`. */
  readonly handlesNaN?: boolean;
}

export function scanOp(spec: ScanSpec): OpFunction<(...args: unknown[]) => FoldResult> {
  const { name, ofNothing } = spec;
  const { signature, read } = callReader(spec, ["dim"], {
    reverse: aBoolean,
    ...(spec.promotion === "total" && { dtype: anything }),
    ...(!spec.handlesNaN && { skipNaN: aBoolean }),
    starts: anything,
  });
  const variant = memoized((skips: boolean, marks?: "first" | "last") => {
    const plain = partsOf(spec);
    const parts = skips ? masked(ofNothing ? orIfEmpty(plain, ofNothing) : plain) : plain;
    return new FoldOp({ kind: "scan", signature }, marks ? segmented(parts, marks) : parts);
  });

  return withOp(variant(false, undefined).op, (...args: unknown[]) => {
    const call = read(args);
    const { shape, inputs, rest, own, standard } = call;
    const reverse = standard.reverse ?? false;
    const attrs = { dim: checkDim(name, rest[0], shape), ...own, reverse };
    const present = standard.skipNaN ? call.present() : undefined;
    const starts = standard.starts === undefined ? undefined : checkStarts(name, standard.starts, shape);

    const scan = variant(present !== undefined, starts && (reverse ? "last" : "first"));
    const masks = [present, starts].filter((mask) => mask !== undefined);
    return scan.apply([...inputs, ...masks], attrs, inputs[0].shape, (result) => {
      const withGaps = present && isFloat(result.dtype) ? where(present, result, Number.NaN) : result;
      return reshaped(call.narrow(withGaps), shape);
    });
  });
}
