#include "bench/exec/protocol.h"

#include "bench/output/json.h"

// It has no default constructor, so that none can be made without a verdict.
template <>
struct nlohmann::adl_serializer<ulpgate::Outcome> {
  static void to_json(ulpgate::Json& to, const ulpgate::Outcome& outcome) {
    to = outcome.to_cells();
  }
  static ulpgate::Outcome from_json(const ulpgate::Json& from) {
    return ulpgate::Outcome::from_cells(from.get<ulpgate::Cells>());
  }
};

namespace ulpgate {

static void to_json(Json& to, const Array& array) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(array.bytes.data());
  to = Json::array({array.dtype, Json::binary(Message(bytes, bytes + array.bytes.size()))});
}

static void from_json(const Json& from, Array& array) {
  const auto bytes = std::as_bytes(std::span<const std::uint8_t>(from[1].get_binary()));
  array = {from[0].get<Dtype>(), {bytes.begin(), bytes.end()}};
}

ULPGATE_JSON_MEMBERS(Types, dtype, to)
ULPGATE_JSON_MEMBERS(Setting, name, role, text, value, is_choice)
ULPGATE_JSON_MEMBERS(Problem, op, types, settings, input, n, seed, path)
ULPGATE_JSON_MEMBERS(Mode, ftz, threads, isa)

static void to_json(Json& to, const Case& c) {
  to = Json::array(
      {c.problem, c.kernel == nullptr ? "" : c.kernel->key, c.mode, c.all_threads, c.gpu});
}

static void from_json(const Json& from, Case& c) {
  c = {from[0].get<Problem>(), kernel_with_key(from[1].get<std::string>()), from[2].get<Mode>(),
       from[3].get<bool>(), from[4].get<int>()};
}

ULPGATE_JSON_MEMBERS(Budget, seconds, samples)
ULPGATE_JSON_MEMBERS(DeviceInfo, hardware, isa, driver, libraries, power_limit_w, threads, isas)
ULPGATE_JSON_MEMBERS(DeviceId, kind, index)
ULPGATE_JSON_MEMBERS(Devices, usable, unusable)
ULPGATE_JSON_MEMBERS(Sweep, cases, begin, end, threads)
ULPGATE_JSON_MEMBERS(Tally, tried, wrong, flushed, max_err_ulp, worst, first_wrong, counterexample,
                     damage)
ULPGATE_JSON_MEMBERS(Request, job, subject, budget, inputs, sweep, round, limit)
ULPGATE_JSON_MEMBERS(Reply, outcome, outputs, devices, usage_error, retire_worker, tallies, limit,
                     is_first_sight, had_few_lengths, corpus_err_ulp)

Message encode(const Request& request) { return Json::to_msgpack(request); }
Message encode(const Reply& reply) { return Json::to_msgpack(reply); }
Request decode_request(const Message& message) { return Json::from_msgpack(message); }
Reply decode_reply(const Message& message) { return Json::from_msgpack(message); }

}  // namespace ulpgate
