// Linux and macOS.
import { getSystemErrorName } from "node:util";
import { type Koffi, Library, STACK_BYTES, type System, type Threads } from "./system.js";

const [PROT_READ, PROT_WRITE, PROT_EXEC, MAP_PRIVATE, MADV_HUGEPAGE] = [1, 2, 4, 2, 14];
const MAP_ANONYMOUS = { linux: 0x20, darwin: 0x1000 };
const DISPATCH_TIME_FOREVER = -1;

function threadsOf(koffi: Koffi, c: Library, isApple: boolean): Threads {
  // macOS has no unnamed POSIX semaphores.
  const [wait, post, destroy] = isApple
    ? ["dispatch_semaphore_wait", "dispatch_semaphore_signal", "dispatch_release"]
    : ["sem_wait", "sem_post", "sem_destroy"];
  return {
    yieldAddress: c.address("sched_yield"),
    semaphore(room) {
      if (isApple) return c.func("dispatch_semaphore_create", 1)(0);
      c.func("sem_init", 3, "int")(room, 0, 0);
      return room;
    },
    start(entry, argument) {
      const memory = new BigUint64Array(32);
      const thread = Number(koffi.address(memory));
      const attributes = thread + 8;
      c.func("pthread_attr_init", 1, "int")(attributes);
      c.func("pthread_attr_setstacksize", 2, "int")(attributes, STACK_BYTES);
      const failure = c.func("pthread_create", 4, "int")(thread, attributes, entry, argument);
      c.func("pthread_attr_destroy", 1, "int")(attributes);
      return failure ? 0 : Number(memory[0]);
    },
    wait: (semaphore) => [c.address(wait), semaphore, DISPATCH_TIME_FOREVER],
    post: (semaphore) => [c.address(post), semaphore],
    retire: (thread, semaphore) => [
      [c.address("pthread_join"), thread, 0],
      [c.address(destroy), semaphore],
    ],
  };
}

export function posix(koffi: Koffi, platform: keyof typeof MAP_ANONYMOUS): System {
  const c = new Library(koffi, null);
  const isApple = platform === "darwin";
  const [mmap, mprotect, madvise] = [
    c.func("mmap", 6),
    c.func("mprotect", 3, "int"),
    c.func("madvise", 3, "int"),
  ];
  const munmap = c.address("munmap");
  const refusal = (call: string): Error =>
    new Error(`${call} failed with ${getSystemErrorName(-koffi.errno())}`);
  // ARM's instruction cache does not see what is written as data.
  const flush =
    process.arch === "arm64" && c.func(isApple ? "sys_icache_invalidate" : "__clear_cache", 2, "void");
  return {
    c,
    threads: threadsOf(koffi, c, isApple),
    // Not MAP_JIT: while such pages are writable, the thread cannot run V8's either, and so could not go on.
    map(bytes) {
      const address = mmap(0, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS[platform], -1, 0);
      if (address === -1) throw refusal("mmap");
      return address;
    },
    seal(address, bytes) {
      if (mprotect(address, bytes, PROT_READ | PROT_EXEC) !== 0) throw refusal("mprotect");
      if (flush) flush(address, isApple ? bytes : address + bytes);
    },
    unmap: (address, bytes) => [munmap, address, bytes],
    advise: (address, bytes) => void (isApple || madvise(address, bytes, MADV_HUGEPAGE)),
  };
}
