import { formatBytes } from "@opfuse/executor/internal";
import { type BackendFlags, type Context, type Report, withExecutor } from "./host.js";
import { buildQuery, type FormulaFlags, requestOf } from "./query.js";

export interface ExplainFlags extends BackendFlags, FormulaFlags {
  readonly source?: boolean;
}

export async function explain(
  context: Context,
  text: string,
  bindings: readonly string[],
  flags: ExplainFlags,
): Promise<Report> {
  const { graph } = await buildQuery(context, await requestOf(text, bindings, flags));
  return withExecutor(context, flags, (executor) => {
    const explanation = executor.explain(graph);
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
