// The small C library that every native executor of a process shares: a thread pool, memory, and loading.
// Addresses cross as doubles, which hold any user-space pointer and are the cheapest thing to pass.
import koffi from "koffi";
import { ISA_PROBE } from "./isa.js";

export const RUNTIME_SOURCE = `
#include <dlfcn.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

_Static_assert(sizeof(void *) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "needs a 64-bit little-endian host");

typedef unsigned long long word;
typedef void (*kernel)(word block, word scratch);
#define POINTER(address) ((void *)(uintptr_t)(address))
#define ADDRESS(pointer) ((double)(uintptr_t)(pointer))

int opfuse_isa(void) { return ${ISA_PROBE}; }

/* A job offers seats. Whoever is awake takes one, so the caller never waits for a thread to wake up. */
static struct { kernel run; word block, scratch, scratch_bytes; } job;
static atomic_int seats, finished;
static int started;
static pthread_mutex_t in_use = PTHREAD_MUTEX_INITIALIZER, bedroom = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t alarm_clock = PTHREAD_COND_INITIALIZER;

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

/* Spins for long enough to catch the next slice or kernel, then sleeps. */
static int take_seat(void) {
  for (double until = microseconds() + 200;;) {
    int seat = seats;
    if (seat > 0 && atomic_compare_exchange_weak(&seats, &seat, seat - 1)) return seat;
    sched_yield();
    if (microseconds() < until) continue;
    pthread_mutex_lock(&bedroom);
    if (seats == 0) pthread_cond_wait(&alarm_clock, &bedroom);
    pthread_mutex_unlock(&bedroom);
    until = microseconds() + 200;
  }
}

static void *work(void *unused) {
  for (;;) {
    int seat = take_seat();
    job.run(job.block, job.scratch + seat * job.scratch_bytes);
    finished++;
  }
  return unused;
}

void opfuse_run(double entry, double block, double scratch, double scratch_bytes, int threads) {
  kernel run = (kernel)POINTER(entry);
  /* If another JavaScript thread has the pool, this one works alone. */
  if (threads == 1 || pthread_mutex_trylock(&in_use) != 0) {
    run(block, scratch);
    return;
  }
  for (pthread_t thread; started < threads - 1 && pthread_create(&thread, NULL, work, NULL) == 0;) started++;
  job.run = run, job.block = block, job.scratch = scratch, job.scratch_bytes = scratch_bytes;
  finished = 0;
  pthread_mutex_lock(&bedroom);
  seats = threads - 1;
  pthread_cond_broadcast(&alarm_clock);
  pthread_mutex_unlock(&bedroom);

  run(block, scratch);
  for (int taken = threads - 1 - atomic_exchange(&seats, 0); finished < taken;) sched_yield();
  pthread_mutex_unlock(&in_use);
}

#define HUGE_PAGE ((uintptr_t)2 << 20)

/* Huge pages make the first touch of a large buffer several times cheaper. */
void opfuse_advise(double address, double bytes) {
#ifdef MADV_HUGEPAGE
  uintptr_t from = ((uintptr_t)address + HUGE_PAGE - 1) & -HUGE_PAGE, to = (uintptr_t)(address + bytes) & -HUGE_PAGE;
  if (from < to) madvise(POINTER(from), to - from, MADV_HUGEPAGE);
#endif
}

double opfuse_allocate(double bytes) {
  void *memory;
  if (posix_memalign(&memory, bytes >= 2 * HUGE_PAGE ? HUGE_PAGE : 128, bytes) != 0) return 0;
  opfuse_advise(ADDRESS(memory), bytes);
  return ADDRESS(memory);
}

void opfuse_free(double address) { free(POINTER(address)); }
void opfuse_copy(double to, double from, double bytes) { memcpy(POINTER(to), POINTER(from), bytes); }

double opfuse_open(const char *path) { return ADDRESS(dlopen(path, RTLD_NOW | RTLD_LOCAL)); }
double opfuse_entry(double library) { return ADDRESS(dlsym(POINTER(library), "kernel")); }
void opfuse_close(double library) { dlclose(POINTER(library)); }
const char *opfuse_error(void) { return dlerror(); }
`;

export interface Runtime {
  isa(): number;
  run(entry: number, block: number, scratch: number, scratchBytes: number, threads: number): void;
  advise(address: number, bytes: number): void;
  allocate(bytes: number): number;
  free(address: number): void;
  copy(to: number, from: number, bytes: number): void;
  open(path: string): number;
  entry(library: number): number;
  close(library: number): void;
  error(): string | null;
}

export function loadRuntime(path: string): Runtime {
  const library = koffi.load(path);
  const bind = (name: string, result: string, ...parameters: string[]): never =>
    library.func(`opfuse_${name}`, result, parameters) as never;
  const runtime: Runtime = {
    isa: bind("isa", "int"),
    run: bind("run", "void", "double", "double", "double", "double", "int"),
    advise: bind("advise", "void", "double", "double"),
    allocate: bind("allocate", "double", "double"),
    free: bind("free", "void", "double"),
    copy: bind("copy", "void", "double", "double", "double"),
    open: bind("open", "double", "str"),
    entry: bind("entry", "double", "double"),
    close: bind("close", "void", "double"),
    error: bind("error", "str"),
  };
  // The pool's threads outlive any JavaScript thread, so their code gets a reference that is never dropped.
  runtime.open(path);
  return runtime;
}

export const addressOfArray = (array: ArrayBufferView): number => Number(koffi.address(array));
