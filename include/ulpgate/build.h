// What a result says of how a kernel was built. These are macros, since each file has its own.
#pragma once

#include <string_view>

#define ULPGATE_DOTTED(major, minor, patch) #major "." #minor "." #patch
#define ULPGATE_RELEASE(major, minor, patch) ULPGATE_DOTTED(major, minor, patch)

#ifdef __CUDACC_VER_MAJOR__
#define ULPGATE_COMPILER_NAME \
  "NVIDIA " ULPGATE_RELEASE(__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__, __CUDACC_VER_BUILD__)
#elif defined(__clang__)
#define ULPGATE_COMPILER_NAME \
  "Clang " ULPGATE_RELEASE(__clang_major__, __clang_minor__, __clang_patchlevel__)
#else
#define ULPGATE_COMPILER_NAME "GNU " ULPGATE_RELEASE(__GNUC__, __GNUC_MINOR__, __GNUC_PATCHLEVEL__)
#endif

// nvcc optimises device code even where it does not optimise the host's.
#if defined(__CUDACC_DEBUG__) || !(defined(__OPTIMIZE__) || defined(__CUDACC__))
#define ULPGATE_THIS_COMPILER ULPGATE_COMPILER_NAME " (unoptimised)"
#else
#define ULPGATE_THIS_COMPILER ULPGATE_COMPILER_NAME
#endif

// By the names that the built-in variants have for them, which are Highway's.
#ifdef __AVX512F__
#define ULPGATE_THIS_ISA "AVX3"
#elif defined(__AVX2__)
#define ULPGATE_THIS_ISA "AVX2"
#elif defined(__AVX__)
#define ULPGATE_THIS_ISA "AVX"
#elif defined(__SSE4_1__)
#define ULPGATE_THIS_ISA "SSE4"
#elif defined(__SSSE3__)
#define ULPGATE_THIS_ISA "SSSE3"
#elif defined(__SSE2__)
#define ULPGATE_THIS_ISA "SSE2"
#elif defined(__ARM_FEATURE_SVE2)
#define ULPGATE_THIS_ISA "SVE2"
#elif defined(__ARM_FEATURE_SVE)
#define ULPGATE_THIS_ISA "SVE"
#elif defined(__ARM_NEON)
#define ULPGATE_THIS_ISA "NEON"
#else
#define ULPGATE_THIS_ISA "SCALAR"
#endif

namespace ulpgate::detail {

// What only the user's build system knows. ulpgate_record_build generates the file that sets it.
struct Project {
  std::string_view commit = "unknown";
  std::string_view cxx_flags{};
  std::string_view cuda_flags{};
};

Project& users_project() noexcept;

}  // namespace ulpgate::detail
