import { OpfuseError } from "@opfuse/core";
import { messageOf } from "@opfuse/core/internal";

/** For an optional peer that would not load. `wanted` is its name and version, as npm takes them. */
export function missingPeer(wanted: string, cause: unknown): OpfuseError {
  return new OpfuseError(
    "BACKEND_UNAVAILABLE",
    `It needs a package that did not load. Run: npm install ${wanted} (${messageOf(cause).split("\n")[0]})`,
    { cause },
  );
}
