// A scan's adjoint is a linear recurrence that runs the other way.
import type { Tensor } from "@opfuse/core";
import { promote } from "@opfuse/core/internal";
import { cumsum, eq, shift } from "@opfuse/ops";
import { constant, converted } from "@opfuse/ops/internal";
import { type Cotangent, total } from "../cotangent.js";
import { times } from "../maps/zero.js";
import type { TracedMap } from "../traced.js";
import type { FoldSite } from "./fold-site.js";
import { recurrenceOp, segmentSumOp } from "./recurrence.js";

export function throughScan(scan: FoldSite): Cotangent[] {
  const { calculus, shape, width } = scan;
  const { state, identity } = calculus.fold;
  const { dim = 0, reverse = false } = scan.site.attrs;
  const onward = reverse ? -1 : 1;
  const earlier = (part: number): Tensor => shift(scan.state(part), dim, onward, { fill: identity[part] });
  // Nothing comes back from past the end, so what stands there does not matter.
  const next = (x: Tensor): Tensor => shift(x, dim, -onward, { fill: 0 });
  const nextSlope = (to: number, from: number): Cotangent =>
    calculus
      .slope(to, from)
      ?.apply((at) => (at < width ? scan.state(at) : next(scan.element(at - width))), shape);

  const adjoints: Cotangent[] = [];
  function fromSolved(part: number): Cotangent[] {
    return adjoints.map((adjoint, to) => {
      const slope = adjoint && nextSlope(to, part);
      return slope && times(next(adjoint), slope);
    });
  }
  function solve(block: readonly number[]): Tensor[] {
    const dtype = block.map((part) => state[part]).reduce((a, b) => promote("grad", a, b));
    const filledIn = (x: Cotangent): Tensor => (x ? converted(x, dtype) : constant(0, dtype, shape));
    const gains = block.map((part) => filledIn(total([scan.fromResults(part), ...fromSolved(part)])));
    if (block.length === 1 && calculus.carriesOver(block[0]))
      return [cumsum(gains[0], dim, { reverse: !reverse })];
    if (block.length === 1 && calculus.selects(block[0])) {
      const slope = calculus.slope(block[0], block[0]) as TracedMap;
      const forgets = eq(
        slope.apply((at) => (at < width ? earlier(at) : scan.element(at - width)), shape),
        0,
      );
      return segmentSumOp.resultsOf([gains[0], forgets], { dim, reverse: !reverse }, shape);
    }
    const slopes = block.flatMap((from) => block.map((to) => nextSlope(to, from)));
    if (!slopes.some(Boolean)) return gains;
    return recurrenceOp(block.length).resultsOf(
      [...slopes.map(filledIn), ...gains],
      { dim, reverse: !reverse },
      shape,
    );
  }
  for (const block of calculus.blocks)
    for (const [index, adjoint] of solve(block).entries())
      adjoints[block[index]] = converted(adjoint, state[block[index]]);
  return scan.toInputs(adjoints, earlier);
}
