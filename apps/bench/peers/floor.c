// The memory floor: reads and writes as many bytes as a workload must, and computes nothing.
// It shares no code with opfuse's kernels.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#ifdef __AVX__
#include <immintrin.h>
#endif

typedef long long vector __attribute__((vector_size(32)));

enum { MAX_ARRAYS = 8, BLOCK = 16, HUGE_PAGE = 2 << 20 };

// The arrays advance together, in blocks, as a fused kernel's do.
static struct array {
  vector *data;
  long length, step;
} arrays[MAX_ARRAYS];
static int inputs, count;
static long blocks;
volatile long long sink;

// The first `input_count` arrays are read, and the others written. Returns 0 if memory ran out.
int floor_prepare(const double *bytes, int input_count, int array_count) {
  while (count > 0) free(arrays[--count].data);
  inputs = input_count;
  blocks = (long)bytes[0] / sizeof(vector) / BLOCK + 1;
  for (; count < array_count; count++) {
    long length = (long)bytes[count] / sizeof(vector);
    size_t size = ((size_t)bytes[count] / HUGE_PAGE + 1) * HUGE_PAGE;
    vector *data = aligned_alloc(HUGE_PAGE, size);
    if (!data) return 0;
#ifdef MADV_HUGEPAGE
    madvise(data, size, MADV_HUGEPAGE);
#endif
    memset(data, 1, size);
    arrays[count] = (struct array){data, length, (length + blocks - 1) / blocks};
  }
  return 1;
}

static inline void store(vector *to, vector value, int streaming) {
#ifdef __AVX__
  if (streaming) {
    _mm256_stream_si256((__m256i *)to, (__m256i)value);
    return;
  }
#endif
  *to = value;
}

void floor_move(int threads, int streaming) {
#pragma omp parallel num_threads(threads)
  {
    // It never becomes zero, which some processors write faster than other data.
    vector seen = {1, 2, 3, 4};
#pragma omp for schedule(static) nowait
    for (long block = 0; block < blocks; block++) {
      for (int index = 0; index < count; index++) {
        struct array array = arrays[index];
        long at = block * array.step;
        long end = at + array.step < array.length ? at + array.step : array.length;
        if (index < inputs)
          for (; at < end; at++) seen |= array.data[at];
        else
          for (; at < end; at++) store(array.data + at, seen, streaming);
      }
    }
    sink = seen[0] ^ seen[1] ^ seen[2] ^ seen[3];
  }
}
