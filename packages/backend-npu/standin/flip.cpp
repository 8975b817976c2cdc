// Flip has a library to itself, as it belongs to another of CANN's packages.
#include <cstring>

#include "descriptors.h"

using namespace standin;

static Work reversal(OpExecutor &call, Handle self, Handle dims, Handle result) {
  Tensor in = call.tensor(self, product() == Product::Ascend950 ? EVERY : COMMON);
  const Tensor &out = call.tensor(result, 1 << in.dtype);
  check(in.shape == out.shape, "the shapes differ");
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

OPERATOR(Flip, (Handle self, Handle dims, Handle out), reversal(call, self, dims, out))
