import { formatBytes } from "@opfuse/executor/internal";
import { buildGraph } from "./graph.js";
import { type BackendFlags, type Context, type Report, withExecutor } from "./host.js";
import type { ReadFlags } from "./read-flags.js";

export interface ExplainFlags extends BackendFlags, ReadFlags {
  readonly source?: boolean;
}

export async function explain(
  context: Context,
  text: string,
  bindings: readonly string[],
  flags: ExplainFlags,
): Promise<Report> {
  const { results } = await buildGraph(text, bindings, flags, context.progress);
  return withExecutor(context, flags, (executor) => {
    const explanation = executor.explain(results);
    const kernels = explanation.kernels.map((kernel) => ({
      ...kernel,
      source: flags.source ? kernel.source : undefined,
    }));
    const bytesMoved = kernels.reduce(
      (total, { bytesRead, bytesWritten }) => total + bytesRead + bytesWritten,
      0,
    );
    const sources = kernels.flatMap(({ source }, index) =>
      source ? `\n--- kernel ${index + 1} ---\n${source.trimEnd()}` : [],
    );
    return {
      text: [explanation, `${formatBytes(bytesMoved)} moved in all`, ...sources].join("\n"),
      json: {
        backend: executor.backend.name,
        kernels,
        bytesMoved,
        workspaceBytes: explanation.workspaceBytes,
      },
    };
  });
}
