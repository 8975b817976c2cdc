// Handles, failures, and the functions with which tests steer the stand-in.
#include "card.h"

#include <condition_variable>
#include <mutex>

namespace standin {

Settings settings;
std::map<Handle, Ref<Object>> objects;
thread_local Handle currentContext = 0;
int lost[MAX_DEVICES];

namespace {

struct Injection {
  int status, skip, times;
};

std::mutex mutex;
/** Never destroyed, since that would wait at exit for a thread that a test still holds. */
auto &released = *new std::condition_variable_any;
bool held = false;
std::map<std::string, Injection> injections;
std::map<std::string, int> calls;
std::vector<std::string> violations, modules;

/** These leave the process without a usable context. */
bool isSticky(int status) {
  return status == ECC_UNCORRECTABLE || status == ILLEGAL_ADDRESS || status == LAUNCH_TIMEOUT ||
         (status >= ILLEGAL_INSTRUCTION && status <= LAUNCH_FAILED);
}

Context *findContext() {
  const auto found = objects.find(currentContext);
  return found == objects.end() ? nullptr : dynamic_cast<Context *>(found->second.get());
}

std::string json(const std::string &text) {
  std::string quoted = "\"";
  for (char c : text) {
    if (c == '"' || c == '\\' || c == '\n') quoted += '\\';
    quoted += c == '\n' ? 'n' : c < ' ' ? ' ' : c;
  }
  return quoted + '"';
}

std::string json(const std::vector<std::string> &texts) {
  std::string items;
  for (const auto &text : texts) items += (items.empty() ? "" : ",") + json(text);
  return "[" + items + "]";
}

std::string json(const std::map<std::string, int> &counts) {
  std::string items;
  for (const auto &[name, count] : counts)
    items += (items.empty() ? "" : ",") + json(name) + ":" + std::to_string(count);
  return "{" + items + "}";
}

}  // namespace

void violate(int status, const char *rule) { throw Failure{status, rule}; }
void record(const std::string &rule) { violations.push_back(rule); }
void recordModule(const std::string &source) { modules.push_back(source); }

bool isHeld() { return held; }
void waitWhileHeld() {
  while (held) released.wait(mutex);
}

void failIfInjected(const char *name) {
  const auto found = injections.find(name);
  if (found != injections.end() && found->second.skip-- <= 0 && found->second.times-- > 0)
    throw Failure{found->second.status};
}

int entry(const char *name, const std::function<void()> &body) {
  const std::lock_guard lock(mutex);
  calls[name]++;
  try {
    failIfInjected(name);
    body();
    return 0;
  } catch (const Failure &failure) {
    if (!failure.rule.empty()) record(std::string(name) + ": " + failure.rule);
    if (isSticky(failure.status) && findContext()) lost[findContext()->device] = failure.status;
    return failure.status;
  }
}

Context &context() {
  require(currentContext != 0, INVALID_CONTEXT, "this thread has no context");
  require(findContext(), CONTEXT_IS_DESTROYED, "this thread's context has been released");
  return *findContext();
}

int contextEntry(const char *name, const std::function<void()> &body) {
  return entry(name, [&] {
    if (const int status = lost[context().device]) throw Failure{status};
    body();
  });
}

Handle adopt(const char *kind, Ref<Object> object, uint64_t span) {
  // Above 32 bits, and aligned to no more than cuMemAlloc promises.
  static Handle next = 0x7a0000000100;
  const Handle handle = next;
  next += (span + 0x10000) & ~Handle{0x1ff};
  object->kind = kind;
  object->context = currentContext;
  objects[handle] = object;
  return handle;
}

EXPORTED void standinHold(bool holds) {
  const std::lock_guard lock(mutex);
  held = holds;
  released.notify_all();
}

EXPORTED void standinReset() {
  standinHold(false);
  const std::lock_guard lock(mutex);
  settings = {};
  for (int &status : lost) status = 0;
  injections.clear();
  calls.clear();
  violations.clear();
  modules.clear();
}

EXPORTED void standinConfigure(int devices, int architecture, uint64_t memoryBytes, uint64_t watchdog) {
  const std::lock_guard lock(mutex);
  settings = {std::min(devices, MAX_DEVICES), architecture, memoryBytes, watchdog};
}

/** After `skip` more calls, the function fails `times` times. The name "task" stands for work on the card. */
EXPORTED void standinInject(const char *name, int status, int skip, int times) {
  const std::lock_guard lock(mutex);
  injections[name] = {status, skip, times};
}

EXPORTED const char *standinReport() {
  const std::lock_guard lock(mutex);
  std::map<std::string, int> live;
  for (const auto &[handle, object] : objects) {
    const auto *context = dynamic_cast<Context *>(object.get());
    live[object->kind] += context ? context->retains : 1;
  }
  thread_local std::string report;
  report = "{\"live\":" + json(live) + ",\"calls\":" + json(calls) + ",\"violations\":" + json(violations) +
           ",\"allocatedBytes\":" + std::to_string(allocatedBytes()) + "}";
  return report.c_str();
}

/** The PTX of every module loaded since the last reset. */
EXPORTED const char *standinModules() {
  const std::lock_guard lock(mutex);
  thread_local std::string report;
  report = json(modules);
  return report.c_str();
}

}  // namespace standin
