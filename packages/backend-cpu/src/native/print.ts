// Prints a program as C with vector extensions. Every register is a variable, and the compiler allocates them.
import type { Numeric } from "@opfuse/core";
import {
  type Body,
  elementBytes,
  type Instruction,
  type Narrow,
  PIECE_BYTES,
  type Procedure,
  type Program,
  type Register,
  type VectorType,
  type Word,
} from "../schedule/code.js";
import type { Isa } from "./isa.js";

const ELEMENTS = {
  i32: "int",
  u32: "unsigned",
  i64: "long long",
  u64: "unsigned long long",
  f32: "float",
  f64: "double",
} as const;
const NARROW = {
  int8: "signed char",
  uint8: "unsigned char",
  int16: "short",
  uint16: "unsigned short",
  float16: "unsigned short",
} as const;
const UNSIGNED = { 1: "unsigned char", 2: "unsigned short", 4: "unsigned" } as const;
const OPERATORS: Partial<Record<Instruction["op"], string>> = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  rem: "%",
  and: "&",
  or: "|",
  xor: "^",
  eq: "==",
  ne: "!=",
  lt: "<",
  le: "<=",
  shiftLeft: "<<",
};

function prelude(bytes: number): string[] {
  const vector = (element: string, name: string, size: number, more = ""): string =>
    `typedef ${element} ${name} __attribute__((vector_size(${size})${more}));`;
  const inMemory = ", aligned(1), may_alias";
  return [
    "typedef unsigned long long word;",
    ...Object.entries(ELEMENTS).flatMap(([name, element]) => [
      vector(element, name, bytes),
      vector(element, `${name}_mem`, bytes, inMemory),
      vector(element, `${name}_half`, bytes / 2),
    ]),
    ...Object.entries(NARROW).map(([name, element]) =>
      vector(element, `${name}_mem`, name.endsWith("16") ? bytes / 2 : bytes / 4, inMemory),
    ),
    vector("unsigned char", "bytes", bytes),
    vector("int", "piece", PIECE_BYTES, ", may_alias"),
    vector("int", "piece_mem", PIECE_BYTES, inMemory),
    "#ifdef __clang__",
    "#define SHUFFLE(M, a, b, ...) __builtin_shufflevector(a, b, __VA_ARGS__)",
    "#else",
    "#define SHUFFLE(M, a, b, ...) __builtin_shuffle(a, b, (M){__VA_ARGS__})",
    "#endif",
    "#if defined __clang__ || __GNUC__ >= 9",
    "#define CONVERT(x, T) __builtin_convertvector(x, T)",
    "#else",
    "#define CONVERT(x, T) ({ T y; for (int i = 0; i < sizeof y / sizeof y[0]; i++) y[i] = (x)[i]; y; })",
    "#endif",
    "int sched_yield(void);",
  ];
}

const name = (word: Word): string => (typeof word === "number" ? `${word}ULL` : `r${word.id}`);
const maskOf = (type: string): string => (type.endsWith("64") ? "i64" : "i32");
const list = (count: number, item: (index: number) => string | number): string =>
  Array.from({ length: count }, (_, index) => item(index)).join(", ");

function literal(type: VectorType, value: Numeric): string {
  if (!type.startsWith("f")) return `(${ELEMENTS[type]})${BigInt.asUintN(64, BigInt(value))}ULL`;
  if (Number.isNaN(value)) return '__builtin_nan("")';
  if (!Number.isFinite(value)) return `${value < 0 ? "-" : ""}__builtin_inf()`;
  return Object.is(value, -0) ? "-0.0" : Number(value).toExponential();
}

export function printC(program: Program, isa: Isa): string {
  const functions = program.flatMap((procedure) =>
    printProcedure(procedure, isa, procedure === program.at(-1)),
  );
  return [...prelude(isa.machine.vectorBytes), ...(isa.prelude ?? []), ...functions, ""].join("\n");
}

function printProcedure(procedure: Procedure, isa: Isa, isKernel: boolean): string[] {
  const { arity, registers, constants, body } = procedure;
  const declarations = ["word", ...Object.keys(ELEMENTS)].flatMap((type) => {
    const names = registers
      .slice(arity)
      .filter((register) => register.type === type)
      .map(name);
    return names.length > 0 ? [`  ${type} ${names.join(", ")};`] : [];
  });
  // Inlined, a procedure's loops would compete with the kernel's own for registers.
  const linkage = isKernel ? "" : "static __attribute__((noinline)) ";
  return [
    "",
    `${linkage}void ${procedure.name}(${list(arity, (index) => `word r${index}`)}) {`,
    ...declarations,
    ...new Printer(isa).block([...constants, ...body], "  "),
    ...(isKernel && isa.epilogue ? [`  ${isa.epilogue}`] : []),
    "}",
  ];
}

class Printer {
  constructor(private readonly isa: Isa) {}

  #lanes(type: Register["type"]): number {
    return this.isa.machine.vectorBytes / elementBytes(type);
  }

  block(block: Body, indent: string): string[] {
    const inner = `${indent}  `;
    return block.flatMap((instruction) => {
      const [condition] = instruction.args.map(name);
      if (instruction.op === "while") {
        const exit = `${inner}if (!${condition}) break;`;
        return [
          `${indent}for (;;) {`,
          ...this.block(instruction.head, inner),
          exit,
          ...this.block(instruction.body, inner),
          `${indent}}`,
        ];
      }
      if (instruction.op !== "if") return [indent + this.#statement(instruction)];
      const test = instruction.unlikely ? `__builtin_expect(${condition}, 0)` : condition;
      const otherwise =
        instruction.otherwise.length > 0
          ? [`${indent}} else {`, ...this.block(instruction.otherwise, inner)]
          : [];
      return [`${indent}if (${test}) {`, ...this.block(instruction.body, inner), ...otherwise, `${indent}}`];
    });
  }

  #statement(instruction: Instruction): string {
    const { isa } = this;
    const [a, b, c] = instruction.args.map(name);
    const to = instruction.result ? name(instruction.result) : "";
    const type = instruction.result?.type as VectorType;
    const lanewise = (item: (lane: number) => string): string =>
      `${to} = (${type}){${list(this.#lanes(type), item)}};`;

    switch (instruction.op) {
      case "fma":
        return isa.fma?.(to, type, a, b, c) as string;
      case "roundToFloat16":
        return isa.roundToFloat16?.(to, a) as string;
      case "sqrt":
        return (
          isa.sqrt?.(to, type, a) ??
          lanewise((lane) => `__builtin_sqrt${type === "f32" ? "f" : ""}(${a}[${lane}])`)
        );
      case "pmin":
      case "pmax":
      case "min":
      case "max": {
        const op = instruction.op.endsWith("min") ? "min" : "max";
        return (
          (op === instruction.op ? isa.extreme : isa.floatExtreme)?.(to, op, type, a, b) ??
          `${to} = ${blend(type, `(${maskOf(type)})(${a} ${op === "min" ? "<" : ">"} ${b})`, a, b)};`
        );
      }
      case "select":
        if (instruction.result?.type === "word") return `${to} = ${a} ? ${b} : ${c};`;
        return isa.select?.(to, a, b, c) ?? `${to} = ${blend(type, a, b, c)};`;
      case "any":
        return (
          isa.any?.(to, a) ??
          `${to} = ${list(this.#lanes("i64"), (lane) => `((i64)${a})[${lane}]`).replaceAll(",", " |")};`
        );
      case "convert":
        return this.#convert(to, type, a, (instruction.args[0] as Register).type as VectorType);
      case "constant":
        return lanewise((lane) => literal(type, instruction.lanes[lane]));
      case "loadSplat":
        return `{ ${ELEMENTS[type]} x; __builtin_memcpy(&x, (void *)(${a} + ${instruction.offset}), sizeof x); ${lanewise(() => "x")} }`;
      case "load":
        return this.#load(to, type, `${a} + ${instruction.offset}`, instruction.narrow);
      case "store":
        return this.#store(
          `${a} + ${instruction.offset}`,
          instruction.args[1] as Register,
          instruction.narrow,
        );
      case "stream":
      case "streamWhole":
        return this.#pieces(
          `${a} + ${instruction.offset}`,
          PIECE_BYTES,
          (place, piece) => isa.stream?.(place, b, piece) as string,
        );
      case "loadPieces":
        return this.#pieces(
          a,
          b,
          (place, piece) => isa.loadPiece?.(to, place, piece) ?? `((piece *)&${to})[${piece}] = ${place};`,
        );
      case "storePieces":
        return this.#pieces(
          a,
          b,
          (place, piece) => isa.storePiece?.(place, c, piece) ?? `${place} = ((piece *)&${c})[${piece}];`,
        );
      case "storeFirst":
        return `*(${ELEMENTS[(instruction.args[1] as Register).type as VectorType]} *)(${a} + ${instruction.offset}) = ${b}[0];`;
      case "storeUnsigned":
        return `*(${UNSIGNED[instruction.bytes]} *)(${a} + ${instruction.offset}) = ${b};`;
      case "storeWord":
        return `*(word *)(${a} + ${instruction.offset}) = ${b};`;
      case "call":
        return `${instruction.callee.name}(${instruction.args.map(name).join(", ")});`;
      case "prefetch":
        return `__builtin_prefetch((void *)(${a} + ${instruction.offset}), 0, ${instruction.soon ? 3 : 2});`;
      case "copy":
        return `__builtin_memcpy((void *)${a}, (void *)${b}, ${instruction.bytes});`;
      case "atomicStore":
        return `__atomic_store_n((unsigned *)${a}, ${b}, __ATOMIC_RELEASE);`;
      case "pause":
        return "sched_yield();";
      default:
        return `${to} = ${expression(instruction, a, b)};`;
    }
  }

  #convert(to: string, type: VectorType, x: string, from: VectorType): string {
    const own = this.isa.convert?.(to, type, x, from);
    if (own) return own;
    const half = this.#lanes("i64");
    if (elementBytes(from) === elementBytes(type)) return `${to} = CONVERT(${x}, ${type});`;
    if (elementBytes(type) === 8)
      return `${to} = CONVERT(((${from}_half){${list(half, (lane) => `${x}[${lane}]`)}}), ${type});`;
    return `{ ${type}_half x = CONVERT(${x}, ${type}_half); ${to} = (${type}){${list(half, (lane) => `x[${lane}]`)}}; }`;
  }

  #load(to: string, type: VectorType, address: string, narrow?: Narrow): string {
    const place = `*(${narrow ?? type}_mem *)(${address})`;
    if (!narrow) return `${to} = ${place};`;
    return this.isa.loadNarrow?.(to, narrow, place) ?? `${to} = CONVERT(${place}, ${type});`;
  }

  #store(address: string, vector: Register, narrow?: Narrow): string {
    const [place, x] = [`*(${narrow ?? vector.type}_mem *)(${address})`, name(vector)];
    if (!narrow) return `${place} = ${x};`;
    return this.isa.storeNarrow?.(place, narrow, x) ?? `${place} = CONVERT(${x}, ${narrow}_mem);`;
  }

  #pieces(
    address: string,
    stride: string | number,
    statement: (place: string, piece: number) => string,
  ): string {
    return Array.from({ length: this.isa.machine.vectorBytes / PIECE_BYTES }, (_, piece) =>
      statement(`*(piece_mem *)(${address} + ${piece} * ${stride})`, piece),
    ).join(" ");
  }
}

function blend(type: string, mask: string, ifTrue: string, ifFalse: string): string {
  const bits = maskOf(type);
  return `(${type})(((${bits})${ifTrue} & ${mask}) | ((${bits})${ifFalse} & ~${mask}))`;
}

function expression(instruction: Instruction, a: string, b: string): string {
  const type = instruction.result?.type as Register["type"];
  switch (instruction.op) {
    case "move":
      return a;
    case "bitcast":
      return `(${type})${a}`;
    case "not":
      return `~${a}`;
    case "shl":
    case "shr":
      return `${a} ${instruction.op === "shl" ? "<<" : ">>"} ${instruction.by}`;
    case "shiftRight":
      return `${a} >> (${type === "word" ? type : ELEMENTS[type]})${b}`;
    case "shuffle":
      return `SHUFFLE(${maskOf(type)}, ${a}, ${b}, ${instruction.lanes.join(", ")})`;
    case "splat":
      return `(i32){0} + (int)${a}`;
    case "loadParameter":
      return `(long long)*(double *)(${a} + ${instruction.offset})`;
    case "loadWord":
      return `*(word *)(${a} + ${instruction.offset})`;
    case "loadUnsigned":
      return `*(${UNSIGNED[instruction.bytes]} *)(${a} + ${instruction.offset})`;
    case "atomicLoad":
      return `__atomic_load_n((unsigned *)${a}, __ATOMIC_ACQUIRE)`;
    case "atomicIncrement":
      return `__atomic_fetch_add((unsigned *)${a}, 1, __ATOMIC_ACQ_REL)`;
    default:
      return `(${type})(${a} ${OPERATORS[instruction.op]} ${b})`;
  }
}
