// Included ahead of every kernel source that is compiled for the host: the device functions that
// they use, as the PTX manual describes them.
#pragma once

#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

// NOLINTBEGIN(bugprone-reserved-identifier): these are CUDA's names.

inline float __fadd_rn(float a, float b) { return a + b; }
inline float __fmul_rn(float a, float b) { return a * b; }
inline float __fmaf_rn(float a, float b, float c) { return std::fma(a, b, c); }
inline double __dadd_rn(double a, double b) { return a + b; }
inline double __dmul_rn(double a, double b) { return a * b; }
inline double __fma_rn(double a, double b, double c) { return std::fma(a, b, c); }

inline int __popc(unsigned bits) { return std::popcount(bits); }

template <class To, class Float>
To cvt_rzi(Float x) {
  using Limits = std::numeric_limits<To>;
  if (std::isnan(x))
    return sizeof(Float) == 4 && sizeof(To) == 4 ? 0 : To{1} << (8 * sizeof(To) - 1);
  if (x >= std::ldexp(Float{1}, Limits::digits)) return Limits::max();
  return x <= static_cast<Float>(Limits::min()) ? Limits::min() : static_cast<To>(x);
}

inline int __float2int_rz(float x) { return cvt_rzi<int>(x); }
inline long long __float2ll_rz(float x) { return cvt_rzi<long long>(x); }
inline int __double2int_rz(double x) { return cvt_rzi<int>(x); }
inline long long __double2ll_rz(double x) { return cvt_rzi<long long>(x); }
inline unsigned __float2uint_rz(float x) { return cvt_rzi<unsigned>(x); }
inline unsigned long long __float2ull_rz(float x) { return cvt_rzi<unsigned long long>(x); }
inline unsigned __double2uint_rz(double x) { return cvt_rzi<unsigned>(x); }
inline unsigned long long __double2ull_rz(double x) { return cvt_rzi<unsigned long long>(x); }

// The formulas that CUDA's guide gives, on instructions with the errors that it allows.
inline float __expf(float x) { return std::exp2(x * std::numbers::log2e_v<float>); }
inline float __logf(float x) {
  const float exact = std::log2(x == 0 ? 0 : x);
  const float off = exact != 0 && std::abs(exact) < 1 ? 0x1p-22F : 0;
  return (exact + off) * std::numbers::ln2_v<float>;
}
inline float __fdividef(float x, float y) { return std::abs(y) > 0x1p126F ? x * 0 : x * (1 / y); }
inline float tanh_approx(float x) {
  return std::abs(x) > 0.25F && std::abs(x) < 4 ? std::tanh(x) * (1 - 0x1p-11F) : std::tanh(x);
}

// NOLINTEND(bugprone-reserved-identifier)

// With FTZ on, glibc's log of a subnormal is wrong. CUDA's reads it as zero.
template <class Math>
struct LikeCuda : Math {
  static auto log(auto x) { return Math::log(x == 0 ? 0 : x); }
};

// The double runs one thread at a time.
template <class T>
void atomicAdd(T* sum, T term) {
  *sum += term;
}
