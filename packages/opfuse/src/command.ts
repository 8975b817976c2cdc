import { type Host, main } from "@opfuse/cli/internal";
import { BACKEND_NAMES } from "./backends.js";
import { createExecutor } from "./executor.js";

/** Runs the command on its arguments, and gives the exit status. */
export const command = (
  args: readonly string[],
  host: Pick<Host, "version" | "stdout" | "stderr">,
): Promise<number> => main(args, { ...host, backendNames: BACKEND_NAMES, createExecutor });
