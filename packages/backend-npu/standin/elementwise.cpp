// The elementwise operators. Where CANN promises nothing, these give an unhelpful answer on purpose. CANN's
// promotion is not modelled: tensors that would need it are refused.
#include <cmath>

#include "descriptors.h"

using namespace standin;

namespace {

using Formula = std::function<Element(Element, Element, Element)>;

Work mapping(const std::vector<const Tensor *> &inputs, const Tensor &out, Formula formula) {
  Dims shape;
  for (const Tensor *input : inputs) {
    size_t rank = input->shape.size();
    if (rank > shape.size()) shape.insert(shape.begin(), rank - shape.size(), 1);
    for (size_t dim = 0; dim < rank; dim++) {
      int64_t &size = shape[shape.size() - rank + dim];
      if (size == 1) size = input->shape[dim];
      check(input->shape[dim] == 1 || input->shape[dim] == size, "the shapes do not broadcast");
    }
  }
  check(shape == out.shape, "out does not have the broadcast shape");
  return [inputs, &out, formula] {
    std::vector<Cursor> readers;
    for (const Tensor *input : inputs) readers.emplace_back(*input, out.shape);
    Cursor writer(out);
    Element args[3] = {};
    for (int64_t left = countOf(out.shape); left > 0; left--) {
      for (size_t index = 0; index < readers.size(); index++) args[index] = readers[index].read();
      writer.write(formula(args[0], args[1], args[2]));
    }
  };
}

/** All the tensors have one dtype, which `make` is told. */
Work uniform(OpExecutor &call, DTypes accepted, std::vector<Handle> handles, Handle out,
             const std::function<Formula(DType)> &make, bool givesBool = false) {
  std::vector<const Tensor *> inputs;
  for (Handle handle : handles)
    inputs.push_back(&call.tensor(handle, inputs.empty() ? accepted : 1 << inputs[0]->dtype));
  DType dtype = inputs[0]->dtype;
  return mapping(inputs, call.tensor(out, 1 << (givesBool ? BOOL : dtype)), make(dtype));
}

Work ofFloats(OpExecutor &call, std::vector<Handle> inputs, Handle out, double (*function)(double, double)) {
  return uniform(call, FLOATS, inputs, out, [=](DType) -> Formula {
    return [=](Element a, Element b, Element) { return ofReal(function(a.real, b.real)); };
  });
}

/** Integers compute unsigned, which wraps. */
template <class Function> auto arithmetic(Function function) {
  return [=](DType dtype) -> Formula {
    if (isFloat(dtype))
      return [=](Element a, Element b, Element) { return ofReal(function(a.real, b.real)); };
    return [=](Element a, Element b, Element) {
      return ofWhole(function(uint64_t(a.whole), uint64_t(b.whole)));
    };
  };
}

template <class Holds> Work comparison(OpExecutor &call, Handle self, Handle other, Handle out, Holds holds) {
  auto make = [=](DType dtype) -> Formula {
    return [=](Element a, Element b, Element) {
      return ofWhole(isFloat(dtype) ? holds(a.real, b.real) : holds(a.whole, b.whole));
    };
  };
  return uniform(call, COMMON, {self, other}, out, make, true);
}

/** Of two zeros, the first wins. */
template <class Beats> auto extreme(Beats beats) {
  return [=](DType dtype) -> Formula {
    return [=](Element a, Element b, Element) {
      return (isFloat(dtype) ? std::isnan(b.real) || beats(b.real, a.real) : beats(b.whole, a.whole)) ? b : a;
    };
  };
}

template <class Function>
Work withAlpha(OpExecutor &call, Handle self, Handle other, Handle alpha, Handle out, Function function) {
  const Scalar &factor = call.scalar(alpha);
  check(factor.value.real == 1, "an alpha other than 1 is not modelled");
  return uniform(call, isFloat(factor.dtype) ? FLOATS : COMMON, {self, other}, out, arithmetic(function));
}

Work exponential(OpExecutor &call, Handle self, Handle out) {
  return uniform(call, FLOATS, {self}, out, [](DType dtype) -> Formula {
    return [=](Element x, Element, Element) {
      return ofReal(dtype == F64 ? std::exp(x.real) : flushingExp(x.real));
    };
  });
}

Work logarithm(OpExecutor &call, Handle self, Handle out) {
  Work work = ofFloats(call, {self}, out, [](double x, double) { return std::log(x); });
  return [work, shape = lookup<Tensor>(self)->shape] {
    timeOutIfSkinny(shape);
    work();
  };
}

Formula absolute(DType dtype) {
  if (isFloat(dtype)) return [](Element x, Element, Element) { return ofReal(std::fabs(x.real)); };
  return [](Element x, Element, Element) { return x.whole < 0 ? ofWhole(-uint64_t(x.whole)) : x; };
}

Work scaling(OpExecutor &call, Handle self, Handle other, Handle out) {
  const Scalar &scalar = call.scalar(other);
  return uniform(call, isFloat(scalar.dtype) ? FLOATS : COMMON, {self}, out, [&](DType dtype) -> Formula {
    bool roundsScalar = dtype == F16 && product() != Product::Ascend950;
    Element factor = roundsScalar ? rounded(scalar.value, F16) : scalar.value;
    return [=, times = arithmetic(std::multiplies<>())(dtype)](Element x, Element, Element) {
      return times(x, factor, {});
    };
  });
}

/** One of `x` and `y` may be a scalar instead. */
Work xLogY(OpExecutor &call, std::vector<Handle> tensors, const Scalar *x, const Scalar *y, Handle out) {
  return uniform(call, FLOATS & ~(1 << F64), tensors, out, [=](DType) -> Formula {
    return [=](Element first, Element second, Element) {
      float left = (x ? x->value : first).real, right = (y ? y->value : x ? first : second).real;
      return ofReal(left == 0 && !std::isnan(right) ? 0 : left * static_cast<float>(std::log(double(right))));
    };
  });
}

Work selection(OpExecutor &call, Handle condition, Handle self, Handle other, Handle out) {
  const Tensor &ifSet = call.tensor(self, EVERY);
  DTypes same = 1 << ifSet.dtype;
  return mapping({&call.tensor(condition, 1 << BOOL | 1 << U8), &ifSet, &call.tensor(other, same)},
                 call.tensor(out, same),
                 [](Element holds, Element a, Element b) { return holds.whole ? a : b; });
}

Element converted(Element x, DType from, DType to) {
  constexpr int64_t GARBAGE = 0x5a5a5a5a5a5a5a5a;
  bool through32Bits = product() == Product::Ascend310P && (1 << from | 1 << to) == (1 << F32 | 1 << S64);
  if (through32Bits && std::fabs(x.real) >= 0x1p31) return ofWhole(GARBAGE);
  if (to == BOOL) return ofWhole(x.real != 0);
  if (isFloat(to)) {
    uint64_t magnitude = x.real < 0 ? -uint64_t(x.whole) : x.whole;
    // A sticky bit keeps a long integer from being rounded twice.
    if (to != F64 && magnitude >> 53)
      x.real = std::copysign(double((magnitude | ((magnitude & 0x7ff) + 0x7ff)) & ~0x7ffull), x.real);
    return ofReal(isHalf(to) ? nearestHalf(x.real, to) : x.real);
  }
  if (!isFloat(from)) {
    bool inexact =
        from == S32 && to == S8 && product() != Product::Ascend950 && (x.whole <= -2048 || x.whole >= 1920);
    return inexact ? ofWhole(GARBAGE) : x;
  }
  if (std::isnan(x.real)) return ofWhole(0);
  double whole = std::trunc(x.real);
  if (whole < -0x1p63 || whole >= 0x1p64) return ofWhole(GARBAGE);
  Element result = rounded(ofWhole(whole < 0 ? int64_t(whole) : int64_t(uint64_t(whole))), to);
  return result.real == whole ? result : ofWhole(GARBAGE);
}

Work conversion(OpExecutor &call, Handle self, DType dtype, Handle out) {
  const Tensor &from = call.tensor(self, EVERY);
  check(from.dtype != BOOL || isContiguous(from), "Cast needs bools contiguous");
  return mapping({&from}, call.tensor(out, 1 << dtype),
                 [&from, dtype](Element x, Element, Element) { return converted(x, from.dtype, dtype); });
}

}  // namespace

#define UNARY(Name, ...) OPERATOR(Name, (Handle self, Handle out), __VA_ARGS__)
#define BINARY(Name, ...) OPERATOR(Name, (Handle self, Handle other, Handle out), __VA_ARGS__)

UNARY(Exp, exponential(call, self, out))
UNARY(Log, logarithm(call, self, out))
UNARY(Sqrt, ofFloats(call, {self}, out, [](double x, double) { return std::sqrt(x); }))
UNARY(Neg, uniform(call, FLOATS | 1 << S8 | 1 << S32 | 1 << S64, {self}, out,
                   arithmetic([](auto x, auto) { return -x; })))
UNARY(Abs, uniform(call, COMMON, {self}, out, absolute))
BINARY(Mul, uniform(call, COMMON, {self, other}, out, arithmetic(std::multiplies<>())))
BINARY(Muls, scaling(call, self, other, out))
BINARY(Div, ofFloats(call, {self, other}, out, [](double a, double b) { return a / b; }))
BINARY(Maximum, uniform(call, COMMON, {self, other}, out, extreme(std::greater<>())))
BINARY(Minimum, uniform(call, architecture() ? COMMON : FLOATS | INTEGERS, {self, other}, out,
                        extreme(std::less<>())))
BINARY(EqTensor, comparison(call, self, other, out, std::equal_to<>()))
BINARY(LtTensor, comparison(call, self, other, out, std::less<>()))
BINARY(LeTensor, comparison(call, self, other, out, std::less_equal<>()))
BINARY(XLogYTensor, xLogY(call, {self, other}, nullptr, nullptr, out))
BINARY(XLogYScalarSelf, xLogY(call, {other}, &call.scalar(self), nullptr, out))
BINARY(XLogYScalarOther, xLogY(call, {self}, nullptr, &call.scalar(other), out))
OPERATOR(Add, (Handle self, Handle other, Handle alpha, Handle out),
         withAlpha(call, self, other, alpha, out, std::plus<>()))
OPERATOR(Sub, (Handle self, Handle other, Handle alpha, Handle out),
         withAlpha(call, self, other, alpha, out, std::minus<>()))
OPERATOR(SWhere, (Handle condition, Handle self, Handle other, Handle out),
         selection(call, condition, self, other, out))
OPERATOR(Cast, (Handle self, DType dtype, Handle out), conversion(call, self, dtype, out))
