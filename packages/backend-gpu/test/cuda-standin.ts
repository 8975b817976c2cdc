// Steers the stand-in for NVIDIA's driver. Every test starts on two healthy cards, and must end with nothing alive
// and no rule broken.
import { join } from "node:path";
import koffi from "koffi";
import { beforeEach, expect, onTestFinished } from "vitest";
import { buildStandin, LIBRARY } from "../standin/build.mjs";

/** For a child process's LD_LIBRARY_PATH. */
export const folder: string = buildStandin();

/** Once it is loaded, this process finds it by its name, even beside a real driver. */
export const library = koffi.load(join(folder, LIBRARY));
const setCard = library.func("void standinConfigure(int, int, uint64_t, uint64_t)");
const setFailure = library.func("void standinInject(const char *, int, int, int)");
const readReport = library.func("const char *standinReport()");
const readModules = library.func("const char *standinModules()");

/** Forgets the settings, injections, counts and violations, lets streams go, and revives lost contexts. */
export const reset: () => void = library.func("void standinReset()");

/** While held, a stream with work on it stays busy: a query gives 600, and a wait blocks. */
export const hold: (held: boolean) => void = library.func("void standinHold(bool)");

interface Report {
  /** By kind: context (a count of retains), stream, allocation, pinned, link and module. */
  live: Record<string, number>;
  calls: Record<string, number>;
  violations: string[];
  allocatedBytes: number;
}

export const report = (): Report => JSON.parse(readReport());

/** The PTX of every module loaded since the last reset. */
export const loadedModules = (): string[] => JSON.parse(readModules());

/** `architecture` is the compute capability times ten. A block hangs if its warps pass `watchdog` instructions. */
export function configure({ devices = 2, architecture = 90, memoryBytes = 2 ** 31, watchdog = 2 ** 28 }) {
  setCard(devices, architecture, memoryBytes, watchdog);
}

/** `name` is a function's, or "task" for queued work. A status such as 700 or 719 loses the context. */
export function inject(name: string, status: number, { skip = 0, times = 1 } = {}) {
  setFailure(name, status, skip, times);
}

/** The rules broken so far. They are then forgiven, by a reset. */
export function takeViolations(): string[] {
  const { violations } = report();
  reset();
  return violations;
}

export function useStandin() {
  beforeEach(() => {
    reset();
    // These hooks run last first, so this one follows every disposal.
    onTestFinished(() => {
      const { live, violations } = report();
      expect({ live, violations }).toEqual({ live: {}, violations: [] });
    });
  });
}
