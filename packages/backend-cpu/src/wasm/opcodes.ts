// The instructions that kernels use, with their encodings from the WebAssembly specification and its threads and
// relaxed SIMD extensions.

export function unsignedLeb(value: number): number[] {
  return value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...unsignedLeb(value >>> 7)];
}

export function signedLeb(value: number): number[] {
  return value >= -0x40 && value < 0x40 ? [value & 0x7f] : [(value & 0x7f) | 0x80, ...signedLeb(value >> 7)];
}

const BY_PREFIX: Readonly<Record<string, string>> = {
  "": `block 02, loop 03, if 04, else 05, end 0b, br 0c, br_if 0d, call 10, drop 1a, select 1b, local.get 20, local.set 21,
    i32.load 28, i64.load 29, f64.load 2b, i32.load8_u 2d, i32.load16_u 2f,
    i32.store 36, i64.store 37, i32.store8 3a, i32.store16 3b, i32.const 41,
    i32.eqz 45, i32.eq 46, i32.ne 47, i32.lt_u 49,
    i32.add 6a, i32.sub 6b, i32.mul 6c, i32.div_u 6e, i32.rem_u 70, i32.and 71, i32.or 72,
    i32.shl 74, i32.shr_u 76, i32.wrap_i64 a7, i64.extend_i32_u ad, i64.trunc_f64_s b0,
    f32.convert_i64_s b4, f32.convert_i64_u b5, f64.convert_i64_s b9, f64.convert_i64_u ba`,
  fc: "i64.trunc_sat_f32_s 04, i64.trunc_sat_f32_u 05, i64.trunc_sat_f64_s 06, i64.trunc_sat_f64_u 07",
  fd: `v128.load 00, v128.load16x4_s 03, v128.load16x4_u 04, v128.load32_splat 09, v128.load64_splat 0a,
    v128.store 0b, v128.store32_lane 5a, v128.store64_lane 5b, v128.load32_zero 5c, v128.const 0c, i8x16.shuffle 0d,
    i32x4.splat 11, i64x2.splat 12, f32x4.splat 13, f64x2.splat 14,
    i64x2.extract_lane 1d, i64x2.replace_lane 1e, f32x4.extract_lane 1f, f32x4.replace_lane 20,
    f64x2.extract_lane 21, f64x2.replace_lane 22,
    i32x4.eq 37, i32x4.lt_s 39, i32x4.lt_u 3a, i32x4.le_s 3d, i32x4.le_u 3e, i64x2.eq d6, i64x2.lt_s d8, i64x2.le_s da,
    f32x4.eq 41, f32x4.lt 43, f32x4.le 45, f64x2.eq 47, f64x2.lt 49, f64x2.le 4b,
    v128.not 4d, v128.and 4e, v128.or 50, v128.xor 51, v128.bitselect 52, i32x4.bitmask a4,
    i32x4.shl ab, i32x4.shr_s ac, i32x4.shr_u ad, i32x4.add ae, i32x4.sub b1, i32x4.mul b5,
    i32x4.min_s b6, i32x4.min_u b7, i32x4.max_s b8, i32x4.max_u b9,
    i64x2.shl cb, i64x2.shr_s cc, i64x2.shr_u cd, i64x2.add ce, i64x2.sub d1, i64x2.mul d5,
    f32x4.sqrt e3, f32x4.add e4, f32x4.sub e5, f32x4.mul e6, f32x4.div e7, f32x4.pmin ea, f32x4.pmax eb, f32x4.relaxed_madd 105,
    f64x2.sqrt ef, f64x2.add f0, f64x2.sub f1, f64x2.mul f2, f64x2.div f3, f64x2.pmin f6, f64x2.pmax f7, f64x2.relaxed_madd 107,
    i16x8.extend_low_i8x16_s 87, i16x8.extend_low_i8x16_u 89, i32x4.extend_low_i16x8_s a7, i32x4.extend_low_i16x8_u a9,
    i64x2.extend_low_i32x4_s c7, i64x2.extend_low_i32x4_u c9, f32x4.demote_f64x2_zero 5e, f64x2.promote_low_f32x4 5f,
    i32x4.trunc_sat_f32x4_s f8, i32x4.trunc_sat_f32x4_u f9, f32x4.convert_i32x4_s fa, f32x4.convert_i32x4_u fb,
    i32x4.trunc_sat_f64x2_s_zero fc, i32x4.trunc_sat_f64x2_u_zero fd,
    f64x2.convert_low_i32x4_s fe, f64x2.convert_low_i32x4_u ff`,
  fe: "memory.atomic.wait32 01, i32.atomic.load 10, i32.atomic.store 17, i32.atomic.rmw.add 1e",
};

export const OPCODES: ReadonlyMap<string, readonly number[]> = new Map(
  Object.entries(BY_PREFIX).flatMap(([prefix, list]) =>
    list.split(",").map((entry) => {
      const [name, hex] = entry.trim().split(" ");
      const code = Number.parseInt(hex, 16);
      return [name, prefix ? [Number.parseInt(prefix, 16), ...unsignedLeb(code)] : [code]] as const;
    }),
  ),
);
