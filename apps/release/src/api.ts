// Writes each public entry point's declarations to api/, or with --check fails if they differ from what is there.
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CompilerState, Extractor, ExtractorConfig, ExtractorLogLevel } from "@microsoft/api-extractor";
import { published, ROOT } from "./workspace.js";

const entries = [...published.values()].flatMap(({ dir, manifest }) =>
  Object.entries(manifest.exports)
    .filter(([subpath]) => subpath !== "./internal")
    .map(([subpath, { types }]) => ({
      dir,
      types: join(dir, types),
      name: join(manifest.name.replace("@opfuse/", ""), subpath).replace(/\/$/, "").replaceAll("/", "-"),
    })),
);

function configFor({ dir, types, name }: (typeof entries)[number], scratch: string): ExtractorConfig {
  const compilerOptions = {
    module: "NodeNext",
    target: "ES2022",
    strict: true,
    skipLibCheck: true,
    types: [],
  };
  return ExtractorConfig.prepare({
    configObjectFullPath: undefined,
    packageJsonFullPath: join(dir, "package.json"),
    configObject: {
      projectFolder: dir,
      mainEntryPointFilePath: types,
      newlineKind: "lf",
      compiler: { overrideTsconfig: { compilerOptions, files: entries.map((entry) => entry.types) } },
      // A type that is reachable but not exported can still break a user, so it is reported too.
      apiReport: {
        enabled: true,
        reportFileName: name,
        reportFolder: scratch,
        reportTempFolder: scratch,
        includeForgottenExports: true,
      },
      messages: { extractorMessageReporting: { default: { logLevel: ExtractorLogLevel.None } } },
    },
  });
}

function generateReports(): Map<string, string> {
  const scratch = mkdtempSync(join(tmpdir(), "opfuse-api-"));
  try {
    const configs = entries.map((entry) => configFor(entry, scratch));
    const compilerState = CompilerState.create(configs[0]);
    for (const config of configs) {
      const { succeeded } = Extractor.invoke(config, {
        compilerState,
        localBuild: true,
        messageCallback(message) {
          message.handled = message.logLevel !== ExtractorLogLevel.Error;
        },
      });
      if (!succeeded) throw new Error(`Could not read the API of ${config.mainEntryPointFilePath}.`);
    }
    // Without its remarks on release tags and comments, a report changes only when a declaration does.
    const declarations = (file: string): string =>
      readFileSync(join(scratch, file), "utf8").replace(/^ *\/\/.*\n/gm, "");
    return new Map(readdirSync(scratch).map((file) => [file, declarations(file)]));
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

const folder = join(ROOT, "api");
const reports = generateReports();
mkdirSync(folder, { recursive: true });
const recorded = (file: string): string | undefined =>
  existsSync(join(folder, file)) ? readFileSync(join(folder, file), "utf8") : undefined;
const changed = [...new Set([...readdirSync(folder), ...reports.keys()])].filter(
  (file) => recorded(file) !== reports.get(file),
);

if (changed.length === 0) {
  console.log(`The public API matches its ${reports.size} reports.`);
} else if (process.argv.includes("--check")) {
  console.error(`The public API differs from api/: ${changed.join(", ")}.`);
  console.error("Run `npm run api`, check that `git diff api` breaks no user, and commit it.");
  process.exitCode = 1;
} else {
  for (const file of changed) {
    const report = reports.get(file);
    if (report === undefined) rmSync(join(folder, file));
    else writeFileSync(join(folder, file), report);
  }
  console.log(`Updated ${changed.join(", ")}.`);
}
