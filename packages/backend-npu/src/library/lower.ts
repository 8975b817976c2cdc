import type { Group } from "@opfuse/core";
import type { View, ViewOrScalar } from "../commands.js";
import { type Catalog, CommandBuilder } from "./builder.js";
import { FOLD_RULES } from "./folds.js";
import { mapRule } from "./maps.js";

/** A group as calls to CANN's operators, op by op. */
export function lowerToLibrary(catalog: Catalog, group: Group): CommandBuilder {
  const b = new CommandBuilder(catalog, group);
  const lowered = new Map(b.inputs);
  for (const { op, attrs, inputs, outputs } of group.nodes) {
    const args = inputs.map((value) => lowered.get(value) as ViewOrScalar);
    // An operator writes all of its results, needed or not.
    const results = outputs.map((value) => b.outputs.get(value) ?? b.temporary(value.dtype, value.shape));
    const [map, fold] = [mapRule(op), FOLD_RULES.get(op)];
    if (map) map(b, args, results[0], attrs);
    else if (fold) fold(b, args as View[], results, attrs);
    else b.missing ??= `an operator for ${op.name}`;
    for (const [index, value] of outputs.entries()) lowered.set(value, results[index]);
  }
  return b;
}
