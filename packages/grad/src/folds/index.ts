// Picks the cheapest way back through a fold. Every way is linear in the elements, and the last resort is a scan.
import type { Tensor } from "@opfuse/core";
import { isHalf } from "@opfuse/core/internal";
import { eq, flip, sum, where } from "@opfuse/ops";
import { asRows, broadcasted, opOfForm, picked, reshaped, sliced, widenedHalf } from "@opfuse/ops/internal";
import { type Site, through } from "../backward.js";
import type { Cotangent } from "../cotangent.js";
import { keepingZero } from "../maps/zero.js";
import { CLOSED_FORMS, type Rows } from "./closed-forms.js";
import { FoldSite } from "./fold-site.js";
import { type Form, type Kin, kinOf } from "./kin.js";
import { SUM } from "./recurrence.js";
import { throughScan } from "./scan.js";
import { throughWindowMoment } from "./window-moments.js";

const windowSum = opOfForm("window", SUM);

function rowsOf({ attrs: { dim = 0, dims, count }, inputs }: Site, present?: Tensor): Rows {
  const ids = inputs[inputs.length - 1];
  const options = dims ? { keepDims: true } : { by: { ids, count: count as number } };
  return {
    total(x) {
      const kept = present ? where(present, x, false) : x;
      return sum(kept, dims ?? dim, { ...options, dtype: x.dtype === "bool" ? "int32" : x.dtype });
    },
    spread: (x) => (dims ? broadcasted(x, inputs[0].shape) : picked(x, dim, ids)),
  };
}

/** Each element gains the cotangents of all the results that it is summed into. */
function throughSums(fold: FoldSite, form: Form): Cotangent[] {
  const { dim = 0, window } = fold.site.attrs;
  const overReaders = (g: Tensor): Tensor =>
    form === "window"
      ? flip(windowSum.resultsOf([flip(g, dim)], { dim, window, options: {} }, g.shape)[0], dim)
      : rowsOf(fold.site).spread(g);
  const adjoints = fold.calculus.fold.state.map((_, part) => {
    const g = fold.calculus.blocks.flat().includes(part) ? fold.fromResults(part) : undefined;
    return g && overReaders(g);
  });
  return fold.toInputs(adjoints);
}

function inClosedForm(site: Site, { original: { parts } }: Kin): Cotangent[] | undefined {
  const form = parts.computes && CLOSED_FORMS[parts.computes];
  if (!form) return undefined;
  const [g, y] = [site.cotangents[0] as Tensor, site.results[0]];
  const present = parts.extras?.includes("present") ? site.inputs[parts.arity] : undefined;
  const rows = rowsOf(site, present);
  return form(g, site.inputs, y, rows).map((multiple) => {
    const term = keepingZero(rows.spread(g), multiple);
    return present ? where(present, term, 0) : term;
  });
}

/** A root has no slope at 0, where PyTorch's `std` gives none. */
const withoutKinks = (site: Site): Site => ({
  ...site,
  cotangents: site.cotangents.map((g, at) => g && where(eq(site.results[at], 0), 0, g)),
});

export function throughFold(reached: Site): Cotangent[] {
  const { op, attrs, inputs, results, backward } = reached;
  const [{ shape }] = results;
  const kin = kinOf(op, backward);
  const { computes } = kin.original.parts;
  const site = computes === "std" || computes === "ewmStd" ? withoutKinks(reached) : reached;
  const decomposed = (): Cotangent[] => through(site, op.decompose?.(inputs, attrs, false, results) ?? []);
  const form = op.pattern ?? op.kind;

  if (isHalf(inputs[0].dtype))
    return through(site, kin.original.resultsOf(inputs.map(widenedHalf), attrs, shape));
  if (form !== "scan" && form !== "reduce" && form !== "window" && form !== "reduceBy") return decomposed();
  const closed =
    form === "window"
      ? throughWindowMoment(site, kin.original.parts)
      : form !== "scan" && inClosedForm(site, kin);
  if (closed) return closed;
  if (computes) return through(site, kin.standIn(form).resultsOf(inputs, attrs, shape));

  const fold = new FoldSite(site, kin, form);
  if (form === "scan") return throughScan(fold);
  if (fold.calculus.isAdditive) return throughSums(fold, form);
  if (form !== "reduce") return decomposed();
  const { dims = [], ...options } = attrs;
  const rows = inputs.map((x) => asRows(x, dims));
  const scanned = kin.standIn("scan").resultsOf(rows, { dim: 1, ...options, reverse: false }, rows[0].shape);
  return through(
    site,
    scanned.map((x) => reshaped(sliced(x, 1, x.shape[1] - 1, 1, 1), shape)),
  );
}
