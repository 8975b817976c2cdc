// The part of Ascend C that generated kernels may use, for the host's compiler. It only fixes the types: the
// rules are checked, and the work is done, in vector_core.cpp.
#pragma once
#include "vector_core.h"

#define __global__
#define __vector__
#define __gm__
#define GM_ADDR uint8_t *

struct half {
  uint16_t bits;
};
struct bfloat16_t {
  uint16_t bits;
};
enum pipe_t { PIPE_V };

namespace standin {

template <class T> struct DTypeOf;
template <> struct DTypeOf<float> {
  static constexpr DType value = F32;
};
template <> struct DTypeOf<half> {
  static constexpr DType value = F16;
};
template <> struct DTypeOf<bfloat16_t> {
  static constexpr DType value = BF16;
};
template <> struct DTypeOf<uint8_t> {
  static constexpr DType value = U8;
};

template <class T> core::Operand scalar(const T &value) { return {-1, 0, DTypeOf<T>::value, &value}; }

template <class... Parameters> constexpr uint64_t arityOf(void (*)(Parameters...)) {
  return sizeof...(Parameters);
}

template <class... Parameters> void invoke(void (*kernel)(Parameters...), const uint64_t *args) {
  static_assert(((sizeof(Parameters) == 8) && ...),
                "the layout of a kernel's parameters is known only at 8 bytes each");
  // Braces, unlike a call, evaluate from left to right.
  struct Call {
    Call(void (*kernel)(Parameters...), Parameters... parameters) { kernel(parameters...); }
  };
  Call{kernel, (Parameters)*args++...};
}

}  // namespace standin

namespace AscendC {

namespace core = standin::core;

enum class TPosition { VECIN = core::INPUT, VECOUT = core::OUTPUT, VECCALC = core::WORK };
enum class CMPMODE { LT, GT, EQ, LE, GE, NE };
enum class SELMODE { VSEL_CMPMASK_SPR, VSEL_TENSOR_SCALAR_MODE, VSEL_TENSOR_TENSOR_MODE };
enum class RoundMode { CAST_NONE, CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC, CAST_ODD };

inline int64_t GetBlockIdx() { return core::blockIndex(); }
inline int64_t GetBlockNum() { return core::blockCount(); }

template <class T> struct GlobalTensor {
  core::Global range{};
  void SetGlobalBuffer(T *address, uint64_t count) {
    range = {(uint8_t *)address, (uint8_t *)(address + count)};
  }
  GlobalTensor operator[](uint64_t offset) const { return {{range.address + offset * sizeof(T), range.end}}; }
};

template <class T> struct LocalTensor {
  int buffer = -1;
  uint32_t offset = 0;
  LocalTensor operator[](uint32_t more) const { return {buffer, offset + more}; }
  operator core::Operand() const {
    return {buffer, uint32_t(offset * sizeof(T)), standin::DTypeOf<T>::value};
  }
};

template <TPosition position, int depth> struct TQue {
  int queue = -1;
  template <class T> LocalTensor<T> AllocTensor() { return {core::allocate(queue)}; }
  template <class T> void EnQue(const LocalTensor<T> &tensor) { core::enqueue(queue, tensor.buffer); }
  template <class T> LocalTensor<T> DeQue() { return {core::dequeue(queue)}; }
  template <class T> void FreeTensor(LocalTensor<T> &tensor) { core::release(queue, tensor.buffer); }
};

template <TPosition position> struct TBuf {
  int buffer = -1;
  template <class T> LocalTensor<T> Get() { return {buffer}; }
};

struct TPipe {
  template <TPosition position, int depth>
  void InitBuffer(TQue<position, depth> &queue, uint8_t buffers, uint32_t bytes) {
    queue.queue = core::reserve(core::Position(position), buffers, bytes);
  }
  void InitBuffer(TBuf<TPosition::VECCALC> &work, uint32_t bytes) {
    work.buffer = core::reserve(core::WORK, 1, bytes);
  }
};

struct DataCopyExtParams {
  uint16_t blockCount;
  uint32_t blockLen, srcStride, dstStride, reserved;
};

template <class T> struct DataCopyPadExtParams {
  bool isPad;
  uint8_t leftPadding, rightPadding;
  T paddingValue;
};

enum class ExpAlgo { INTRINSIC, PRECISION_1ULP_FTZ_FALSE };
struct ExpConfig {
  ExpAlgo algo;
};

template <class T> using In = const LocalTensor<T> &;

template <class T>
void DataCopyPad(In<T> to, const GlobalTensor<T> &from, const DataCopyExtParams &extent,
                 const DataCopyPadExtParams<T> &) {
  core::copy(to, from.range, true, extent.blockCount, extent.blockLen);
}
template <class T> void DataCopyPad(const GlobalTensor<T> &to, In<T> from, const DataCopyExtParams &extent) {
  core::copy(from, to.range, false, extent.blockCount, extent.blockLen);
}

template <class T> void Exp(In<T> to, In<T> x, int32_t n) { core::compute(core::EXP, to, x, {}, {}, 0, n); }
template <class T, const ExpConfig &config> void Exp(In<T> to, In<T> x, int32_t n) {
  core::compute(config.algo == ExpAlgo::INTRINSIC ? core::EXP : core::CONFIGURED_EXP, to, x, {}, {}, 0, n);
}
template <class T> void Ln(In<T> to, In<T> x, int32_t n) { core::compute(core::LN, to, x, {}, {}, 0, n); }
template <class T> void Sqrt(In<T> to, In<T> x, int32_t n) { core::compute(core::SQRT, to, x, {}, {}, 0, n); }
template <class T> void Add(In<T> to, In<T> a, In<T> b, int32_t n) {
  core::compute(core::ADD, to, a, b, {}, 0, n);
}
template <class T> void Adds(In<T> to, In<T> a, T b, int32_t n) {
  core::compute(core::ADD, to, a, standin::scalar(b), {}, 0, n);
}
template <class T> void Sub(In<T> to, In<T> a, In<T> b, int32_t n) {
  core::compute(core::SUB, to, a, b, {}, 0, n);
}
template <class T> void Div(In<T> to, In<T> a, In<T> b, int32_t n) {
  core::compute(core::DIV, to, a, b, {}, 0, n);
}
template <class T> void Mul(In<T> to, In<T> a, In<T> b, int32_t n) {
  core::compute(core::MUL, to, a, b, {}, 0, n);
}
template <class T> void Muls(In<T> to, In<T> a, T b, int32_t n) {
  core::compute(core::MUL, to, a, standin::scalar(b), {}, 0, n);
}
template <class T> void Duplicate(In<T> to, T x, int32_t n) {
  core::compute(core::DUPLICATE, to, standin::scalar(x), {}, {}, 0, n);
}
template <class T> void Compare(In<uint8_t> mask, In<T> a, In<T> b, CMPMODE mode, uint32_t n) {
  core::compute(core::COMPARE, mask, a, b, {}, int(mode), n);
}
template <class T> void CompareScalar(In<uint8_t> mask, In<T> a, T b, CMPMODE mode, uint32_t n) {
  core::compute(core::COMPARE, mask, a, standin::scalar(b), {}, int(mode), n);
}
template <class T> void Select(In<T> to, In<uint8_t> mask, In<T> a, In<T> b, SELMODE mode, uint32_t n) {
  core::compute(core::SELECT, to, a, b, mask, int(mode), n);
}
template <class T> void Select(In<T> to, In<uint8_t> mask, In<T> a, T b, SELMODE mode, uint32_t n) {
  core::compute(core::SELECT, to, a, standin::scalar(b), mask, int(mode), n);
}
template <class To, class From> void Cast(In<To> to, In<From> x, RoundMode mode, uint32_t n) {
  core::compute(core::CAST, to, x, {}, {}, int(mode), n);
}
template <pipe_t> void PipeBarrier() { core::barrier(); }

}  // namespace AscendC
