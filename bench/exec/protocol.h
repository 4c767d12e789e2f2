// What the supervisor and a worker say to each other.
#pragma once

#include <optional>
#include <vector>

#include "bench/exec/outcome.h"
#include "bench/exec/sampling.h"
#include "bench/exec/sweep.h"
#include "bench/plan/case.h"

namespace ulpgate {

enum class Job : std::uint8_t {
  describe_cpu,
  describe_all,
  conform,            // try the case's kernel on the edge corpus
  conform_at_length,  // and on what that has at the case's own length
  gate,               // try it on the case's input
  compare_bits,       // the same, and say whether a second call and a row alone give its bits
  time,               // as `gate`, and time it if it passes
  sweep,              // try several kernels of one kind on a stretch of all its inputs
};

struct Request {
  Job job = Job::describe_cpu;
  Case subject{};
  Budget budget{};
  // Values to use in place of the problem's input. The reply then holds the outputs.
  std::optional<std::vector<Array>> inputs{};
  Sweep sweep{};
  int round = 1;
  // In seconds, if an earlier case of the problem has measured it.
  std::optional<double> limit{};
};

struct Reply {
  // None for a kernel that conforms.
  std::optional<Outcome> outcome{};
  std::vector<Array> outputs{};
  Devices devices{};
  // Something is wrong with the input, and no case on it can run.
  std::string usage_error{};
  // A kernel has failed in the worker, or has left threads there.
  bool retire_worker = false;
  // Set by the supervisor, for a call that it gave up on.
  bool timed_out = false;
  // For each of a sweep's cases.
  std::vector<Tally> tallies{};
  std::optional<double> limit{};
  // The time is of one call, the first on an input that repeats.
  bool is_first_sight = false;
  // The kernel is compiled for each length, so the corpus was brought to a few.
  bool had_few_lengths = false;
  // The greatest on the corpus, of a kernel that conforms.
  std::optional<double> corpus_err_ulp{};
};

using Message = std::vector<std::uint8_t>;

Message encode(const Request& request);
Message encode(const Reply& reply);
Request decode_request(const Message& message);
Reply decode_reply(const Message& message);

}  // namespace ulpgate
