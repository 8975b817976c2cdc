#include "element.h"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <cstring>

#include "card.h"

namespace standin {
namespace {

struct HalfFormat {
  int fractionBits;
  int minExponent;
  int infinity;
  double largest;
};

HalfFormat formatOf(DType dtype) {
  return dtype == F16 ? HalfFormat{10, -14, 0x7c00, 65504} : HalfFormat{7, -126, 0x7f80, 0x1.fep127};
}

template <class T> T get(const uint8_t *at) {
  T value;
  memcpy(&value, at, sizeof value);
  return value;
}

template <class T> void put(uint8_t *at, T value) { memcpy(at, &value, sizeof value); }

int exponentOf(double value, HalfFormat format) { return std::max(std::ilogb(value), format.minExponent); }

double decodeHalf(uint16_t bits, HalfFormat format) {
  int magnitude = bits & 0x7fff;
  int binades = std::max((magnitude >> format.fractionBits) - 1, 0);
  double value = std::ldexp(magnitude - (binades << format.fractionBits),
                            binades + format.minExponent - format.fractionBits);
  if (magnitude >= format.infinity) value = magnitude == format.infinity ? INFINITY : NAN;
  return bits & 0x8000 ? -value : value;
}

uint16_t encodeHalf(double value, HalfFormat format) {
  int sign = std::signbit(value) ? 0x8000 : 0;
  if (!std::isfinite(value)) return sign | (std::isnan(value) ? 0x7fff : format.infinity);
  int exponent = exponentOf(value, format);
  int units = std::ldexp(std::fabs(value), format.fractionBits - exponent);
  return sign | (((exponent - format.minExponent) << format.fractionBits) + units);
}

double saturated(double value, double largest) {
  if (!settings.saturates && architecture()) return value;
  return std::isnan(value) ? 0 : std::clamp(value, -largest, largest);
}

}  // namespace

int sizeOf(DType dtype) {
  switch (dtype) {
    case BOOL:
    case S8:
    case U8:
      return 1;
    case F16:
    case BF16:
    case S16:
    case U16:
      return 2;
    case F32:
    case S32:
    case U32:
      return 4;
    case F64:
    case S64:
    case U64:
      return 8;
  }
  return 0;
}

double nearestHalf(double value, DType dtype) {
  if (!std::isfinite(value)) return value;
  HalfFormat format = formatOf(dtype);
  int unit = exponentOf(value, format) - format.fractionBits;
  double nearest = std::ldexp(std::nearbyint(std::ldexp(value, -unit)), unit);
  return std::fabs(nearest) > format.largest ? nearest * INFINITY : nearest;
}

Element load(const uint8_t *at, DType dtype) {
  switch (dtype) {
    case F32:
      return ofReal(get<float>(at));
    case F64:
      return ofReal(get<double>(at));
    case F16:
    case BF16:
      return ofReal(decodeHalf(get<uint16_t>(at), formatOf(dtype)));
    case S8:
      return ofWhole(get<int8_t>(at));
    case S16:
      return ofWhole(get<int16_t>(at));
    case U16:
      return ofWhole(get<uint16_t>(at));
    case S32:
      return ofWhole(get<int32_t>(at));
    case U32:
      return ofWhole(get<uint32_t>(at));
    case S64:
      return ofWhole(get<int64_t>(at));
    case U64:
      return {static_cast<double>(get<uint64_t>(at)), get<int64_t>(at)};
    default:
      return ofWhole(*at);
  }
}

void store(uint8_t *at, DType dtype, Element element) {
  double real = element.real;
  if (dtype == F64) return put(at, real);
  if (dtype == F32) return put<float>(at, std::fabs(real) <= FLT_MAX ? real : saturated(real, FLT_MAX));
  if (dtype == BOOL) return put<uint8_t>(at, element.whole != 0);
  if (!isHalf(dtype)) return static_cast<void>(memcpy(at, &element.whole, sizeOf(dtype)));
  HalfFormat format = formatOf(dtype);
  real = nearestHalf(static_cast<float>(real), dtype);
  put(at, encodeHalf(std::isfinite(real) ? real : saturated(real, format.largest), format));
}

Element rounded(Element element, DType dtype) {
  uint8_t bytes[8];
  store(bytes, dtype, element);
  return load(bytes, dtype);
}

double flushingExp(double x) {
  double result = std::exp(x);
  return result < FLT_MIN ? 0 : result;
}

}  // namespace standin
