#pragma once

#include <cstdint>
#include <filesystem>

namespace ulpgate {

// How much more this process can use without swapping or being killed: the least that the
// machine, its control groups (containers, Slurm jobs) and its resource limits leave.
// `root` is where /proc and /sys are found.
std::uint64_t available_host_bytes(const std::filesystem::path& root = "/");

}  // namespace ulpgate
