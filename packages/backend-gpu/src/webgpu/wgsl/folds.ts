// A fold's state and combiner in WGSL, and how the members of a team join their states in workgroup memory.
import type { Expr, SweepFold } from "@opfuse/codegen/internal";
import { WORKGROUP } from "../tiling.js";
import { block, type Scope, TYPES } from "./scope.js";

/** A fold under a name such as `scan0`, which is also that of the variable for its running state. */
export class NamedFold {
  readonly type: string;

  constructor(
    readonly name: string,
    readonly fold: SweepFold,
  ) {
    this.type = `State_${name}`;
  }

  get identity(): string {
    return `identity_${this.name}()`;
  }

  state(scope: Scope, parts: readonly Expr[]): string {
    return `${this.type}(${parts.map((part) => scope.valueOf(part)).join(", ")})`;
  }

  combine(earlier: string, later: string): string {
    return `combine_${this.name}(${earlier}, ${later})`;
  }

  /** Takes the element at the scope's position into the state `into`. */
  absorb(scope: Scope, into = this.name): void {
    scope.lines.push(`${into} = ${this.combine(into, this.state(scope, this.fold.element))};`);
  }

  declarations(newScope: () => Scope): string[] {
    const { name, type, fold } = this;
    const returning = (head: string, scope: Scope, parts: readonly Expr[]): string[] => {
      const state = this.state(scope, parts);
      return block(`fn ${head} -> ${type}`, [...scope.lines, `return ${state};`]);
    };
    const both = newScope().bind(fold.earlier, "earlier").bind(fold.later, "later");
    return [
      `struct ${type} { ${fold.outcome.map(({ type }, part) => `part${part}: ${TYPES[type]}`).join(", ")} }`,
      ...returning(`identity_${name}()`, newScope(), fold.identity),
      ...returning(`combine_${name}(earlier: ${type}, later: ${type})`, both, fold.combined),
    ];
  }

  /**
   * `share` gives each member what precedes its own state, and moves `carry` past the whole team. States alternate
   * between the two halves of the array, so each doubling needs one barrier. The identity lands on the right only
   * past the end of a line, or in a reduction, which commutes.
   */
  sharing(): string {
    const { name, type } = this;
    return `var<workgroup> states_${name}: array<${type}, ${2 * WORKGROUP}>;
fn share_${name}(own: ${type}, carry: ptr<function, ${type}>, thread: u32, members: u32) -> ${type} {
  let member = thread & (members - 1u);
  var state = own;
  var at = thread;
  workgroupBarrier();
  for (var distance = 1u; ; distance *= 2u) {
    states_${name}[at] = state;
    workgroupBarrier();
    if (distance == members) { break; }
    if (member >= distance) { state = ${this.combine(`states_${name}[at - distance]`, "state")}; }
    at ^= ${WORKGROUP}u;
  }
  var before = *carry;
  if (member > 0u) { before = ${this.combine("before", `states_${name}[at - 1u]`)}; }
  *carry = ${this.combine("*carry", `states_${name}[at | (members - 1u)]`)};
  return before;
}`;
  }

  share(own: string, carry: string): string {
    return `share_${this.name}(${own}, &${carry}, thread, p.members)`;
  }
}
