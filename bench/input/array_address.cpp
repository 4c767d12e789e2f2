#include "bench/input/array_address.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <filesystem>

#include "core/text.h"

namespace ulpgate {
namespace {

// Where the first ".npz" or the like ends, if a colon or nothing follows it.
std::size_t end_of_extension(std::string_view argument) {
  const std::string text = lower_case(argument) + ':';
  std::size_t end = std::string::npos;
  for (const std::string_view extension : std::array{".npy:", ".npz:", ".safetensors:"}) {
    const std::size_t at = text.find(extension);
    if (at != std::string::npos) end = std::min(end, at + extension.size() - 1);
  }
  return end;
}

std::string with_bytes_decoded(std::string_view text) {
  std::string name;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool is_escape = text.size() >= 4 && text.starts_with("\\x") &&
                           std::from_chars(&text[2], &text[2] + 2, byte, 16).ptr == &text[2] + 2;
    name += is_escape ? static_cast<char>(byte) : text.front();
    text.remove_prefix(is_escape ? 4 : 1);
  }
  return name;
}

// A list is split at commas and trimmed, and a result file holds only valid UTF-8.
bool survives_as_text(unsigned char c) { return c > ' ' && c <= '~' && c != ',' && c != '\\'; }

std::string with_bytes_encoded(std::string_view name, bool all) {
  std::string text;
  for (const char c : name) {
    const auto byte = static_cast<unsigned char>(c);
    text += !all && survives_as_text(byte) ? std::string(1, c) : fmt::format("\\x{:02x}", byte);
  }
  return text;
}

}  // namespace

bool names_a_file(std::string_view argument) {
  return end_of_extension(argument) != std::string::npos || contains(argument, '/');
}

std::string file_of(std::string_view argument) {
  std::error_code ignored;
  if (std::filesystem::exists(argument, ignored)) return std::string(argument);
  for (std::string_view file = argument; contains(file, ':');) {
    file = file.substr(0, file.rfind(':'));
    if (std::filesystem::is_regular_file(file, ignored)) return std::string(file);
  }
  return std::string(argument.substr(0, end_of_extension(argument)));
}

ArrayAddress ArrayAddress::parse(std::string_view argument) {
  ArrayAddress address{.file = file_of(argument)};
  if (address.file.size() < argument.size()) {
    address.name = with_bytes_decoded(argument.substr(address.file.size() + 1));
  }
  return address;
}

std::string ArrayAddress::argument() const {
  if (!name) return file;
  const std::string plain = file + ':' + with_bytes_encoded(*name, false);
  // Another file may be called just that.
  return file_of(plain) == file ? plain : file + ':' + with_bytes_encoded(*name, true);
}

}  // namespace ulpgate
