import { OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";
import { type ClientConnectConfig, loadClientConnectConfig } from "@temporalio/envconfig";

/** The namespace, TLS and API key come from Temporal's own environment variables and `temporal.toml`. */
export async function connect<Connection>(
  address: string,
  open: (options: ClientConnectConfig["connectionOptions"]) => Promise<Connection>,
): Promise<{ connection: Connection; namespace: string }> {
  try {
    const { connectionOptions, namespace = "default" } = loadClientConnectConfig();
    return { connection: await open({ ...connectionOptions, address }), namespace };
  } catch (cause) {
    throw unreachable(address, cause);
  }
}

export function unreachable(address: string, cause: unknown): OpfuseError {
  const reason = messageOf((cause as Error).cause ?? cause);
  return new OpfuseError(
    "BACKEND_UNAVAILABLE",
    `Temporal at ${address} did not answer: ${reason}\nCheck the address, TEMPORAL_NAMESPACE, TEMPORAL_TLS and TEMPORAL_API_KEY. For a local server, run: temporal server start-dev`,
    { cause },
  );
}
