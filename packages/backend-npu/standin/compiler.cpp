// aclrtc, by way of the host's compiler. A binary is a shared library, which kernels.cpp loads.
#include <dlfcn.h>

#include <cstdlib>
#include <cstring>
#include <map>

#include "card.h"
#include "files.h"

using namespace standin;

namespace {

struct RtcProgram : Object {
  std::string source, image, log;
};

std::string libraryDirectory() {
  Dl_info self;
  dladdr(reinterpret_cast<void *>(&architecture), &self);
  std::string path = self.dli_fname;
  return path.substr(0, path.rfind('/'));
}

/** Adds what a launch needs for each kernel: its arity, and a function that unpacks its arguments. */
std::string withLaunchers(const std::string &source) {
  const std::string marker = "__global__ __vector__ void ";
  std::string text = source;
  for (size_t at = 0; (at = source.find(marker, at)) != std::string::npos;) {
    at += marker.size();
    std::string name = source.substr(at, source.find('(', at) - at);
    text += "\nextern \"C\" const uint64_t arity_" + name + " = standin::arityOf(" + name + ");\n";
    text += "extern \"C\" void launch_" + name + "(const uint64_t *args) { standin::invoke(" + name +
            ", args); }\n";
  }
  return text;
}

std::string quoted(const std::string &word) {
  std::string text = "'";
  for (char character : word) text += character == '\'' ? std::string("'\\''") : std::string(1, character);
  return text + "'";
}

/** By source. Every opening of the backend compiles the same probes. */
std::map<std::string, std::string> images;

void compile(RtcProgram &program) {
  std::string &known = images[program.source];
  program.image = known;
  if (!known.empty()) return;

  TemporaryFile source(withLaunchers(program.source)), image, log;
  std::string directory = libraryDirectory();
  // Node closes its standard streams on exec, so the compiler is given all three.
  std::string streams = " </dev/null >" + quoted(log.path) + " 2>&1";
  std::string command = quoted(HOST_COMPILER) +
                        " -std=c++17 -O0 -pipe -shared -fPIC -nostdlib -Werror=narrowing -I" +
                        quoted(directory + "/../include") + " -xc++ " + quoted(source.path) + " -xnone " +
                        quoted(directory + "/libacl_rt.so") + " -o " + quoted(image.path) + streams;
  int status = system(command.c_str());
  program.log = log.read();
  if (status != 0) throw Failure{COMPILE_ERROR, "the kernel does not compile"};
  program.image = known = image.read();
}

Ref<RtcProgram> programOf(const void *handle) { return lookup<RtcProgram>(handle, BAD_PROGRAM); }

}  // namespace

extern "C" {

int aclrtcCreateProg(void **handle, const char *source, const char *, int headerCount, const char **,
                     const char **) {
  return entry(__func__, [&] {
    require(source && headerCount == 0, BAD_INPUT, "a program needs a source, and no headers");
    auto program = std::make_shared<RtcProgram>();
    program->source = source;
    *handle = adopt("program", program);
  });
}

int aclrtcCompileProg(void *handle, int count, const char **options) {
  return entry(__func__, [&] {
    bool fits = count == 1 && architecture() && options[0] == std::string("--npu-arch=") + architecture();
    require(fits, BAD_OPTION, "the options do not name this product's architecture");
    compile(*programOf(handle));
  });
}

int aclrtcGetBinDataSize(void *handle, size_t *size) {
  return entry(__func__, [&] { *size = programOf(handle)->image.size(); });
}

int aclrtcGetBinData(void *handle, char *data) {
  return entry(__func__, [&] { programOf(handle)->image.copy(data, std::string::npos); });
}

int aclrtcGetCompileLogSize(void *handle, size_t *size) {
  return entry(__func__, [&] { *size = programOf(handle)->log.size() + 1; });
}

int aclrtcGetCompileLog(void *handle, char *log) {
  return entry(__func__, [&] { strcpy(log, programOf(handle)->log.c_str()); });
}

int aclrtcDestroyProg(void **handle) {
  return consumingEntry(__func__, [&] {
    require(!isDeviceAddress(handle), BAD_PROGRAM, "aclrtcDestroyProg takes a pointer to the handle");
    destroy<RtcProgram>(*handle);
  });
}
}
