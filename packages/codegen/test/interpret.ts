// Runs expressions on one element, as expr.ts describes them, so that lowering is tested without a backend.
import { ElementLowering } from "../src/primitives.ts";

const ARRAYS = {
  bool: Uint8Array,
  i32: Int32Array,
  u32: Uint32Array,
  i64: BigInt64Array,
  u64: BigUint64Array,
  f32: Float32Array,
  f64: Float64Array,
};

const isFloat = (type) => type.startsWith("f");

/** Integers are bigints while they are computed with. */
function held(value, type) {
  if (isFloat(type)) return type === "f32" ? Math.fround(Number(value)) : Number(value);
  if (type === "bool") return BigInt(value) & 1n;
  return BigInt[type.startsWith("i") ? "asIntN" : "asUintN"](Number(type.slice(1)), BigInt(value));
}

const stored = (value, type) => (type === "i64" || type === "u64" ? value : Number(value));

const OPERATIONS = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  div: (a, b) => a / b,
  max: (a, b) => Math.max(Number(a), Number(b)),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  eq: (a, b) => a === b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  not: (a) => ~a,
  neg: (a) => -a,
  abs: (a) => (a < 0 || Object.is(a, -0) ? -a : a),
  select: (condition, a, b) => (condition ? a : b),
  rare: (condition, a, b) => (condition ? a : b),
};

function compute(expr, args) {
  const [x] = args;
  if (expr.op === "constant") return expr.value;
  if (expr.op === "shl" || expr.op === "shr") return x << BigInt(expr.op === "shl" ? expr.by : -expr.by);
  const from = expr.args[0].type;
  if (expr.op === "bitcast") return new ARRAYS[expr.type](ARRAYS[from].of(stored(x, from)).buffer)[0];
  if (expr.op !== "convert") return OPERATIONS[expr.op](...args);
  if (!isFloat(from) || isFloat(expr.type)) return x;
  if (held(Math.trunc(x), expr.type) !== BigInt(Math.trunc(x))) throw new Error(`${x} is out of range`);
  return Math.trunc(x);
}

/** `build` as a function of numbers, on a target without FMA. */
export function interpreted(types, build, target = {}) {
  const lowering = new ElementLowering({ fma: false, float64: true, ...target });
  const variables = types.map((type) => lowering.b.variable(type));
  const root = build(lowering, ...variables);
  return (...inputs) => {
    const values = new Map(variables.map((variable, at) => [variable, held(inputs[at], variable.type)]));
    const run = (expr) => {
      if (!values.has(expr)) values.set(expr, held(compute(expr, expr.args.map(run)), expr.type));
      return values.get(expr);
    };
    return stored(run(root), root.type);
  };
}
