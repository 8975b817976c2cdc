// A run is the few elements that a thread takes at a time. All its loads are issued before any is used, since a GPU
// reaches its bandwidth only with several loads in flight for each thread.
import type { Access, Expr } from "@opfuse/codegen/internal";
import { inMemory, type MemoryAccess } from "../space.js";
import { QUAD } from "../tiling.js";
import type { Memory } from "./memory.js";
import { joinQuad, loadedType, splitQuad } from "./quads.js";
import { block } from "./scope.js";

export class Run {
  /** Arrays with an item for each element of the run, and their item types. */
  readonly #arrays = new Map<string, string>();
  readonly #reads = new Set<MemoryAccess>();
  readonly #quadWrites = new Set<MemoryAccess>();

  /** Unless a run is `consecutive`, the members of a team take elements in turn. */
  constructor(
    private readonly memory: Memory,
    private readonly length: number,
    private readonly consecutive: boolean,
  ) {}

  /** The current element's item of an array that lasts for the run. */
  item(array: string, type: string): string {
    this.#arrays.set(array, type);
    return `${array}[k]`;
  }

  load(expr: Expr, args: readonly string[]): string {
    if (expr.op !== "read" || !inMemory(expr.access)) return this.memory.load(expr, args, "i");
    this.#reads.add(expr.access);
    return this.#itemOf(expr.access);
  }

  store(access: Access, value: string): string {
    if (!inMemory(access) || !this.memory.inQuads(access)) return this.memory.store(access, value, "i");
    this.#quadWrites.add(access);
    return `${this.#itemOf(access)} = ${value};`;
  }

  /** `lines` see `k`, the element's place in the run, and `i`, its place in the team's stretch. */
  forEachElement(lines: readonly string[]): string[] {
    // A stretch of quads ends on a whole one, which spares three tests in four.
    const inside = this.memory.quads.size > 0 ? `first + (k & ~${QUAD - 1}u) < end` : "i < end";
    return block(`for (var k = 0u; k < ${this.length}u; k++)`, [
      `let i = first + k${this.consecutive ? "" : " * p.members"};`,
      ...block(`if (${inside})`, lines),
    ]);
  }

  /** Every member makes the same number of turns, so `body` may hold barriers. */
  forEachRun(body: readonly string[]): string[] {
    const { memory } = this;
    const reads = [...this.#reads];
    const singleLoads = reads
      .filter((access) => !memory.inQuads(access))
      .map((access) => `${this.#itemOf(access)} = ${memory.read(access, "i")};`);
    const quadLoads = this.#forEachQuad(
      reads.filter((access) => memory.inQuads(access)),
      (access, quad, items) => {
        const name = `quad_${memory.nameOf(access)}`;
        const elements = splitQuad(access.dtype, name);
        return [`let ${name} = ${quad};`, ...items.map((item, n) => `${item} = ${elements[n]};`)];
      },
    );
    const quadStores = this.#forEachQuad([...this.#quadWrites], ({ dtype }, quad, items) => [
      `${quad} = ${joinQuad(dtype, items)};`,
    ]);
    return block(`for (var tile = 0u; tile < p.span; tile += p.members * ${this.length}u)`, [
      `let first = tile + member${this.consecutive ? ` * ${this.length}u` : ""};`,
      ...[...this.#arrays].map(([name, type]) => `var ${name}: array<${type}, ${this.length}>;`),
      ...quadLoads,
      ...(singleLoads.length > 0 ? this.forEachElement(singleLoads) : []),
      ...body,
      ...quadStores,
    ]);
  }

  #arrayOf(access: MemoryAccess): string {
    return `run_${this.memory.nameOf(access)}`;
  }

  #itemOf(access: MemoryAccess): string {
    return this.item(this.#arrayOf(access), loadedType(access.dtype));
  }

  #forEachQuad(
    accesses: readonly MemoryAccess[],
    move: (access: MemoryAccess, quad: string, items: string[]) => string[],
  ): string[] {
    if (accesses.length === 0) return [];
    const starts = Array.from({ length: this.length / QUAD }, (_, quad) => quad * QUAD);
    return starts.flatMap((start) =>
      block(
        `if (first + ${start}u < end)`,
        accesses.flatMap((access) =>
          move(
            access,
            this.memory.quad(access, `first + ${start}u`),
            Array.from({ length: QUAD }, (_, n) => `${this.#arrayOf(access)}[${start + n}]`),
          ),
        ),
      ),
    );
  }
}
