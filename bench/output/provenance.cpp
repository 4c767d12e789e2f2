#include "bench/output/provenance.h"

#include <fmt/chrono.h>
#include <link.h>
#include <sys/auxv.h>

#include <ctime>
#include <filesystem>
#include <random>
#include <sstream>

#include "bench/input/content_hash.h"
#include "core/guest.h"
#include "core/text.h"

namespace ulpgate {
namespace {

std::tm utc_now() { return fmt::gmtime(std::time(nullptr)); }

std::string slug_of(const std::string& name) {
  std::string slug;
  for (const char c : lower_case(name)) {
    if (std::isalnum(static_cast<unsigned char>(c)) != 0) {
      slug += c;
    } else if (!slug.ends_with('-')) {
      slug += '-';
    }
  }
  return std::string(trim(slug, "-"));
}

// The notes of an ELF file hold its build ID. Those of Linux's own vDSO are not the program's.
int append_notes(dl_phdr_info* object, std::size_t /*size*/, void* stream) {
  if (object->dlpi_addr != 0 && object->dlpi_addr == getauxval(AT_SYSINFO_EHDR)) return 0;
  for (const auto& segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    static_cast<std::stringstream*>(stream)->write(
        std::bit_cast<const char*>(object->dlpi_addr + segment.p_vaddr),
        static_cast<std::streamsize>(segment.p_memsz));
  }
  return 0;
}

}  // namespace

const std::string& executable_hash() {
  static const std::string hash = [] {
    std::stringstream notes;
    dl_iterate_phdr(append_notes, &notes);
    // Not all digits, or a spreadsheet would take it for a number.
    return "x" + content_hash(notes);
  }();
  return hash;
}

std::string built_version() { return ULPGATE_VERSION; }
std::string built_compiler() { return ULPGATE_COMPILER; }

Origin origin_of(const Case& c, const Devices& devices) {
  Origin origin{
      built_commit(), built_compiler(), "", isa_of(c, devices),
      devices.usable.at(c.device()).libraries + "; Google Benchmark " ULPGATE_BENCHMARK_VERSION};
  const Options& options = c.kernel->options;
  const Guest* guest = c.kernel->guest.get();
  if (guest != nullptr) origin.libraries += "; " + guest->libraries;
  if (!c.is_users()) return origin;

  origin.libraries += "; ulpgate " + origin.commit;
  origin.compiler = options.compiler;
  if (c.on_cpu() && !options.isa.empty()) origin.isa = options.isa;
  const detail::Project& project = detail::users_project();
  origin.commit = guest != nullptr ? guest->commit : std::string(project.commit);
  origin.flags = c.on_cpu() ? project.cxx_flags : project.cuda_flags;
  return origin;
}

std::string timestamp_now() { return fmt::format("{:%Y-%m-%dT%H:%M:%SZ}", utc_now()); }

std::string new_run_id() {
  return fmt::format("{:%Y%m%dT%H%M%SZ}-{:08x}", utc_now(), std::random_device{}());
}

std::string default_result_path(const std::string& hardware) {
  const std::string stem =
      fmt::format("results/local/{}-{:%Y%m%dT%H%M%SZ}", slug_of(hardware), utc_now());
  std::string path = stem + ".csv";
  for (int copy = 2; std::filesystem::exists(path); ++copy) {
    path = fmt::format("{}-{}.csv", stem, copy);
  }
  return path;
}

}  // namespace ulpgate
