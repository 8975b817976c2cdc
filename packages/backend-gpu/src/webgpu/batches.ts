// The executor keeps a group of several nodes within the device's bindings. One fold with many results, such as the
// states of a rolling correlation, can exceed them by itself. It is run once for each batch of its outputs.
import type { Group, Kernel } from "@opfuse/core";

export function compileInBatches<Buffer>(
  group: Group,
  operands: number,
  compile: (batch: Group) => Kernel<Buffer>,
): Kernel<Buffer> {
  const room = operands - group.inputs.length;
  const batchOf = <T>(outputs: readonly T[], n: number): T[] => outputs.slice(n * room, (n + 1) * room);
  if (group.outputs.length <= room) return compile(group);
  const kernels = Array.from({ length: Math.ceil(group.outputs.length / room) }, (_, n) =>
    compile({ ...group, outputs: batchOf(group.outputs, n) }),
  );
  return {
    get source() {
      return kernels.map(({ source }) => source).join("\n\n");
    },
    async prepare() {
      await Promise.all(kernels.map((kernel) => kernel.prepare?.()));
    },
    async run(launch) {
      for (const [n, kernel] of kernels.entries())
        await kernel.run({ ...launch, outputs: batchOf(launch.outputs, n) });
    },
  };
}
