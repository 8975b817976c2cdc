// The small C library that executors share if their kernels are C: a thread pool, memory, and loading.
// Addresses cross as doubles, which hold any user-space pointer and are the cheapest thing to pass.
import type { Koffi } from "../jit/system/system.js";
import type { NativeMemory } from "./generator.js";
import { ISA_PROBE } from "./isa.js";

export const RUNTIME_FLAGS = process.platform === "linux" ? ["-pthread", "-ldl"] : ["-pthread"];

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

/* A job offers a thread index to each worker. Whichever is awake claims one, so the caller never waits for a thread to wake up. */
static struct { kernel run; word block, scratch, scratch_bytes; } job;
static atomic_int unclaimed, finished, workers, stopping;
static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER, sleep_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t wakeup = PTHREAD_COND_INITIALIZER;

static double microseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

/* Spins for long enough to catch the next call, then sleeps. Gives 0 once the pool is stopping. */
static int claim_index(void) {
  for (double until = microseconds() + 2000; !stopping;) {
    int index = unclaimed;
    if (index > 0 && atomic_compare_exchange_weak(&unclaimed, &index, index - 1)) return index;
    sched_yield();
    if (microseconds() < until) continue;
    pthread_mutex_lock(&sleep_lock);
    if (unclaimed == 0 && !stopping) pthread_cond_wait(&wakeup, &sleep_lock);
    pthread_mutex_unlock(&sleep_lock);
    until = microseconds() + 2000;
  }
  return 0;
}

static void announce(atomic_int *variable, int value) {
  pthread_mutex_lock(&sleep_lock);
  *variable = value;
  pthread_cond_broadcast(&wakeup);
  pthread_mutex_unlock(&sleep_lock);
}

static void *work(void *unused) {
  for (int index; (index = claim_index()); finished++) job.run(job.block, job.scratch + index * job.scratch_bytes);
  workers--;
  return unused;
}

static void start_workers(int count) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
  /* The default is as little as 128 KiB, and a kernel built without optimisation keeps every value on the stack. */
  pthread_attr_setstacksize(&attributes, 8 << 20);
  for (pthread_t thread; workers < count && pthread_create(&thread, &attributes, work, NULL) == 0;) workers++;
  pthread_attr_destroy(&attributes);
}

static void stop_workers(void) {
  announce(&stopping, 1);
  while (workers > 0) sched_yield();
  stopping = 0;
}

void opfuse_run(double entry, double block, double scratch, double scratch_bytes, int threads) {
  kernel run = (kernel)POINTER(entry);
  /* If another JavaScript thread has the pool, this one works alone. */
  if (threads == 1 || pthread_mutex_trylock(&pool_lock) != 0) {
    run(block, scratch);
    return;
  }
  if (workers < threads - 1) start_workers(threads - 1);
  job.run = run, job.block = block, job.scratch = scratch, job.scratch_bytes = scratch_bytes;
  finished = 0;
  announce(&unclaimed, threads - 1);

  run(block, scratch);
  for (int claimed = threads - 1 - atomic_exchange(&unclaimed, 0); finished < claimed;) sched_yield();
  pthread_mutex_unlock(&pool_lock);
}

/* A terminated JavaScript thread runs no more JavaScript. So its memory and kernels are kept in a ring here, and the
   system has them released when the thread ends. The last such thread takes the pool with it. */
typedef struct resource { struct resource *previous, *next; void *pointer; void (*release)(void *); } resource;
static pthread_key_t ring_key;
static int attached_threads;

void opfuse_release(double handle) {
  resource *held = POINTER(handle);
  held->previous->next = held->next, held->next->previous = held->previous;
  held->release(held->pointer);
  free(held);
}

static void detach(void *head) {
  for (resource *ring = head; ring->next != ring;) opfuse_release(ADDRESS(ring->next));
  free(head);
  pthread_mutex_lock(&pool_lock);
  if (--attached_threads == 0) stop_workers(), pthread_key_delete(ring_key);
  pthread_mutex_unlock(&pool_lock);
}

/* Comes before any other call on a thread. Gives 0 on failure. */
int opfuse_attach(const char *own_path) {
  /* This code runs as a thread ends, after its loader has let go, so it gets a reference that is never dropped. */
  if (!dlopen(own_path, RTLD_NOW | RTLD_LOCAL)) return 0;
  pthread_mutex_lock(&pool_lock);
  resource *ring = NULL;
  if (attached_threads > 0 || pthread_key_create(&ring_key, detach) == 0) {
    ring = pthread_getspecific(ring_key);
    if (!ring && (ring = malloc(sizeof *ring))) {
      ring->previous = ring->next = ring;
      pthread_setspecific(ring_key, ring);
      attached_threads++;
    }
  }
  pthread_mutex_unlock(&pool_lock);
  return ring != NULL;
}

static double hold(void *pointer, void (*release)(void *)) {
  resource *ring = pthread_getspecific(ring_key), *held = malloc(sizeof *held);
  if (!held) return release(pointer), 0;
  *held = (resource){ring, ring->next, pointer, release};
  ring->next->previous = held, ring->next = held;
  return ADDRESS(held);
}

double opfuse_address(double handle) { return ADDRESS(((resource *)POINTER(handle))->pointer); }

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
  return hold(memory, free);
}

void opfuse_copy(double to, double from, double bytes) { memcpy(POINTER(to), POINTER(from), bytes); }

static void unload(void *library) { dlclose(library); }

double opfuse_open(const char *path) {
  void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  return library ? hold(library, unload) : 0;
}

double opfuse_entry(double handle) { return ADDRESS(dlsym(POINTER(opfuse_address(handle)), "kernel")); }
const char *opfuse_error(void) { return dlerror(); }
`;

/** The handle of some memory or of a loaded library, or 0 for none. It lasts until it is released or its thread ends. */
export type Resource = number;

export interface Runtime extends NativeMemory {
  isa(): number;
  run(entry: number, block: number, scratch: number, scratchBytes: number, threads: number): void;
  open(path: string): Resource;
  entry(library: Resource): number;
  release(resource: Resource): void;
  error(): string | null;
}

export function loadRuntime(koffi: Koffi, path: string): Runtime {
  const library = koffi.load(path);
  const bind = (name: string, result: string, ...parameters: string[]): ReturnType<typeof library.func> =>
    library.func(`opfuse_${name}`, result, parameters);
  if (!bind("attach", "int", "str")(path)) throw new Error(`${path} could not be set up.`);
  const [allocate, addressOf] = [bind("allocate", "double", "double"), bind("address", "double", "double")];
  const release = bind("release", "void", "double");
  return {
    isa: bind("isa", "int"),
    run: bind("run", "void", "double", "double", "double", "double", "int"),
    advise: bind("advise", "void", "double", "double"),
    allocate(bytes) {
      const memory: Resource = allocate(bytes);
      return memory ? { address: addressOf(memory), release: () => release(memory) } : undefined;
    },
    addressOfArray: (array) => Number(koffi.address(array)),
    copy: bind("copy", "void", "double", "double", "double"),
    open: bind("open", "double", "str"),
    entry: bind("entry", "double", "double"),
    release,
    error: bind("error", "str"),
  };
}
