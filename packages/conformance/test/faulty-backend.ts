import { reference } from "@opfuse/backend-reference";
import { sizeOf, viewAs } from "@opfuse/core/internal";
import { createExecutor } from "@opfuse/executor";

const plain = await reference().open();

/** The reference, with other error bounds or members. */
export function altered({ accuracy = {}, ...members } = {}) {
  const info = { ...plain.info, name: "faulty", accuracy: { ...plain.info.accuracy, ...accuracy } };
  return createExecutor({ backend: { name: "faulty", open: async () => ({ ...plain, info, ...members }) } });
}

/** The reference, except that `spoil` may edit what any node of the op `name` has written. */
export function spoiling(name, spoil, { accuracy } = {}) {
  const compile = (group) => ({
    source: "",
    async run(launch) {
      await plain.compile(group).run(launch);
      if (group.nodes[0].op.name !== name) return;
      const { dtype, shape } = group.outputs.at(-1).value;
      spoil(viewAs(dtype, launch.outputs.at(-1), 0, sizeOf(shape)), dtype);
    },
  });
  return altered({ accuracy, compile });
}

/** Moves every ordinary float32 away from zero. */
export const byUlps = (ulps) => (data, dtype) => {
  if (dtype !== "float32") return;
  const bits = new Uint32Array(data.buffer, 0, data.length);
  for (const [at, value] of data.entries())
    if (Math.abs(value) > 1e-30 && Math.abs(value) < 1e30) bits[at] += ulps;
};
