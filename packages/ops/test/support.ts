import { reference } from "../../backend-reference/src/index.ts";
import { createExecutor } from "../../executor/src/index.ts";

export { expectThrows } from "../../core/test/support.ts";

export const executor = await createExecutor({ backend: reference() });

export const valuesOf = async (x) => (await executor.evaluate(x)).toArray();
