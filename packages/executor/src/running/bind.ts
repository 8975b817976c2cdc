// A bound plan is a plan together with the way to find its data: in the graph itself, or among a call's arguments.
import { type Numeric, OpfuseError, type Tensor, type TypedArray } from "@opfuse/core";
import { sourceOf } from "@opfuse/core/internal";
import type { Capture } from "../planning/passes/capture.js";
import type { Plan } from "../planning/plan.js";
import type { DeviceResidence, Home } from "./residence.js";

export interface BoundPlan extends Pick<Capture, "inputs" | "numbers"> {
  readonly plan: Plan;
  readonly skeleton: unknown;
}

/** What one call of a compiled function supplies. */
export interface Arguments {
  /** The trace whose parameters these stand for. */
  readonly owner: object | undefined;
  readonly tensors: readonly Tensor[];
  readonly numbers: readonly Numeric[];
}

export const NO_ARGUMENTS: Arguments = { owner: undefined, tensors: [], numbers: [] };

function escaped(): OpfuseError {
  return new OpfuseError(
    "CONFIG",
    "An argument of a traced function was used outside that function, where it has no value. Return what you need from it.",
  );
}

/** An input's data, or the tensor itself if it is an argument that has yet to be computed. */
export type Input = TypedArray | DeviceResidence | Tensor;

export function bindInput(input: Tensor, args: Arguments, home: Home): Input {
  const declared = sourceOf(input);
  const given =
    declared.kind === "parameter" && declared.owner === args.owner ? args.tensors[declared.index] : input;
  const source = sourceOf(given);
  if (source.kind === "result") return given;
  if (source.kind === "host") return source.data;
  if (source.kind !== "resident") throw escaped();
  const residence = source.residence as DeviceResidence;
  residence.checkUsable(home);
  return residence;
}

export function bindNumber(number: BoundPlan["numbers"][number], args: Arguments): Numeric {
  if (typeof number !== "object") return number;
  if (number.owner !== args.owner) throw escaped();
  return number.read(args.numbers);
}
