// Whether a slope is always 0 or 1, as where a combiner keeps its state or drops it whole.
import { type Algebra, type Formula, interpret, interpretBody, isFloat } from "@opfuse/core/internal";

const MAX_CONDITIONS = 8;
const CASES = [...new Array(2 ** MAX_CONDITIONS).keys()];

/** A value under each way that the conditions could fall, if they settle it. */
interface Known {
  cases?: readonly number[];
}

const isBit = (value: number): boolean => value === 0 || value === 1;

/** Conditions are taken to be independent, which can only add cases. */
export function isZeroOrOne(formula: Formula, arity: number): boolean {
  let conditions = 0;
  function casesOfCondition(condition: Known): Known["cases"] {
    if (!condition.cases && conditions < MAX_CONDITIONS) {
      const bit = conditions++;
      condition.cases = CASES.map((each) => (each >> bit) & 1);
    }
    return condition.cases;
  }
  const algebra: Algebra<Known> = {
    constant: (value) => ({ cases: CASES.map(() => Number(value)) }),
    apply(application, args) {
      const { primitive, body } = application.op;
      if (!primitive) return body ? interpretBody(application, args, algebra) : {};
      if (
        primitive === "full" ||
        (primitive === "cast" && isFloat(application.dtype) && args[0].cases?.every(isBit))
      )
        return args[0];
      const [a, b, c] = args.map(({ cases }) => cases);
      if (primitive === "add") return { cases: a && b && CASES.map((each) => a[each] + b[each]) };
      if (primitive !== "where" || !b || !c) return {};
      return { cases: casesOfCondition(args[0])?.map((holds, each) => (holds ? b : c)[each]) };
    },
  };
  const [{ cases }] = interpret<Known>(
    formula,
    Array.from({ length: arity }, () => ({})),
    algebra,
  );
  return cases?.every(isBit) ?? false;
}
