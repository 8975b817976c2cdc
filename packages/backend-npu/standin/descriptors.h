// Tensors, scalars, integer arrays and executors, and the two phases that every operator has.
#pragma once
#include "card.h"
#include "element.h"

namespace standin {

using Dims = std::vector<int64_t>;
using Handle = const void *;

struct Tensor : Object {
  DType dtype;
  Dims shape, strides;
  Span first;
};

struct Scalar : Object {
  DType dtype;
  Element value;
};

struct IntArray : Object {
  Dims values;
};

int64_t countOf(const Dims &shape);
Dims contiguousStrides(const Dims &shape);
bool isContiguous(const Tensor &tensor);
/** As the manual warns that Equal and Log may. */
void timeOutIfSkinny(const Dims &shape);

/** Walks a tensor in row-major order, as if it were broadcast to `shape`. */
class Cursor {
 public:
  Cursor(const Tensor &tensor, const Dims &shape);
  explicit Cursor(const Tensor &tensor) : Cursor(tensor, tensor.shape) {}
  Element read() { return load(advance(), dtype); }
  void write(Element element) { store(advance(), dtype, element); }
  uint8_t *advance();

 private:
  DType dtype;
  Dims shape, byteStrides, index;
  uint8_t *at;
};

/** A set of dtypes, a bit for each. */
using DTypes = uint32_t;
constexpr DTypes FLOATS = 1 << F16 | 1 << BF16 | 1 << F32 | 1 << F64;
constexpr DTypes INTEGERS = 1 << S8 | 1 << U8 | 1 << S16 | 1 << S32 | 1 << S64;
constexpr DTypes COMMON = FLOATS | INTEGERS | 1 << BOOL;
constexpr DTypes EVERY = COMMON | 1 << U16 | 1 << U32 | 1 << U64;

/** An executor. The first phase reads its arguments through it, and sets its work. */
struct OpExecutor : Object {
  Task task;
  std::vector<Handle> handles;
  uint64_t workspaceBytes = 0;

  void setOperator(const std::string &name);
  const Tensor &tensor(Handle handle, DTypes accepted);
  const Scalar &scalar(Handle handle);
  /** Distinct axes of `of`, counted from the front. */
  Dims axes(Handle handle, const Tensor &of);

 private:
  template <class T> const T &use(Handle handle);
};

inline void check(bool holds, const char *rule) { require(holds, INVALID_ARGUMENT, rule); }
int64_t axisOf(int64_t dim, const Tensor &of);

using Work = std::function<void()>;
int firstPhase(const char *name, uint64_t *workspaceBytes, void **executor,
               const std::function<Work(OpExecutor &)> &call);
int secondPhase(const char *name, void *workspace, uint64_t workspaceBytes, void *executor, void *stream);

}  // namespace standin

#define UNPARENTHESIZE(...) __VA_ARGS__

/** Defines an operator's two symbols. The last argument checks the others through `call`, and gives the work.
 */
#define OPERATOR(Name, parameters, ...)                                                       \
  extern "C" int aclnn##Name##GetWorkspaceSize(UNPARENTHESIZE parameters, uint64_t *bytes,    \
                                               void **executor) {                             \
    return firstPhase(__func__, bytes, executor, [&](OpExecutor &call) -> Work {              \
      call.setOperator("aclnn" #Name);                                                        \
      return __VA_ARGS__;                                                                     \
    });                                                                                       \
  }                                                                                           \
  extern "C" int aclnn##Name(void *workspace, uint64_t bytes, void *executor, void *stream) { \
    return secondPhase(__func__, workspace, bytes, executor, stream);                         \
  }
