// Devices, their primary contexts, and streams. Queued work does not start until somebody waits for it.
#include <cstdio>
#include <utility>

#include "card.h"

namespace standin {
namespace {

enum { CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };

bool initialised = false;
Handle primaryContexts[MAX_DEVICES];

void requireInitialised() { require(initialised, NOT_INITIALIZED, "cuInit has not been called"); }

void requireDevice(int device) {
  requireInitialised();
  if (device < 0 || device >= settings.devices) throw Failure{INVALID_DEVICE};
}

Context &primaryContext(int device) { return static_cast<Context &>(*objects[primaryContexts[device]]); }

struct Stream : Object {
  std::vector<std::function<void()>> tasks;
  bool polled = false;
};

/** After a fault, the rest of the queue is dropped. */
void finish(Stream &stream) {
  stream.polled = false;
  for (const auto &task : std::exchange(stream.tasks, {})) {
    failIfInjected("task");
    task();
  }
}

int describe(int status, const char **text, bool asName) {
  switch (status) {
#define CASE(name, value)                                                   \
  case value:                                                               \
    *text = asName ? "CUDA_ERROR_" #name : "the stand-in's status " #value; \
    return 0;
    STANDIN_STATUSES(CASE)
    case 0:
      *text = asName ? "CUDA_SUCCESS" : "no error";
      return 0;
  }
  *text = nullptr;
  return INVALID_VALUE;
}

}  // namespace

void enqueue(Handle stream, std::function<void()> work) {
  lookup<Stream>(stream)->tasks.push_back(std::move(work));
}

EXPORTED int cuGetErrorName(int status, const char **name) { return describe(status, name, true); }
EXPORTED int cuGetErrorString(int status, const char **text) { return describe(status, text, false); }

EXPORTED int cuDriverGetVersion(int *version) {
  return entry(__func__, [&] { *version = 12040; });
}

EXPORTED int cuInit(unsigned flags) {
  return entry(__func__, [&] {
    require(flags == 0, INVALID_VALUE, "the flags must be 0");
    if (settings.devices == 0) throw Failure{NO_DEVICE};
    initialised = true;
  });
}

EXPORTED int cuDeviceGetCount(int *count) {
  return entry(__func__, [&] {
    requireInitialised();
    *count = settings.devices;
  });
}

EXPORTED int cuDeviceGet(int *device, int ordinal) {
  return entry(__func__, [&] {
    requireDevice(ordinal);
    *device = ordinal;
  });
}

EXPORTED int cuDeviceGetName(char *name, int length, int device) {
  return entry(__func__, [&] {
    requireDevice(device);
    std::snprintf(name, length, "CUDA stand-in %d", device);
  });
}

EXPORTED int cuDeviceTotalMem_v2(size_t *bytes, int device) {
  return entry(__func__, [&] {
    requireDevice(device);
    *bytes = settings.memoryBytes;
  });
}

EXPORTED int cuDeviceGetAttribute(int *value, int attribute, int device) {
  return entry(__func__, [&] {
    requireDevice(device);
    require(attribute == CAPABILITY_MAJOR || attribute == CAPABILITY_MINOR, INVALID_VALUE,
            "unknown attribute");
    *value = attribute == CAPABILITY_MAJOR ? settings.architecture / 10 : settings.architecture % 10;
  });
}

/** It does not make the context current. */
EXPORTED int cuDevicePrimaryCtxRetain(Handle *handle, int device) {
  return entry(__func__, [&] {
    requireDevice(device);
    if (lost[device]) throw Failure{lost[device]};
    if (!primaryContexts[device]) {
      primaryContexts[device] = adopt("context", std::make_shared<Context>());
      primaryContext(device).context = primaryContexts[device];
      primaryContext(device).device = device;
    }
    primaryContext(device).retains++;
    *handle = primaryContexts[device];
  });
}

/** The last release destroys all that the context holds. That would hide a leak, unless nothing else could
 * free it. */
EXPORTED int cuDevicePrimaryCtxRelease_v2(int device) {
  return entry(__func__, [&] {
    requireDevice(device);
    require(primaryContexts[device], INVALID_CONTEXT, "the context is not retained");
    if (--primaryContext(device).retains > 0) return;
    const Handle released = std::exchange(primaryContexts[device], 0);
    objects.erase(released);
    for (auto each = objects.begin(); each != objects.end();) {
      const bool owned = each->second->context == released;
      if (owned && !lost[device])
        record(std::string("the context was released with a live ") + each->second->kind);
      each = owned ? objects.erase(each) : std::next(each);
    }
  });
}

EXPORTED int cuCtxSetCurrent(Handle handle) {
  return entry(__func__, [&] {
    requireInitialised();
    require(handle == 0 || (objects.count(handle) && objects[handle]->context == handle), INVALID_CONTEXT,
            "the context is not retained");
    currentContext = handle;
  });
}

EXPORTED int cuStreamCreate(Handle *stream, unsigned flags) {
  return contextEntry(__func__, [&] {
    require(flags <= 1, INVALID_VALUE, "unknown flags");
    *stream = adopt("stream", std::make_shared<Stream>());
  });
}

/** Work is never done by the first time that it is asked about. */
EXPORTED int cuStreamQuery(Handle handle) {
  return contextEntry(__func__, [&] {
    const auto stream = lookup<Stream>(handle);
    if (stream->tasks.empty()) return;
    if (isHeld() || !std::exchange(stream->polled, true)) throw Failure{NOT_READY};
    finish(*stream);
  });
}

EXPORTED int cuStreamSynchronize(Handle handle) {
  return contextEntry(__func__, [&] {
    if (!lookup<Stream>(handle)->tasks.empty()) waitWhileHeld();
    if (const int status = lost[context().device]) throw Failure{status};
    finish(*lookup<Stream>(handle));
  });
}

/** The driver would go on with queued work, and leave nothing to wait on. */
EXPORTED int cuStreamDestroy_v2(Handle handle) {
  return contextEntry(__func__, [&] {
    if (!lookup<Stream>(handle)->tasks.empty()) record("a stream was destroyed with work queued");
    objects.erase(handle);
  });
}

}  // namespace standin
