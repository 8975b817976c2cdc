import type { WriteStream } from "node:tty";
import { jsonItem } from "@opfuse/core/internal";
import type { Executor } from "@opfuse/executor";
import type { Progress, Terminal } from "./progress.js";

/** What the `opfuse` package lends its command. Importing that package here would make a cycle. */
export interface Host {
  readonly version: string;
  readonly backendNames: readonly string[];
  /** The package's own, which checks the configuration that it is given. */
  createExecutor(config: object): Promise<Executor>;
  readonly stdout: Pick<WriteStream, "write">;
  readonly stderr: Terminal;
}

export interface BackendFlags {
  readonly backend?: string;
  readonly fallback?: boolean;
  readonly fuse?: boolean;
}

/** What a command found, for people and for `--json`. */
export interface Report {
  readonly text: string;
  readonly json: object;
  readonly failed?: boolean;
}

/** For `JSON.stringify` of a report. */
export const losslessly = (_key: string, value: unknown): unknown =>
  typeof value === "bigint" || typeof value === "number" ? jsonItem(value) : value;

export interface Context {
  readonly host: Host;
  readonly progress: Progress;
  /** For standard error, and for `warnings` in `--json`. A warning's words are made by `describeWarning`. */
  warn(message: string): void;
}

export async function withExecutor<T>(
  { host, progress }: Context,
  { backend, fallback, fuse }: BackendFlags,
  use: (executor: Executor) => T | Promise<T>,
): Promise<T> {
  progress.begin(`Opening ${backend ?? "the backend"}`);
  const executor = await host.createExecutor({
    backend: backend?.split(",").map((name) => name.trim()),
    fallback,
    fuse,
  });
  try {
    return await use(executor);
  } finally {
    await executor.dispose();
  }
}
