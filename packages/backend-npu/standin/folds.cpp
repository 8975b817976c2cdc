// Scans, reductions and Equal.
#include <algorithm>
#include <cmath>

#include "descriptors.h"

using namespace standin;

namespace {

using Combine = Element (*)(Element, Element, DType);

/** The same elements with `axes` moved last, so that a cursor meets the elements of each fold together. */
Cursor along(Tensor tensor, const Dims &axes) {
  Dims shape, strides;
  for (bool folded : {false, true}) {
    for (size_t dim = 0; dim < tensor.shape.size(); dim++) {
      if ((std::count(axes.begin(), axes.end(), dim) > 0) != folded) continue;
      shape.push_back(tensor.shape[dim]);
      strides.push_back(tensor.strides[dim]);
    }
  }
  tensor.shape = shape;
  tensor.strides = strides;
  return Cursor(tensor);
}

/** Nothing promises a wide accumulator for half types, so they get none. */
Element accumulated(double real, uint64_t whole, DType dtype) {
  if (!isFloat(dtype)) return ofWhole(whole);
  return isHalf(dtype) ? rounded(ofReal(real), dtype) : ofReal(real);
}

Element plus(Element a, Element b, DType dtype) {
  return accumulated(a.real + b.real, uint64_t(a.whole) + b.whole, dtype);
}
Element times(Element a, Element b, DType dtype) {
  return accumulated(a.real * b.real, uint64_t(a.whole) * b.whole, dtype);
}

bool isAtMost(Element a, Element b, DType dtype) {
  return isFloat(dtype) ? a.real <= b.real : a.whole <= b.whole;
}
Element larger(Element a, Element b, DType dtype) {
  return std::isnan(a.real) || isAtMost(b, a, dtype) ? a : b;
}
Element smaller(Element a, Element b, DType dtype) {
  return std::isnan(a.real) || isAtMost(a, b, dtype) ? a : b;
}

Work scan(OpExecutor &call, Handle self, int64_t dim, DType dtype, Handle result, Combine combine) {
  const Tensor &in = call.tensor(self, (FLOATS | INTEGERS) & 1 << dtype),
               &out = call.tensor(result, 1 << dtype);
  check(in.shape == out.shape, "the shapes differ");
  return [&, combine, axis = axisOf(dim, in)] {
    Cursor reader = along(in, {axis}), writer = along(out, {axis});
    Element total{};
    for (int64_t at = 0, count = countOf(in.shape); at < count; at++) {
      total = at % in.shape[axis] == 0 ? reader.read() : combine(total, reader.read(), in.dtype);
      writer.write(total);
    }
  };
}

int64_t integerOf(const Scalar &scalar) {
  check(scalar.dtype == S32 || scalar.dtype == S64, "dim must be an int32 or int64 scalar");
  return scalar.value.whole;
}

Work runningMaximum(OpExecutor &call, Handle self, int64_t dim, Handle valuesOut, Handle indicesOut) {
  check(product() != Product::Ascend950 && product() != Product::Ascend310P, "this product has no Cummax");
  const Tensor &in = call.tensor(self, product() == Product::A3 ? COMMON & ~(1 << BF16) : COMMON);
  const Tensor &values = call.tensor(valuesOut, 1 << in.dtype),
               &indices = call.tensor(indicesOut, 1 << S32 | 1 << S64);
  check(in.shape == values.shape && in.shape == indices.shape, "the shapes differ");
  int64_t axis = axisOf(dim, in);
  // The kernel counts only -1 from the end. With any other negative axis it scans nothing.
  return [&, axis, length = dim < -1 ? 1 : in.shape[axis]] {
    Cursor reader = along(in, {axis}), valueWriter = along(values, {axis}),
           indexWriter = along(indices, {axis});
    Element best{};
    for (int64_t at = 0, bestAt = 0, count = countOf(in.shape); at < count; at++) {
      Element next = reader.read();
      if (at % length == 0 || std::isnan(next.real) || isAtMost(best, next, in.dtype)) {
        best = next;
        bestAt = at % length;
      }
      valueWriter.write(best);
      indexWriter.write(ofWhole(bestAt));
    }
  };
}

Work reduction(OpExecutor &call, Handle self, DTypes accepted, Handle dims, bool keepDims, Handle result,
               Combine combine) {
  const Tensor &in = call.tensor(self, accepted), &out = call.tensor(result, 1 << in.dtype);
  Dims axes = call.axes(dims, in), kept = in.shape;
  check(keepDims && !axes.empty(), "dropping axes and an empty list of them are not modelled");
  for (int64_t axis : axes) kept[axis] = 1;
  check(out.shape == kept, "out does not have the reduced shape");
  return [&, axes, combine] {
    Cursor reader = along(in, axes), writer(out);
    int64_t results = countOf(out.shape), length = countOf(in.shape) / results;
    for (; results > 0; results--) {
      Element total = reader.read();
      for (int64_t at = 1; at < length; at++) total = combine(total, reader.read(), in.dtype);
      writer.write(total);
    }
  };
}

Work equality(OpExecutor &call, Handle self, Handle other, Handle result) {
  const Tensor &a = call.tensor(self, EVERY), &b = call.tensor(other, 1 << a.dtype),
               &out = call.tensor(result, 1 << BOOL);
  check(out.shape == Dims{1}, "the result of Equal must have shape [1]");
  return [&] {
    constexpr int64_t SKINNY = 16, HUGE_COUNT = 1 << 16;
    size_t rank = a.shape.size();
    bool skinny =
        rank > 2 && a.shape[rank - 1] * a.shape[rank - 2] < SKINNY && countOf(a.shape) >= HUGE_COUNT;
    require(!skinny, CORE_TIMEOUT, "Equal timed out on a long tensor with short last axes");
    bool same = a.shape == b.shape;
    Cursor left(a), right(b);
    for (int64_t count = countOf(a.shape); same && count > 0; count--) {
      Element x = left.read(), y = right.read();
      same = x.real == y.real && x.whole == y.whole;
    }
    Cursor(out).write(ofWhole(same));
  };
}

}  // namespace

OPERATOR(Cummax, (Handle self, int64_t dim, Handle values, Handle indices),
         runningMaximum(call, self, dim, values, indices))
OPERATOR(Cumsum, (Handle self, int64_t dim, DType dtype, Handle out), scan(call, self, dim, dtype, out, plus))
OPERATOR(Cumprod, (Handle self, Handle dim, DType dtype, Handle out),
         scan(call, self, integerOf(call.scalar(dim)), dtype, out, times))
OPERATOR(ReduceSum, (Handle self, Handle dims, bool keep, DType dtype, Handle out),
         reduction(call, self, COMMON & 1 << dtype, dims, keep, out, plus))
OPERATOR(Amax, (Handle self, Handle dims, bool keep, Handle out),
         reduction(call, self, COMMON, dims, keep, out, larger))
OPERATOR(Amin, (Handle self, Handle dims, bool keep, Handle out),
         reduction(call, self, COMMON, dims, keep, out, smaller))
OPERATOR(Equal, (Handle self, Handle other, Handle out), equality(call, self, other, out))
