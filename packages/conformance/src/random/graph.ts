// Turns a recipe into a graph at one shape, leaving out the steps that make no sense there or that the backend lacks.
import { type DType, type HostTensor, OpfuseError, type Shape, type Tensor } from "@opfuse/core";
import { isFloat, show, sizeOf } from "@opfuse/core/internal";
import type { Executor } from "@opfuse/executor";
import type { OpFunction } from "@opfuse/ops";
import { hasCode } from "../case.js";
import { toleranceOf } from "../entries.js";
import { build, type Call, inputsOf, mapParts, OPS, type Parts, spell } from "../expression.js";
import { argumentsFor } from "./arguments.js";
import type { Context, Variable } from "./context.js";
import { Dice } from "./dice.js";
import { randomInput } from "./inputs.js";
import type { Recipe } from "./recipe.js";

export interface Step {
  readonly call: Call;
  /** The name of each part of its result. */
  readonly names: Parts<string>;
}

const REFUSALS = ["SHAPE", "DTYPE", "LIMIT", "UNSUPPORTED"];

const broadcasts = (a: Shape, b: Shape): boolean =>
  a.every((size, dim) => size === 1 || [1, size, undefined].includes(b[dim - a.length + b.length]));

export class RandomGraph {
  readonly inputs: Record<string, HostTensor> = {};
  readonly steps: Step[] = [];
  /** Inputs and results, by name. */
  readonly values: Record<string, Tensor> = {};
  /** The values that nothing reads, and a few others: what a user might ask for. */
  readonly outputs: readonly string[];
  /** The values that depend on the order in which a scan or reduction rounds. */
  readonly orderDependent = new Set<string>();
  readonly #variables: Variable[] = [];
  readonly #maxSize: number;

  constructor(
    recipe: Recipe,
    shape: Shape,
    private readonly dtypes: readonly DType[],
    /** Asked about each step. */
    private readonly executor?: Executor,
  ) {
    this.#maxSize = 2 * sizeOf(shape) + 1000;
    const dice = new Dice(recipe.seed);
    const usualDim = recipe.usualDim ?? dice.pick([-1, -1, 0]);
    for (const [index, dtype] of recipe.dtypes.entries()) {
      const own = new Dice(recipe.seed + index + 1);
      const thinned =
        index > 0 && own.chance(0.4) ? shape.map((size) => (own.chance(0.5) ? 1 : size)) : shape;
      this.inputs[`x${index}`] = randomInput(own, dtype, thinned);
    }
    for (const [name, input] of Object.entries(this.inputs).reverse()) this.#declare(name, input);
    for (const { op, seed } of recipe.steps) {
      try {
        this.#add(
          op,
          ...argumentsFor((OPS.get(op) as OpFunction).op, this.#context(new Dice(seed), usualDim)),
        );
      } catch (error) {
        if (!REFUSALS.some((code) => hasCode(error, code))) throw error;
      }
    }
    const read = new Set(this.steps.flatMap(({ call }) => inputsOf(call)));
    const isWanted = (name: string): boolean =>
      dice.chance(name.endsWith(".indices") ? 0.5 : read.has(name) ? 0.15 : 1);
    this.outputs = this.results.filter(isWanted);
  }

  get results(): string[] {
    return this.steps.flatMap(({ names }) => Object.values(names));
  }

  toString(): string {
    return [
      ...Object.entries(this.inputs).map(([name, { dtype, shape }]) => `${name} = ${dtype} ${show(shape)}`),
      ...this.steps.map(({ call }, index) => `t${index} = ${spell(call)}`),
      `outputs: ${this.outputs.join(", ")}`,
    ].join("\n");
  }

  #context(dice: Dice, usualDim: number): Context {
    const x = dice.pick(this.#variables.slice(dice.chance(0.7) ? -1 : 0));
    return {
      dice,
      dtypes: this.dtypes,
      x,
      dim: dice.chance(0.75) ? usualDim : dice.below(x.shape.length),
      partner: () => dice.pick(this.#variables.filter(({ shape }) => broadcasts(shape, x.shape))),
      add: (op, ...args) => this.#add(op, ...args),
    };
  }

  #declare(name: string, value: Tensor): void {
    this.values[name] = value;
    this.#variables.push({ input: name, dtype: value.dtype, shape: value.shape });
  }

  #add(op: string, ...args: unknown[]): Variable {
    const call = { op, args };
    const parts = build(call, this.values);
    const [{ dtype, shape }] = Object.values(parts);
    if (sizeOf(shape) > this.#maxSize)
      throw new OpfuseError("LIMIT", `${op} would make the graph too slow to check.`);
    this.executor?.explain(parts);

    const rounds = toleranceOf(call).sum !== undefined && isFloat(dtype);
    const dependsOnOrder = rounds || inputsOf(call).some((name) => this.orderDependent.has(name));
    const names = mapParts(parts, (_, part) => `t${this.steps.length}${part === "result" ? "" : `.${part}`}`);
    // Later steps favour the last value, which for cummax should be its values.
    for (const [part, name] of Object.entries(names).reverse()) {
      this.#declare(name, parts[part]);
      if (dependsOnOrder) this.orderDependent.add(name);
    }
    this.steps.push({ call, names });
    return this.#variables[this.#variables.length - 1];
  }
}
