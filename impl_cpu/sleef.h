// SLEEF is loaded at run time, so that nothing needs it to build or to start.
#pragma once

#include <string>

namespace ulpgate::cpu {

inline constexpr const char* kSleefFile = "libsleef.so.3";

// Like 3.5.1; empty if it is absent.
std::string sleef_version();

}  // namespace ulpgate::cpu
