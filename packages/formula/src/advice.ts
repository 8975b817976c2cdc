// What to write in place of the names and operators that NumPy, PyTorch, pandas and Math have.
import type { Registry } from "@opfuse/ops";

const bySpelling = (table: Readonly<Record<string, string>>): ReadonlyMap<string, string> =>
  new Map(Object.entries(table).flatMap(([keys, advice]) => keys.split(" ").map((key) => [key, advice])));

/** Blind to case and underscores, so that `log_softmax` finds `logSoftmax`. */
const folded = (name: string): string => name.replaceAll("_", "").toLowerCase();

/** Each is a formula, or several with " or " between them and a remark in brackets after each. */
export const FUNCTIONS = bySpelling({
  max: "amax(x, 0) (along an axis) or maximum(x, 0) (of two operands)",
  min: "amin(x, 0) (along an axis) or minimum(x, 0) (of two operands)",
  idxmax: "argmax(x, 0, { skipNaN: true })",
  idxmin: "argmin(x, 0, { skipNaN: true })",
  "avg average": "mean(x, 0)",
  var: "variance(x, 0) (of a sample) or variance(x, 0, { correction: 0 }) (as in NumPy)",
  "stdev stddev": "std(x, 0)",
  nanvar: "variance(x, 0, { skipNaN: true, correction: 0 })",
  nanstd: "std(x, 0, { skipNaN: true, correction: 0 })",
  cov: "covariance(x, y, 0)",
  "corr corrcoef": "correlation(x, y, 0)",
  product: "prod(x, 0)",
  nansum: "sum(x, 0, { skipNaN: true })",
  nanmean: "mean(x, 0, { skipNaN: true })",
  nanprod: "prod(x, 0, { skipNaN: true })",
  nanmax: "amax(x, 0, { skipNaN: true })",
  nanmin: "amin(x, 0, { skipNaN: true })",
  nanargmax: "argmax(x, 0, { skipNaN: true })",
  nanargmin: "argmin(x, 0, { skipNaN: true })",
  count: "sum(!isnan(x), 0)",
  countnonzero: "sum(x != 0, 0)",
  "dot inner": "sum(x * y, -1)",
  norm: "sqrt(sum(x ** 2))",

  rolling: "rollingMean(x, 0, 20) or rollingSum(x, 0, 20) or rollingStd(x, 0, 20) or rollingMax(x, 0, 20)",
  rollingvar: "rollingVariance(x, 0, 20)",
  rollingcov: "rollingCovariance(x, y, 0, 20)",
  rollingcorr: "rollingCorrelation(x, y, 0, 20)",
  "ewm ewma ema": "ewmMean(x, 0, { span: 20 }) or ewmStd(x, 0, { span: 20 })",
  pctchange: "x / shift(x, 0, 1) - 1",
  ffill: "forwardFill(x, 0)",
  bfill: "forwardFill(x, 0, { reverse: true })",
  fillna: "isnan(x) ? 0 : x",
  "isna isnull": "isnan(x)",
  "notna notnull": "!isnan(x)",

  clip: "clamp(x, 0, 1)",
  "absolute fabs": "abs(x)",
  negative: "-x",
  subtract: "x - y",
  multiply: "x * y",
  "divide truedivide": "x / y",
  reciprocal: "1 / x",
  power: "x ** y",
  square: "x ** 2",
  exp2: "2 ** x",
  hypot: "sqrt(x ** 2 + y ** 2)",
  mod: "x % y",
  ln: "log(x)",
  arctan: "atan(x)",
  arctan2: "atan2(y, x)",
  "rint around": "round(x)",
  expit: "sigmoid(x)",
  gammaln: "lgamma(x)",
  greater: "x > y",
  greaterequal: "x >= y",
  less: "x < y",
  lessequal: "x <= y",
  notequal: "x != y",
  not: "!(x > 0)",
  arrayequal: "equal(x, y)",

  "array asarray": "tensor([1, 2, 3])",
  zeros: "full([2, 3], 0)",
  ones: "full([2, 3], 1)",
  range: "arange(10)",
  "random uniform": "rand([2, 3], { seed: 1 })",
  normal: "randn([2, 3], { seed: 1 })",
  "astype to float": "cast(x, float32)",
  "cat concatenate": "concat([x, y], 0)",
  "flatten ravel view": "reshape(x, [-1])",
  expanddims: "unsqueeze(x, 0)",
  swapaxes: "transpose(x, 0, -1)",
  takealongaxis: "gather(x, 0, argmax(x, 0, { keepDims: true }))",
});

const VALUES = bySpelling({
  pi: String(Math.PI),
  e: "exp(1)",
  "inf infinity": "Infinity",
  "nan na": "NaN",
  true: "true",
  false: "false",
  none: "undefined",
  "double fp64": "float64",
  float: "float32 or float64",
  fp32: "float32",
  "half fp16": "float16",
  bf16: "bfloat16",
  "int long": "int32 or int64",
});

export const OPERATORS = bySpelling({
  "^": "x ** y (a power) or bitwiseXor(a, b)",
  "&": "x > 0 && y > 0 (of conditions) or bitwiseAnd(a, b)",
  "|": "x > 0 || y > 0 (of conditions) or bitwiseOr(a, b)",
  "~": "!(x > 0) (of a condition) or bitwiseXor(a, -1)",
  "<<": "bitwiseLeftShift(a, b)",
  ">>": "bitwiseRightShift(a, b)",
  "??": "isnan(x) ? y : x",
});

/** How to call what another library names `name`, if a formula can. */
export function callFor(name: string, ops: Registry): string | undefined {
  const op = ops.list().find((each) => folded(each.name) === folded(name));
  return op ? op.name + op.signature : FUNCTIONS.get(folded(name));
}

/** How to write the constant that another library names `name`. */
export const valueFor = (name: string): string | undefined => VALUES.get(folded(name));
