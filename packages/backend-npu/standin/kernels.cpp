// Loads and launches compiled kernels.
#include <dlfcn.h>

#include "card.h"
#include "files.h"
#include "vector_core.h"

using namespace standin;

namespace {

constexpr int32_t OPTION_MAGIC = 2;
constexpr uint32_t MAGIC_AICORE = 0x43554245, MAGIC_VECTOR_CORE = 0x41415246;

struct LoadOption {
  int32_t type;
  uint32_t value[4];
};

struct LoadOptions {
  LoadOption *options;
  size_t count;
};

struct Binary : Object {
  explicit Binary(const std::string &image) : file(image), library(dlopen(file.path.c_str(), RTLD_NOW)) {}
  ~Binary() override {
    if (library) dlclose(library);
  }
  TemporaryFile file;
  void *library;
  std::vector<void *> functions;
};

struct Function : Object {
  Ref<Binary> binary;
  void (*launch)(const uint64_t *);
  uint64_t arity;
};

}  // namespace

extern "C" {

int aclrtBinaryLoadFromData(const void *data, size_t length, const LoadOptions *options, void **handle) {
  return entry(__func__, [&] {
    requireContext();
    const LoadOption *option = options && options->count == 1 ? options->options : nullptr;
    bool hasMagic = option && option->type == OPTION_MAGIC &&
                    (option->value[0] == MAGIC_AICORE || option->value[0] == MAGIC_VECTOR_CORE);
    require(hasMagic, BAD_PARAMETER, "a binary was loaded without its magic");
    auto binary = std::make_shared<Binary>(std::string(static_cast<const char *>(data), length));
    require(binary->library, BAD_PARAMETER, "the data is not a binary");
    *handle = adopt("binary", binary);
  });
}

int aclrtBinaryGetFunction(void *binary, const char *name, void **handle) {
  return entry(__func__, [&] {
    auto function = std::make_shared<Function>();
    function->binary = lookup<Binary>(binary);
    auto symbol = [&](const char *prefix) {
      return dlsym(function->binary->library, (prefix + std::string(name)).c_str());
    };
    require(symbol("") && symbol("launch_"), BAD_PARAMETER, "the binary has no kernel of that C name");
    function->launch = reinterpret_cast<void (*)(const uint64_t *)>(symbol("launch_"));
    function->arity = *static_cast<const uint64_t *>(symbol("arity_"));
    *handle = adopt("function", function);
    function->binary->functions.push_back(*handle);
  });
}

int aclrtBinaryUnLoad(void *binary) {
  return consumingEntry(__func__, [&] {
    requireContext();
    for (void *function : lookup<Binary>(binary)->functions) forget(function);
    destroy<Binary>(binary);
  });
}

int aclrtLaunchKernelWithHostArgs(void *handle, uint32_t blocks, void *stream, void *config,
                                  const uint64_t *args, size_t bytes, void *, size_t placeHolders) {
  return entry(__func__, [&] {
    auto function = lookup<Function>(handle);
    require(!config && placeHolders == 0, BAD_PARAMETER, "launch settings and placeholders are not modelled");
    require(blocks > 0 && int(blocks) <= vectorCores(), BAD_PARAMETER,
            "a launch has no blocks, or more than there are cores");
    require(bytes == 8 * function->arity, BAD_PARAMETER,
            "the arguments do not match the kernel's parameters");
    std::vector<uint64_t> words(args, args + function->arity);
    Task task{"kernel", {function->binary}, [=] { core::run(function->launch, words.data(), blocks); }};
    for (uint64_t word : words) {
      auto address = reinterpret_cast<const void *>(word);
      if (isDeviceAddress(address)) task.uses.push_back(resolve(address, 1).memory);
    }
    enqueue(stream, task);
  });
}
}
