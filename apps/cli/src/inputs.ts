// The files on a command line, each with the flags that apply to it.
import { existsSync } from "node:fs";
import { type HostTensor, OpfuseError } from "@opfuse/core";
import { show } from "@opfuse/core/internal";
import { type FormatName, type ReadOptions, readTensor } from "@opfuse/io";
import { chooseFormat, FORMATS } from "@opfuse/io/internal";
import type { Progress } from "./progress.js";
import { READ_FLAGS, type ReadFlags, type ReadKey } from "./read-flags.js";

export interface Input {
  readonly name: string;
  readonly path: string;
  readonly options: ReadOptions & { format: FormatName; name?: string };
}

/** A file whose own name has a colon wins over `FILE:KEY`. */
function splitKey(file: string): [path: string, key?: string] {
  const parts = existsSync(file) ? null : /^(.+?\.\w+):(.+)$/.exec(file);
  return parts ? [parts[1], parts[2]] : [file];
}

/** Gives each file the flags that apply to it. A flag that would do nothing is an error. */
export function resolveInputs(files: ReadonlyMap<string, string>, flags: ReadFlags): Input[] {
  const settings = (Object.keys(READ_FLAGS) as ReadKey[]).flatMap((key) =>
    (flags[key] ?? []).map((text) => {
      const only = [...files.keys()].find((name) => text.startsWith(`${name}=`));
      return { key, text, only, value: READ_FLAGS[key].convert(only ? text.slice(only.length + 1) : text) };
    }),
  );
  const unused = new Set(settings);
  const inputs = [...files].map(([name, file]): Input => {
    const [path, key] = splitKey(file);
    const mine = [undefined, name].flatMap((target) => settings.filter(({ only }) => only === target));
    const format = chooseFormat(path, mine.findLast((setting) => setting.key === "format")?.value);
    const applied = mine.filter(
      (setting) => setting.key === "format" || setting.key in FORMATS[format].options,
    );
    for (const setting of applied) unused.delete(setting);
    const options = Object.fromEntries(applied.map((setting) => [setting.key, setting.value]));
    return { name, path, options: { ...options, format, name: key } };
  });
  for (const { key, text } of unused) {
    const { usage, help } = READ_FLAGS[key];
    throw new OpfuseError(
      "CONFIG",
      `${usage.split(" ")[0]} ${show(text)} applies to none of the inputs (${help}). Drop it.`,
    );
  }
  return inputs;
}

export function readInput({ path, options }: Input, progress: Progress): Promise<HostTensor> {
  progress.begin(`Reading ${path}`);
  return readTensor(path, { ...options, onProgress: progress.advance });
}
