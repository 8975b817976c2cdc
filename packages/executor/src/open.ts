import { type Backend, type BackendFactory, OpfuseError } from "@opfuse/core";
import { BACKEND_CONTRACT, messageOf } from "@opfuse/core/internal";

export interface Opened {
  readonly backend: Backend;
  /** Why each factory before it did not open. */
  readonly refusals: readonly string[];
}

async function openChecked(factory: BackendFactory): Promise<Backend> {
  const backend = await factory.open();
  if (backend.contract >= 1 && backend.contract <= BACKEND_CONTRACT) return backend;
  await backend.dispose?.();
  throw new Error(
    `it is written for backend contract ${backend.contract}, and this is ${BACKEND_CONTRACT}. Upgrade opfuse.`,
  );
}

/** Tries each in order. A mistake in the configuration is never passed over. */
export async function openFirst(factories: readonly BackendFactory[]): Promise<Opened> {
  const refusals: string[] = [];
  let cause: unknown;
  for (const factory of factories) {
    try {
      return { backend: await openChecked(factory), refusals };
    } catch (error) {
      if (error instanceof OpfuseError && error.code === "CONFIG") throw error;
      refusals.push(`${factory.name} did not open: ${messageOf(error)}`);
      cause = error;
    }
  }
  throw new OpfuseError("BACKEND_UNAVAILABLE", refusals.join("\n"), { cause });
}
