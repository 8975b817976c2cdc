// Lays vector code out in a core's on-chip buffer, and prints it as an Ascend C kernel. The cores take tiles in turn.
import { ENTRY } from "../cann/binaries.js";
import type { VectorUnit } from "../products.js";
import { type Instruction, KEEP_SUBNORMALS, type Register } from "./emitter.js";
import type { VectorCode } from "./vector.js";

/** Its parameters are the inputs' and outputs' addresses, the scalars' float32 bits, and the element count. */
export interface VectorKernel {
  readonly source: string;
  /** In elements. */
  readonly tile: number;
  readonly unit: VectorUnit;
}

/** Each buffer of the input queues takes one of this many hardware events, and likewise for the outputs. */
export const QUEUE_EVENTS = 8;
const ALIGNMENT = 32;
/** Compare works on whole repeats of 256 bytes, and skips a remainder without a word. */
const COMPARE_LANES = 64;

const ELEMENTS: Readonly<Record<Register["type"], { readonly type: string; readonly bytes: number }>> = {
  float32: { type: "float", bytes: 4 },
  float16: { type: "half", bytes: 2 },
  bfloat16: { type: "bfloat16_t", bytes: 2 },
  bool: { type: "uint8_t", bytes: 1 },
  mask: { type: "uint8_t", bytes: 1 / 8 },
};

interface LocalTensor {
  readonly name: string;
  readonly type: string;
  /** For each element of a tile. */
  readonly bytes: number;
  /** Two where the copies in and out overlap the computing. */
  readonly buffers: number;
}

interface BufferLayout {
  readonly inputs: readonly LocalTensor[];
  readonly outputs: readonly LocalTensor[];
  readonly work: readonly LocalTensor[];
  readonly locals: ReadonlyMap<Register | string, LocalTensor>;
}

function layOut(code: VectorCode): BufferLayout {
  const locals = new Map<Register | string, LocalTensor>();
  const queues = (prefix: string, registers: readonly Register[]): LocalTensor[] =>
    registers.map((register, index) => {
      const buffers = 2 * registers.length <= QUEUE_EVENTS ? 2 : 1;
      const local = { name: `${prefix}${index}`, ...ELEMENTS[register.type], buffers };
      locals.set(register, local);
      return local;
    });
  const [inputs, outputs] = [queues("in", code.inputs), queues("out", code.outputs)];

  const lastReads = new Map(
    code.instructions.flatMap(({ args }, at) => args.map((arg) => [arg, at] as const)),
  );
  const holders = new Map<LocalTensor, Register>();
  for (const [at, { result }] of code.instructions.entries()) {
    if (locals.has(result)) continue;
    const spent = [...holders].find(
      ([, held]) => held.type === result.type && (lastReads.get(held) ?? 0) < at,
    );
    const local = spent?.[0] ?? { name: `work${holders.size}`, ...ELEMENTS[result.type], buffers: 1 };
    holders.set(local, result);
    locals.set(result, local);
  }
  return { inputs, outputs, work: [...holders.keys()], locals };
}

/** The limit on a group's operands bounds its live values too, far below the 64 buffers that a kernel may have. */
export function printKernel(code: VectorCode, unit: VectorUnit, wantedTile = Infinity): VectorKernel {
  const layout = layOut(code);
  const all = [...layout.inputs, ...layout.outputs, ...layout.work];
  const buffers = all.reduce((count, local) => count + local.buffers, 0);
  const bytesPerElement = all.reduce((bytes, local) => bytes + local.buffers * local.bytes, 0);
  const room = (unit.bufferBytes - buffers * ALIGNMENT) / bytesPerElement;
  const tile =
    COMPARE_LANES * Math.min(Math.floor(room / COMPARE_LANES), Math.ceil(wantedTile / COMPARE_LANES));
  return { source: print(code, layout, tile), tile, unit };
}

function print(
  { instructions, scalarCount }: VectorCode,
  { inputs, outputs, work, locals }: BufferLayout,
  tile: number,
): string {
  const scalars = Array.from({ length: scalarCount }, (_, index) => index);
  const parameters = [
    ...[...inputs, ...outputs].map(({ name }) => `GM_ADDR ${name}Address`),
    ...scalars.map((index) => `uint64_t bits${index}`),
    "uint64_t length",
  ];
  const declareQueue =
    (position: string) =>
    ({ name, type, bytes, buffers }: LocalTensor) => [
      `GlobalTensor<${type}> ${name}Global;`,
      `${name}Global.SetGlobalBuffer((__gm__ ${type} *)${name}Address, length);`,
      `TQue<TPosition::${position}, 1> ${name}Queue;`,
      `pipe.InitBuffer(${name}Queue, ${buffers}, ${tile * bytes});`,
    ];
  const setup = [
    "TPipe pipe;",
    ...inputs.flatMap(declareQueue("VECIN")),
    ...outputs.flatMap(declareQueue("VECOUT")),
    ...work.flatMap(({ name, type, bytes }) => [
      `TBuf<TPosition::VECCALC> ${name}Buffer;`,
      `pipe.InitBuffer(${name}Buffer, ${tile * bytes});`,
      `LocalTensor<${type}> ${name} = ${name}Buffer.Get<${type}>();`,
    ]),
    ...scalars.map(
      (index) => `union { uint32_t bits; float value; } scalar${index} = {(uint32_t)bits${index}};`,
    ),
  ];

  const allocate = ({ name, type }: LocalTensor): string =>
    `LocalTensor<${type}> ${name} = ${name}Queue.AllocTensor<${type}>();`;
  const pass = ({ name, type }: LocalTensor): string[] => [
    `${name}Queue.EnQue(${name});`,
    `${name} = ${name}Queue.DeQue<${type}>();`,
  ];
  const free = ({ name }: LocalTensor): string => `${name}Queue.FreeTensor(${name});`;
  const extent = ({ bytes }: LocalTensor): string => `DataCopyExtParams{1, count * ${bytes}, 0, 0, 0}`;
  const compute = ({ name, result, args }: Instruction): string[] => {
    const operands = [result, ...args].map((arg) => locals.get(arg)?.name ?? arg);
    const count =
      result.type === "mask"
        ? `(count + ${COMPARE_LANES - 1}) / ${COMPARE_LANES} * ${COMPARE_LANES}`
        : "count";
    // Queues order the copies, but nothing orders one vector instruction after another.
    return [`${name}(${operands.join(", ")}, ${count});`, "PipeBarrier<PIPE_V>();"];
  };
  const eachTile = [
    `const uint32_t count = length - start < ${tile} ? (uint32_t)(length - start) : ${tile};`,
    ...inputs.flatMap((local) => {
      const { name, type } = local;
      const padding = `DataCopyPadExtParams<${type}>{false, 0, 0, ${type}{}}`;
      return [
        allocate(local),
        `DataCopyPad(${name}, ${name}Global[start], ${extent(local)}, ${padding});`,
        ...pass(local),
      ];
    }),
    ...outputs.map(allocate),
    ...instructions.flatMap(compute),
    ...inputs.map(free),
    ...outputs.flatMap((local) => [
      ...pass(local),
      `DataCopyPad(${local.name}Global[start], ${local.name}, ${extent(local)});`,
      free(local),
    ]),
  ];

  return [
    '#include "kernel_operator.h"',
    "using namespace AscendC;",
    ...(instructions.some(({ name }) => name.includes(KEEP_SUBNORMALS))
      ? [`constexpr ExpConfig ${KEEP_SUBNORMALS} = {ExpAlgo::PRECISION_1ULP_FTZ_FALSE};`]
      : []),
    "",
    `extern "C" __global__ __vector__ void ${ENTRY}(${parameters.join(", ")}) {`,
    ...setup.map((line) => `  ${line}`),
    `  for (uint64_t start = GetBlockIdx() * ${tile}; start < length; start += GetBlockNum() * ${tile}) {`,
    ...eachTile.map((line) => `    ${line}`),
    "  }",
    "}",
    "",
  ].join("\n");
}
