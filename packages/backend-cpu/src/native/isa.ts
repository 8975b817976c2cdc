// The few operations that C's vector extensions cannot say, or that compilers do badly, for each instruction set.
// They are inline assembly, which GCC and Clang read alike and which needs no slow-to-parse intrinsics header.
import type { Machine, Narrow, VectorType } from "../schedule/code.js";

export const ISA_NAMES = ["portable", "neon", "sse2", "avx2", "avx512"] as const;
export type IsaName = (typeof ISA_NAMES)[number];

/** A C expression for an index into `ISA_NAMES`, according to what the compiler's flags allow. */
export const ISA_PROBE = `
#if defined __x86_64__ && defined __AVX512F__ && defined __AVX512BW__ && defined __AVX512DQ__ && defined __AVX512VL__
  4
#elif defined __x86_64__ && defined __AVX2__ && defined __FMA__ && defined __F16C__
  3
#elif defined __x86_64__
  2
#elif defined __aarch64__
  1
#else
  0
#endif
`;

/** Each method gives a statement that sets `to`, or nothing to leave the job to portable C. */
export interface Isa {
  readonly name: IsaName;
  readonly machine: Machine;
  /** Lines of C that its statements rely on. */
  readonly prelude?: readonly string[];
  fma?(to: string, type: VectorType, a: string, b: string, c: string): string;
  sqrt?(to: string, type: VectorType, x: string): string;
  floatExtreme?(to: string, op: "min" | "max", type: VectorType, a: string, b: string): string;
  extreme?(to: string, op: "min" | "max", type: VectorType, a: string, b: string): string;
  select?(to: string, mask: string, ifTrue: string, ifFalse: string): string;
  any?(to: string, mask: string): string;
  convert?(to: string, type: VectorType, x: string, from: VectorType): string | undefined;
  roundToFloat16?(to: string, x: string): string;
  /** `place` is an lvalue of the right size. */
  loadNarrow?(to: string, narrow: Narrow, place: string): string;
  storeNarrow?(place: string, narrow: Narrow, x: string): string | undefined;
  /** These move one piece of a vector. Pieces are loaded in order. */
  loadPiece?(to: string, place: string, piece: number): string;
  storePiece?(place: string, x: string, piece: number): string;
  stream?(place: string, x: string, piece: number): string;
  /** Ends a kernel, so that other threads see its streamed stores and its caller's SSE code runs at full speed. */
  readonly epilogue?: string;
}

const asm = (text: string, output: string, ...inputs: string[]): string =>
  `__asm__("${text}" : ${output} : ${inputs.join(", ")});`;
const packed = (type: VectorType): string => (type === "f64" ? "pd" : "ps");
const arrangement = (type: VectorType): string => (type === "f64" ? "2d" : "4s");

const portable: Isa = {
  name: "portable",
  machine: { vectorBytes: 16, fma: false, float16: false, streams: false },
};

const neon: Isa = {
  name: "neon",
  machine: { ...portable.machine, fma: true },
  fma: (to, type, a, b, c) =>
    `${to} = ${c}; ${asm(`fmla ${[0, 1, 2].map((n) => `%${n}.${arrangement(type)}`).join(", ")}`, `"+w"(${to})`, `"w"(${a})`, `"w"(${b})`)}`,
  sqrt: (to, type, x) =>
    asm(`fsqrt %0.${arrangement(type)}, %1.${arrangement(type)}`, `"=w"(${to})`, `"w"(${x})`),
};

const sse2: Isa = {
  name: "sse2",
  machine: portable.machine,
  sqrt: (to, type, x) => asm(`sqrt${packed(type)} %1, %0`, `"=x"(${to})`, `"x"(${x})`),
  floatExtreme: (to, op, type, a, b) => `${to} = __builtin_ia32_${op}${packed(type)}(${a}, ${b});`,
  any: (to, mask) => `${to} = __builtin_ia32_movmskps((f32)${mask});`,
};

// Two ways to give an instruction the low part of a register. GCC takes a modifier in the text, and would pass a narrower
// operand through memory. Clang takes the narrower operand: 8 has no modifiers, and from 18 on they misname zmm16-31.
const LOW_PART = [
  "#ifdef __clang__",
  "#define MODIFIER(letter)",
  "#define LOW(T, x) *(T *)&x",
  "#else",
  "#define MODIFIER(letter) #letter",
  "#define LOW(T, x) x",
  "#endif",
];
const modified = (letter: string, operand: number): string => `%" MODIFIER(${letter}) "${operand}`;

/**
 * `registers` is the constraint for those that its instructions can encode, which may be fewer than the flags offer.
 * `half` is the operand modifier that names the low half of a register, and `pieces` ends the names of the instructions
 * that insert and extract a piece.
 */
function avx(name: IsaName, vectorBytes: number, registers: string, half: string, pieces: string): Isa {
  const out = (x: string): string => `"=${registers}"(${x})`;
  const read = (x: string): string => `"${registers}"(${x})`;
  const low = (x: string): string => `LOW(f32_half, ${x})`;
  const widening: Partial<Record<string, string>> = {
    "f32 f64": "vcvtps2pd",
    "i32 f64": "vcvtdq2pd",
    "i32 i64": "vpmovsxdq",
    "i32 u64": "vpmovsxdq",
    "u32 i64": "vpmovzxdq",
    "u32 u64": "vpmovzxdq",
  };
  const loads = {
    int8: "vpmovsxbd",
    uint8: "vpmovzxbd",
    int16: "vpmovsxwd",
    uint16: "vpmovzxwd",
    float16: "vcvtph2ps",
  };
  return {
    name,
    machine: { vectorBytes, fma: true, float16: true, streams: true },
    prelude: LOW_PART,
    fma: (to, type, a, b, c) =>
      `${to} = ${c}; ${asm(`vfmadd231${packed(type)} %2, %1, %0`, `"+${registers}"(${to})`, read(a), read(b))}`,
    sqrt: (to, type, x) => asm(`vsqrt${packed(type)} %1, %0`, out(to), read(x)),
    floatExtreme: (to, op, type, a, b) => asm(`v${op}${packed(type)} %2, %1, %0`, out(to), read(a), read(b)),
    extreme: (to, op, type, a, b) =>
      asm(`vp${op}${type === "u32" ? "u" : "s"}d %2, %1, %0`, out(to), read(a), read(b)),
    convert(to, type, x, from) {
      if (from === "f64" && type === "f32")
        return asm(`vcvtpd2ps %1, ${modified(half, 0)}`, out(low(to)), read(x));
      const instruction = widening[`${from} ${type}`];
      return instruction && asm(`${instruction} ${modified(half, 1)}, %0`, out(to), read(low(x)));
    },
    roundToFloat16: (to, x) =>
      `{ f32_half h; ${asm("vcvtps2ph $0, %1, %0", out("h"), read(x))} ${asm("vcvtph2ps %1, %0", out(to), read("h"))} }`,
    loadNarrow: (to, narrow, place) => asm(`${loads[narrow]} %1, %0`, out(to), `"m"(${place})`),
    storeNarrow: (place, narrow, x) =>
      narrow === "float16" ? asm("vcvtps2ph $0, %1, %0", `"=m"(${place})`, read(x)) : undefined,
    loadPiece: (to, place, piece) =>
      piece === 0
        ? asm(`vbroadcast${pieces} %1, %0`, out(to), `"m"(${place})`)
        : asm(`vinsert${pieces} $${piece}, %1, %0, %0`, `"+${registers}"(${to})`, `"m"(${place})`),
    storePiece: (place, x, piece) =>
      piece === 0
        ? asm(`vmovups ${modified("x", 1)}, %0`, `"=m"(${place})`, read(`LOW(piece, ${x})`))
        : asm(`vextract${pieces} $${piece}, %1, %0`, `"=m"(${place})`, read(x)),
    stream(place, x, piece) {
      if (piece === 0)
        return asm(`vmovntps ${modified("x", 1)}, %0`, `"=m"(${place})`, read(`LOW(piece, ${x})`));
      return `{ piece p; ${asm(`vextract${pieces} $${piece}, %2, %1; vmovntps %1, %0`, `"=m"(${place}), "=&${registers}"(p)`, read(x))} }`;
    },
    epilogue: '__asm__ volatile("sfence" ::: "memory"); __builtin_ia32_vzeroupper();',
  };
}

const avx2: Isa = {
  ...avx("avx2", 32, "x", "x", "f128"),
  select: (to, mask, ifTrue, ifFalse) =>
    asm("vblendvps %3, %2, %1, %0", `"=x"(${to})`, ...[ifFalse, ifTrue, mask].map((x) => `"x"(${x})`)),
  any: (to, mask) => `${to} = __builtin_ia32_movmskps256((f32)${mask});`,
};

const avx512: Isa = {
  ...avx("avx512", 64, "v", "t", "f32x4"),
  any: (to, mask) =>
    `{ unsigned short k; ${asm("vptestmd %1, %1, %0", '"=k"(k)', `"v"(${mask})`)} ${to} = k; }`,
};

export const ISAS: Readonly<Record<IsaName, Isa>> = { portable, neon, sse2, avx2, avx512 };
