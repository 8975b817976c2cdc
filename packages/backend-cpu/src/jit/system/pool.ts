// The threads of one JavaScript thread's kernels, themselves generated. Each has a mailbox, in which a job is offered.
// Whoever first counts the offer up has it: the worker to run it, or the caller to take it back. So the caller never
// waits for a thread to wake up.
import { MAX_THREADS } from "../../options.js";
import { alignUp, PADDING_BYTES } from "../../schedule/block.js";
import { Code, type Program, type Register, type Word } from "../../schedule/code.js";
import type { Target } from "../target.js";
import { SYSTEM_FUNCTION } from "../translate.js";
import type { Loader } from "./loader.js";
import type { Threads } from "./system.js";

/**
 * A millisecond or two, which catches the next call although the last has emptied the caches. A virtual core that has
 * gone idle can take longer than a kernel to come back.
 */
const SPINS = 4000;

/** The job comes first, as doubles, and then the mailboxes. */
const JOB = { entry: 0, block: 1, scratch: 2, scratchBytes: 3, threads: 4 };
/** 32-bit counters. `offer` is zero while a job is on offer, and `awake` while the worker may be asleep. */
const COUNTERS = { offer: 0, awake: 1, done: 2, stopping: 3 };
/** Doubles, after the counters. The second half of a mailbox is its semaphore's room. */
const HANDLES = { index: 2, semaphore: 3, thread: 4 };
const MAILBOX_BYTES = PADDING_BYTES;

/** A procedure of the pool's. Its first word is the address of the job or of a mailbox. */
class PoolCode extends Code {
  read(address: Word, slot: number): Register {
    return this.value("word", { op: "loadParameter", offset: 8 * slot }, address);
  }

  counter(op: "atomicLoad" | "atomicIncrement", mailbox: Word, name: keyof typeof COUNTERS): Register {
    return this.value("word", { op }, this.add(mailbox, 4 * COUNTERS[name]));
  }

  set(mailbox: Word, name: keyof typeof COUNTERS, value: number): void {
    this.effect({ op: "atomicStore" }, this.add(mailbox, 4 * COUNTERS[name]), value);
  }

  isFirst(mailbox: Word, name: "offer" | "awake"): Register {
    return this.not(this.counter("atomicIncrement", mailbox, name));
  }

  system([address, ...args]: readonly Word[]): void {
    this.effect({ op: "call", callee: SYSTEM_FUNCTION }, ...args, address);
  }

  runJob(job: Word, index: Word): void {
    const scratch = this.at(this.read(job, JOB.scratch), index, this.read(job, JOB.scratchBytes));
    this.system([this.read(job, JOB.entry), this.read(job, JOB.block), scratch]);
  }
}

function workProgram(threads: Threads): Program {
  const code = new PoolCode("work");
  const mailbox = code.block;
  const index = code.read(mailbox, HANDLES.index);
  const spins = code.variable(0);
  const takeOffer = (otherwise?: () => void): void => {
    const work = (): void => {
      code.runJob(code.sub(mailbox, code.mul(index, MAILBOX_BYTES)), index);
      code.set(mailbox, "done", 1);
    };
    code.when(code.isFirst(mailbox, "offer"), work, otherwise);
    code.assign(spins, 0);
  };
  const spin = (): void => {
    code.system([threads.yieldAddress]);
    code.advance(spins, 1);
  };
  // It says so before it looks for the last time, so an offer is either seen or followed by a post.
  const sleep = (): void => {
    code.set(mailbox, "awake", 0);
    takeOffer(() => code.system(threads.wait(code.read(mailbox, HANDLES.semaphore))));
  };
  code.while(
    () => code.not(code.counter("atomicLoad", mailbox, "stopping")),
    () =>
      code.firstOf([
        [code.not(code.counter("atomicLoad", mailbox, "offer")), takeOffer],
        [code.lt(spins, SPINS), spin],
        [1, sleep],
      ]),
  );
  return code.finish();
}

function runProgram(threads: Threads): Program {
  const code = new PoolCode("run");
  const job = code.block;
  const eachMailbox = (body: (mailbox: Word) => void): void =>
    code.count(code.read(job, JOB.threads), 1, (index) => body(code.at(job, index, MAILBOX_BYTES)), 1);
  eachMailbox((mailbox) => {
    code.set(mailbox, "done", 0);
    code.set(mailbox, "offer", 0);
    code.when(code.isFirst(mailbox, "awake"), () =>
      code.system(threads.post(code.read(mailbox, HANDLES.semaphore))),
    );
  });
  code.runJob(job, 0);
  eachMailbox((mailbox) =>
    code.when(code.not(code.isFirst(mailbox, "offer")), () =>
      code.while(
        () => code.not(code.counter("atomicLoad", mailbox, "done")),
        () => code.system([threads.yieldAddress]),
      ),
    ),
  );
  return code.finish();
}

function stopProgram(threads: Threads): Program {
  const code = new PoolCode("stop");
  const mailbox = code.block;
  const semaphore = code.read(mailbox, HANDLES.semaphore);
  code.set(mailbox, "stopping", 1);
  for (const call of [
    threads.post(semaphore),
    ...threads.retire(code.read(mailbox, HANDLES.thread), semaphore),
  ])
    code.system(call);
  return code.finish();
}

export class Pool {
  readonly #address: number;
  readonly #slots: Float64Array;
  readonly #work: number;
  readonly #stop: number;
  readonly #run: (job: number, ...unused: [number, number]) => void;
  /** Counting the caller. */
  #threads = 1;
  #limit = MAX_THREADS;

  constructor(
    private readonly loader: Loader,
    target: Target,
  ) {
    const memory = new Uint8Array((MAX_THREADS + 1) * MAILBOX_BYTES);
    const start = loader.addressOfArray(memory);
    this.#address = alignUp(start);
    this.#slots = new Float64Array(memory.buffer, this.#address - start, (MAX_THREADS * MAILBOX_BYTES) / 8);
    const [work, run, stop] = [workProgram, runProgram, stopProgram].map(
      (program) => loader.load(program(loader.system.threads), target).address,
    );
    [this.#work, this.#run, this.#stop] = [work, loader.callable(run), stop];
  }

  #startWorker(): void {
    const { threads } = this.loader.system;
    const index = this.#threads;
    const mailbox = this.#address + index * MAILBOX_BYTES;
    const slots = this.#slots.subarray((index * MAILBOX_BYTES) / 8);
    const counters = new Int32Array(slots.buffer, slots.byteOffset);
    counters[COUNTERS.offer] = counters[COUNTERS.awake] = 1;
    slots[HANDLES.index] = index;
    slots[HANDLES.semaphore] = threads.semaphore(mailbox + MAILBOX_BYTES / 2);
    slots[HANDLES.thread] = slots[HANDLES.semaphore] && threads.start(this.#work, mailbox);
    if (!slots[HANDLES.thread]) this.#limit = index;
    else {
      this.loader.atThreadEnd(this.#stop, mailbox);
      this.#threads++;
    }
  }

  /** Calls a kernel on this thread and on up to `threads - 1` others, each with its own scratch. */
  run(entry: number, block: number, scratch: number, scratchBytes: number, threads: number): void {
    while (this.#threads < Math.min(threads, this.#limit)) this.#startWorker();
    const slots = this.#slots;
    slots[JOB.entry] = entry;
    slots[JOB.block] = block;
    slots[JOB.scratch] = scratch;
    slots[JOB.scratchBytes] = scratchBytes;
    slots[JOB.threads] = Math.min(threads, this.#threads);
    this.#run(this.#address, 0, 0);
  }
}
