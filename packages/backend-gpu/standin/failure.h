// The driver API's statuses, and how the stand-in reports a broken rule.
#pragma once
#include <string>

namespace standin {

// clang-format off
#define STANDIN_STATUSES(X) \
  X(INVALID_VALUE, 1) \
  X(OUT_OF_MEMORY, 2) \
  X(NOT_INITIALIZED, 3) \
  X(DEINITIALIZED, 4) \
  X(STUB_LIBRARY, 34) \
  X(DEVICE_UNAVAILABLE, 46) \
  X(NO_DEVICE, 100) \
  X(INVALID_DEVICE, 101) \
  X(INVALID_IMAGE, 200) \
  X(INVALID_CONTEXT, 201) \
  X(NO_BINARY_FOR_GPU, 209) \
  X(ECC_UNCORRECTABLE, 214) \
  X(INVALID_PTX, 218) \
  X(JIT_COMPILER_NOT_FOUND, 221) \
  X(UNSUPPORTED_PTX_VERSION, 222) \
  X(INVALID_HANDLE, 400) \
  X(NOT_FOUND, 500) \
  X(NOT_READY, 600) \
  X(ILLEGAL_ADDRESS, 700) \
  X(LAUNCH_OUT_OF_RESOURCES, 701) \
  X(LAUNCH_TIMEOUT, 702) \
  X(CONTEXT_IS_DESTROYED, 709) \
  X(ILLEGAL_INSTRUCTION, 715) \
  X(MISALIGNED_ADDRESS, 716) \
  X(LAUNCH_FAILED, 719) \
  X(SYSTEM_DRIVER_MISMATCH, 803) \
  X(UNKNOWN, 999)
// clang-format on

enum Status {
#define ENUMERATOR(name, value) name = value,
  STANDIN_STATUSES(ENUMERATOR)
#undef ENUMERATOR
};

struct Failure {
  int status;
  /** The rule that the caller broke, which the tests are shown. Empty if it is the card that failed. */
  std::string rule = "";
};

[[noreturn]] void violate(int status, const char *rule);
inline void require(bool holds, int status, const char *rule) {
  if (!holds) violate(status, rule);
}

}  // namespace standin
