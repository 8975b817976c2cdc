// Finds the system's C compiler and runs it.
import { spawn } from "node:child_process";
import { accessSync, constants, readFileSync, statSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { delimiter, resolve } from "node:path";
import { OpfuseError } from "@opfuse/core";
import type { CpuOptions } from "../options.js";

const TIMEOUT_MS = 30_000;

// The schedule is already optimised: -O2 takes nearly twice as long to build it, and it runs no faster.
// GCC contracts a * b + c by default, which would make fused and unfused results differ.
const FLAGS = [
  "-O1",
  "-fPIC",
  "-shared",
  "-pipe",
  "-w",
  "-ffp-contract=off",
  "-fwrapv",
  "-fno-strict-aliasing",
  "-fno-math-errno",
];

function findProgram(name: string): string | undefined {
  // An empty entry of PATH means the working directory, which is no place to pick a compiler from.
  const folders = name.includes("/") ? ["."] : (process.env.PATH ?? "").split(delimiter).filter(Boolean);
  return folders
    .map((folder) => resolve(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return statSync(path).isFile();
      } catch {
        return false;
      }
    });
}

/** What `-march=native` depends on. A virtual machine's model name alone says too little. */
function cpuIdentity(): string {
  if (process.platform !== "linux") return cpus()[0]?.model ?? "";
  const [firstCore] = readFileSync("/proc/cpuinfo", "utf8").split("\n\n");
  return String(firstCore.match(/^(model|cpu family|flags|Features|CPU part).*$/gm));
}

export class Compiler {
  readonly path: string;
  /** Changes whenever the same source could give other machine code. */
  readonly identity: string;
  readonly #args: readonly string[];
  readonly #cancel = new AbortController();
  readonly #waiting: (() => void)[] = [];
  #idle = availableParallelism();

  constructor({ compiler, compilerFlags = process.arch === "x64" ? ["-march=native"] : [] }: CpuOptions) {
    const [named, ...leading] = compiler ? [compiler] : (process.env.CC?.match(/\S+/g) ?? []);
    const candidates = named ? [named] : ["cc", "gcc", "clang"];
    const path = candidates.map(findProgram).find(Boolean);
    if (!path) {
      throw new OpfuseError(
        "BACKEND_UNAVAILABLE",
        `no C compiler was found (tried ${candidates.join(", ")}). Install GCC or Clang, or set CC.`,
      );
    }
    const { size, mtimeMs } = statSync(path);
    this.path = path;
    this.#args = [...leading, ...FLAGS, ...compilerFlags];
    this.identity = JSON.stringify([path, size, mtimeMs, this.#args, process.arch, cpuIdentity()]);
  }

  /** Builds a shared library, with no more compilers running at once than there are cores. */
  async build(source: string, output: string, linkFlags: readonly string[]): Promise<void> {
    if (this.#idle-- <= 0) await new Promise<void>((wake) => this.#waiting.push(wake));
    try {
      await this.#run(source, [...this.#args, "-x", "c", "-", "-o", output, ...linkFlags]);
    } finally {
      this.#idle++;
      this.#waiting.shift()?.();
    }
  }

  cancel(): void {
    this.#cancel.abort();
  }

  #run(source: string, args: readonly string[]): Promise<void> {
    const { signal } = this.#cancel;
    signal.throwIfAborted();
    return new Promise((done, fail) => {
      // In a process group of its own, so that a hung compiler can be killed together with its subprocesses.
      const child = spawn(this.path, args, { stdio: ["pipe", "ignore", "pipe"], detached: true });
      let errors = "";
      const end = (problem?: string, Failure = CompilerError): void => {
        clearTimeout(timer);
        signal.removeEventListener("abort", kill);
        child.stderr.destroy();
        if (problem) fail(new Failure(`${this.path} ${problem}`));
        else done();
      };
      const kill = (): void => {
        try {
          process.kill(-(child.pid as number), "SIGKILL");
        } catch {
          // It has just ended by itself.
        }
        end(`did not finish within ${TIMEOUT_MS / 1000} s.`, CompilerHung);
      };
      const timer = setTimeout(kill, TIMEOUT_MS);
      signal.addEventListener("abort", kill);
      child.stderr.setEncoding("utf8").on("data", (text: string) => {
        errors = (errors + text).slice(0, 1000);
      });
      child.on("error", (error) => end(`could not be started: ${error.message}.`));
      child.on("close", (code, killer) =>
        end(code === 0 ? undefined : `failed (${killer ?? `exit code ${code}`}). ${errors.trim()}`),
      );
      // A compiler that exits without reading breaks the pipe; its exit code tells the story.
      child.stdin.on("error", () => {}).end(source);
    });
  }
}

class CompilerError extends Error {}
export class CompilerHung extends CompilerError {}
