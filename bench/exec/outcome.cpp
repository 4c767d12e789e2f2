#include "bench/exec/outcome.h"

#include <array>
#include <charconv>

#include "core/text.h"
#include "core/usage_error.h"

namespace ulpgate {
namespace {

std::string cell_of(const Cells& cells, const std::string& column) {
  const auto found = cells.find(column);
  return found == cells.end() ? "" : found->second;
}

template <class Number>
std::optional<Number> number_in(const Cells& cells, const std::string& column) {
  const std::string text = cell_of(cells, column);
  if (text.empty()) return std::nullopt;
  Number value{};
  const char* const last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, value);
  if (error != std::errc{} || end != last) {
    throw UsageError("{} is {}, which is not a number", column, quote(text));
  }
  return value;
}

}  // namespace

std::string name_of(Status status) {
  constexpr std::array kNames{"pass", "mismatch", "error", "skipped"};
  return kNames.at(static_cast<std::size_t>(status));
}

Outcome::Outcome(Status status, std::string detail, const Findings& findings)
    : status_(status),
      detail_(std::move(detail)),
      mismatches_(findings.mismatches),
      max_err_ulp_(findings.max_err_ulp),
      flushed_(findings.flushed) {}

Outcome Outcome::passed(const Passed& verdict) { return {Status::pass, "", verdict.findings()}; }

Outcome Outcome::timed(const Passed& before, const Passed& after, const Timing& timing) {
  Outcome outcome = passed(after);
  outcome.max_err_ulp_ = std::max(outcome.max_err_ulp_, before.findings().max_err_ulp);
  outcome.flushed_ = std::max(outcome.flushed_, before.findings().flushed);
  outcome.timing_ = timing;
  return outcome;
}

Outcome Outcome::mismatch(const Failed& verdict) {
  return {Status::mismatch, verdict.detail, verdict.findings};
}

Outcome Outcome::of_claim(const Findings& findings, ArrayView claim) {
  if (findings.mismatches == 0) return {Status::pass, "", findings};
  return {Status::mismatch, describe_mismatch(findings, claim), findings};
}

Outcome Outcome::error(std::string reason) { return {Status::error, std::move(reason)}; }

Outcome Outcome::skipped(std::string reason) { return {Status::skipped, std::move(reason)}; }

Outcome& Outcome::add_detail(const std::string& clause) {
  detail_ += (detail_.empty() ? "" : "; ") + clause;
  return *this;
}

Cells Outcome::to_cells() const {
  Cells cells{{"status", name_of(status_)}, {"detail", detail_}};
  if (mismatches_) cells["mismatches"] = std::to_string(*mismatches_);
  if (max_err_ulp_) cells["max_err_ulp"] = fmt::format("{:.6g}", *max_err_ulp_);
  if (flushed_) cells["flushed"] = std::to_string(*flushed_);
  if (timing_) {
    cells["time_ns"] = fmt::format("{:.3f}", timing_->time_ns);
    cells["noise"] = fmt::format("{:.4g}", timing_->noise);
    cells["samples"] = std::to_string(timing_->samples);
    cells["items_per_s"] = fmt::format("{:.0f}", timing_->items_per_s);
    cells["bytes_per_s"] = fmt::format("{:.0f}", timing_->bytes_per_s);
    cells["limit_frac"] = fmt::format("{:.4g}", timing_->limit_frac);
    if (timing_->throttled) cells["throttled"] = std::to_string(*timing_->throttled);
  }
  return cells;
}

Outcome Outcome::from_cells(const Cells& cells) {
  const std::vector statuses{Status::pass, Status::mismatch, Status::error, Status::skipped};
  Outcome outcome(choose("status", cell_of(cells, "status"), statuses), cell_of(cells, "detail"));
  outcome.mismatches_ = number_in<std::uint64_t>(cells, "mismatches");
  outcome.max_err_ulp_ = number_in<double>(cells, "max_err_ulp");
  outcome.flushed_ = number_in<std::uint64_t>(cells, "flushed");
  const auto time_ns = number_in<double>(cells, "time_ns");
  if (!time_ns) return outcome;
  if (outcome.status_ != Status::pass) {
    throw UsageError("it has a time, but its status is {}", name_of(outcome.status_));
  }
  const auto real = [&](const char* column) {
    return number_in<double>(cells, column).value_or(0);
  };
  outcome.timing_ = {*time_ns,
                     real("noise"),
                     number_in<std::uint64_t>(cells, "samples").value_or(0),
                     real("items_per_s"),
                     real("bytes_per_s"),
                     real("limit_frac"),
                     number_in<std::uint64_t>(cells, "throttled")};
  return outcome;
}

}  // namespace ulpgate
