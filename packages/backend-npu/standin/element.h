// One element of any dtype, and its storage.
#pragma once
#include <stdint.h>

namespace standin {

enum DType {
  F32 = 0,
  F16 = 1,
  S8 = 2,
  S32 = 3,
  U8 = 4,
  S16 = 6,
  U16 = 7,
  U32 = 8,
  S64 = 9,
  U64 = 10,
  F64 = 11,
  BOOL = 12,
  BF16 = 27,
};

/** `whole` means something only for integers and bools. */
struct Element {
  double real;
  int64_t whole;
};

inline Element ofReal(double real) { return {real, 0}; }
inline Element ofWhole(int64_t whole) { return {static_cast<double>(whole), whole}; }
inline bool isHalf(DType dtype) { return dtype == F16 || dtype == BF16; }
inline bool isFloat(DType dtype) { return dtype == F32 || dtype == F64 || isHalf(dtype); }

/** Zero for a number that names no dtype. */
int sizeOf(DType dtype);
Element load(const uint8_t *at, DType dtype);
/** Floats round to nearest even, halves by way of float32, and integers wrap. */
void store(uint8_t *at, DType dtype, Element element);
Element rounded(Element element, DType dtype);
/** The nearest value of a half type, in one rounding. */
double nearestHalf(double value, DType dtype);
/** As the hardware does it: a subnormal float32 result becomes zero. */
double flushingExp(double x);

}  // namespace standin
