// A shader's loads and stores, and the bindings and parameters that they turn out to need.
import { type Access, type Expr, isWideType, type MachineType } from "@opfuse/codegen/internal";
import { bytesPerElement, isSigned } from "@opfuse/core/internal";
import { scratchLevel } from "../scratch.js";
import { inMemory, type MemoryAccess } from "../space.js";
import { QUAD } from "../tiling.js";
import { loadedType, quadType } from "./quads.js";
import { TYPES } from "./scope.js";

/** Bindings 0 and 1. The accesses' buffers follow. */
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

const widthOf = ({ dtype }: MemoryAccess): number => 8 * bytesPerElement(dtype);

export const isPacked = (access: Access): boolean => inMemory(access) && widthOf(access) < 32;

function bufferName(access: MemoryAccess): string {
  const level = scratchLevel(access);
  if (level !== undefined) return `scratch${level}`;
  return `${access.kind === "output" ? "output" : "input"}${access.operand}`;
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

function reader(access: MemoryAccess): string {
  const [buffer, width] = [bufferName(access), widthOf(access)];
  const top = `${buffer}[at >> ${Math.log2(32 / width)}u] << (${32 - width}u - ((at * ${width}u) & 31u))`;
  const value = isSigned(access.dtype)
    ? `bitcast<i32>(${top}) >> ${32 - width}u`
    : `i32((${top}) >> ${32 - width}u)`;
  return `fn load_${buffer}(at: u32) -> i32 { return ${value}; }`;
}

export const scalarWords = (index: number): string[] => [`scalar${index}_low`, `scalar${index}_high`];

export class Memory {
  /** By their names in the shader. */
  readonly accesses = new Map<string, Access>();

  constructor(
    /** The keys of the accesses that move in quads. */
    readonly quads: ReadonlySet<string>,
    /** The key of a gather that may see only a page of its source in each dispatch. */
    private readonly pagedGather: string | undefined,
  ) {}

  inQuads({ key }: Access): boolean {
    return this.quads.has(key);
  }

  nameOf(access: Access): string {
    const name = access.key.replaceAll(" ", "_");
    if (!this.accesses.has(name)) this.accesses.set(name, access);
    return name;
  }

  /** `position` counts from the start of the team's stretch. */
  load(expr: Expr, [index]: readonly string[], position: string): string {
    if (expr.op === "scalar") return scalar(expr.index, expr.type);
    const { access } = expr as Expr & { access: Access };
    if (!inMemory(access)) return `bitcast<i32>(${this.#address(access, position)})`;
    if (expr.op !== "gather") return this.read(access, position);
    const name = this.nameOf(access);
    const checked = `checked(${isWideType(expr.args[0].type) ? index : `i32_to_u64(${index})`}, p.${name}_size)`;
    const picked =
      access.key === this.pagedGather ? `on_page(${checked}, p.page_start, p.page_size)` : checked;
    return this.read(access, position, ` + ${picked} * p.${name}_stride`);
  }

  read(access: MemoryAccess, position: string, further = ""): string {
    const at = this.#address(access, position) + further;
    return isPacked(access) ? `load_${bufferName(access)}(${at})` : `${bufferName(access)}[${at}]`;
  }

  /** The place of the quad that starts at `position`. */
  quad(access: MemoryAccess, position: string): string {
    return `${bufferName(access)}[(at_${this.nameOf(access)} + ${position}) / ${QUAD}u]`;
  }

  store(access: Access, value: string, position: string): string {
    const [buffer, at] = [bufferName(access as MemoryAccess), this.#address(access, position)];
    const statement = isPacked(access) ? `store_${buffer}(${at}, ${value});` : `${buffer}[${at}] = ${value};`;
    return this.pagedGather ? `if (!missed) { ${statement} }` : statement;
  }

  /** The accesses of each buffer. */
  bindings(): MemoryAccess[][] {
    const accesses = [...this.accesses.values()].filter(inMemory);
    return [...new Set(accesses.map(bufferName))].map((name) =>
      accesses.filter((access) => bufferName(access) === name),
    );
  }

  get gathers(): boolean {
    return [...this.accesses.values()].some(({ kind }) => kind === "gathered");
  }

  /** What each thread must do last. */
  flushes(): string[] {
    const packed = this.bindings().filter(
      ([access]) => access.kind === "output" && this.#sharesWords(access),
    );
    return packed.map(([access]) => `flush_${bufferName(access)}();`);
  }

  declarations(): string[] {
    const buffers = this.bindings().flatMap(([access], index) => {
      const [name, writes] = [bufferName(access), access.kind === "output"];
      const word = writes ? "atomic<u32>" : "u32";
      const single = isPacked(access) ? word : loadedType(access.dtype);
      const type = this.inQuads(access) ? quadType(access.dtype) : single;
      const accessor = writes ? packedWriter(name, widthOf(access)) : reader(access);
      return [
        `@group(0) @binding(${FIRST_BINDING + index}) var<storage, ${writes ? "read_write" : "read"}> ${name}: array<${type}>;`,
        ...(this.#sharesWords(access) ? [accessor] : []),
      ];
    });
    return [...buffers, ...(this.gathers ? [CHECK_INDEX] : []), ...(this.pagedGather ? [ON_PAGE] : [])];
  }

  #sharesWords(access: Access): boolean {
    return isPacked(access) && !this.inQuads(access);
  }

  #address(access: Access, position: string): string {
    const name = this.nameOf(access);
    return position === "0" ? `at_${name}` : `at_${name} + ${position} * p.${name}_step`;
  }
}

const ON_PAGE = `var<private> missed: bool;
fn on_page(index: u32, start: u32, size: u32) -> u32 {
  missed = index - start >= size;
  return select(index, start, missed);
}`;

function scalar(index: number, type: MachineType): string {
  const [low, high] = scalarWords(index).map((word) => `p.${word}`);
  return isWideType(type) ? `vec2u(${low}, ${high})` : `bitcast<${TYPES[type]}>(${low})`;
}
