// The series ops as their definitions read, on plain arrays. Nothing here shares a formula with the ops.
const isNumber = (value) => !Number.isNaN(value);
const total = (values) => values.reduce((a, b) => a + b, 0);
const average = (values) => total(values) / values.length;

export function covariance(xs, ys, correction = 1) {
  const [dx, dy] = [xs, ys].map((values) => {
    const near = values.map((value) => value - values[0]);
    return near.map((value) => value - average(near));
  });
  return xs.length > correction
    ? total(dx.map((d, at) => d * dy[at])) / (xs.length - correction)
    : Number.NaN;
}

const orNaN = (pick) => (values) => (values.length > 0 ? pick(...values) : Number.NaN);

export const STATISTICS = {
  sum: total,
  prod: (values) => values.reduce((a, b) => a * b, 1),
  mean: average,
  amax: orNaN(Math.max),
  amin: orNaN(Math.min),
  logsumexp: (values) => Math.log(total(values.map(Math.exp))),
  variance: (xs) => covariance(xs, xs),
  std: (xs) => Math.sqrt(covariance(xs, xs)),
  covariance,
  correlation: (xs, ys) => covariance(xs, ys) / Math.sqrt(covariance(xs, xs) * covariance(ys, ys)),
};

/** The positions where no operand is NaN, and each operand's values there. */
export function complete(operands) {
  const positions = [...operands[0].keys()].filter((at) => operands.every((values) => isNumber(values[at])));
  return { positions, values: operands.map((values) => positions.map((at) => values[at])) };
}

export const rolled = (statistic, operands, window, minCount = window) =>
  operands[0].map((_, at) => {
    const { values } = complete(operands.map((all) => all.slice(Math.max(at - window + 1, 0), at + 1)));
    return values[0].length >= minCount ? statistic(...values) : Number.NaN;
  });

/** Runs `compute` on each segment by itself. It also gets the segment's first position. */
export function bySegment(starts, operands, compute) {
  const bounds = [...starts.keys()].filter((at) => at === 0 || starts[at]);
  return bounds.flatMap((from, index) =>
    compute(
      operands.map((values) => values.slice(from, bounds[index + 1])),
      from,
    ),
  );
}

/** The weights of pandas' manual, kept one for each value. */
export function ewm(xs, { alpha, adjust = true, ignoreNaN = false, minCount = 0 }) {
  let [values, weights] = [[], []];
  let decay = 1;
  return xs.map((x) => {
    if (isNumber(x) || !ignoreNaN) decay *= 1 - alpha;
    if (isNumber(x)) {
      values = [...values, x];
      weights = [...weights.map((weight) => weight * decay), adjust ? 1 : alpha];
      if (!adjust) weights = weights.map((weight, _, all) => weight / total(all));
      decay = 1;
    }
    if (values.length < minCount) return { mean: Number.NaN, variance: Number.NaN };
    const weight = total(weights);
    const mean = total(values.map((value, at) => value * weights[at])) / weight;
    const squares = total(values.map((value, at) => (value - mean) ** 2 * weights[at]));
    const unlike = total(weights.map((each, at) => 2 * each * total(weights.slice(0, at))));
    return { mean, variance: unlike > 0 ? (squares * weight) / unlike : Number.NaN };
  });
}

export function recurrence(as, bs) {
  let y = 0;
  return bs.map((b, at) => {
    y = at === 0 || as[at] === 0 ? b : as[at] * y + b;
    return y;
  });
}
