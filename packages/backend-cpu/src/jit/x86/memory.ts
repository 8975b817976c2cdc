// Loads and stores on x86-64, whose addresses can add a scaled index.
import { elementBytes, type Narrow, type VectorType } from "../../schedule/code.js";
import { type Emit, type Operand, type Value, VECTOR, WORD } from "../graph.js";
import type { Access } from "../target.js";
import { type Context, plain, READS_SECOND, scratchVector } from "./context.js";
import type { FormName } from "./forms.js";
import { type Address, at, RAX } from "./operands.js";

const NARROW_LOADS: Readonly<Record<Narrow, FormName>> = {
  int8: "vpmovsxbd",
  uint8: "vpmovzxbd",
  int16: "vpmovsxwd",
  uint16: "vpmovzxwd",
  float16: "vcvtph2ps",
};
const WORD_LOADS = ["movzx/8", "movzx/16", "mov/load32", "mov"] as const;
const WORD_STORES = ["mov/store8", "mov/store16", "mov/store32", "mov/store64"] as const;
export const TO_NEAREST_EVEN = 0;

/** The base, perhaps an index, and its shift. A sum from outside the loop is better kept than its two parts. */
function partsOf({ graph }: Context, address: Value): [Value[], number] {
  const isNear = (value: Value): boolean => value.block.loop === graph.current.loop;
  const terms = isNear(address) ? address.madeBy("add") : undefined;
  if (!terms) return [[address], 0];
  for (const [base, term] of [terms, terms.toReversed()]) {
    const [index, by] = (isNear(term) && term.madeBy("shiftLeft")) || [];
    if (by?.immediate !== undefined && by.immediate <= 3) return [[base, index], by.immediate];
  }
  return [[...terms], 0];
}

export function access(
  context: Context,
  operation: Access,
  type: VectorType,
  address: Value,
  value?: Value,
): Value | undefined {
  const { asm, graph } = context;
  const [parts, shift] = partsOf(context, address);
  const place = (base: Operand, index?: Operand): Address =>
    at(base as number, operation.offset, index as number | undefined, shift);
  const reading =
    (name: FormName): Emit =>
    (to, base, index) =>
      asm.op(name, to, place(base, index));
  const write = (emit: (to: Address, from: Operand) => void, stored = value as Value): undefined =>
    graph.effect([stored, ...parts], (from, base, index) => emit(place(base, index), from));
  const store = (name: FormName, ...immediates: number[]): undefined =>
    write((to, from) => asm.op(name, to, from, ...immediates));
  const isWide = elementBytes(type) === 8;
  const [insert, extract] = asm.isEvex
    ? (["vinsertf32x4", "vextractf32x4"] as const)
    : (["vinsertf128", "vextractf128"] as const);

  switch (operation.op) {
    case "load":
      return graph.pinned(
        VECTOR,
        parts,
        reading(operation.narrow ? NARROW_LOADS[operation.narrow] : "vmovups"),
      );
    case "loadSplat":
      return graph.pinned(VECTOR, parts, reading(isWide ? "vbroadcastsd" : "vbroadcastss"));
    case "loadParameter":
      return graph.pinned(WORD, parts, reading("vcvttsd2si"));
    case "loadUnsigned":
      return graph.pinned(WORD, parts, reading(WORD_LOADS[Math.log2(operation.bytes)]));
    case "loadPiece":
      if (!value) return graph.pinned(VECTOR, parts, reading("vmovups/load128"));
      return graph.pinned(VECTOR, [value, ...parts], (to, before, base, index) =>
        asm.op(insert, to, before, place(base, index), operation.piece),
      );
    case "store": {
      const { narrow } = operation;
      if (!narrow) return store("vmovups/store");
      if (narrow === "float16") return store("vcvtps2ph", TO_NEAREST_EVEN);
      const isByte = narrow.endsWith("8");
      if (asm.isEvex) return store(isByte ? "vpmovdb" : "vpmovdw");
      const name = isByte ? "vmovsd/store" : "vmovups/store128";
      return write((to, from) => asm.op(name, to, from), packed(context, value as Value, isByte));
    }
    case "storeFirst":
      return store(isWide ? "vmovsd/store" : "vmovss/store");
    case "storeUnsigned":
      return store(WORD_STORES[Math.log2(operation.bytes)]);
    case "storePiece":
      return operation.piece === 0 ? store("vmovups/store128") : store(extract, operation.piece);
    case "streamWhole":
      return store("vmovntps/whole");
    case "streamPiece":
      if (operation.piece === 0) return store("vmovntps");
      return write((to, from) => {
        asm.op(extract, scratchVector(asm), from, operation.piece);
        asm.op("vmovntps", to, scratchVector(asm));
      });
    case "prefetch":
      return graph.effect(parts, (base, index) =>
        asm.op(operation.soon ? "prefetcht0" : "prefetcht1", place(base, index)),
      );
    // Here every load acquires, and every store releases.
    case "atomicLoad":
      return graph.atomic(parts, reading("mov/load32"));
    case "atomicStore":
      return store("mov/store32");
    case "atomicIncrement":
      return graph.atomic(parts, (to, base, index) => {
        asm.op("mov/i", RAX, 1);
        asm.op("lock xadd", place(base, index), RAX);
        asm.op("mov", to, RAX);
      });
  }
}

/** The low one or two bytes of each lane, side by side: first within each half of the register, and then across them. */
function packed({ asm, graph, builder }: Context, vector: Value, isByte: boolean): Value {
  const bytes = builder.constant("u32", isByte ? [0x0c080400] : [0x05040100, 0x0d0c0908]);
  const halves = graph.pure(VECTOR, [vector, bytes], plain(asm, "vpshufb"), READS_SECOND);
  const lanes = isByte ? [0, 4, 0, 4, 0, 4, 0, 4] : [0, 1, 4, 5, 0, 1, 4, 5];
  return builder.vector({ op: "shuffle", lanes }, "u32", [halves, halves]);
}
