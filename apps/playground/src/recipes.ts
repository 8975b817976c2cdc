/** What a recipe needs to know of the data, with each name as a formula writes it. */
export interface Subject {
  /** The first input. Its rows are time, and each of its columns is a series. */
  readonly x: string;
  readonly shape: readonly number[];
  /** Two inputs or two columns to compare, if there are. */
  readonly pair?: readonly string[];
}

/** Without a second distribution, the first is compared with a uniform one. */
const pairOf = ({ x, shape, pair }: Subject): readonly string[] => pair ?? [x, `(1 / ${shape.at(-1) ?? 1})`];

export const RECIPES = new Map<string, (subject: Subject) => string>(
  Object.entries({
    "Peak and drawdown": ({ x }) =>
      `{ price: ${x}, peak: cummax(${x}, 0).values, drawdown: 100 * (${x} / cummax(${x}, 0).values - 1) }`,
    "Worst drawdown": ({ x }) => `{ worst: amin(${x} / cummax(${x}, 0).values - 1, 0) }`,
    "Yearly volatility": ({ x }) =>
      `{ volatility: std(${x} / shift(${x}, 0, 1) - 1, 0, { skipNaN: true }) * sqrt(252) }`,
    "Bollinger bands": ({ x, shape: [rows] }) => {
      const args = `${x}, 0, ${rows > 10_000 ? 500 : 20}`;
      const band = (sign: string): string => `rollingMean(${args}) ${sign} 2 * rollingStd(${args})`;
      return `{ price: ${x}, low: ${band("-")}, high: ${band("+")} }`;
    },
    "Running mean": ({ x }) =>
      `{ price: ${x}, mean: cumsum(${x}, 0) / cumsum(!isnan(${x}), 0, { dtype: int32 }) }`,
    "Standard score": ({ x }) => `(${x} - mean(${x}, 0)) / std(${x}, 0)`,
    Softmax: ({ x }) => `softmax(${x}, -1)`,
    "KL divergence": (subject) => {
      const [p, q] = pairOf(subject);
      return `{ ${subject.pair ? "divergence" : "fromUniform"}: sum(${p} == 0 ? 0 : ${p} * log(${p} / ${q}), -1) }`;
    },
    "The five core ops": (subject) => {
      const [p, q] = pairOf(subject);
      return `equal(cummax(exp(${p}) * xlogy(2, ${q}), -1).values, ${subject.x})`;
    },
  } satisfies Record<string, (subject: Subject) => string>),
);
