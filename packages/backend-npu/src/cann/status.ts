import { type ErrorCode, OpfuseError } from "@opfuse/core";

interface Meaning {
  readonly text: string;
  readonly code?: ErrorCode;
  readonly remedy?: string;
}

const NO_MEMORY = {
  code: "OUT_OF_MEMORY",
  remedy: "Dispose of resident tensors, or split the work into smaller parts",
} as const;
const NO_KERNEL = { remedy: "Install CANN's operator package for this product" };
const NO_FUSION = { remedy: "Set fuse to false to run op by op" };
const TOO_LONG = { remedy: "Split the work into smaller parts" };
const SEE_THE_LOG =
  "To see CANN's log, set ASCEND_LOG_PRINT_TO_STDOUT=1, or before CANN 9.2 ASCEND_SLOG_PRINT_TO_STDOUT=1";

const MEANINGS: Readonly<Record<number, Meaning>> = {
  100000: { text: "bad parameter" },
  100001: { text: "not initialised" },
  107000: { text: "bad runtime parameter" },
  107001: { text: "bad device id" },
  107002: { text: "no current context" },
  107003: { text: "the stream is not in the current context" },
  161001: { text: "null argument" },
  161002: { text: "invalid argument" },
  176003: { text: "compile error", ...NO_FUSION },
  176004: { text: "link error", ...NO_FUSION },
  200000: { text: "out of host memory", ...NO_MEMORY },
  207000: { text: "unsupported feature" },
  207001: { text: "out of device memory", ...NO_MEMORY },
  207004: { text: "no device", remedy: "Check the driver and ASCEND_RT_VISIBLE_DEVICES" },
  276001: { text: "the compiler ran out of memory", ...NO_MEMORY },
  361001: { text: "runtime failure" },
  507014: { text: "AI core timeout", ...TOO_LONG },
  507015: { text: "AI core exception" },
  507017: { text: "AI CPU timeout", ...TOO_LONG },
  507018: { text: "AI CPU exception" },
  507034: { text: "vector core timeout", ...TOO_LONG },
  507035: { text: "vector core exception" },
  507046: { text: "stream timeout" },
  561003: { text: "kernel not found", ...NO_KERNEL },
  561107: { text: "ASCEND_OPP_PATH is not set", remedy: "Source CANN's set_env.sh before starting Node" },
  561112: { text: "the kernel package is not installed", ...NO_KERNEL },
  576000: { text: "internal compiler error, or the compiler is not installed", ...NO_FUSION },
};

/** Functions that return a handle have no status. `detail` is CANN's own message. */
export function failure(name: string, status: number | undefined, detail: string | null): OpfuseError {
  const { text, code = "DEVICE", remedy = SEE_THE_LOG }: Partial<Meaning> = MEANINGS[status ?? 0] ?? {};
  const outcome = status === undefined ? "returned NULL" : `failed with status ${status}`;
  const said = detail?.trim() ? `\nCANN says: ${detail.trim()}` : "";
  return new OpfuseError(code, `npu: ${name} ${outcome}${text ? ` (${text})` : ""}. ${remedy}.${said}`);
}
