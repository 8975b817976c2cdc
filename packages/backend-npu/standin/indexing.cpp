// Flip and Gather have a library to themselves, as they belong to another of CANN's packages.
#include <cstring>

#include "descriptors.h"

using namespace standin;

static Work reversal(OpExecutor &call, Handle self, Handle dims, Handle result) {
  Tensor in = call.tensor(self, product() == Product::Ascend950 ? EVERY : COMMON);
  const Tensor &out = call.tensor(result, 1 << in.dtype);
  check(in.shape == out.shape, "the shapes differ");
  check(isContiguous(out), "Flip needs its result contiguous");
  for (int64_t axis : call.axes(dims, in)) {
    in.first.data += (in.shape[axis] - 1) * in.strides[axis] * sizeOf(in.dtype);
    in.strides[axis] *= -1;
  }
  return [in, &out] {
    Cursor reader(in), writer(out);
    for (int64_t left = countOf(in.shape); left > 0; left--)
      memcpy(writer.advance(), reader.advance(), sizeOf(in.dtype));
  };
}

static Work gathering(OpExecutor &call, Handle self, int64_t dim, Handle indices, Handle result) {
  Tensor in = call.tensor(self, EVERY);
  const Tensor &index = call.tensor(indices, 1 << S32 | 1 << S64), &out = call.tensor(result, 1 << in.dtype);
  check(index.shape == out.shape && index.shape.size() == in.shape.size(), "the shapes differ");
  int64_t axis = axisOf(dim, in), size = in.shape[axis], byteStride = in.strides[axis] * sizeOf(in.dtype);
  for (int64_t other = 0; other < int64_t(in.shape.size()); other++)
    check(other == axis || index.shape[other] <= in.shape[other], "the index is larger than the tensor");
  in.shape = index.shape;
  in.strides[axis] = 0;
  return [in, size, byteStride, &index, &out] {
    Cursor firsts(in), reader(index), writer(out);
    for (int64_t left = countOf(out.shape); left > 0; left--) {
      int64_t at = reader.read().whole;
      require(at >= -size && at < size, VECTOR_EXCEPTION, "Gather was given an index out of range");
      memcpy(writer.advance(), firsts.advance() + (at < 0 ? at + size : at) * byteStride, sizeOf(in.dtype));
    }
  };
}

OPERATOR(Gather, (Handle self, int64_t dim, Handle index, Handle out), gathering(call, self, dim, index, out))
OPERATOR(Flip, (Handle self, Handle dims, Handle out), reversal(call, self, dims, out))
