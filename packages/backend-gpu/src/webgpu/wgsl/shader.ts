// One pass as a compute shader. Sizes, strides and numbers all arrive in the uniform `p`.
import { type Access, type Expr, reachable } from "@opfuse/codegen/internal";
import type { Program } from "../passes.js";
import type { MemoryAccess } from "../space.js";
import { QUAD, RUN, WORKGROUP } from "../tiling.js";
import { NamedFold } from "./folds.js";
import { libraryFor } from "./library.js";
import { isPacked, Memory, PARAMETERS_BINDING, scalarWords } from "./memory.js";
import { Run } from "./run.js";
import { block, Scope, type Surroundings, TYPES } from "./scope.js";

/** The keys of two accesses that say where a team is: along its line, and along the axis of its turns. */
export const POSITION = "position";
export const ROW = "row";

export interface Variant {
  /** How many axes a team's number is taken apart into. */
  readonly rank: number;
  /** Whether teams have several members that must join their states. */
  readonly shares: boolean;
  /** The keys of the accesses that move in quads. */
  readonly quads: ReadonlySet<string>;
  readonly scalars: number;
}

export interface Shader {
  readonly source: string;
  readonly rank: number;
  /** The fields of `p`, each a u32. Two for each scalar come first. */
  readonly parameters: readonly string[];
  readonly accesses: ReadonlyMap<string, Access>;
  readonly bindings: readonly (readonly MemoryAccess[])[];
  readonly gathers: boolean;
  /** The key of a gather whose source can be covered a page at a time, each dispatch storing what it finds. */
  readonly pagedGather: string | undefined;
}

export const writeShader = (program: Program, variant: Variant): Shader =>
  new ShaderWriter(program, variant).write();

function loneGather({ scans, reductions, stores, finalStores }: Program): string | undefined {
  if (scans.length + reductions.length + finalStores.length > 0) return undefined;
  const gathers = [...reachable(stores.map(({ value }) => value))].flatMap((expr) =>
    expr.op === "gather" ? [expr.access.key] : [],
  );
  return gathers.length === 1 ? gathers[0] : undefined;
}

class ShaderWriter {
  readonly #scans: NamedFold[];
  readonly #reductions: NamedFold[];
  readonly #pagedGather: string | undefined;
  readonly #memory: Memory;
  #names = 0;

  constructor(
    private readonly program: Program,
    private readonly variant: Variant,
  ) {
    this.#scans = program.scans.map((fold, n) => new NamedFold(`scan${n}`, fold));
    this.#reductions = program.reductions.map((fold, n) => new NamedFold(`reduction${n}`, fold));
    this.#pagedGather = loneGather(program);
    this.#memory = new Memory(variant.quads, this.#pagedGather);
  }

  write(): Shader {
    const [memory, { rank, shares, scalars }] = [this.#memory, this.variant];
    const main = this.#main();
    const folds = [...this.#scans, ...this.#reductions].flatMap((fold) => [
      ...fold.declarations(() => this.#scope()),
      ...(shares ? [fold.sharing()] : []),
    ]);
    const code = [...memory.declarations(), ...folds, ...main].join("\n");
    const numbers = Array.from({ length: scalars }, (_, index) => scalarWords(index)).flat();
    const parameters = [...new Set([...numbers, ...(code.match(/(?<=\bp\.)\w+/g) ?? [])])];
    const source = [
      `struct Parameters { ${parameters.map((name) => `${name}: u32`).join(", ")} }`,
      `@group(0) @binding(${PARAMETERS_BINDING}) var<uniform> parameters: Parameters;`,
      "var<private> zero: u32;",
      "var<private> minus: u32;",
      ...libraryFor(code),
      code,
    ].join("\n");
    const { accesses, gathers } = memory;
    return {
      source,
      rank,
      parameters,
      accesses,
      bindings: memory.bindings(),
      gathers,
      pagedGather: this.#pagedGather,
    };
  }

  /** Outside a run, memory is read where the team starts. */
  #scope(run?: Run, recall?: Surroundings["recall"]): Scope {
    return new Scope({
      fresh: () => `v${this.#names++}`,
      load: (expr, args) => run?.load(expr, args) ?? this.#memory.load(expr, args, "0"),
      recall,
    });
  }

  #main(): string[] {
    const takesTurns = this.#reductions.length > 0 || this.program.finalStores.length > 0;
    for (const key of takesTurns ? [POSITION, ROW] : [POSITION])
      this.#memory.nameOf({ key, kind: "index", among: "all", count: false });
    const line = [
      `let inside = team < p.teams${takesTurns ? " && at_row < p.rows" : ""};`,
      "let end = select(0u, min(p.span, p.length - at_position), inside);",
      ...this.#scans.flatMap((scan, n) => this.#resume(scan, this.program.carries[n])),
      ...(this.variant.shares && this.#scans.length > 0 ? this.#walkAndShare() : this.#walk()),
    ];
    const finish = this.#finish();
    const accesses = [...this.#memory.accesses.keys()];
    const leaps = accesses.map((name) => `at_${name} += p.${name}_leap;`);
    const builtins =
      "@builtin(workgroup_id) group: vec3u, @builtin(num_workgroups) groups: vec3u, @builtin(local_invocation_index) thread: u32";
    return block(`@compute @workgroup_size(${WORKGROUP})\nfn main(${builtins})`, [
      "let p = parameters;",
      "zero = p.zero;",
      "minus = p.sign;",
      ...this.#locate(accesses),
      ...[...this.#scans, ...this.#reductions].map(({ name, identity }) => `var ${name} = ${identity};`),
      ...(takesTurns ? block("for (var turn = 0u; turn < p.turns; turn++)", [...line, ...leaps]) : line),
      ...finish,
      ...this.#memory.flushes(),
    ]);
  }

  /** Finds the thread's team, and where that team starts in each access. */
  #locate(accesses: readonly string[]): string[] {
    const axes = Array.from({ length: this.variant.rank }, (_, axis) => axis);
    return [
      "let member = thread & (p.members - 1u);",
      "let members_log2 = firstTrailingBit(p.members);",
      `let team = (group.y * groups.x + group.x) * (${WORKGROUP}u >> members_log2) + (thread >> members_log2);`,
      "let rest0 = team;",
      ...axes
        .slice(0, -1)
        .flatMap((axis) => [
          `let rest${axis + 1} = rest${axis} / p.count_${axis};`,
          `let x${axis} = rest${axis} - rest${axis + 1} * p.count_${axis};`,
        ]),
      `let x${axes.length - 1} = rest${axes.length - 1};`,
      ...accesses.map(
        (name) =>
          `var at_${name} = p.${name}_base${axes.map((axis) => ` + x${axis} * p.${name}_${axis}`).join("")};`,
      ),
    ];
  }

  #resume(scan: NamedFold, carry: readonly Expr[] | undefined): string[] {
    const start = `${scan.name} = ${scan.identity};`;
    if (!carry) return [start];
    const scope = this.#scope();
    const state = scan.state(scope, carry);
    return [start, ...block("if (inside && at_position > 0u)", [...scope.lines, `${scan.name} = ${state};`])];
  }

  /** What happens at each position once every scan's outcome there is known. */
  #consume(run: Run, scope: Scope): string[] {
    for (const { access, value } of this.program.stores)
      scope.lines.push(run.store(access, scope.valueOf(value)));
    for (const reduction of this.#reductions) reduction.absorb(scope);
    return scope.lines;
  }

  /** A team that scans this way has one member. */
  #walk(): string[] {
    const fillsWords = this.program.stores.some(({ access }) => isPacked(access));
    const run = new Run(this.#memory, QUAD, fillsWords || this.variant.quads.size > 0);
    const scope = this.#scope(run);
    for (const scan of this.#scans) {
      scan.absorb(scope);
      scope.bind(scan.fold.outcome, scan.name);
    }
    return run.forEachRun(run.forEachElement(this.#consume(run, scope)));
  }

  /**
   * Each member scans its run by itself, the team shares the totals, and each goes over its run again, which also
   * begins the next scan. What a later round needs waits in registers, so nothing is read twice.
   */
  #walkAndShare(): string[] {
    const run = new Run(this.#memory, RUN, true);
    const rounds: Scope[] = [];
    const kept = new Map<Expr, string>();
    const recall = (expr: Expr): string | undefined => {
      const round = expr.uniform ? undefined : rounds.find((earlier) => earlier.computed(expr));
      if (round && !kept.has(expr)) {
        kept.set(expr, run.item(`kept_${round.computed(expr)}`, TYPES[expr.type]));
        round.lines.push(`${kept.get(expr)} = ${round.computed(expr)};`);
      }
      return kept.get(expr);
    };

    let scope = this.#scope(run, recall);
    for (const scan of this.#scans) {
      const { name, type, fold } = scan;
      const soFar = run.item(`run_${name}`, type);
      scan.absorb(scope, `own_${name}`);
      scope.lines.push(`${soFar} = own_${name};`);
      rounds.push(scope);
      scope = this.#scope(run, recall);
      scope.lines.push(`let outcome = ${scan.combine(`before_${name}`, soFar)};`);
      scope.bind(fold.outcome, "outcome");
    }
    const last = this.#consume(run, scope);
    const consumes = this.program.stores.length + this.#reductions.length > 0;
    return run.forEachRun([
      ...this.#scans.flatMap((scan, n) => [
        `var own_${scan.name} = ${scan.identity};`,
        ...run.forEachElement(rounds[n].lines),
        `let before_${scan.name} = ${scan.share(`own_${scan.name}`, scan.name)};`,
      ]),
      ...(consumes ? run.forEachElement(last) : []),
    ]);
  }

  #finish(): string[] {
    if (this.program.finalStores.length === 0) return [];
    const joins = (this.variant.shares ? this.#reductions : []).flatMap((reduction) => {
      const { name, identity } = reduction;
      return [
        `let own_${name} = ${name};`,
        `${name} = ${identity};`,
        `_ = ${reduction.share(`own_${name}`, name)};`,
      ];
    });
    const scope = this.#scope();
    for (const { fold, name } of [...this.#scans, ...this.#reductions]) scope.bind(fold.outcome, name);
    for (const { access, value } of this.program.finalStores)
      scope.lines.push(this.#memory.store(access, scope.valueOf(value), "0"));
    return [...joins, ...block("if (team < p.teams && member == 0u)", scope.lines)];
  }
}
