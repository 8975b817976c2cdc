// Linking PTX, loading the result, and launching it. A "cubin" here is the PTX under a line that seals it.
#include <cstdio>

#include "card.h"
#include "kernel.h"

namespace standin {
namespace {

enum { INPUT_PTX = 1 };
enum { ERROR_LOG_BUFFER = 5, ERROR_LOG_BUFFER_SIZE = 6 };
constexpr unsigned MAX_THREADS = 1024, MAX_BLOCKS = INT32_MAX;

struct Link : Object {
  char *log = nullptr;
  /** The cell of the caller's array that holds the log's size, and then how much was written. */
  uintptr_t *logBytes = nullptr;
  std::string source, cubin;
};

struct Module : Object {
  Kernel kernel;
};
/** A function's handle follows its module's. */
constexpr Handle FUNCTION_OFFSET = 8;

std::string seal(const std::string &source) {
  return "cubin " + std::to_string(std::hash<std::string>{}(source));
}
std::string target() { return " sm_" + std::to_string(settings.architecture); }

}  // namespace

EXPORTED int cuLinkCreate_v2(unsigned count, const int *options, uintptr_t *values, Handle *handle) {
  return contextEntry(__func__, [&] {
    const auto link = std::make_shared<Link>();
    for (unsigned at = 0; at < count; at++) {
      if (options[at] == ERROR_LOG_BUFFER)
        link->log = reinterpret_cast<char *>(values[at]);
      else if (options[at] == ERROR_LOG_BUFFER_SIZE)
        link->logBytes = &values[at];
      else
        violate(INVALID_VALUE, "unknown option");
    }
    require(!link->log == !link->logBytes, INVALID_VALUE, "a log needs both a buffer and a size");
    *handle = adopt("link", link);
  });
}

EXPORTED int cuLinkAddData_v2(Handle handle, int type, const char *data, size_t bytes, const char *,
                              unsigned count, const int *, void **) {
  return contextEntry(__func__, [&] {
    const auto link = lookup<Link>(handle);
    require(type == INPUT_PTX && count == 0 && link->source.empty(), INVALID_VALUE,
            "only one input is known, of PTX and with no options");
    require(bytes > 0 && data[bytes - 1] == 0, INVALID_VALUE, "PTX must end with a NUL");
    try {
      if (parse(data).architecture > settings.architecture)
        violate(INVALID_PTX, "error: the .target is newer than the card");
    } catch (const Failure &failure) {
      if (link->log) {
        std::snprintf(link->log, *link->logBytes, "%s", failure.rule.c_str());
        *link->logBytes = std::min(*link->logBytes, failure.rule.size());
      }
      throw;
    }
    link->source = data;
  });
}

/** The cubin lives as long as the link. */
EXPORTED int cuLinkComplete(Handle handle, const void **cubin, size_t *bytes) {
  return contextEntry(__func__, [&] {
    const auto link = lookup<Link>(handle);
    require(!link->source.empty(), INVALID_VALUE, "there is nothing to link");
    link->cubin = seal(link->source) + target() + "\n" + link->source;
    *cubin = link->cubin.c_str();
    if (bytes) *bytes = link->cubin.size() + 1;
  });
}

EXPORTED int cuLinkDestroy(Handle handle) {
  return contextEntry(__func__, [&] {
    for (char &byte : lookup<Link>(handle)->cubin) byte = 0;
    destroy<Link>(handle);
  });
}

EXPORTED int cuModuleLoadData(Handle *handle, const char *image) {
  return contextEntry(__func__, [&] {
    const std::string cubin = image, source = cubin.substr(cubin.find('\n') + 1);
    if (cubin.rfind(seal(source) + " ", 0) != 0) throw Failure{INVALID_IMAGE};
    if (cubin.rfind(seal(source) + target() + "\n", 0) != 0) throw Failure{NO_BINARY_FOR_GPU};
    const auto module = std::make_shared<Module>();
    module->kernel = parse(source);
    recordModule(source);
    *handle = adopt("module", module);
  });
}

EXPORTED int cuModuleGetFunction(Handle *function, Handle module, const char *name) {
  return contextEntry(__func__, [&] {
    require(lookup<Module>(module)->kernel.name == name, NOT_FOUND, "the module has no such entry");
    *function = module + FUNCTION_OFFSET;
  });
}

EXPORTED int cuModuleUnload(Handle module) {
  return contextEntry(__func__, [&] { destroy<Module>(module); });
}

EXPORTED int cuLaunchKernel(Handle function, unsigned blocks, unsigned gridY, unsigned gridZ,
                            unsigned threads, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                            Handle stream, const uint8_t *const *parameters, void **extra) {
  return contextEntry(__func__, [&] {
    const auto module = lookup<Module>(function - FUNCTION_OFFSET);
    const Kernel &kernel = module->kernel;
    require(gridY == 1 && gridZ == 1 && blockY == 1 && blockZ == 1 && sharedBytes == 0 && !extra,
            INVALID_VALUE, "only one dimension is known, with no dynamic shared memory and no extra");
    require(blocks > 0 && blocks <= MAX_BLOCKS && threads > 0 && threads <= MAX_THREADS, INVALID_VALUE,
            "a grid or a block is empty or too large");
    require(!kernel.requiredThreads || threads == kernel.requiredThreads, INVALID_VALUE,
            "the block is not as large as .reqntid says");
    require(parameters && parameters[0], INVALID_VALUE, "the parameter is missing");
    const Launch launch{currentContext,
                        blocks,
                        threads,
                        {parameters[0], parameters[0] + kernel.parameterBytes},
                        settings.watchdog};
    enqueue(stream, [module, launch] { run(module->kernel, launch); });
  });
}

}  // namespace standin
