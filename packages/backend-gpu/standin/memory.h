// The card's global memory, which remembers who wrote each byte.
#pragma once
#include <cstdint>

namespace standin {

/** Every block that runs has a number of its own, larger than those before it. */
using Writer = uint32_t;
constexpr Writer NOBODY = 0, HOST = 1;

struct Span {
  uint8_t *bytes;
  Writer *writers;
};

/** The range must lie within one live allocation of the context. */
Span resolve(uint64_t context, uint64_t address, uint64_t bytes, int status);

}  // namespace standin
