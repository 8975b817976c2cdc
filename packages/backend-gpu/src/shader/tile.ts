// A task's loop over its tiles. Each lane has a few items of a tile, and issues all their loads before it uses any,
// since a GPU reaches its bandwidth only with several loads in flight for each invocation.
import type { Access, MachineType } from "@opfuse/codegen/internal";
import { inMemory, type MemoryAccess } from "../schedule/space.js";
import { VEC4 } from "../schedule/tiling.js";
import type { Block, FixedArray, Item, Local, Statement, Value } from "./ir.js";
import { loadedType, type Memory } from "./memory.js";
import type { Load, Scope } from "./scope.js";
import { nameOf, type Symbols } from "./symbols.js";
import { add, and, assign, define, itemOf, loop, lt, mul, when } from "./syntax.js";
import type { Position, Task } from "./task.js";

export interface TileShape {
  /** For each lane. */
  readonly items: number;
  /** Whether a lane's items are neighbours. Otherwise neighbouring elements go to neighbouring lanes. */
  readonly blocked: boolean;
  /** How many positions the task has along its axis. */
  readonly end: Value;
  /** The task's step along its outer axis. */
  readonly outer: Value | undefined;
}

export class Tile {
  readonly #registers: FixedArray[] = [];
  readonly #reads = new Map<MemoryAccess, FixedArray>();
  readonly #vec4Writes = new Map<MemoryAccess, FixedArray>();
  /** The current item, and how far along the task it and the lane's first item are. */
  readonly #item: Local;
  readonly #at: Local;
  readonly #first: Local;
  readonly #position: Position;

  constructor(
    private readonly symbols: Symbols,
    private readonly task: Task,
    private readonly memory: Memory,
    private readonly shape: TileShape,
  ) {
    [this.#item, this.#at, this.#first] = ["item", "at", "first"].map((hint) => symbols.local(hint));
    this.#position = { along: this.#at, outer: shape.outer };
  }

  /** A register for each item, which lasts for the tile. This gives the current item's. */
  register(hint: string, type: MachineType): Item {
    const array = this.symbols.array(hint, type, this.shape.items);
    this.#registers.push(array);
    return itemOf(array, this.#item);
  }

  load(expr: Load, args: readonly Value[], scope: Scope): Value {
    if (expr.op === "read" && inMemory(expr.access)) return this.#staged(this.#reads, expr.access);
    return this.memory.load(expr, args, scope, this.#position);
  }

  store(access: Access, value: Value): Statement {
    if (inMemory(access) && this.memory.vec4.has(access.key))
      return assign(this.#staged(this.#vec4Writes, access), value);
    return this.memory.store(access, value, this.#position);
  }

  forEachItem(body: Block): Statement {
    const { items, blocked, end } = this.shape;
    const offset = blocked ? this.#item : mul(this.#item, this.symbols.ofDispatch("lanes"));
    // A task of vec4s ends on a whole one, which spares three tests in four.
    const tested = this.memory.vec4.size > 0 ? add(this.#first, and(this.#item, items - VEC4)) : this.#at;
    return loop(this.#item, items, 1, [
      define(this.#at, add(this.#first, offset)),
      when(lt(tested, end), body),
    ]);
  }

  /** Every lane goes over the same number of tiles, so `body` may hold barriers. */
  forEachTile(body: Block): Statement {
    const { symbols, memory } = this;
    const { items, blocked } = this.shape;
    const isVec4 = ([{ key }]: [MemoryAccess, FixedArray]): boolean => memory.vec4.has(key);
    const singleLoads = [...this.#reads]
      .filter((read) => !isVec4(read))
      .map(([access, array]) => assign(itemOf(array, this.#item), memory.read(access, this.#position)));
    const tile = symbols.local("tile");
    return loop(tile, symbols.ofDispatch("taskLength"), mul(symbols.ofDispatch("lanes"), items), [
      define(this.#first, add(tile, blocked ? mul(this.task.lane, items) : this.task.lane)),
      ...this.#registers.map((array): Statement => ({ op: "registers", array })),
      ...this.#moveVec4s("loadVec4", [...this.#reads].filter(isVec4)),
      ...(singleLoads.length > 0 ? [this.forEachItem(singleLoads)] : []),
      ...body,
      ...this.#moveVec4s("storeVec4", [...this.#vec4Writes]),
    ]);
  }

  #staged(arrays: Map<MemoryAccess, FixedArray>, access: MemoryAccess): Item {
    const array =
      arrays.get(access) ?? this.register(`${nameOf(access)}_items`, loadedType(access.dtype)).array;
    arrays.set(access, array);
    return itemOf(array, this.#item);
  }

  #moveVec4s(op: "loadVec4" | "storeVec4", moved: readonly [MemoryAccess, FixedArray][]): Block {
    const { items, end, outer } = this.shape;
    return Array.from({ length: moved.length > 0 ? items / VEC4 : 0 }, (_, n) => {
      const along = add(this.#first, n * VEC4);
      const moves = moved.map(([access, array]) => {
        const four = Array.from({ length: VEC4 }, (_, k) => itemOf(array, n * VEC4 + k));
        return this.memory.moveVec4(op, access, four, { along, outer });
      });
      return when(lt(along, end), moves);
    });
  }
}
