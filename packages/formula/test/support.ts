import { reference } from "@opfuse/backend-reference";
import { createExecutor } from "@opfuse/executor";

export const executor = await createExecutor({ backend: reference() });
export const valuesOf = async (graph) => (await executor.evaluate(graph)).toArray();
