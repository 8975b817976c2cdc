// The state of the pretend card, shared by all of its libraries.
#pragma once
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace standin {

enum Status {
  BAD_PARAMETER = 100000,
  NOT_INITIALISED = 100001,
  REPEATED_INIT = 100002,
  REPEATED_FINALIZE = 100037,
  BAD_RUNTIME_PARAMETER = 107000,
  BAD_DEVICE = 107001,
  NO_CONTEXT = 107002,
  FOREIGN_STREAM = 107003,
  NULL_ARGUMENT = 161001,
  INVALID_ARGUMENT = 161002,
  BAD_PROGRAM = 176000,
  BAD_INPUT = 176001,
  BAD_OPTION = 176002,
  COMPILE_ERROR = 176003,
  OUT_OF_MEMORY = 207001,
  CORE_TIMEOUT = 507014,
  VECTOR_EXCEPTION = 507035,
};

struct Failure {
  int status;
  std::string message;
};

/** The caller broke a rule. This is recorded for the tests, and then thrown as a Failure. */
[[noreturn]] void violate(int status, const char *rule);
/** For a broken rule that a card lets pass, with wrong results. */
void record(const std::string &rule);
inline void require(bool holds, int status, const char *rule) {
  if (!holds) violate(status, rule);
}

/** Wraps an exported function: counts the call, fails it if a test has asked, and turns a Failure into a
 * status. */
int entry(const char *name, const std::function<void()> &body);
/** The same, but an injected failure comes after the body, because the caller has given its handle up. */
int consumingEntry(const char *name, const std::function<void()> &body);
void failIfInjected(const char *name);
void countLaunch(const std::string &name);
extern thread_local std::string lastError;

enum class Product { Ascend910A, Ascend310P, A2, A3, Ascend950 };

struct Settings {
  std::string soc;
  int devices = 2;
  bool saturates = false;
  /** How long queued work takes to finish. */
  int latencyMs = 0;
  uint64_t memoryBytes = uint64_t{1} << 31;
  /** A vector instruction that is slightly wrong, or "Cummin ties" or "Cummin NaN" for another rule. */
  std::string miscompiled;
};
extern Settings settings;
extern uint64_t allocatedBytes;
Product product();
int vectorCores();
/** For aclrtc's option; null on a product that it does not compile for. */
const char *architecture();

/** Whatever a handle stands for. Handles are never reused, and none is an address that the host can read. */
struct Object {
  virtual ~Object() = default;
  const char *kind = "";
  /** How many queued tasks use it. */
  int users = 0;
};
template <class T> using Ref = std::shared_ptr<T>;

void *adopt(const char *kind, Ref<Object> object, uint64_t span = 1);
Ref<Object> find(const void *handle);
size_t liveCount(const std::string &kind);
void forget(const void *handle);

template <class T> Ref<T> lookup(const void *handle, int status = BAD_RUNTIME_PARAMETER) {
  auto object = std::dynamic_pointer_cast<T>(find(handle));
  require(object != nullptr, status, "a handle is null, destroyed or of another kind");
  return object;
}

template <class T> void destroy(const void *handle) {
  if (lookup<T>(handle)->users > 0) record("something was freed before the stream had passed it");
  forget(handle);
}

struct Memory : Object {
  std::vector<uint8_t> bytes;
};

struct Span {
  Ref<Memory> memory;
  uint8_t *data;
};
bool isDeviceAddress(const void *address);
/** The range must lie within one live allocation. */
Span resolve(const void *address, uint64_t bytes);

struct Task {
  std::string name;
  std::vector<Ref<Object>> uses;
  std::function<void()> work;
};
void requireContext();
void enqueue(void *stream, Task task);

}  // namespace standin
