// Scans, reductions and Equal.
#include <algorithm>
#include <cmath>

#include "descriptors.h"

using namespace standin;

namespace {

using Combine = Element (*)(Element, Element, DType);

/** The same elements with `axes` moved last, so that a cursor meets the elements of each fold together. */
Cursor along(Tensor tensor, const Dims &axes, bool backward = false) {
  for (int64_t axis : backward ? axes : Dims{}) {
    tensor.first.data += (tensor.shape[axis] - 1) * tensor.strides[axis] * sizeOf(tensor.dtype);
    tensor.strides[axis] *= -1;
  }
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
/** Nor does anything promise a product a wider range than its dtype's. */
Element times(Element a, Element b, DType dtype) {
  return rounded(accumulated(a.real * b.real, uint64_t(a.whole) * b.whole, dtype), dtype);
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

Work scan(OpExecutor &call, Handle self, int64_t dim, DTypes accepted, Handle result, Combine combine,
          bool exclusive = false, bool reverse = false) {
  const Tensor &in = call.tensor(self, (FLOATS | INTEGERS) & accepted),
               &out = call.tensor(result, 1 << in.dtype);
  check(in.shape == out.shape, "the shapes differ");
  return [&, combine, exclusive, reverse, axis = axisOf(dim, in)] {
    Cursor reader = along(in, {axis}, reverse), writer = along(out, {axis}, reverse);
    Element total{};
    for (int64_t at = 0, count = countOf(in.shape); at < count; at++) {
      bool first = at % in.shape[axis] == 0;
      Element before = first ? Element{} : total;
      total = first ? reader.read() : combine(total, reader.read(), in.dtype);
      writer.write(exclusive ? before : total);
    }
  };
}

int64_t integerOf(const Scalar &scalar) {
  check(scalar.dtype == S32 || scalar.dtype == S64, "dim must be an int32 or int64 scalar");
  return scalar.value.whole;
}

using Replaces = bool (*)(Element best, Element next, DType);

bool replacesMaximum(Element best, Element next, DType dtype) {
  return std::isnan(next.real) || isAtMost(best, next, dtype);
}

/** Cummin's rules for ties and NaN are not documented, so a test may choose others than PyTorch's. */
bool replacesMinimum(Element best, Element next, DType dtype) {
  if (std::isnan(next.real)) return settings.miscompiled != "Cummin NaN";
  if (settings.miscompiled == "Cummin ties" && next.real == best.real) return false;
  // The manual promises int32 only the range in which float32 is exact.
  return dtype == S32 ? float(next.real) <= float(best.real) : isAtMost(next, best, dtype);
}

Work runningExtreme(OpExecutor &call, Handle self, DTypes accepted, int64_t dim, Handle valuesOut,
                    Handle indicesOut, Replaces replaces) {
  const Tensor &in = call.tensor(self, accepted), &values = call.tensor(valuesOut, 1 << in.dtype),
               &indices = call.tensor(indicesOut, 1 << S32 | 1 << S64);
  check(in.shape == values.shape && in.shape == indices.shape, "the shapes differ");
  int64_t axis = axisOf(dim, in);
  // Cummax's kernel counts only -1 from the end. With any other negative axis it scans nothing.
  return [&, axis, replaces, length = dim < -1 ? 1 : in.shape[axis]] {
    Cursor reader = along(in, {axis}), valueWriter = along(values, {axis}),
           indexWriter = along(indices, {axis});
    Element best{};
    for (int64_t at = 0, bestAt = 0, count = countOf(in.shape); at < count; at++) {
      Element next = reader.read();
      if (at % length == 0 || replaces(best, next, in.dtype)) {
        best = next;
        bestAt = at % length;
      }
      valueWriter.write(best);
      indexWriter.write(ofWhole(bestAt));
    }
  };
}

/** One result, from the next `length` elements. */
using Reduce = std::function<Element(Cursor &, int64_t length, DType)>;

Reduce folding(Combine combine) {
  return [=](Cursor &reader, int64_t length, DType dtype) {
    Element total = reader.read();
    while (--length > 0) total = combine(total, reader.read(), dtype);
    return total;
  };
}

/** In float32, shifted by the maximum unless that is infinite. Terms too small to change the sum are lost. */
Element logSumExp(Cursor &reader, int64_t length, DType dtype) {
  Cursor again = reader;
  float peak = folding(larger)(again, length, dtype).real, shift = std::isinf(peak) ? 0 : peak;
  double total = 0;
  while (length-- > 0) total += flushingExp(float(reader.read().real) - shift);
  return ofReal(std::log(float(total)) + shift);
}

Work reduction(OpExecutor &call, Handle self, DTypes accepted, Handle dims, bool keepDims, Handle result,
               Reduce reduce) {
  const Tensor &in = call.tensor(self, accepted), &out = call.tensor(result, 1 << in.dtype);
  Dims axes = call.axes(dims, in), kept = in.shape;
  check(keepDims && !axes.empty(), "dropping axes and an empty list of them are not modelled");
  for (int64_t axis : axes) kept[axis] = 1;
  check(out.shape == kept, "out does not have the reduced shape");
  return [&, axes, reduce] {
    Cursor reader = along(in, axes), writer(out);
    int64_t results = countOf(out.shape), length = countOf(in.shape) / results;
    for (; results > 0; results--) writer.write(reduce(reader, length, in.dtype));
  };
}

Work equality(OpExecutor &call, Handle self, Handle other, Handle result) {
  const Tensor &a = call.tensor(self, EVERY), &b = call.tensor(other, 1 << a.dtype),
               &out = call.tensor(result, 1 << BOOL);
  check(out.shape == Dims{1}, "the result of Equal must have shape [1]");
  return [&] {
    timeOutIfSkinny(a.shape);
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
         runningExtreme(call, self, product() == Product::A3 ? COMMON & ~(1 << BF16) : COMMON, dim, values,
                        indices, replacesMaximum))
OPERATOR(Cummin, (Handle self, int64_t dim, Handle values, Handle indices),
         runningExtreme(call, self, COMMON, dim, values, indices, replacesMinimum))
OPERATOR(Cumsum, (Handle self, int64_t dim, DType dtype, Handle out),
         scan(call, self, dim, 1 << dtype, out, plus))
OPERATOR(CumsumV2, (Handle self, int64_t dim, bool exclusive, bool reverse, Handle out),
         scan(call, self, dim, COMMON, out, plus, exclusive, reverse))
OPERATOR(Cumprod, (Handle self, Handle dim, DType dtype, Handle out),
         scan(call, self, integerOf(call.scalar(dim)), 1 << dtype, out, times))
OPERATOR(ReduceSum, (Handle self, Handle dims, bool keep, DType dtype, Handle out),
         reduction(call, self, COMMON & 1 << dtype, dims, keep, out, folding(plus)))
OPERATOR(Amax, (Handle self, Handle dims, bool keep, Handle out),
         reduction(call, self, COMMON, dims, keep, out, folding(larger)))
OPERATOR(Amin, (Handle self, Handle dims, bool keep, Handle out),
         reduction(call, self, COMMON, dims, keep, out, folding(smaller)))
OPERATOR(LogSumExp, (Handle self, Handle dims, bool keep, Handle out),
         reduction(call, self, FLOATS & ~(1 << F64), dims, keep, out, logSumExp))
OPERATOR(Equal, (Handle self, Handle other, Handle out), equality(call, self, other, out))
