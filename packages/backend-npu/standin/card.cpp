// Handles, the log of calls and broken rules, and the functions through which tests steer the card.
#include "card.h"

#include <cstdlib>
#include <map>
#include <mutex>

namespace standin {
namespace {

/** Not a canonical address, so the host faults on it. */
constexpr uintptr_t FIRST_HANDLE = 0x00dead0000000000;

struct Injection {
  int skip;
  int times;
  int status;
};

std::mutex mutex;
std::map<uintptr_t, Ref<Object>> objects;
uintptr_t nextHandle = FIRST_HANDLE;
std::map<std::string, Injection> injections;
std::map<std::string, int> calls;
std::vector<std::string> launches, violations;

Settings initialSettings() {
  const char *soc = getenv("CANN_STANDIN_SOC");
  return {soc ? soc : "Ascend910B4"};
}

std::string json(const std::map<std::string, int> &counts) {
  std::string text;
  for (const auto &[name, count] : counts) text += ",\"" + name + "\":" + std::to_string(count);
  return "{" + text.erase(0, 1) + "}";
}

std::string json(const std::vector<std::string> &names) {
  std::string text;
  for (const auto &name : names) text += ",\"" + name + "\"";
  return "[" + text.erase(0, 1) + "]";
}

int guarded(const char *name, const std::function<void()> &body, bool consumes) {
  std::lock_guard lock(mutex);
  calls[name]++;
  try {
    if (!consumes) failIfInjected(name);
    body();
    if (consumes) failIfInjected(name);
    return 0;
  } catch (const Failure &failure) {
    lastError = failure.message;
    return failure.status;
  }
}

}  // namespace

Settings settings = initialSettings();
uint64_t allocatedBytes = 0;
thread_local std::string lastError;

void record(const std::string &rule) { violations.push_back(rule); }

void violate(int status, const char *rule) {
  record(rule);
  throw Failure{status, rule};
}

int entry(const char *name, const std::function<void()> &body) { return guarded(name, body, false); }
int consumingEntry(const char *name, const std::function<void()> &body) { return guarded(name, body, true); }

void failIfInjected(const char *name) {
  auto found = injections.find(name);
  if (found == injections.end() || found->second.skip-- > 0 || found->second.times-- <= 0) return;
  throw Failure{found->second.status, std::string("injected failure of ") + name};
}

void countLaunch(const std::string &name) { launches.push_back(name); }

Product product() {
  auto is = [](const char *prefix) { return settings.soc.rfind(prefix, 0) == 0; };
  for (const char *name : {"Ascend910A", "Ascend910B", "Ascend910ProA", "Ascend910ProB", "Ascend910PremiumA"})
    if (settings.soc == name) return Product::Ascend910A;
  if (is("Ascend310P")) return Product::Ascend310P;
  if (is("Ascend910_93")) return Product::A3;
  return is("Ascend950") || is("Ascend910_95") || is("Ascend350") ? Product::Ascend950 : Product::A2;
}

int vectorCores() { return product() == Product::Ascend950 ? 56 : architecture() ? 40 : 7; }

const char *architecture() {
  if (product() == Product::Ascend950) return "dav-3510";
  return product() == Product::A2 || product() == Product::A3 ? "dav-2201" : nullptr;
}

void *adopt(const char *kind, Ref<Object> object, uint64_t span) {
  uintptr_t handle = nextHandle;
  nextHandle += (span / 64 + 2) * 64;
  object->kind = kind;
  objects[handle] = std::move(object);
  return reinterpret_cast<void *>(handle);
}

Ref<Object> find(const void *handle) {
  auto found = objects.find(reinterpret_cast<uintptr_t>(handle));
  return found == objects.end() ? nullptr : found->second;
}

size_t liveCount(const std::string &kind) {
  size_t count = 0;
  for (const auto &each : objects) count += kind == each.second->kind;
  return count;
}

void forget(const void *handle) { objects.erase(reinterpret_cast<uintptr_t>(handle)); }

bool isDeviceAddress(const void *address) {
  auto at = reinterpret_cast<uintptr_t>(address);
  return at >= FIRST_HANDLE && at < nextHandle;
}

Span resolve(const void *address, uint64_t bytes) {
  require(isDeviceAddress(address), BAD_RUNTIME_PARAMETER, "a host pointer was given as a device address");
  auto at = reinterpret_cast<uintptr_t>(address);
  auto after = objects.upper_bound(at);
  auto memory = after == objects.begin() ? nullptr : std::dynamic_pointer_cast<Memory>((--after)->second);
  require(memory && at - after->first + bytes <= memory->bytes.size(), BAD_RUNTIME_PARAMETER,
          "device memory was used out of bounds or after its free");
  return {memory, memory->bytes.data() + (at - after->first)};
}

}  // namespace standin

using namespace standin;

extern "C" {

/** Back to a healthy A2 with an empty log. Live objects stay. */
void standinReset() {
  settings = initialSettings();
  injections.clear();
  calls.clear();
  launches.clear();
  violations.clear();
}

void standinConfigure(const char *soc, bool saturates, int latencyMs, uint64_t memoryBytes,
                      const char *miscompiled) {
  settings = {soc, settings.devices, saturates, latencyMs, memoryBytes, miscompiled};
}

/** After `skip` more calls, the function fails `times` times. The name "task" stands for work on the card. */
void standinInject(const char *name, int status, int skip, int times) {
  injections[name] = {skip, times, status};
}

const char *standinReport() {
  static std::string report;
  std::map<std::string, int> live;
  for (const auto &each : objects) live[each.second->kind]++;
  report = "{\"live\":" + json(live) + ",\"calls\":" + json(calls) + ",\"launches\":" + json(launches) +
           ",\"violations\":" + json(violations) +
           ",\"allocatedBytes\":" + std::to_string(allocatedBytes) + "}";
  return report.c_str();
}
}
