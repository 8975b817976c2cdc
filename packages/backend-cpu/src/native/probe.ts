// A program with every instruction at every type that it takes. It is built and loaded, but never run: a compiler that
// takes it can be expected to take any kernel for the same machine.
import {
  Code,
  elementBytes,
  type Machine,
  type Narrow,
  type Operation,
  type Program,
  type Register,
  type VectorType,
} from "../schedule/code.js";

type Type = Register["type"];
type Op = Operation["op"];

const FLOATS: readonly VectorType[] = ["f32", "f64"];
const MASKS: readonly VectorType[] = ["i32", "i64"];
const INTEGERS: readonly VectorType[] = [...MASKS, "u32", "u64"];
const VECTORS = [...FLOATS, ...INTEGERS];
const WORD: readonly Type[] = ["word"];
const NARROWS: Readonly<Record<Narrow, VectorType>> = {
  int8: "i32",
  uint8: "u32",
  int16: "i32",
  uint16: "u32",
  float16: "f32",
};

const maskOf = (type: VectorType): VectorType => (elementBytes(type) === 8 ? "i64" : "i32");

/** Every operand comes from a place of its own in memory, and every result goes to one, so nothing is optimised away. */
class Probe {
  readonly code = new Code();
  #places = 0;

  constructor(readonly machine: Machine) {}

  place(): number {
    return this.machine.vectorBytes * this.#places++;
  }

  lanes(type: VectorType): number[] {
    return Array.from({ length: this.machine.vectorBytes / elementBytes(type) }, (_, lane) => lane);
  }

  narrows(): [Narrow, VectorType][] {
    const all = Object.entries(NARROWS) as [Narrow, VectorType][];
    return all.filter(([narrow]) => narrow !== "float16" || this.machine.float16);
  }

  input(type: Type): Register {
    const op = type === "word" ? "loadParameter" : "load";
    return this.code.value(type, { op, offset: this.place() }, this.code.block);
  }

  output(value: Register): void {
    const { code } = this;
    if (value.type === "word") code.effect({ op: "atomicStore" }, code.scratch, value);
    else code.effect({ op: "store", offset: this.place() }, code.scratch, value);
  }

  value(type: Type, operation: Operation, ...operands: Type[]): void {
    this.output(this.code.value(type, operation, ...operands.map((operand) => this.input(operand))));
  }

  effect(operation: Operation, ...operands: Type[]): void {
    this.code.effect(operation, ...operands.map((operand) => this.input(operand)));
  }
}

/** Emits an instruction in each of its forms. */
type Use<Name extends Op> = (probe: Probe, op: Name) => void;
/** The instructions that have no immediates. */
type PlainOp = { [Name in Op]: { op: Name } extends Operation ? Name : never }[Op];

/** The operands and the result have one type. */
const uniform =
  (arity: number, types: readonly Type[], needs?: "fma" | "float16"): Use<PlainOp> =>
  (probe, op) => {
    if (needs && !probe.machine[needs]) return;
    for (const type of types) probe.value(type, { op } as Operation, ...new Array<Type>(arity).fill(type));
  };

const comparison =
  (ofWords: boolean): Use<PlainOp> =>
  (probe, op) => {
    if (ofWords) uniform(2, WORD)(probe, op);
    for (const type of VECTORS) probe.value(maskOf(type), { op } as Operation, type, type);
  };

const shift: Use<"shl" | "shr"> = (probe, op) => {
  for (const type of INTEGERS) probe.value(type, { op, by: 3 }, type);
};

const USES: { readonly [Name in Op]: Use<Name> } = {
  add: uniform(2, [...WORD, ...VECTORS]),
  sub: uniform(2, [...WORD, ...VECTORS]),
  mul: uniform(2, [...WORD, ...VECTORS]),
  div: uniform(2, [...WORD, ...FLOATS]),
  rem: uniform(2, WORD),
  and: uniform(2, [...WORD, ...INTEGERS]),
  or: uniform(2, [...WORD, ...INTEGERS]),
  xor: uniform(2, INTEGERS),
  not: uniform(1, INTEGERS),
  sqrt: uniform(1, FLOATS),
  pmin: uniform(2, FLOATS),
  pmax: uniform(2, FLOATS),
  min: uniform(2, ["i32", "u32"]),
  max: uniform(2, ["i32", "u32"]),
  fma: uniform(3, FLOATS, "fma"),
  roundToFloat16: uniform(1, ["f32"], "float16"),
  move: uniform(1, [...WORD, ...VECTORS]),
  ne: uniform(2, WORD),
  eq: comparison(true),
  lt: comparison(true),
  le: comparison(false),
  shl: shift,
  shr: shift,
  shiftLeft: uniform(2, WORD),
  shiftRight(probe, op) {
    for (const type of ["word", "u32", "u64"] as const) probe.value(type, { op }, type, "word");
  },
  select(probe, op) {
    uniform(3, WORD)(probe, op);
    for (const type of VECTORS) probe.value(type, { op }, maskOf(type), type, type);
  },
  bitcast(probe, op) {
    for (const type of VECTORS) probe.value(type, { op }, "u32");
  },
  convert(probe, op) {
    for (const from of VECTORS) for (const to of VECTORS) if (to !== from) probe.value(to, { op }, from);
  },
  constant(probe) {
    for (const type of VECTORS) {
      const values = FLOATS.includes(type) ? [Number.NaN, -Infinity, -0, 0.1] : [-1, 1];
      const lanes = probe.lanes(type).map((lane) => values[lane % values.length]);
      probe.output(probe.code.constant(type, lanes));
    }
  },
  shuffle(probe, op) {
    for (const type of VECTORS)
      probe.value(type, { op, lanes: probe.lanes(type).map((lane) => 2 * lane) }, type, type);
  },
  splat: (probe, op) => probe.value("i32", { op }, "word"),
  any(probe, op) {
    for (const type of MASKS) probe.value("word", { op }, type);
  },
  load(probe, op) {
    for (const [narrow, type] of probe.narrows()) probe.value(type, { op, offset: 0, narrow }, "word");
  },
  loadSplat(probe, op) {
    for (const type of VECTORS) probe.value(type, { op, offset: 0 }, "word");
  },
  loadParameter: (probe, op) => probe.value("word", { op, offset: 0 }, "word"),
  store(probe, op) {
    for (const [narrow, type] of probe.narrows()) probe.effect({ op, offset: 0, narrow }, "word", type);
  },
  stream(probe, op) {
    if (probe.machine.streams) for (const type of VECTORS) probe.effect({ op, offset: 0 }, "word", type);
  },
  streamWhole(probe, op) {
    if (probe.machine.streams) for (const type of FLOATS) probe.effect({ op, offset: 0 }, "word", type);
  },
  loadPieces(probe, op) {
    for (const type of FLOATS) probe.value(type, { op }, "word", "word");
  },
  storePieces(probe, op) {
    for (const type of FLOATS) probe.effect({ op }, "word", "word", type);
  },
  loadWord: (probe, op) => probe.value("word", { op, offset: 0 }, "word"),
  storeWord: (probe, op) => probe.effect({ op, offset: 0 }, "word", "word"),
  call: (probe) => probe.code.call(new Code("callee", 1).finish(), probe.input("word")),
  prefetch: (probe, op) => probe.effect({ op, offset: 0, soon: false }, "word"),
  copy(probe, op) {
    for (const bytes of [1, 2, 4, 8, 16]) probe.effect({ op, bytes }, "word", "word");
  },
  storeFirst(probe, op) {
    for (const type of VECTORS) probe.effect({ op, offset: 0 }, "word", type);
  },
  loadUnsigned(probe, op) {
    for (const bytes of [1, 2, 4] as const) probe.value("word", { op, offset: 0, bytes }, "word");
  },
  storeUnsigned(probe, op) {
    for (const bytes of [1, 2, 4] as const) probe.effect({ op, offset: 0, bytes }, "word", "word");
  },
  atomicLoad: uniform(1, WORD),
  atomicIncrement: uniform(1, WORD),
  atomicStore: (probe, op) => probe.effect({ op }, "word", "word"),
  pause: (probe, op) => probe.effect({ op }, "word"),
  if(probe) {
    const body = (): void => probe.output(probe.input("f32"));
    probe.code.when(probe.input("word"), body, body);
    probe.code.seldom(probe.input("word"), body);
  },
  while: (probe) => probe.code.count(probe.input("word"), 1, (index) => probe.output(index)),
};

export function probeFor(machine: Machine): Program {
  const probe = new Probe(machine);
  const use = <Name extends Op>(op: Name): void => USES[op](probe, op);
  for (const op of Object.keys(USES) as Op[]) use(op);
  return probe.code.finish();
}
