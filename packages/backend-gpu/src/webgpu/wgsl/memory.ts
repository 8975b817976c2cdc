// A shader's loads and stores, and the bindings and parameters that they turn out to need.
import { type Expr, isWideLane, type Lane, type Stream } from "@opfuse/codegen/internal";
import { bytesPerElement, isSigned } from "@opfuse/core/internal";
import { scratchLevel } from "../scratch.js";
import { inMemory, type MemoryStream } from "../space.js";
import { QUAD } from "../tiling.js";
import { loadedType, quadType } from "./quads.js";
import { TYPES } from "./scope.js";

/** Bindings 0 and 1. The streams' buffers follow. */
export const PARAMETERS_BINDING = 0;
export const FAULT_BINDING = 1;
export const FIRST_BINDING = 2;

const CHECK_INDEX = `@group(0) @binding(${FAULT_BINDING}) var<storage, read_write> fault: array<atomic<u32>, 4>;
fn checked(index: vec2u, size: u32) -> u32 {
  if (index.y == 0u && index.x < size) { return index.x; }
  if (atomicExchange(&fault[0], 1u) == 0u) {
    atomicStore(&fault[1], size);
    atomicStore(&fault[2], index.x);
    atomicStore(&fault[3], index.y);
  }
  return 0u;
}`;

const widthOf = ({ dtype }: MemoryStream): number => 8 * bytesPerElement(dtype);

export const isPacked = (stream: Stream): boolean => inMemory(stream) && widthOf(stream) < 32;

function bufferName(stream: MemoryStream): string {
  const level = scratchLevel(stream);
  if (level !== undefined) return `scratch${level}`;
  return `${stream.kind === "output" ? "output" : "input"}${stream.operand}`;
}

/**
 * Threads may share a word of a narrow type. Each collects its own elements, and stores a word that it has filled;
 * in any other it changes only its own bits.
 */
function packedWriter(buffer: string, width: number): string {
  return `var<private> ${buffer}_word: u32;
var<private> ${buffer}_mask: u32;
var<private> ${buffer}_bits: u32;
fn flush_${buffer}() {
  if (${buffer}_mask == 0xffffffffu) {
    atomicStore(&${buffer}[${buffer}_word], ${buffer}_bits);
  } else if (${buffer}_mask != 0u) {
    atomicAnd(&${buffer}[${buffer}_word], ~${buffer}_mask);
    atomicOr(&${buffer}[${buffer}_word], ${buffer}_bits);
  }
  ${buffer}_mask = 0u;
  ${buffer}_bits = 0u;
}
fn store_${buffer}(at: u32, value: i32) {
  if (at >> ${Math.log2(32 / width)}u != ${buffer}_word) { flush_${buffer}(); }
  ${buffer}_word = at >> ${Math.log2(32 / width)}u;
  let shift = (at * ${width}u) & 31u;
  ${buffer}_mask |= ${2 ** width - 1}u << shift;
  ${buffer}_bits |= (bitcast<u32>(value) & ${2 ** width - 1}u) << shift;
}`;
}

function reader(stream: MemoryStream): string {
  const [buffer, width] = [bufferName(stream), widthOf(stream)];
  const top = `${buffer}[at >> ${Math.log2(32 / width)}u] << (${32 - width}u - ((at * ${width}u) & 31u))`;
  const value = isSigned(stream.dtype)
    ? `bitcast<i32>(${top}) >> ${32 - width}u`
    : `i32((${top}) >> ${32 - width}u)`;
  return `fn load_${buffer}(at: u32) -> i32 { return ${value}; }`;
}

export const scalarWords = (index: number): string[] => [`scalar${index}_low`, `scalar${index}_high`];

export class Memory {
  /** By their names in the shader. */
  readonly streams = new Map<string, Stream>();

  constructor(
    /** The keys of the streams that move in quads. */
    readonly quads: ReadonlySet<string>,
    /** The key of a gather that may see only a page of its source in each dispatch. */
    private readonly pagedGather: string | undefined,
  ) {}

  inQuads({ key }: Stream): boolean {
    return this.quads.has(key);
  }

  nameOf(stream: Stream): string {
    const name = stream.key.replaceAll(" ", "_");
    if (!this.streams.has(name)) this.streams.set(name, stream);
    return name;
  }

  /** `position` counts from the start of the team's stretch. */
  load(expr: Expr, [index]: readonly string[], position: string): string {
    if (expr.op === "scalar") return scalar(expr.index, expr.lane);
    const { stream } = expr as Expr & { stream: Stream };
    if (!inMemory(stream)) return `bitcast<i32>(${this.#address(stream, position)})`;
    if (expr.op !== "gather") return this.read(stream, position);
    const name = this.nameOf(stream);
    const checked = `checked(${isWideLane(expr.args[0].lane) ? index : `i32_to_u64(${index})`}, p.${name}_size)`;
    const picked =
      stream.key === this.pagedGather ? `on_page(${checked}, p.page_start, p.page_size)` : checked;
    return this.read(stream, position, ` + ${picked} * p.${name}_stride`);
  }

  read(stream: MemoryStream, position: string, further = ""): string {
    const at = this.#address(stream, position) + further;
    return isPacked(stream) ? `load_${bufferName(stream)}(${at})` : `${bufferName(stream)}[${at}]`;
  }

  /** The place of the quad that starts at `position`. */
  quad(stream: MemoryStream, position: string): string {
    return `${bufferName(stream)}[(at_${this.nameOf(stream)} + ${position}) / ${QUAD}u]`;
  }

  store(stream: Stream, value: string, position: string): string {
    const [buffer, at] = [bufferName(stream as MemoryStream), this.#address(stream, position)];
    const statement = isPacked(stream) ? `store_${buffer}(${at}, ${value});` : `${buffer}[${at}] = ${value};`;
    return this.pagedGather ? `if (!missed) { ${statement} }` : statement;
  }

  /** The streams of each buffer. */
  bindings(): MemoryStream[][] {
    const streams = [...this.streams.values()].filter(inMemory);
    return [...new Set(streams.map(bufferName))].map((name) =>
      streams.filter((stream) => bufferName(stream) === name),
    );
  }

  get gathers(): boolean {
    return [...this.streams.values()].some(({ kind }) => kind === "line");
  }

  /** What each thread must do last. */
  flushes(): string[] {
    const packed = this.bindings().filter(
      ([stream]) => stream.kind === "output" && this.#sharesWords(stream),
    );
    return packed.map(([stream]) => `flush_${bufferName(stream)}();`);
  }

  declarations(): string[] {
    const buffers = this.bindings().flatMap(([stream], index) => {
      const [name, writes] = [bufferName(stream), stream.kind === "output"];
      const word = writes ? "atomic<u32>" : "u32";
      const single = isPacked(stream) ? word : loadedType(stream.dtype);
      const type = this.inQuads(stream) ? quadType(stream.dtype) : single;
      const access = writes ? packedWriter(name, widthOf(stream)) : reader(stream);
      return [
        `@group(0) @binding(${FIRST_BINDING + index}) var<storage, ${writes ? "read_write" : "read"}> ${name}: array<${type}>;`,
        ...(this.#sharesWords(stream) ? [access] : []),
      ];
    });
    return [...buffers, ...(this.gathers ? [CHECK_INDEX] : []), ...(this.pagedGather ? [ON_PAGE] : [])];
  }

  #sharesWords(stream: Stream): boolean {
    return isPacked(stream) && !this.inQuads(stream);
  }

  #address(stream: Stream, position: string): string {
    const name = this.nameOf(stream);
    return position === "0" ? `at_${name}` : `at_${name} + ${position} * p.${name}_step`;
  }
}

const ON_PAGE = `var<private> missed: bool;
fn on_page(index: u32, start: u32, size: u32) -> u32 {
  missed = index - start >= size;
  return select(index, start, missed);
}`;

function scalar(index: number, lane: Lane): string {
  const [low, high] = scalarWords(index).map((word) => `p.${word}`);
  return isWideLane(lane) ? `vec2u(${low}, ${high})` : `bitcast<${TYPES[lane]}>(${low})`;
}
