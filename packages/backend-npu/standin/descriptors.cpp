#include "descriptors.h"

#include <algorithm>
#include <map>
#include <set>

namespace standin {
namespace {

constexpr int FORMAT_ND = 2;
constexpr size_t MAX_RANK = 8;

/** From the table of products at the top of each operator's page in CANN's manual. */
const std::map<std::string, std::set<Product>> UNSUPPORTED = {
    {"aclnnAdd", {Product::Ascend310P}},
    {"aclnnCummax", {Product::Ascend310P, Product::Ascend950}},
    {"aclnnCumprod", {Product::Ascend910A, Product::Ascend310P, Product::Ascend950}},
    {"aclnnDiv", {Product::Ascend310P}},
    {"aclnnEqTensor", {Product::Ascend310P}},
    {"aclnnExp", {Product::Ascend910A, Product::Ascend310P}},
    {"aclnnFlip", {Product::Ascend910A, Product::Ascend310P}},
    {"aclnnGather", {Product::Ascend910A, Product::Ascend310P, Product::Ascend950}},
    {"aclnnLog", {Product::Ascend910A, Product::Ascend310P}},
    {"aclnnLtTensor", {Product::Ascend310P}},
    {"aclnnNeg", {Product::Ascend310P}},
    {"aclnnSqrt", {Product::Ascend310P}},
    {"aclnnSub", {Product::Ascend310P}},
    {"aclnnXLogYScalarOther", {Product::Ascend310P, Product::Ascend950}},
    {"aclnnXLogYScalarSelf", {Product::Ascend950}},
    {"aclnnXLogYTensor", {Product::Ascend950}},
};

/** For the functions that return a handle, or null. */
void *create(const char *name, const char *kind, const std::function<Ref<Object>()> &make) {
  void *handle = nullptr;
  entry(name, [&] { handle = adopt(kind, make()); });
  return handle;
}

}  // namespace

int64_t countOf(const Dims &shape) {
  int64_t count = 1;
  for (int64_t size : shape) count *= size;
  return count;
}

Dims contiguousStrides(const Dims &shape) {
  Dims strides(shape.size(), 1);
  for (size_t dim = shape.size(); dim-- > 1;) strides[dim - 1] = strides[dim] * shape[dim];
  return strides;
}

bool isContiguous(const Tensor &tensor) {
  Dims strides = contiguousStrides(tensor.shape);
  for (size_t dim = 0; dim < strides.size(); dim++)
    if (tensor.shape[dim] > 1 && tensor.strides[dim] != strides[dim]) return false;
  return true;
}

void timeOutIfSkinny(const Dims &shape) {
  constexpr int64_t SKINNY = 16, HUGE_COUNT = 1 << 16;
  size_t rank = shape.size();
  bool skinny = rank > 2 && shape[rank - 1] * shape[rank - 2] < SKINNY && countOf(shape) >= HUGE_COUNT;
  require(!skinny, CORE_TIMEOUT, "an operator timed out on a long tensor with short last axes");
}

void OpExecutor::setOperator(const std::string &name) {
  auto found = UNSUPPORTED.find(name);
  check(found == UNSUPPORTED.end() || !found->second.count(product()), "this product lacks the operator");
  task.name = name;
}

Cursor::Cursor(const Tensor &tensor, const Dims &shape)
    : dtype(tensor.dtype),
      shape(shape),
      byteStrides(shape.size()),
      index(shape.size()),
      at(tensor.first.data) {
  size_t added = shape.size() - tensor.shape.size();
  for (size_t dim = 0; dim < tensor.shape.size(); dim++)
    if (tensor.shape[dim] > 1) byteStrides[added + dim] = tensor.strides[dim] * sizeOf(dtype);
}

uint8_t *Cursor::advance() {
  uint8_t *current = at;
  for (size_t dim = shape.size(); dim-- > 0; index[dim] = 0) {
    at += byteStrides[dim];
    if (++index[dim] < shape[dim]) break;
    at -= byteStrides[dim] * shape[dim];
  }
  return current;
}

template <class T> const T &OpExecutor::use(const void *handle) {
  auto object = lookup<T>(handle, NULL_ARGUMENT);
  handles.push_back(handle);
  task.uses.push_back(object);
  return *object;
}

const Tensor &OpExecutor::tensor(const void *handle, DTypes accepted) {
  const Tensor &tensor = use<Tensor>(handle);
  check(accepted >> tensor.dtype & 1, "the operator does not take this dtype");
  check(tensor.dtype != BF16 || architecture(), "this product has no bfloat16");
  check(tensor.shape.size() <= MAX_RANK, "a tensor has more than eight axes");
  task.uses.push_back(tensor.first.memory);
  // A real operator makes such a tensor contiguous in its workspace.
  if (tensor.strides != contiguousStrides(tensor.shape))
    workspaceBytes += countOf(tensor.shape) * sizeOf(tensor.dtype);
  return tensor;
}

const Scalar &OpExecutor::scalar(const void *handle) { return use<Scalar>(handle); }

int64_t axisOf(int64_t dim, const Tensor &of) {
  int64_t rank = of.shape.size();
  check(dim >= -rank && dim < rank, "an axis is out of range, as all are for rank 0");
  return dim < 0 ? dim + rank : dim;
}

Dims OpExecutor::axes(const void *handle, const Tensor &of) {
  Dims axes;
  for (int64_t dim : use<IntArray>(handle).values) {
    check(std::count(axes.begin(), axes.end(), axisOf(dim, of)) == 0, "an axis is given twice");
    axes.push_back(axisOf(dim, of));
  }
  return axes;
}

int firstPhase(const char *name, uint64_t *workspaceBytes, void **executor,
               const std::function<Work(OpExecutor &)> &call) {
  return entry(name, [&] {
    requireContext();
    auto made = std::make_shared<OpExecutor>();
    made->task.work = call(*made);
    *workspaceBytes = made->workspaceBytes;
    *executor = adopt("executor", made);
  });
}

int secondPhase(const char *name, void *workspace, uint64_t workspaceBytes, void *executor, void *stream) {
  return consumingEntry(name, [&] {
    auto call = lookup<OpExecutor>(executor, NULL_ARGUMENT);
    forget(executor);
    check(call->task.name == name, "an executor was given to another operator");
    for (const void *handle : call->handles)
      check(find(handle) != nullptr, "a descriptor was destroyed between the phases");
    if (call->workspaceBytes > 0) {
      require(workspace && workspaceBytes >= call->workspaceBytes, NULL_ARGUMENT,
              "the workspace is missing or too small");
      call->task.uses.push_back(resolve(workspace, workspaceBytes).memory);
    }
    enqueue(stream, call->task);
  });
}

extern "C" {

void *aclCreateTensor(const int64_t *dims, uint64_t rank, DType dtype, const int64_t *strides, int64_t offset,
                      int format, const int64_t *storageDims, uint64_t storageRank, void *data) {
  return create(__func__, "tensor", [&] {
    check(sizeOf(dtype) > 0 && format == FORMAT_ND, "a tensor's dtype or format is unknown");
    auto tensor = std::make_shared<Tensor>();
    tensor->dtype = dtype;
    tensor->shape.assign(dims, dims + rank);
    tensor->strides = strides ? Dims(strides, strides + rank) : contiguousStrides(tensor->shape);
    int64_t stored = countOf(Dims(storageDims, storageDims + storageRank)), last = offset;
    for (size_t dim = 0; dim < rank; dim++) {
      check(tensor->strides[dim] >= 0, "a stride is negative");
      last += (dims[dim] - 1) * tensor->strides[dim];
    }
    check(offset >= 0 && last < stored, "a view reaches outside its storage");
    tensor->first = resolve(data, stored * sizeOf(dtype));
    tensor->first.data += offset * sizeOf(dtype);
    return tensor;
  });
}

void *aclCreateScalar(void *value, DType dtype) {
  return create(__func__, "scalar", [&] {
    check(value && sizeOf(dtype) > 0, "a scalar needs a value and a known dtype");
    auto scalar = std::make_shared<Scalar>();
    scalar->dtype = dtype;
    scalar->value = load(static_cast<uint8_t *>(value), dtype);
    return scalar;
  });
}

void *aclCreateIntArray(const int64_t *values, uint64_t count) {
  return create(__func__, "array", [&] {
    auto array = std::make_shared<IntArray>();
    array->values.assign(values, values + count);
    return array;
  });
}

int aclDestroyTensor(const void *handle) {
  return consumingEntry(__func__, [&] { destroy<Tensor>(handle); });
}
int aclDestroyScalar(const void *handle) {
  return consumingEntry(__func__, [&] { destroy<Scalar>(handle); });
}
int aclDestroyIntArray(const void *handle) {
  return consumingEntry(__func__, [&] { destroy<IntArray>(handle); });
}
int aclDestroyAclOpExecutor(void *handle) {
  return consumingEntry(__func__, [&] { destroy<OpExecutor>(handle); });
}
}

}  // namespace standin
