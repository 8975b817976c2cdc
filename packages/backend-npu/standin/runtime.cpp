// Devices, contexts, streams and memory. Queued work does not start until somebody waits for it.
#include <chrono>
#include <cstring>
#include <map>
#include <thread>

#include "card.h"

namespace standin {
namespace {

using Clock = std::chrono::steady_clock;

enum { HOST_TO_DEVICE = 1, DEVICE_TO_HOST = 2 };
enum { VECTOR_CORES = 201, MEMORY_BYTES = 301 };
/** NaN in every float type. */
constexpr uint8_t POISON = 0xff;

struct Context : Object {
  int streams = 0;
};

struct Stream : Object {
  Ref<Context> context;
  std::vector<Task> tasks;
  Clock::time_point finish;
  bool polled = false;
  Failure fault{};
};

bool initialised = false;
/** A default context for each aclrtSetDevice that is not yet undone. */
std::multimap<int, void *> deviceUses;
thread_local void *currentContext = nullptr;

void requireDevice(int device) {
  require(initialised, NOT_INITIALISED, "aclInit has not been called");
  require(device >= 0 && device < settings.devices, BAD_DEVICE, "there is no such device");
}

Ref<Stream> streamOf(void *handle) {
  requireContext();
  auto stream = lookup<Stream>(handle);
  require(stream->context == find(currentContext), FOREIGN_STREAM,
          "the stream is not in the current context");
  return stream;
}

/** After a fault, the rest of the queue is dropped. */
void runQueued(Stream &stream) {
  for (const Task &task : stream.tasks) {
    try {
      if (stream.fault.status == 0) {
        failIfInjected("task");
        task.work();
      }
    } catch (const Failure &failure) {
      stream.fault = failure;
    }
    for (const auto &used : task.uses) used->users--;
  }
  stream.tasks.clear();
}

}  // namespace

void requireContext() { require(find(currentContext) != nullptr, NO_CONTEXT, "this thread has no context"); }

void enqueue(void *handle, Task task) {
  auto stream = streamOf(handle);
  for (const auto &used : task.uses) used->users++;
  countLaunch(task.name);
  stream->tasks.push_back(std::move(task));
  stream->finish = Clock::now() + std::chrono::milliseconds(settings.latencyMs);
  stream->polled = false;
}

extern "C" {

int aclInit(const char *) {
  return entry(__func__, [] {
    if (initialised) throw Failure{REPEATED_INIT, "aclInit was called again"};
    initialised = true;
  });
}

int aclFinalize() {
  return entry(__func__, [] {
    require(initialised, REPEATED_FINALIZE, "aclFinalize was called again");
    require(deviceUses.empty(), BAD_PARAMETER, "aclFinalize came before aclrtResetDevice");
    initialised = false;
  });
}

const char *aclGetRecentErrMsg() {
  thread_local std::string returned;
  returned = lastError;
  lastError.clear();
  return returned.empty() ? nullptr : returned.c_str();
}

const char *aclrtGetSocName() {
  return entry(__func__, [] {}) == 0 ? settings.soc.c_str() : nullptr;
}

int aclrtGetDeviceCount(uint32_t *count) {
  return entry(__func__, [&] { *count = settings.devices; });
}

int aclrtSetDevice(int32_t device) {
  return entry(__func__, [&] {
    requireDevice(device);
    currentContext = adopt("device", std::make_shared<Context>());
    deviceUses.emplace(device, currentContext);
  });
}

int aclrtResetDevice(int32_t device) {
  return consumingEntry(__func__, [&] {
    auto use = deviceUses.find(device);
    require(use != deviceUses.end(), BAD_DEVICE, "a device was reset more often than it was set");
    if (deviceUses.size() == 1 && liveCount("context") > 0) record("a device was reset before its contexts");
    forget(use->second);
    deviceUses.erase(use);
  });
}

int aclrtGetDeviceInfo(uint32_t device, int attribute, int64_t *value) {
  return entry(__func__, [&] {
    requireDevice(device);
    require(attribute == VECTOR_CORES || attribute == MEMORY_BYTES, BAD_PARAMETER,
            "an attribute is not modelled");
    *value = attribute == VECTOR_CORES ? vectorCores() : settings.memoryBytes;
  });
}

int aclrtGetDeviceSatMode(int *mode) {
  return entry(__func__, [&] {
    requireContext();
    *mode = settings.saturates || !architecture() ? 0 : 1;
  });
}

int aclrtCreateContext(void **context, int32_t device) {
  return entry(__func__, [&] {
    requireDevice(device);
    *context = currentContext = adopt("context", std::make_shared<Context>());
  });
}

int aclrtDestroyContext(void *context) {
  return consumingEntry(__func__, [&] {
    if (lookup<Context>(context)->streams > 0) record("a context was destroyed before its streams");
    forget(context);
  });
}

int aclrtSetCurrentContext(void *context) {
  return entry(__func__, [&] {
    lookup<Context>(context);
    currentContext = context;
  });
}

int aclrtCreateStream(void **handle) {
  return entry(__func__, [&] {
    requireContext();
    auto stream = std::make_shared<Stream>();
    stream->context = lookup<Context>(currentContext);
    stream->context->streams++;
    *handle = adopt("stream", stream);
  });
}

int aclrtDestroyStream(void *handle) {
  return consumingEntry(__func__, [&] {
    auto stream = streamOf(handle);
    if (!stream->tasks.empty()) record("a stream was destroyed with work queued");
    runQueued(*stream);
    stream->context->streams--;
    forget(handle);
  });
}

/** Work is never done at the first asking, and its errors are left for the synchronisation to report. */
int aclrtStreamQuery(void *handle, int *status) {
  return entry(__func__, [&] {
    auto stream = streamOf(handle);
    if (stream->polled && Clock::now() >= stream->finish) runQueued(*stream);
    stream->polled = true;
    *status = stream->tasks.empty() ? 0 : 1;
  });
}

int aclrtSynchronizeStream(void *handle) {
  return entry(__func__, [&] {
    auto stream = streamOf(handle);
    if (!stream->tasks.empty()) std::this_thread::sleep_until(stream->finish);
    runQueued(*stream);
    Failure fault = stream->fault;
    stream->fault = {};
    if (fault.status != 0) throw fault;
  });
}

int aclrtMalloc(void **address, size_t bytes, int policy) {
  return entry(__func__, [&] {
    requireContext();
    require(bytes > 0 && policy >= 0 && policy <= 2, BAD_PARAMETER,
            "aclrtMalloc needs a size and a known policy");
    if (allocatedBytes + bytes > settings.memoryBytes)
      throw Failure{OUT_OF_MEMORY, "the card's memory is full"};
    auto memory = std::make_shared<Memory>();
    memory->bytes.assign(bytes, POISON);
    allocatedBytes += bytes;
    *address = adopt("memory", memory, bytes);
  });
}

int aclrtFree(void *address) {
  return consumingEntry(__func__, [&] {
    requireContext();
    allocatedBytes -= lookup<Memory>(address)->bytes.size();
    destroy<Memory>(address);
  });
}

int aclrtMemcpy(void *target, size_t room, const void *source, size_t bytes, int kind) {
  return entry(__func__, [&] {
    requireContext();
    require(kind == HOST_TO_DEVICE || kind == DEVICE_TO_HOST, BAD_PARAMETER,
            "a kind of copy is not modelled");
    require(bytes <= room, BAD_PARAMETER, "a copy is larger than its target");
    bool inward = kind == HOST_TO_DEVICE;
    require(!isDeviceAddress(inward ? source : target), BAD_PARAMETER,
            "a device address was given as a host pointer");
    Span span = inward ? resolve(target, room) : resolve(source, bytes);
    if (span.memory->users > 0) record("memory was copied before the stream had passed it");
    memcpy(inward ? span.data : target, inward ? source : span.data, bytes);
  });
}
}

}  // namespace standin
