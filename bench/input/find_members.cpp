#include "bench/input/find_members.h"

#include <fnmatch.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>

#include "bench/input/bytes.h"
#include "bench/input/name_list.h"
#include "bench/input/npy_header.h"
#include "bench/input/safetensors.h"
#include "bench/input/zip_directory.h"
#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

std::vector<Member> in_natural_order(std::vector<Member> members) {
  if (members.empty()) throw UsageError("it holds no arrays");
  std::map<std::string, Member*> by_key;
  for (Member& member : members) {
    if (!by_key.emplace(natural_key(*member.name), &member).second) {
      throw UsageError("it has two arrays named {}", quote(*member.name));
    }
  }
  std::vector<Member> ordered;
  ordered.reserve(members.size());
  for (const auto& [key, member] : by_key) ordered.push_back(std::move(*member));
  return ordered;
}

// The content decides the format. The extension only chooses the complaint about other content.
std::vector<Member> members_of_file(const std::string& file) {
  std::error_code error;
  const std::filesystem::file_status status = std::filesystem::status(file, error);
  if (error) throw UsageError("{}", error.message());
  if (!is_regular_file(status)) throw UsageError("it is not a regular file");
  std::ifstream in(file, std::ios::binary);
  if (!in) throw UsageError("{}", std::strerror(errno));
  const std::uint64_t size = std::filesystem::file_size(file);

  const std::string start = read_up_to(in, 32);
  if (start.empty()) throw UsageError("it is empty");
  if (start.starts_with(kNpyMagic)) return {{.size = size}};
  if (starts_like_zip(start)) return in_natural_order(zip_members(in, size));
  if (start.starts_with("version https://git-lfs")) {
    throw UsageError("it is a Git LFS pointer; fetch the file itself with git lfs pull");
  }
  const std::string name = lower_case(file);
  // The upper half of the header's length, and the start of the header.
  if (start.find(std::string_view("\0\0\0\0{", 5)) == 4 || name.ends_with(".safetensors")) {
    return in_natural_order(safetensors_members(in, size));
  }
  if (name.ends_with(".npz")) throw UsageError("it is not a zip archive, as numpy.savez writes");
  return {{.size = size}};
}

// An exact name wins, so that one with a * or a [ in it can be given as it is.
std::vector<Member> members_matching(const std::vector<Member>& members, std::string pattern) {
  for (const Member& member : members) {
    if (member.name == pattern) return {member};
  }
  if (members.front().zip && pattern.ends_with(".npy")) pattern.resize(pattern.size() - 4);
  std::vector<Member> matches;
  for (const Member& member : members) {
    if (member.name == pattern) return {member};
    if (fnmatch(pattern.c_str(), member.name->c_str(), 0) == 0) matches.push_back(member);
  }
  return matches;
}

}  // namespace

std::vector<Member> find_members(const ArrayAddress& address) {
  std::vector<Member> members = members_of_file(address.file);
  if (!address.name) {
    if (members.size() == 1) return members;
    throw UsageError("it has {}; choose with FILE:NAME or FILE:'*' from {}",
                     counted(members.size(), "array"), name_list(member_names(members)));
  }
  if (!members.front().name) {
    throw UsageError("only the arrays of safetensors and .npz files have names; leave out {}",
                     quote(':' + *address.name));
  }
  std::vector<Member> matches = members_matching(members, *address.name);
  if (matches.empty()) {
    throw UsageError("no array matches {}; it has {}", quote(*address.name),
                     name_list(member_names(members), *address.name));
  }
  return matches;
}

std::vector<std::string> member_names(const std::vector<Member>& members) {
  std::vector<std::string> names;
  names.reserve(members.size());
  for (const Member& member : members) names.push_back(member.name.value_or(""));
  return names;
}

}  // namespace ulpgate
