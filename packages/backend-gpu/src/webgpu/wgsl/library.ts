// The operations that WGSL lacks, or that it does not promise to get right.
//
// WGSL lets a compiler assume that NaN and Inf never occur, and reassociate and fuse as it likes. So a float is held
// as its bits, and is compared and classified as an integer. Arithmetic reaches the hardware only through `float` and
// `bits`, which mix in a zero that is not known until run time, so the compiler sees each operation alone.
// A 64-bit integer is a vec2u, low word first.

/** Constants that reach a shader as uniforms, so that its compiler cannot see them. */
export const OPAQUE_WORDS = { zero: 0, minus: 2 ** 31 } as const;

const SOURCE = `
const SIGN = 0x80000000u;
const INFINITY = 0x7f800000u;
const NAN = 0x7fc00000u;
fn float(x: u32) -> f32 { return bitcast<f32>(x | zero); }
fn bits(x: f32) -> u32 { return bitcast<u32>(x) | zero; }
fn abs_f32(x: u32) -> u32 { return x & ~SIGN; }
fn neg_f32(x: u32) -> u32 { return x ^ SIGN; }
fn is_nan(x: u32) -> bool { return abs_f32(x) > INFINITY; }
fn ordered(a: u32, b: u32) -> bool { return max(abs_f32(a), abs_f32(b)) <= INFINITY; }
fn rank(x: u32) -> i32 { return bitcast<i32>(select(x, SIGN - x, x >= SIGN)); }
fn eq_f32(a: u32, b: u32) -> bool { return ((a == b) & !is_nan(a)) | (abs_f32(a | b) == 0u); }
fn lt_f32(a: u32, b: u32) -> bool { return (rank(a) < rank(b)) & ordered(a, b); }
fn le_f32(a: u32, b: u32) -> bool { return (rank(a) <= rank(b)) & ordered(a, b); }
fn precedes(a: u32, b: u32) -> bool { return select((a < b), (a > b), (a | b) >= SIGN); }
fn max_f32(a: u32, b: u32) -> u32 { return select(NAN, select(a, b, precedes(a, b)), ordered(a, b)); }
fn min_f32(a: u32, b: u32) -> u32 { return select(NAN, select(b, a, precedes(a, b)), ordered(a, b)); }
fn add_f32(a: u32, b: u32) -> u32 { return bits(float(a) + float(b)); }
fn sub_f32(a: u32, b: u32) -> u32 { return bits(float(a) + bitcast<f32>(b ^ minus)); }
fn mul_f32(a: u32, b: u32) -> u32 { return bits(float(a) * float(b)); }
fn fma_f32(a: u32, b: u32, c: u32) -> u32 { return bitcast<u32>(fma(bitcast<f32>(a), bitcast<f32>(b), float(c))); }
fn div_f32(a: u32, b: u32) -> u32 {
  let top = abs_f32(a);
  let bottom = abs_f32(b);
  // Division is specified only for divisors from 2^-126 to 2^126.
  if (max(top - 0x800000u, bottom - 0x800000u) <= 0x7e000000u) { return bits(float(top) / float(bottom)) | ((a ^ b) & SIGN); }
  let scale = bitcast<u32>(select(1f, 0.25f, bottom > 0x7e800000u));
  let quotient = bits(float(mul_f32(top, scale)) / float(mul_f32(bottom, scale)));
  let huge = (top == INFINITY) | (bottom < 0x800000u);
  let tiny = (bottom == INFINITY) | (top < 0x800000u);
  let magnitude = select(select(quotient, 0u, tiny), INFINITY, huge);
  return select(magnitude | ((a ^ b) & SIGN), NAN, (huge & tiny) | !ordered(a, b));
}
fn sqrt_f32(x: u32) -> u32 {
  let root = select(select(NAN, x, x == INFINITY), bits(sqrt(float(x))), x < INFINITY);
  return select(root, x & SIGN, abs_f32(x) < 0x800000u);
}
fn exp_f32(x: u32) -> u32 {
  // The driver sees only arguments within 80 of zero. Beyond that, a factor of e^32 is taken out, up to 105.
  if (abs_f32(x) <= 0x42a00000u) { return bits(exp(float(x))); }
  let near = add_f32(min(abs_f32(x), 0x42d20000u), 0xc2000000u) | (x & SIGN);
  let factor: f32 = select(exp(32.0), exp(-32.0), x >= SIGN);
  let finite = min(mul_f32(bits(exp(float(near))), bitcast<u32>(factor)), INFINITY - 1u);
  // 0x42b17217 is the largest float whose exponential is finite.
  return select(select(finite, INFINITY, bitcast<i32>(x) > 0x42b17217), NAN, is_nan(x));
}
fn add_u64(a: vec2u, b: vec2u) -> vec2u { return a + b + vec2u(0u, u32(a.x + b.x < a.x)); }
fn sub_u64(a: vec2u, b: vec2u) -> vec2u { return a - b - vec2u(0u, u32(a.x < b.x)); }
fn neg_u64(x: vec2u) -> vec2u { return sub_u64(vec2u(), x); }
fn abs_i64(x: vec2u) -> vec2u { return select(x, neg_u64(x), x.y >= SIGN); }
fn mul_u64(a: vec2u, b: vec2u) -> vec2u {
  let low = vec2u(a.x, b.x) & vec2u(0xffffu);
  let high = vec2u(a.x, b.x) >> vec2u(16u);
  let first = high.x * low.y + ((low.x * low.y) >> 16u);
  let second = low.x * high.y + (first & 0xffffu);
  return vec2u(a.x * b.x, high.x * high.y + (first >> 16u) + (second >> 16u) + a.x * b.y + a.y * b.x);
}
fn shl_u64(x: vec2u, by: u32) -> vec2u {
  if (by >= 32u) { return vec2u(0u, x.x << (by - 32u)); }
  return vec2u(x.x << by, (x.y << by) | ((x.x >> 1u) >> (31u - by)));
}
fn shr_u64(x: vec2u, by: u32) -> vec2u {
  if (by >= 32u) { return vec2u(x.y >> (by - 32u), 0u); }
  return vec2u((x.x >> by) | ((x.y << 1u) << (31u - by)), x.y >> by);
}
fn shr_i64(x: vec2u, by: u32) -> vec2u {
  let signs = vec2u(0u - (x.y >> 31u));
  return shr_u64(x ^ signs, by) ^ signs;
}
fn eq_u64(a: vec2u, b: vec2u) -> bool { return all(a == b); }
fn lt_u64(a: vec2u, b: vec2u) -> bool { return (a.y < b.y) | ((a.y == b.y) & (a.x < b.x)); }
fn lt_i64(a: vec2u, b: vec2u) -> bool { return lt_u64(a ^ vec2u(0u, SIGN), b ^ vec2u(0u, SIGN)); }
fn le_u64(a: vec2u, b: vec2u) -> bool { return !lt_u64(b, a); }
fn le_i64(a: vec2u, b: vec2u) -> bool { return !lt_i64(b, a); }
fn max_u64(a: vec2u, b: vec2u) -> vec2u { return select(a, b, lt_u64(a, b)); }
fn max_i64(a: vec2u, b: vec2u) -> vec2u { return select(a, b, lt_i64(a, b)); }
fn min_u64(a: vec2u, b: vec2u) -> vec2u { return select(b, a, lt_u64(a, b)); }
fn min_i64(a: vec2u, b: vec2u) -> vec2u { return select(b, a, lt_i64(a, b)); }
fn i32_to_u64(x: i32) -> vec2u { return bitcast<vec2u>(vec2i(x, x >> 31u)); }
fn u32_to_u64(x: u32) -> vec2u { return vec2u(x, 0u); }
fn u64_to_i32(x: vec2u) -> i32 { return bitcast<i32>(x.x); }
fn u64_to_u32(x: vec2u) -> u32 { return x.x; }
fn i32_to_f32(x: i32) -> u32 { return bitcast<u32>(f32(x)); }
fn u32_to_f32(x: u32) -> u32 { return add_f32(bitcast<u32>(f32(x & 0xffff0000u)), bitcast<u32>(f32(x & 0xffffu))); }
fn u64_to_f32(x: vec2u) -> u32 {
  if (x.y == 0u) { return u32_to_f32(x.x); }
  // The leading 32 bits, made odd if any after them is set, round just as all 64 would.
  let spare = countLeadingZeros(x.y);
  let leading = (x.y << spare) | ((x.x >> 1u) >> (31u - spare)) | u32((x.x << spare) != 0u);
  return u32_to_f32(leading) + ((32u - spare) << 23u);
}
fn i64_to_f32(x: vec2u) -> u32 { return u64_to_f32(abs_i64(x)) | (x.y & SIGN); }
fn f32_to_i32(x: u32) -> i32 { return i32(bitcast<f32>(x)); }
fn f32_to_u32(x: u32) -> u32 { return u32(bitcast<f32>(x)); }
fn f32_to_u64(x: u32) -> vec2u {
  let magnitude = bitcast<f32>(abs_f32(x));
  let high = trunc(magnitude * 0x1p-32f);
  let whole = vec2u(u32(magnitude - high * 0x1p32f), u32(high));
  return select(whole, neg_u64(whole), x >= SIGN);
}`;

const DEFINITIONS = new Map(
  SOURCE.trim()
    .split(/\n(?=fn |const )/)
    .map((definition) => [definition.split(/\W/)[1], definition]),
);

/** The definitions that one shader calls. */
export class Library {
  readonly #used = new Set<string>();

  /** The name to call, if there is such a function. An i64 uses the u64 version of whatever does not depend on its sign. */
  use(wanted: string): string | undefined {
    const name = [wanted, wanted.replace("i64", "u64")].find((each) => DEFINITIONS.has(each));
    if (name) this.#used.add(name);
    return name;
  }

  /** With those that they call in turn. */
  definitions(): string[] {
    const definitionOf = (name: string): string => DEFINITIONS.get(name) as string;
    for (const name of this.#used) for (const word of definitionOf(name).split(/\W+/)) this.use(word);
    return [...this.#used].map(definitionOf);
  }
}
