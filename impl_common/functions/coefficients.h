// Written by derive_coefficients.py. The lowest power comes first. They are functions,
// since device code cannot read a host's array.
#pragma once

#include <numbers>

#include "impl_common/float_bits.h"

namespace ulpgate {

template <class Float>
struct Coefficients;

// clang-format off
// NOLINTBEGIN(modernize-use-std-numbers)
template <>
struct Coefficients<float> {
  // (e^r - 1 - r) / r^2. It adds an error of 3.8e-09.
  ULPGATE_HOST_DEVICE static constexpr auto exp() {
    return portable::array<float, 5>{
        0x1.fffffcp-2F, 0x1.555492p-3F, 0x1.5558f0p-5F,
        0x1.1239d4p-7F, 0x1.6a24a8p-10F,
    };
  }
  // (e^r - 1 - r) / r^2. It adds an error of 1.7e-08.
  ULPGATE_HOST_DEVICE static constexpr auto expm1() {
    return portable::array<float, 5>{
        0x1.fffffep-2F, 0x1.5554b0p-3F, 0x1.555674p-5F,
        0x1.122768p-7F, 0x1.6bec20p-10F,
    };
  }
  // (2^r - 1) / r. It adds an error of 1.1e-07.
  ULPGATE_HOST_DEVICE static constexpr auto exp2() {
    return portable::array<float, 5>{
        0x1.62e42ap-1F, 0x1.ebf9bcp-3F, 0x1.c6b752p-5F,
        0x1.3cea88p-7F, 0x1.5bba46p-10F,
    };
  }
  // (log(1 + f) - f) / f^2. It adds an error of 3.5e-08.
  ULPGATE_HOST_DEVICE static constexpr auto log() {
    return portable::array<float, 8>{
        -0x1.fffffap-2F, 0x1.5556f4p-2F, -0x1.00049ap-2F,
        0x1.98d2c2p-3F, -0x1.535d2ep-3F, 0x1.318514p-3F,
        -0x1.25049cp-3F, 0x1.65c7bep-4F,
    };
  }
  // log2 of the normal distribution's tail beyond a. It adds an error of 4.4e-08.
  ULPGATE_HOST_DEVICE static constexpr auto gelu() {
    return portable::array<float, 8>{
        -0x1.fffffcp-1F, -0x1.26af34p+0F, -0x1.d62c3ep-2F,
        -0x1.afa550p-5F, 0x1.e443dep-8F, -0x1.b9b75cp-12F,
        -0x1.c4218cp-15F, 0x1.1c307cp-17F,
    };
  }
  static constexpr float kGeluReach = 5.75;
};
template <>
struct Coefficients<double> {
  // (e^r - 1 - r) / r^2. It adds an error of 1.1e-17.
  ULPGATE_HOST_DEVICE static constexpr auto exp() {
    return portable::array<double, 10>{
        0x1.000000000000ap-1, 0x1.55555555554fap-3, 0x1.5555555550885p-5,
        0x1.1111111127bd0p-7, 0x1.6c16c18428a96p-10, 0x1.a01a012a82caap-13,
        0x1.a0199a103bfb3p-16, 0x1.71df24ba8ac7bp-19, 0x1.28ad6ee376cb0p-22,
        0x1.ad809b00eb3afp-26,
    };
  }
  // (e^r - 1 - r) / r^2. It adds an error of 3.5e-17.
  ULPGATE_HOST_DEVICE static constexpr auto expm1() {
    return portable::array<double, 10>{
        0x1.0000000000005p-1, 0x1.5555555555539p-3, 0x1.55555555522c3p-5,
        0x1.1111111118f7bp-7, 0x1.6c16c17ed8919p-10, 0x1.a01a017524701p-13,
        0x1.a019a77914394p-16, 0x1.71de87e80e7e2p-19, 0x1.28a1d5caba247p-22,
        0x1.ae6bcebc00431p-26,
    };
  }
  // (2^r - 1) / r. It adds an error of 2.8e-17.
  ULPGATE_HOST_DEVICE static constexpr auto exp2() {
    return portable::array<double, 11>{
        0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a4p-3, 0x1.c6b08d7049fe8p-5,
        0x1.3b2ab6fba0112p-7, 0x1.5d87fe78cd59bp-10, 0x1.4309130eda2c3p-13,
        0x1.ffcbfba9d015fp-17, 0x1.62bfc79a3e543p-20, 0x1.b5267c4d9304fp-24,
        0x1.e61b54509bd76p-28, 0x1.e79c7f83b2074p-32,
    };
  }
  // (log((1 + s) / (1 - s)) / s - 2) / z, with z = s^2. It adds an error of 1.8e-18.
  ULPGATE_HOST_DEVICE static constexpr auto log() {
    return portable::array<double, 7>{
        0x1.5555555555592p-1, 0x1.999999997fdb5p-2, 0x1.24924941f12bap-2,
        0x1.c71c520967ddap-3, 0x1.74663ee3e0e4cp-3, 0x1.39a1bb59967bfp-3,
        0x1.2f055bc6a9d7cp-3,
    };
  }
  // log2 of the normal distribution's tail beyond a. It adds an error of 5.5e-17.
  ULPGATE_HOST_DEVICE static constexpr auto gelu() {
    return portable::array<double, 23>{
        -0x1.0000000000000p+0, -0x1.26aec21bce6f0p+0, -0x1.d63ed7499a710p-2,
        -0x1.ad6f35dbfcde7p-5, 0x1.c4242c259d384p-8, 0x1.bf8f12a78a2a1p-15,
        -0x1.40c0a7d26e153p-12, 0x1.3baf330c8a668p-14, -0x1.3cf577e8ff93ap-19,
        -0x1.1108c1c8c79f0p-18, 0x1.59d949c491adep-20, -0x1.030b443275b33p-24,
        -0x1.ac6cf8ebc375fp-24, 0x1.a56c7dc21f818p-25, -0x1.e0c0fe14d96b7p-27,
        0x1.88769ffa73adcp-29, -0x1.e10e32d923dd1p-32, 0x1.bbe4056d50232p-35,
        -0x1.2d57056ae8e19p-38, 0x1.1e37a759ed4bfp-42, -0x1.58f703ea3166ep-47,
        0x1.a7441de9ce026p-53, -0x1.b4be4a585f173p-61,
    };
  }
  static constexpr double kGeluReach = 8.5;
};
struct RoughCoefficients {
  // (e^r - 1 - r) / r^2. It adds an error of 1.2e-04.
  ULPGATE_HOST_DEVICE static constexpr auto exp() {
    return portable::array<float, 2>{
        0x1.02048ep-1F, 0x1.55411ep-3F,
    };
  }
  // (e^r - 1 - r) / r^2. It adds an error of 2.1e-05.
  ULPGATE_HOST_DEVICE static constexpr auto expm1() {
    return portable::array<float, 3>{
        0x1.00022ap-1F, 0x1.57084ap-3F, 0x1.54de84p-5F,
    };
  }
  // (2^r - 1) / r. It adds an error of 1.0e-04.
  ULPGATE_HOST_DEVICE static constexpr auto exp2() {
    return portable::array<float, 3>{
        0x1.62f5fap-1F, 0x1.f00c4cp-3F, 0x1.c2a220p-5F,
    };
  }
  // (log(1 + f) - f) / f^2. It adds an error of 6.0e-05.
  ULPGATE_HOST_DEVICE static constexpr auto log() {
    return portable::array<float, 4>{
        -0x1.ff865ap-2F, 0x1.57c39ep-2F, -0x1.14645cp-2F,
        0x1.6d6032p-3F,
    };
  }
  // log2 of the normal distribution's tail beyond a. It adds an error of 7.6e-05.
  ULPGATE_HOST_DEVICE static constexpr auto gelu() {
    return portable::array<float, 4>{
        -0x1.000e36p+0F, -0x1.25445cp+0F, -0x1.ea7c0cp-2F,
        -0x1.01204cp-5F,
    };
  }
  static constexpr float kGeluReach = 4;
};
// NOLINTEND(modernize-use-std-numbers)
// clang-format on

}  // namespace ulpgate
