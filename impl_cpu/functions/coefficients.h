// Written by derive_coefficients.py. The lowest power comes first.
#pragma once

#include <array>

namespace ulpgate::cpu {

template <class Float>
struct Coefficients;

// clang-format off
// NOLINTBEGIN(modernize-use-std-numbers)
template <>
struct Coefficients<float> {
  // (e^r - 1 - r) / r^2. It adds an error of 1.7e-08.
  static constexpr std::array kExp{
      0x1.fffffep-2F, 0x1.5554b0p-3F, 0x1.555674p-5F,
      0x1.122768p-7F, 0x1.6bec20p-10F,
  };
  // (2^r - 1) / r. It adds an error of 1.1e-07.
  static constexpr std::array kExp2{
      0x1.62e42ap-1F, 0x1.ebf9bcp-3F, 0x1.c6b752p-5F,
      0x1.3cea88p-7F, 0x1.5bba46p-10F,
  };
  // (log(1 + f) - f) / f^2. It adds an error of 3.5e-08.
  static constexpr std::array kLog{
      -0x1.fffffap-2F, 0x1.5556f4p-2F, -0x1.00049ap-2F,
      0x1.98d2c2p-3F, -0x1.535d2ep-3F, 0x1.318514p-3F,
      -0x1.25049cp-3F, 0x1.65c7bep-4F,
  };
  // log2 of the normal distribution's tail beyond a. It adds an error of 4.4e-08.
  static constexpr std::array kGelu{
      -0x1.fffffcp-1F, -0x1.26af34p+0F, -0x1.d62c3ep-2F,
      -0x1.afa550p-5F, 0x1.e443dep-8F, -0x1.b9b75cp-12F,
      -0x1.c4218cp-15F, 0x1.1c307cp-17F,
  };
  static constexpr float kGeluReach = 5.75;
};
template <>
struct Coefficients<double> {
  // (e^r - 1 - r) / r^2. It adds an error of 3.5e-17.
  static constexpr std::array kExp{
      0x1.0000000000005p-1, 0x1.5555555555539p-3, 0x1.55555555522c3p-5,
      0x1.1111111118f7bp-7, 0x1.6c16c17ed8919p-10, 0x1.a01a017524701p-13,
      0x1.a019a77914394p-16, 0x1.71de87e80e7e2p-19, 0x1.28a1d5caba247p-22,
      0x1.ae6bcebc00431p-26,
  };
  // (2^r - 1) / r. It adds an error of 2.8e-17.
  static constexpr std::array kExp2{
      0x1.62e42fefa39efp-1, 0x1.ebfbdff82c5a4p-3, 0x1.c6b08d7049fe8p-5,
      0x1.3b2ab6fba0112p-7, 0x1.5d87fe78cd59bp-10, 0x1.4309130eda2c3p-13,
      0x1.ffcbfba9d015fp-17, 0x1.62bfc79a3e543p-20, 0x1.b5267c4d9304fp-24,
      0x1.e61b54509bd76p-28, 0x1.e79c7f83b2074p-32,
  };
  // (log((1 + s) / (1 - s)) / s - 2) / z, with z = s^2. It adds an error of 1.8e-18.
  static constexpr std::array kLog{
      0x1.5555555555592p-1, 0x1.999999997fdb5p-2, 0x1.24924941f12bap-2,
      0x1.c71c520967ddap-3, 0x1.74663ee3e0e4cp-3, 0x1.39a1bb59967bfp-3,
      0x1.2f055bc6a9d7cp-3,
  };
  // log2 of the normal distribution's tail beyond a. It adds an error of 5.5e-17.
  static constexpr std::array kGelu{
      -0x1.0000000000000p+0, -0x1.26aec21bce6f0p+0, -0x1.d63ed7499a710p-2,
      -0x1.ad6f35dbfcde7p-5, 0x1.c4242c259d384p-8, 0x1.bf8f12a78a2a1p-15,
      -0x1.40c0a7d26e153p-12, 0x1.3baf330c8a668p-14, -0x1.3cf577e8ff93ap-19,
      -0x1.1108c1c8c79f0p-18, 0x1.59d949c491adep-20, -0x1.030b443275b33p-24,
      -0x1.ac6cf8ebc375fp-24, 0x1.a56c7dc21f818p-25, -0x1.e0c0fe14d96b7p-27,
      0x1.88769ffa73adcp-29, -0x1.e10e32d923dd1p-32, 0x1.bbe4056d50232p-35,
      -0x1.2d57056ae8e19p-38, 0x1.1e37a759ed4bfp-42, -0x1.58f703ea3166ep-47,
      0x1.a7441de9ce026p-53, -0x1.b4be4a585f173p-61,
  };
  static constexpr double kGeluReach = 8.5;
};
// NOLINTEND(modernize-use-std-numbers)
// clang-format on

}  // namespace ulpgate::cpu
