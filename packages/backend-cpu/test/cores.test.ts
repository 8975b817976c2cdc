import { expect, test, vi } from "vitest";
import { host } from "../src/host.node.js";

const files = vi.hoisted(() => ({ current: {} }));
vi.mock("node:os", async (original) => ({ ...(await original()), availableParallelism: () => 64 }));
vi.mock("node:fs", async (original) => ({
  ...(await original()),
  readFileSync(path) {
    if (path in files.current) return `${files.current[path]}\n`;
    throw new Error("ENOENT");
  },
}));

const v2 = (group, limit) => ({ [`/sys/fs/cgroup${group}/cpu.max`]: limit });
const v1 = (group, quota) => ({
  [`/sys/fs/cgroup/cpu${group}/cpu.cfs_quota_us`]: quota,
  [`/sys/fs/cgroup/cpu${group}/cpu.cfs_period_us`]: 50_000,
});

test.each([
  ["no control groups", 64, undefined, {}],
  ["v2 with no limit", 64, "0::/", v2("", "max 100000")],
  ["v2 in a container", 2, "0::/", v2("", "200000 100000")],
  ["v2 with part of a core", 1, "0::/", v2("", "25000 100000")],
  ["v2 with more than the machine has", 64, "0::/", v2("", "9900000 100000")],
  [
    "v2 with a tighter parent",
    3,
    "0::/a/b",
    { ...v2("/a", "250000 100000"), ...v2("/a/b", "800000 100000") },
  ],
  ["v1 with no limit", 64, "3:cpu,cpuacct:/", v1("", -1)],
  ["v1 in a container, which sees only its own group", 4, "3:cpu,cpuacct:/docker/f00", v1("", 200_000)],
  [
    "v1 beside v2",
    5,
    "5:cpuset:/x\n4:cpuacct,cpu:/job\n0::/",
    { ...v1("/job", 250_000), ...v1("/x", 50_000) },
  ],
])("on 64 cores, %s gives %i threads", (_, threads, memberships, limits) => {
  files.current = { ...limits, ...(memberships && { "/proc/self/cgroup": memberships }) };
  expect(host.cores()).toBe(threads);
});
