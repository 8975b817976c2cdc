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
  /** Ends each compiler that is running. */
  readonly #running = new Set<() => void>();
  readonly #waiting: (() => void)[] = [];
  #idle = availableParallelism();
  #kills = 0;
  #cancelled = false;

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
    const kills = this.#kills;
    if (this.#idle-- <= 0) await new Promise<void>((wake) => this.#waiting.push(wake));
    try {
      // Each build in the queue would wait out a timeout of its own, and keep the process alive meanwhile.
      if (this.#cancelled || this.#kills > kills) throw this.#hung();
      await this.#run(source, [...this.#args, "-x", "c", "-", "-o", output, ...linkFlags]);
    } finally {
      this.#idle++;
      this.#waiting.shift()?.();
    }
  }

  cancel(): void {
    this.#cancelled = true;
    for (const kill of this.#running) kill();
  }

  #hung(): CompilerHung {
    const problem = this.#cancelled ? "was cancelled" : `did not finish within ${TIMEOUT_MS / 1000} s`;
    return new CompilerHung(`${this.path} ${problem}.`);
  }

  #run(source: string, args: readonly string[]): Promise<void> {
    return new Promise((done, fail) => {
      // In a process group of its own, so that a hung compiler can be killed together with its subprocesses.
      const child = spawn(this.path, args, { stdio: ["pipe", "ignore", "pipe"], detached: true });
      const { pid, stdin, stderr } = child;
      child.on("error", (error) => fail(new Error(`${this.path} could not be started: ${error.message}.`)));
      // It did not start, and if that is for want of file descriptors, it has no pipes either.
      if (pid === undefined) return;

      let errors = "";
      const end = (failure?: Error): void => {
        clearTimeout(timer);
        this.#running.delete(kill);
        stderr.destroy();
        if (failure) fail(failure);
        else done();
      };
      const kill = (): void => {
        try {
          process.kill(-pid, "SIGKILL");
        } catch {
          // It has just ended by itself.
        }
        this.#kills++;
        end(this.#hung());
      };
      const timer = setTimeout(kill, TIMEOUT_MS);
      this.#running.add(kill);
      stderr.setEncoding("utf8").on("data", (text: string) => {
        errors = (errors + text).slice(0, 1000);
      });
      child.on("close", (code, killer) => {
        if (code === 0) end();
        else end(new Error(`${this.path} failed (${killer ?? `exit code ${code}`}). ${errors.trim()}`));
      });
      // A compiler that exits without reading breaks the pipe; its exit code tells the story.
      stdin.on("error", () => {}).end(source);
    });
  }
}

/** The compiler had to be killed, so trying again at once is no use. */
export class CompilerHung extends Error {}
