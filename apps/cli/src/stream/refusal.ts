import { OpfuseError } from "@opfuse/core";

/** Why a run that may well work on whole inputs cannot stream. */
export const refusal = (who: string, problem: string, remedy: string): OpfuseError =>
  new OpfuseError("UNSUPPORTED", `${who} cannot stream: ${problem}. ${remedy}.`);

export const isRefusal = (error: unknown): error is OpfuseError =>
  error instanceof OpfuseError && error.code === "UNSUPPORTED";
