// Global memory, pinned host memory, and the copies between them.
#include "memory.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "card.h"

namespace standin {
namespace {

/** NaN in every float type. */
constexpr uint8_t POISON = 0xff;

/** From calloc, whose pages cost nothing until they are touched. */
struct Allocation : Object {
  explicit Allocation(uint64_t size)
      : size(size),
        start{static_cast<uint8_t *>(calloc(size, 1)), static_cast<Writer *>(calloc(size, sizeof(Writer)))} {}
  ~Allocation() override;
  const uint64_t size;
  const Span start;
  Handle address = 0;
};

struct Pinned : Object {
  std::vector<uint8_t> bytes;
};

/** Lanes nearly always access what the lane before them did. */
const Allocation *recent = nullptr;

Allocation::~Allocation() {
  recent = nullptr;
  free(start.bytes);
  free(start.writers);
}

bool within(uint64_t start, uint64_t size, uint64_t address, uint64_t bytes) {
  return address - start <= size && bytes <= size - (address - start);
}

Ref<Object> objectAround(uint64_t address) {
  const auto after = objects.upper_bound(address);
  return after == objects.begin() ? nullptr : std::prev(after)->second;
}

/** Checks a copy's range as it is queued, and gives what the queue must keep alive. */
Ref<Object> allocationOf(uint64_t address, uint64_t bytes) {
  resolve(currentContext, address, bytes, INVALID_VALUE);
  return objectAround(address);
}

Ref<Pinned> pinnedOf(const void *host, uint64_t bytes) {
  for (const auto &[handle, object] : objects) {
    const auto pinned = std::dynamic_pointer_cast<Pinned>(object);
    if (pinned && pinned->context == currentContext &&
        within(uintptr_t(pinned->bytes.data()), pinned->bytes.size(), uintptr_t(host), bytes))
      return pinned;
  }
  violate(INVALID_VALUE, "the host's range is not pinned in this context");
}

uint8_t *writtenByHost(uint64_t address, uint64_t bytes) {
  const Span span = resolve(currentContext, address, bytes, ILLEGAL_ADDRESS);
  std::fill_n(span.writers, bytes, HOST);
  return span.bytes;
}

}  // namespace

Span resolve(uint64_t context, uint64_t address, uint64_t bytes, int status) {
  const auto holds = [&] { return recent && within(recent->address, recent->size, address, bytes); };
  if (!holds()) recent = dynamic_cast<Allocation *>(objectAround(address).get());
  require(holds() && recent->context == context, status,
          "a range is outside every live allocation of the context");
  const uint64_t offset = address - recent->address;
  return {recent->start.bytes + offset, recent->start.writers + offset};
}

uint64_t allocatedBytes() {
  uint64_t total = 0;
  for (const auto &[handle, object] : objects)
    if (const auto *allocation = dynamic_cast<Allocation *>(object.get())) total += allocation->size;
  return total;
}

EXPORTED int cuMemAlloc_v2(uint64_t *address, size_t bytes) {
  return contextEntry(__func__, [&] {
    require(bytes > 0, INVALID_VALUE, "no bytes are asked for");
    if (bytes > settings.memoryBytes || allocatedBytes() > settings.memoryBytes - bytes)
      throw Failure{OUT_OF_MEMORY};
    const auto allocation = std::make_shared<Allocation>(bytes);
    if (!allocation->start.bytes || !allocation->start.writers) throw Failure{OUT_OF_MEMORY};
    *address = allocation->address = adopt("allocation", allocation, bytes);
  });
}

EXPORTED int cuMemFree_v2(uint64_t address) {
  return contextEntry(__func__, [&] { destroy<Allocation>(address, INVALID_VALUE); });
}

EXPORTED int cuMemHostAlloc(void **host, size_t bytes, unsigned flags) {
  return contextEntry(__func__, [&] {
    require(bytes > 0 && flags == 0, INVALID_VALUE, "no bytes are asked for, or the flags are unknown");
    const auto pinned = std::make_shared<Pinned>();
    pinned->bytes.assign(bytes, POISON);
    adopt("pinned", pinned);
    *host = pinned->bytes.data();
  });
}

EXPORTED int cuMemFreeHost(void *host) {
  return contextEntry(__func__, [&] {
    for (const auto &[handle, object] : objects) {
      const auto *pinned = dynamic_cast<Pinned *>(object.get());
      if (pinned && pinned->bytes.data() == host) return destroy<Pinned>(handle, INVALID_VALUE);
    }
    violate(INVALID_VALUE, "the address is not one that cuMemHostAlloc gave");
  });
}

EXPORTED int cuMemcpyHtoDAsync_v2(uint64_t to, const uint8_t *from, size_t bytes, Handle stream) {
  return contextEntry(__func__, [&] {
    enqueue(stream, [=, source = pinnedOf(from, bytes), target = allocationOf(to, bytes),
                     queued = std::vector(from, from + bytes)] {
      if (std::memcmp(from, queued.data(), bytes))
        record("pinned memory changed while a copy from it was queued");
      std::memcpy(writtenByHost(to, bytes), from, bytes);
    });
  });
}

EXPORTED int cuMemcpyDtoHAsync_v2(uint8_t *to, uint64_t from, size_t bytes, Handle stream) {
  return contextEntry(__func__, [&] {
    enqueue(stream, [=, source = allocationOf(from, bytes), target = pinnedOf(to, bytes)] {
      const Span span = resolve(currentContext, from, bytes, ILLEGAL_ADDRESS);
      for (size_t at = 0; at < bytes; at++) to[at] = span.writers[at] == NOBODY ? POISON : span.bytes[at];
    });
  });
}

EXPORTED int cuMemsetD8Async(uint64_t to, uint8_t value, size_t bytes, Handle stream) {
  return contextEntry(__func__, [&] {
    enqueue(stream,
            [=, target = allocationOf(to, bytes)] { std::memset(writtenByHost(to, bytes), value, bytes); });
  });
}

}  // namespace standin
