// Prints a program as WebAssembly instructions.
import { isFloatType } from "@opfuse/codegen/internal";
import {
  type Body,
  elementBytes,
  type Instruction,
  type Narrow,
  type Procedure,
  type Program,
  type Register,
  type VectorType,
  type Word,
} from "../schedule/code.js";
import { laneBytes } from "../schedule/lane-bytes.js";
import { allocateLocals, type LocalType } from "./locals.js";
import { OPCODES, signedLeb, unsignedLeb } from "./opcodes.js";

/** One instruction: its name and immediates in the text format, and the whole of it in the binary format. */
export interface Wasm {
  readonly name: string;
  readonly text: string | number;
  readonly bytes: readonly number[];
}

/** A register stands for reading it, until it has been given a local. */
type Selected = Wasm | Register;

const SHAPES: Readonly<Record<VectorType, string>> = {
  i32: "i32x4",
  u32: "i32x4",
  i64: "i64x2",
  u64: "i64x2",
  f32: "f32x4",
  f64: "f64x2",
};
const PAUSE_NS = 20_000;

const sign = (type: string): string => (type.startsWith("u") ? "u" : "s");

const encode = (name: string, text: Wasm["text"], immediates: readonly number[]): Wasm => ({
  name,
  text,
  bytes: [...(OPCODES.get(name) as number[]), ...immediates],
});
const plain = (name: string): Wasm => encode(name, "", []);
const indexed = (name: string, index: number): Wasm => encode(name, index, unsignedLeb(index));
const structured = (name: string): Wasm => encode(name, "", [0x40]);
const push = (word: Word): Selected =>
  typeof word === "number" ? encode("i32.const", word, signedLeb(word)) : word;
const shuffle = (bytes: readonly number[]): Wasm => encode("i8x16.shuffle", bytes.join(" "), bytes);
const sixteen = (source: (byte: number) => number): number[] =>
  Array.from({ length: 16 }, (_, byte) => source(byte));

function access(name: string, size: number, offset = 0, lane?: number): Wasm {
  const tail = lane === undefined ? [] : [lane];
  return encode(name, [`offset=${offset}`, ...tail].join(" "), [
    Math.log2(size),
    ...unsignedLeb(offset),
    ...tail,
  ]);
}

function load(offset: number, narrow?: Narrow): Wasm[] {
  if (!narrow) return [access("v128.load", 16, offset)];
  const s = sign(narrow);
  if (narrow.endsWith("16")) return [access(`v128.load16x4_${s}`, 8, offset)];
  return [
    access("v128.load32_zero", 4, offset),
    plain(`i16x8.extend_low_i8x16_${s}`),
    plain(`i32x4.extend_low_i16x8_${s}`),
  ];
}

function store(vector: Word, offset: number, narrow?: Narrow): Selected[] {
  if (!narrow) return [access("v128.store", 16, offset)];
  const size = narrow.endsWith("16") ? 2 : 1;
  const lowBytes = shuffle(sixteen((byte) => (4 * Math.floor(byte / size) + (byte % size)) % 16));
  return [push(vector), lowBytes, access(`v128.store${32 * size}_lane`, 4 * size, offset, 0)];
}

function convert(x: Register, to: VectorType): Selected[] {
  const from = x.type as VectorType;
  const [source, target] = [SHAPES[from], SHAPES[to]];
  const s = sign(isFloatType(from) ? to : from);
  const whole = (name: string): Selected[] => [push(x), plain(`${target}.${name}`)];
  if (isFloatType(from) && isFloatType(to))
    return whole(to === "f64" ? "promote_low_f32x4" : "demote_f64x2_zero");
  if (source === "i32x4")
    return whole(`${{ f32x4: "convert", f64x2: "convert_low" }[target] ?? "extend_low"}_i32x4_${s}`);
  if (target === "i32x4") return whole(`trunc_sat_${source}_${s}${from === "f64" ? "_zero" : ""}`);
  // There is no vector conversion between floats and 64-bit integers.
  const scalar = plain(isFloatType(to) ? `${to}.convert_i64_${s}` : `i64.trunc_sat_${from}_${s}`);
  const lane = (index: number): Selected[] => [push(x), indexed(`${source}.extract_lane`, index), scalar];
  return [...lane(0), plain(`${target}.splat`), ...lane(1), indexed(`${target}.replace_lane`, 1)];
}

/** The load and the store of so many bytes. */
function moves(bytes: number, offset = 0): [load: Wasm, store: Wasm] {
  const [type, width] = [{ 16: "v128", 8: "i64" }[bytes] ?? "i32", bytes < 4 ? String(8 * bytes) : ""];
  return [
    access(`${type}.load${width && `${width}_u`}`, bytes, offset),
    access(`${type}.store${width}`, bytes, offset),
  ];
}

/** What follows the operands on the stack. */
function operator(instruction: Instruction): Selected[] {
  const { op, args, result } = instruction;
  const type = (result?.type ?? "word") as VectorType;
  switch (instruction.op) {
    case "move":
    case "bitcast":
      return [];
    // Only workers get here, since a lone thread finds every earlier task done. Nobody notifies, so it is a sleep.
    case "pause":
      return [
        push(0),
        push(PAUSE_NS),
        plain("i64.extend_i32_u"),
        access("memory.atomic.wait32", 4),
        plain("drop"),
      ];
    case "constant": {
      const bytes = laneBytes(type, instruction.lanes);
      return [encode("v128.const", `i8x16 ${bytes.join(" ")}`, bytes)];
    }
    case "shuffle": {
      const size = elementBytes(type);
      return [shuffle(sixteen((byte) => instruction.lanes[Math.floor(byte / size)] * size + (byte % size)))];
    }
    case "shl":
    case "shr":
      return [push(instruction.by), plain(`${SHAPES[type]}.${op === "shl" ? op : `shr_${sign(type)}`}`)];
    case "splat":
      return [plain("i32x4.splat")];
    case "any":
      return [plain("i32x4.bitmask")];
    case "load":
      return load(instruction.offset, instruction.narrow);
    case "loadSplat":
      return [access(`v128.load${8 * elementBytes(type)}_splat`, elementBytes(type), instruction.offset)];
    case "loadParameter":
      return [access("f64.load", 8, instruction.offset), plain("i64.trunc_f64_s"), plain("i32.wrap_i64")];
    case "store":
    case "stream":
    case "streamWhole":
      return store(args[1], instruction.offset, instruction.narrow);
    case "loadWord":
      return [access("i32.load", 4, instruction.offset)];
    case "storeWord":
      return [access("i32.store", 4, instruction.offset)];
    case "copy":
      return moves(instruction.bytes);
    case "loadUnsigned":
      return [moves(instruction.bytes, instruction.offset)[0]];
    case "storeUnsigned":
      return [moves(instruction.bytes, instruction.offset)[1]];
    case "storeFirst": {
      const size = elementBytes((args[1] as Register).type);
      return [access(`v128.store${8 * size}_lane`, size, instruction.offset, 0)];
    }
    case "shiftLeft":
      return [plain("i32.shl")];
    case "shiftRight":
      return [plain(`${SHAPES[type] ?? "i32"}.shr_u`)];
    case "atomicLoad":
      return [access("i32.atomic.load", 4)];
    case "atomicStore":
      return [access("i32.atomic.store", 4)];
    case "atomicIncrement":
      return [push(1), access("i32.atomic.rmw.add", 4)];
    default:
      return [plain(arithmetic(instruction))];
  }
}

function arithmetic({ op, args: [first], result }: Instruction): string {
  if (result?.type === "word") return `i32.${op}${["div", "rem", "lt"].includes(op) ? "_u" : ""}`;
  if (["and", "or", "xor", "not"].includes(op)) return `v128.${op}`;
  const type = (first as Register).type as VectorType;
  const ordersIntegers = ["lt", "le", "min", "max"].includes(op) && !isFloatType(type);
  return `${SHAPES[type]}.${op === "fma" ? "relaxed_madd" : op}${ordersIntegers ? `_${sign(type)}` : ""}`;
}

function expression(instruction: Instruction, program: Program): Selected[] {
  const { args, result } = instruction;
  switch (instruction.op) {
    case "select":
      return [
        ...[args[1], args[2], args[0]].map(push),
        plain(result?.type === "word" ? "select" : "v128.bitselect"),
      ];
    case "convert":
      return convert(args[0] as Register, result?.type as VectorType);
    case "call":
      return [...args.map(push), indexed("call", program.indexOf(instruction.callee))];
    case "prefetch":
      return [];
    // WebAssembly's own give their first operand on a tie.
    case "pmin":
    case "pmax":
      return [...args.toReversed().map(push), ...operator(instruction)];
    default:
      return [...args.map(push), ...operator(instruction)];
  }
}

export function selectProcedure(
  procedure: Procedure,
  program: Program,
): { locals: readonly LocalType[]; code: Wasm[] } {
  const { types, indices } = allocateLocals(procedure);
  const [gets, sets] = ["local.get", "local.set"].map((name) =>
    types.map((_, index) => indexed(name, index)),
  );
  const code: Wasm[] = [];
  function emit(...items: Selected[]): void {
    for (const item of items) code.push("id" in item ? gets[indices[item.id]] : item);
  }
  function emitBlock(block: Body): void {
    for (const instruction of block) {
      const { args, result } = instruction;
      if (instruction.op === "if") {
        emit(push(args[0]), structured("if"));
        emitBlock(instruction.body);
        emit(plain("else"));
        emitBlock(instruction.otherwise);
        emit(plain("end"));
      } else if (instruction.op === "while") {
        emit(structured("block"), structured("loop"));
        emitBlock(instruction.head);
        emit(push(args[0]), plain("i32.eqz"), indexed("br_if", 1));
        emitBlock(instruction.body);
        emit(indexed("br", 0), plain("end"), plain("end"));
      } else emit(...expression(instruction, program));
      if (result) emit(sets[indices[result.id]]);
    }
  }
  // V8 builds a vector constant afresh in every turn of a loop, at three instructions each. Setting them behind a
  // test of the scratch address, which is never zero, turns them into values that it has to keep.
  const [, scratch] = procedure.registers;
  emitBlock([
    { op: "if", args: [scratch], body: procedure.constants, otherwise: [], unlikely: false, assigned: [] },
  ]);
  emitBlock(procedure.body);
  return { locals: types.slice(procedure.arity), code };
}
