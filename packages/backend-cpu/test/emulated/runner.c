/* Runs kernels for another process, which has mapped the same file at the same address.
   Usage: runner FILE ADDRESS BYTES REQUESTS REPLIES. A request is four words, and a reply is one. */
#include <dlfcn.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef unsigned long long word;
enum { YIELD_ADDRESS, INSTALL, OPEN, RUN };

static word answer(word request, word a, word b, word c) {
  if (request == YIELD_ADDRESS) return (word)sched_yield;
  if (request == OPEN) return (word)dlsym(dlopen((char *)a, RTLD_NOW), "kernel");
  if (request == RUN) return ((void (*)(word, word))a)(b, c), 0;
  char *code = mmap(0, b, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  mprotect(memcpy(code, (void *)a, b), b, PROT_READ | PROT_EXEC);
  __builtin___clear_cache(code, code + b);
  return (word)code;
}

int main(int count, char **args) {
  void *address = (void *)atoll(args[2]);
  int requests = open(args[4], O_RDONLY), replies = open(args[5], O_WRONLY);
  int file = open(args[1], O_RDWR);
  if (mmap(address, atoll(args[3]), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, 0) != address) return 1;
  for (word words[4]; read(requests, words, sizeof words) == sizeof words;) {
    word reply = answer(words[0], words[1], words[2], words[3]);
    write(replies, &reply, sizeof reply);
  }
}
