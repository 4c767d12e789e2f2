#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <vector>

namespace ulpgate {

// How much more this process can use without swapping or being killed: the least that the
// machine, its control groups (containers, Slurm jobs) and its resource limits leave.
// `root` is where /proc and /sys are found.
std::uint64_t available_host_bytes(const std::filesystem::path& root = "/");

// A large array's page faults take longer than many cores need to fill it, so it gets huge pages.
std::vector<std::byte> zeroed_bytes(std::size_t size);

}  // namespace ulpgate
