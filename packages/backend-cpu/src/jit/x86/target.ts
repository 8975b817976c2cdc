// x86-64 with AVX2 or AVX-512, under the System V or the Windows calling convention.
import type { Traits } from "../../schedule/code.js";
import { type Bank, type Label, type Operand, VECTOR, WORD } from "../graph.js";
import { type Assembler, type Builder, FRAME_ALIGNMENT, type Selector, type Target } from "../target.js";
import { scratchVector } from "./context.js";
import { Encoder, fits32 } from "./encoder.js";
import { any } from "./masks.js";
import { access } from "./memory.js";
import {
  at,
  R8,
  R9,
  R10,
  R11,
  R12,
  R13,
  R14,
  R15,
  RAX,
  RBP,
  RBX,
  RCX,
  RDI,
  RDX,
  RSI,
  RSP,
} from "./operands.js";
import { vector } from "./vectors.js";
import { choose, compare, flag, word } from "./words.js";

export interface Convention {
  readonly args: readonly number[];
  /** What a function must leave as it found it: word registers, and the low 16 bytes of vector registers. */
  readonly kept: readonly number[];
  readonly keptVectors: readonly number[];
}

const KEPT = [RBX, RBP, R12, R13, R14, R15];
const SYSTEM_V: Convention = { args: [RDI, RSI, RDX, RCX], kept: KEPT, keptVectors: [] };
const WINDOWS: Convention = {
  args: [RCX, RDX, R8, R9],
  kept: [...KEPT, RSI, RDI],
  keptVectors: [6, 7, 8, 9, 10, 11, 12, 13, 14, 15],
};

export const conventionOf = (platform: string): Convention => (platform === "win32" ? WINDOWS : SYSTEM_V);

const PAGE_BYTES = 4096;
const LOOP_ALIGNMENT = 32;
/** The instructions of 1 to 8 bytes that do nothing, as Intel's manual recommends them. */
const NOPS = [
  [0x90],
  [0x66, 0x90],
  [0x0f, 0x1f, 0],
  [0x0f, 0x1f, 0x40, 0],
  [0x0f, 0x1f, 0x44, 0, 0],
  [0x66, 0x0f, 0x1f, 0x44, 0, 0],
  [0x0f, 0x1f, 0x80, 0, 0, 0, 0],
  [0x0f, 0x1f, 0x84, 0, 0, 0, 0, 0],
];

class X86 extends Encoder implements Assembler {
  readonly scratch = [RAX, scratchVector(this), 0];
  readonly registers = [
    // Division takes rdx, so it is used last.
    [RCX, RBX, RSI, RDI, RBP, R8, R9, R10, R11, R12, R13, R14, R15, RDX],
    Array.from({ length: scratchVector(this) }, (_, register) => register),
    this.isEvex ? [1, 2, 3, 4, 5, 6, 7] : [],
  ];

  constructor(
    isListed: boolean,
    vectorBytes: number,
    private readonly convention: Convention,
  ) {
    super(isListed, vectorBytes);
  }

  selector(builder: Builder): Selector {
    const context = { asm: this, builder, graph: builder.graph };
    return {
      word: (op, a, b) => word(context, op, a, b),
      compare: (op, a, b) => compare(context, op, a, b),
      any: (mask) => any(context, mask),
      flag: (test) => flag(context, test),
      choose: (test, a, b) => choose(context, test, a, b),
      vector: (operation, type, args, from) => vector(context, operation, type, args, from),
      access: (operation, type, address, offset, value) =>
        access(context, operation, type, address, offset, value),
    };
  }

  move(bank: Bank, to: Operand, from: Operand): void {
    const isStore = typeof to !== "number";
    if (typeof from !== "number" && from.kind === "immediate")
      this.op(fits32(from.value) ? "mov/i" : "movabs", to, from);
    else if (bank === WORD) this.op(isStore ? "mov/store64" : "mov", to, from);
    else if (bank === VECTOR) this.op(isStore ? "vmovups/store" : "vmovups", to, from);
    else this.op(isStore ? "kmovw/store" : "kmovw", to, from);
  }

  jump(label: Label, condition?: number): void {
    if (condition === undefined) this.op("jmp", label);
    else this.op("j", condition, label);
  }

  alignLoop(): void {
    this.lines?.push(`  .balign ${LOOP_ALIGNMENT}`);
    for (let left = -this.length & (LOOP_ALIGNMENT - 1); left > 0; left -= NOPS.length)
      this.append(NOPS[Math.min(left, NOPS.length) - 1]);
  }

  enter(frameBytes: number): void {
    this.op("sub/i", RSP, frameBytes - 8);
    // Windows grows a stack only if its pages are touched in order.
    for (let offset = frameBytes - PAGE_BYTES; offset > 0; offset -= PAGE_BYTES)
      this.op("mov", RAX, at(RSP, offset));
    if (frameBytes >= PAGE_BYTES) this.op("mov", RAX, at(RSP));
  }

  leave(frameBytes: number): void {
    this.op("add/i", RSP, frameBytes - 8);
    this.op("ret");
  }

  call(label: Label): void {
    this.op("call", label);
  }

  callSystem(words: number): void {
    const last = words - 1;
    for (const [index, register] of this.convention.args.slice(0, last).entries())
      this.op("mov", register, at(RSP, 8 * index));
    this.op("vzeroupper");
    this.op("call/indirect", at(RSP, 8 * last));
  }

  entry(label: Label, arity: number): void {
    const { args, kept, keptVectors } = this.convention;
    const [oldTop, vectorsAt] = [at(RSP, 8 * args.length), 8 * args.length + 16];
    for (const register of kept) this.op("push", register);
    this.op("mov", RAX, RSP);
    this.op("sub/i", RSP, vectorsAt + 16 * keptVectors.length);
    this.op("and/i", RSP, -FRAME_ALIGNMENT);
    this.op("mov/store64", oldTop, RAX);
    for (const [index, register] of keptVectors.entries())
      this.op("vmovups/store128", at(RSP, vectorsAt + 16 * index), register);
    for (const [index, register] of args.slice(0, arity).entries())
      this.op("mov/store64", at(RSP, 8 * index), register);
    this.op("call", label);
    // So that other threads see its streamed stores, and its caller's SSE code runs at full speed.
    this.op("sfence");
    for (const [index, register] of keptVectors.entries())
      this.op("vmovups/load128", register, at(RSP, vectorsAt + 16 * index));
    this.op("vzeroupper");
    this.op("mov", RSP, oldTop);
    for (const register of kept.toReversed()) this.op("pop", register);
    this.op("ret");
  }

  trampoline(): void {
    const { args } = this.convention;
    this.op("mov", RAX, args[0]);
    for (const index of [0, 1, 2]) this.op("mov", args[index], at(RAX, 8 * (index + 1)));
    this.op("jmp/indirect", at(RAX));
  }
}

export function x86(name: "avx2" | "avx512", platform: string, traits: Traits = {}): Target {
  const vectorBytes = name === "avx2" ? 32 : 64;
  return {
    name,
    machine: { vectorBytes, fma: true, float16: true, streams: true, ...traits },
    assembler: (isListed) => new X86(isListed, vectorBytes, conventionOf(platform)),
  };
}
