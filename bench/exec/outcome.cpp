#include "bench/exec/outcome.h"

#include <array>
#include <charconv>

#include "bench/output/json.h"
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

std::optional<Fault> fault_in(const Cells& cells, Status status) {
  if (status == Status::skipped || (status == Status::pass && cell_of(cells, "phase").empty())) {
    return std::nullopt;
  }
  Fault fault{.reason = cell_of(cells, "reason"), .reproduce = cell_of(cells, "reproduce")};
  if (const std::string phase = cell_of(cells, "phase"); !phase.empty()) {
    fault.phase = choose("phase", phase, std::vector{Phase::corpus, Phase::input, Phase::timing});
  }
  const std::string counterexample = cell_of(cells, "counterexample");
  try {
    if (!counterexample.empty())
      fault.counterexample = Json::parse(counterexample).get<WrongElement>();
  } catch (const Json::exception&) {
    throw UsageError("its counterexample, {}, is damaged", quote(counterexample));
  }
  return fault;
}

struct WayToCall {
  const char* name;
  const char* phrase;
  std::optional<bool> Sameness::*found;
  bool SameBits::*promised;
};
constexpr std::array kWaysToCall{
    WayToCall{"repeat", "on a second call", &Sameness::on_repeat, &SameBits::on_repeat},
    WayToCall{"threads", "on another number of threads", &Sameness::on_any_threads,
              &SameBits::on_any_threads},
    WayToCall{"batch", "for a row alone", &Sameness::in_any_batch, &SameBits::in_any_batch}};

std::string cell_of(const Sameness& sameness) {
  Names words;
  for (const WayToCall& way : kWaysToCall) {
    if (const std::optional<bool> is_same = sameness.*way.found)
      words.push_back(fmt::format("{}={}", way.name, *is_same ? "yes" : "no"));
  }
  return join(words, " ");
}

Sameness sameness_in(const std::string& cell) {
  Sameness sameness;
  for (const std::string& word : split(cell, " ")) {
    for (const WayToCall& way : kWaysToCall) {
      if (word.starts_with(way.name)) sameness.*way.found = word.ends_with("=yes");
    }
  }
  return sameness;
}

}  // namespace

std::string Sameness::differences(SameBits among) const {
  Names phrases;
  for (const WayToCall& way : kWaysToCall) {
    if (among.*way.promised && !(this->*way.found).value_or(true)) phrases.emplace_back(way.phrase);
  }
  return join(phrases, " and ");
}

std::string name_of(Status status) {
  constexpr std::array kNames{"pass", "mismatch", "error", "skipped"};
  return kNames.at(static_cast<std::size_t>(status));
}

std::string name_of(Phase phase) {
  constexpr std::array kNames{"corpus", "input", "timing"};
  return kNames.at(static_cast<std::size_t>(phase));
}

Outcome::Outcome(Status status, const Findings& findings)
    : status_(status),
      mismatches_(findings.mismatches),
      max_err_ulp_(findings.max_err_ulp),
      flushed_(findings.flushed) {}

Outcome Outcome::passed(const Passed& verdict, std::string digest) {
  Outcome outcome(Status::pass, verdict.findings());
  outcome.digest_ = std::move(digest);
  return outcome;
}

Outcome Outcome::timed(const Passed& first, std::string digest, const Timing& timing) {
  Outcome outcome = passed(first, std::move(digest));
  outcome.timing_ = timing;
  return outcome;
}

Outcome Outcome::mismatch(const Failed& verdict) {
  Outcome outcome(Status::mismatch, verdict.findings);
  outcome.fault = {.reason = verdict.damage, .counterexample = verdict.counterexample};
  return outcome;
}

Outcome Outcome::of_claim(const Task& task, const Findings& findings) {
  if (findings.mismatches == 0) return {Status::pass, findings};
  return mismatch({findings, "", task.wrong_element(findings)});
}

Outcome Outcome::error(std::string reason) {
  Outcome outcome(Status::error);
  outcome.fault = {.reason = std::move(reason)};
  return outcome;
}

Outcome Outcome::killed() {
  return error("crashed: the worker died of signal 9 (Killed), perhaps for want of memory");
}

bool Outcome::is_worth_retrying() const {
  return status_ == Status::skipped || (fault && fault->reason == killed().fault->reason);
}

Outcome Outcome::skipped(std::string reason) {
  Outcome outcome(Status::skipped);
  outcome.remark = std::move(reason);
  return outcome;
}

std::string Outcome::detail(std::string_view line_break) const {
  if (!fault) return remark;
  std::string text = remark.empty() ? "" : remark + "; ";
  if (fault->phase == Phase::corpus) text += "on the edge corpus, ";
  text += Failed{{}, fault->reason, fault->counterexample}.text(line_break);
  if (fault->phase == Phase::timing && status_ == Status::mismatch) {
    text += "; found while timing; the first call was right";
  }
  if (fault->reproduce.empty()) return text;
  return fmt::format("{}{}reproduce: {}", text, line_break, fault->reproduce);
}

Cells Outcome::to_cells() const {
  Cells cells{{"status", name_of(status_)},
              {"detail", detail()},
              {"digest", digest_},
              {"same_bits", cell_of(sameness)}};
  cells[status_ == Status::skipped ? "reason" : "remark"] = remark;
  if (fault) {
    cells["phase"] = name_of(fault->phase);
    cells["reason"] = fault->reason;
    cells["reproduce"] = fault->reproduce;
    if (fault->counterexample) cells["counterexample"] = json_text(*fault->counterexample);
  }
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
    if (timing_->cores) cells["cores"] = fmt::format("{:.1f}", *timing_->cores);
  }
  return cells;
}

Outcome Outcome::from_cells(const Cells& cells) {
  const std::vector statuses{Status::pass, Status::mismatch, Status::error, Status::skipped};
  Outcome outcome(choose("status", cell_of(cells, "status"), statuses));
  outcome.remark = cell_of(cells, outcome.status_ == Status::skipped ? "reason" : "remark");
  outcome.fault = fault_in(cells, outcome.status_);
  outcome.digest_ = cell_of(cells, "digest");
  outcome.sameness = sameness_in(cell_of(cells, "same_bits"));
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
                     number_in<std::uint64_t>(cells, "throttled"),
                     number_in<double>(cells, "cores")};
  return outcome;
}

}  // namespace ulpgate
