// Where rows come from, apart from the device.
#pragma once

#include <string>

#include "bench/plan/case.h"

namespace ulpgate {

// With "-dirty" if the tree had changes. The build generates its definition.
const char* built_commit();

// Of the program and all the libraries that it has loaded, by the hashes that the linker gave them.
const std::string& executable_hash();

std::string built_version();
std::string built_compiler();

// How a case's kernel was built: by ulpgate's build, or by its user's.
struct Origin {
  std::string commit{};
  std::string compiler{};
  std::string flags{};
  std::string isa{};
  std::string libraries{};
};
Origin origin_of(const Case& c, const Devices& devices);

// 2026-01-31T12:00:00Z
std::string timestamp_now();
std::string new_run_id();

// results/local/<hardware>-<timestamp>.csv, which does not exist yet.
std::string default_result_path(const std::string& hardware);

}  // namespace ulpgate
