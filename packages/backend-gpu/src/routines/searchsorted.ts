import type { RoutineCall } from "@opfuse/core/internal";
import { bitcast, constant, le, lt } from "../shader/syntax.js";
import { halvingsOf, keyOf, search } from "./order.js";
import { asInput, asOutput, type Step } from "./step.js";

export function searchsortedSteps({ inputs, outputs, options }: RoutineCall<"searchsorted">): Step[] {
  const [sorted, values] = inputs.map(asInput);
  const length = sorted.sizes[1];
  const step: Step = {
    description: `searches from the ${options.right ? "right" : "left"}`,
    grid: values.sizes,
    arrays: { sorted, values, places: asOutput(outputs[0]) },
    parameters: { length, halvings: halvingsOf(length) },
    write(writer) {
      const sought = keyOf(writer, writer.load("values", {}));
      const place = search(writer, constant(0, "u32"), writer.parameter("length"), (along) =>
        (options.right ? le : lt)(keyOf(writer, writer.load("sorted", { along })), sought),
      );
      writer.store("places", {}, bitcast(place, "i32"));
    },
  };
  return [step];
}
