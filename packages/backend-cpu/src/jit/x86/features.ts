// Asks the processor what it has, and which of its registers the operating system saves when it switches threads.
import type { Traits } from "../../schedule/code.js";
import type { Loader } from "../system/loader.js";
import { Encoder } from "./encoder.js";
import { at, R10, RAX, RBX, RCX, RDX } from "./operands.js";
import { conventionOf } from "./target.js";

/** What `cpuid` gives in eax and ecx for leaf 1 and in ebx for leaf 7, and what `xgetbv` gives. */
export interface Features {
  readonly signature: number;
  readonly basic: number;
  readonly extended: number;
  readonly enabled: number;
}

const OSXSAVE = 27;
/** AMD's Zen 3 and Zen 4. No family of Intel's has so high a number. */
const ZEN_3_AND_4 = 0x19;
const NEEDS = {
  avx512: { basic: {}, extended: { AVX512F: 16, AVX512DQ: 17, AVX512BW: 30, AVX512VL: 31 }, enabled: 0xe6 },
  avx2: { basic: { AVX: 28, FMA: 12, F16C: 29 }, extended: { AVX2: 5, BMI2: 8 }, enabled: 0x06 },
};

/** Why this instruction set cannot be used, if it cannot. */
export function obstacleTo(name: keyof typeof NEEDS, features: Features): string | undefined {
  const missing = (["basic", "extended"] as const).flatMap((word) =>
    Object.entries(NEEDS[name][word]).flatMap(([feature, bit]) =>
      (features[word] >> bit) & 1 ? [] : feature,
    ),
  );
  if (missing.length > 0) return `this processor lacks ${missing.join(", ")}`;
  if (~features.enabled & NEEDS[name].enabled) return `the operating system has not enabled ${name}`;
  return name === "avx512" ? obstacleTo("avx2", features) : undefined;
}

export function traitsOf({ signature, extended }: Features): Traits {
  // The family is the sum of two fields.
  const family = ((signature >> 8) & 0xf) + ((signature >> 20) & 0xff);
  const isZen4 = family === ZEN_3_AND_4 && ((extended >> NEEDS.avx512.extended.AVX512F) & 1) === 1;
  return { dividesQuickly: family >= ZEN_3_AND_4, prefetchesFar: isZen4 };
}

export function detectFeatures(loader: Loader, platform: string): Features {
  /** Runs an instruction with `leaf` in eax and 0 in ecx, and gives eax, ebx and ecx. */
  function ask(instruction: "cpuid" | "xgetbv", leaf: number): Int32Array {
    const asm = new Encoder(false, 32);
    asm.op("push", RBX);
    asm.op("mov", R10, conventionOf(platform).args[0]);
    asm.op("mov/i", RAX, leaf);
    asm.op("xor", RCX, RCX);
    asm.op(instruction);
    for (const [index, register] of [RAX, RBX, RCX, RDX].entries())
      asm.op("mov/store32", at(R10, 4 * index), register);
    asm.op("pop", RBX);
    asm.op("ret");
    const answer = new Int32Array(4);
    loader.runOnce(asm.finish(), answer);
    return answer;
  }
  const [signature, , basic] = ask("cpuid", 1);
  return {
    signature,
    basic,
    extended: ask("cpuid", 0)[0] >= 7 ? ask("cpuid", 7)[1] : 0,
    // Without this feature, the instruction would fault.
    enabled: (basic >> OSXSAVE) & 1 ? ask("xgetbv", 0)[0] : 0,
  };
}
