// How many threads can run at once. Node 20 counts the cores of the machine, though a container may be given only a
// share of their time, and threads past that share get the whole process throttled.
import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { posix } from "node:path";

function read(...path: string[]): string {
  try {
    return readFileSync(posix.join(...path), "utf8");
  } catch {
    return "";
  }
}

/** Each version's line in /proc/self/cgroup, its mount point, and the files that hold a quota and then its period. */
const CGROUP_VERSIONS = [
  {
    line: /^\d+:(?:[^:\n]+,)?cpu(?:,[^:\n]+)?:(.*)$/m,
    mount: "/sys/fs/cgroup/cpu",
    files: ["cpu.cfs_quota_us", "cpu.cfs_period_us"],
  },
  { line: /^0::(.*)$/m, mount: "/sys/fs/cgroup", files: ["cpu.max"] },
];

/** The cores' worth of time that this process's control groups allow it, or Infinity. */
function cpuQuota(): number {
  const memberships = read("/proc/self/cgroup");
  let cores = Infinity;
  for (const { line, mount, files } of CGROUP_VERSIONS) {
    const names = line.exec(memberships)?.[1].split("/") ?? [];
    // Every ancestor's quota applies. In a container, the top of the mount may be the process's own group.
    for (let depth = names.length; depth > 0; depth--) {
      const text = files.map((file) => read(mount, ...names.slice(0, depth), file)).join(" ");
      const [quota, period] = text.split(/\s+/).map(Number);
      // No limit is written as -1 or "max".
      if (quota > 0 && period > 0) cores = Math.min(cores, quota / period);
    }
  }
  return cores;
}

export const usableCores = (): number => Math.min(availableParallelism(), Math.ceil(cpuQuota()));
