import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "../../apps/release/src/workspace.js";

// `npm run` describes this checkout in variables that would mislead an npm started elsewhere.
const OF_THIS_RUN = /^npm_(package_|lifecycle_|config_(local_prefix|loglevel)$)/;
const inherited = Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_THIS_RUN.test(name)));

/** Gives what a command prints, or throws with all of its output. */
export async function run(cwd, command, args, env = {}) {
  try {
    return (await promisify(execFile)(command, args, { cwd, env: { ...inherited, ...env } })).stdout;
  } catch (error) {
    throw new Error(`${error.message}\n${error.stdout}`);
  }
}

export const pnpm = (cwd, args) => run(cwd, "npm", ["run", "--silent", "pnpm", "--", ...args]);

export const tool = (name, owner = ".") => join(ROOT, owner, "node_modules/.bin", name);
