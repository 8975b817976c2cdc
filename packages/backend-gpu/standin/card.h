// The state of the pretend driver. One lock guards all of it.
#pragma once
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "failure.h"

namespace standin {

constexpr int MAX_DEVICES = 8;
using Handle = uint64_t;

struct Settings {
  int devices = 2;
  /** Compute capability, times ten. */
  int architecture = 90;
  uint64_t memoryBytes = uint64_t{1} << 31;
  uint64_t watchdog = uint64_t{1} << 28;
};
extern Settings settings;

/** For a broken rule that a card lets pass, perhaps with wrong results. */
void record(const std::string &rule);
void recordModule(const std::string &source);

/** Wraps an exported function: counts the call, fails it if a test has asked, and turns a Failure into a
 * status. */
int entry(const char *name, const std::function<void()> &body);
/** The same, for a function that needs a healthy context on the calling thread. */
int contextEntry(const char *name, const std::function<void()> &body);
void failIfInjected(const char *name);

/** Whether a test keeps every stream busy. */
bool isHeld();
/** Lets other threads in meanwhile. */
void waitWhileHeld();

/** Whatever a handle stands for. Handles are never reused, and none is an address that the host can read. */
struct Object {
  virtual ~Object() = default;
  const char *kind = "";
  Handle context = 0;
};
template <class T> using Ref = std::shared_ptr<T>;
extern std::map<Handle, Ref<Object>> objects;

struct Context : Object {
  int device = 0, retains = 0;
};
extern thread_local Handle currentContext;
/** For each device, the status that every call in its context now gives. */
extern int lost[MAX_DEVICES];
Context &context();

/** The object joins the current context, and owns `span` handles from the one returned. */
Handle adopt(const char *kind, Ref<Object> object, uint64_t span = 1);

template <class T> Ref<T> lookup(Handle handle, int status = INVALID_HANDLE) {
  const auto found = objects.find(handle);
  auto object = found == objects.end() ? nullptr : std::dynamic_pointer_cast<T>(found->second);
  require(object != nullptr, status, "a handle is null, destroyed or of another kind");
  require(object->context == currentContext, status, "a handle belongs to another context");
  return object;
}

/** Queued work holds a reference to what it uses. */
template <class T> void destroy(Handle handle, int status = INVALID_HANDLE) {
  if (lookup<T>(handle, status).use_count() > 2)
    record("something was freed before the stream had passed it");
  objects.erase(handle);
}

uint64_t allocatedBytes();
void enqueue(Handle stream, std::function<void()> work);

}  // namespace standin

#define EXPORTED extern "C" [[gnu::visibility("default")]]
