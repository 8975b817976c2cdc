import { messageOf } from "@opfuse/core/internal";
import { type HostTensor, OpfuseError } from "opfuse";
import { type ReadOptions, readTensors } from "opfuse/io";

function parseOptions(text: string): ReadOptions {
  try {
    return JSON.parse(text.trim() || "{}");
  } catch (cause) {
    throw new OpfuseError(
      "CONFIG",
      `Read options: ${messageOf(cause)}. Write JSON, such as { "skipRows": 1 }.`,
    );
  }
}

/** Files of one tensor become x, y and z. The tensors of any other keep their names, as far as a formula can. */
export async function readFiles(
  files: readonly File[],
  optionsText: string,
): Promise<Map<string, HostTensor>> {
  const options = parseOptions(optionsText);
  const spare = ["x", "y", "z"];
  const named = new Map<string, HostTensor>();
  for (const file of files) {
    const tensors = Object.entries(await readTensors(file, options));
    for (const [key, tensor] of tensors) {
      let name = (tensors.length === 1 && spare.shift()) || key.replace(/\W/g, "_").replace(/^(?=\d|$)/, "_");
      while (named.has(name)) name += "_";
      named.set(name, tensor);
    }
  }
  return named;
}
