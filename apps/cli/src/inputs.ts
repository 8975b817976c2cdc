// The files on a command line, and the flags that say how to read them.
import { existsSync } from "node:fs";
import { type HostTensor, OpfuseError } from "@opfuse/core";
import { show } from "@opfuse/core/internal";
import { type FormatName, type ReadOptions, readTensor } from "@opfuse/io";
import { chooseFormat, FORMATS } from "@opfuse/io/internal";
import { type Command, Option } from "commander";
import type { Progress } from "./progress.js";

type ReadKey = Exclude<keyof ReadOptions, "onProgress">;

/** Each flag may be repeated, and a value may start with `NAME=` to apply to one input. */
export type ReadFlags = { readonly [Key in ReadKey]?: readonly string[] };

// Text that does not convert is passed on as it is, for the reader to refuse by name.
const asCount = (text: string): unknown => (/^\d+$/.test(text) ? Number(text) : text);
const asText = (text: string): unknown => text;

const FLAGS: Readonly<Record<ReadKey, { usage: string; help: string; convert(text: string): unknown }>> = {
  format: {
    usage: "--format <name>",
    help: `${Object.keys(FORMATS).join(", ")} (default: by extension)`,
    convert: asText,
  },
  dtype: {
    usage: "--dtype <dtype>",
    help: "bin: the type of the elements, such as float16",
    convert: asText,
  },
  shape: {
    usage: "--shape <sizes>",
    help: "bin: such as 16,26 (default: one axis)",
    convert: (text) => (text.match(/[^\s,x[\]()]+/g) ?? []).map(asCount),
  },
  columns: {
    usage: "--columns <list>",
    help: "csv: the columns to read, by name or by position from 0",
    convert: (text) => text.split(",").map((column) => asCount(column.trim())),
  },
  delimiter: {
    usage: "--delimiter <char>",
    help: "csv: the character between cells, or \\t",
    convert: (text) => text.replace("\\t", "\t"),
  },
  decimal: {
    usage: "--decimal <mark>",
    help: "csv: . or , (also allows thousands separators)",
    convert: asText,
  },
  skipRows: { usage: "--skip-rows <n>", help: "csv: lines to pass over at the top", convert: asCount },
  skipFooter: { usage: "--skip-footer <n>", help: "csv: lines to pass over at the end", convert: asCount },
  header: {
    usage: "--header <bool>",
    help: "csv: whether the first row names the columns",
    convert: (text) => (text === "true" || text === "false" ? text === "true" : text),
  },
  labels: { usage: "--labels <n>", help: "csv: leading columns of dates or labels", convert: asCount },
  encoding: { usage: "--encoding <name>", help: "csv: such as utf-16 (default: utf-8)", convert: asText },
};

export function addReadFlags(command: Command): Command {
  for (const { usage, help } of Object.values(FLAGS)) {
    const option = new Option(usage, help).argParser((value, earlier: string[] = []) => [...earlier, value]);
    command.addOption(option.helpGroup("Reading files (write NAME=VALUE to apply a flag to one input):"));
  }
  return command;
}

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
  const settings = (Object.keys(FLAGS) as ReadKey[]).flatMap((key) =>
    (flags[key] ?? []).map((text) => {
      const only = [...files.keys()].find((name) => text.startsWith(`${name}=`));
      return { key, text, only, value: FLAGS[key].convert(only ? text.slice(only.length + 1) : text) };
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
    const { usage, help } = FLAGS[key];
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
