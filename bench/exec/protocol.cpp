#include "bench/exec/protocol.h"

#include <nlohmann/json.hpp>

namespace ulpgate {

using nlohmann::json;

namespace {

template <class T>
json pack(const std::optional<T>& value) {
  return value ? json(*value) : json();
}

template <class T>
std::optional<T> unpack(const json& value) {
  return value.is_null() ? std::nullopt : std::optional<T>(value.get<T>());
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RangeBounds, start, stop, step)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Mode, ftz, threads, isa)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Budget, seconds, samples)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceInfo, hardware, isa, driver, libraries, power_limit_w,
                                   threads, isas)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(DeviceId, kind, index)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Devices, usable, unusable)

static void to_json(json& to, const Array& array) {
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(array.bytes.data());
  to = json::array({array.dtype, json::binary(Message(bytes, bytes + array.bytes.size()))});
}

static void from_json(const json& from, Array& array) {
  const auto bytes = std::as_bytes(std::span<const std::uint8_t>(from[1].get_binary()));
  array = {from[0].get<Dtype>(), {bytes.begin(), bytes.end()}};
}

static void to_json(json& to, const Problem& p) {
  to = {{"op", p.op},
        {"dtype", p.types.dtype},
        {"to", pack(p.types.to)},
        {"order", pack(p.order)},
        {"direction", pack(p.direction)},
        {"input", p.input},
        {"n", p.n},
        {"seed", p.seed},
        {"path", p.path},
        {"bounds", pack(p.bounds)}};
}

static void from_json(const json& from, Problem& p) {
  p = {from["op"].get<std::string>(),      {from["dtype"].get<Dtype>(), unpack<Dtype>(from["to"])},
       unpack<Order>(from["order"]),       unpack<Direction>(from["direction"]),
       from["input"].get<std::string>(),   from["n"].get<std::uint64_t>(),
       from["seed"].get<std::uint64_t>(),  from["path"].get<std::string>(),
       unpack<RangeBounds>(from["bounds"])};
}

// Both ends are one executable, so a kernel goes by its position in the registry.
static void to_json(json& to, const Case& c) {
  const auto& kernels = all_kernels();
  const auto kernel = std::find_if(kernels.begin(), kernels.end(),
                                   [&](const Kernel& candidate) { return &candidate == c.kernel; });
  to = {{"problem", c.problem},
        {"kernel", kernel - kernels.begin()},
        {"mode", c.mode},
        {"all_threads", c.all_threads},
        {"gpu", c.gpu}};
}

static void from_json(const json& from, Case& c) {
  const auto position = from["kernel"].get<std::size_t>();
  c = {from["problem"].get<Problem>(),
       position < all_kernels().size() ? &all_kernels()[position] : nullptr,
       from["mode"].get<Mode>(), from["all_threads"].get<bool>(), from["gpu"].get<int>()};
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sweep, cases, begin, end, threads)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, tried, wrong, flushed, max_err_ulp, first_wrong, actual,
                                   expected, damage)

Message encode(const Request& request) {
  return json::to_msgpack({{"job", request.job},
                           {"subject", request.subject},
                           {"budget", request.budget},
                           {"x", pack(request.x)},
                           {"y", request.y},
                           {"sweep", request.sweep}});
}

Request decode_request(const Message& message) {
  const json from = json::from_msgpack(message);
  return {from["job"].get<Job>(),   from["subject"].get<Case>(), from["budget"].get<Budget>(),
          unpack<Array>(from["x"]), from["y"].get<Array>(),      from["sweep"].get<Sweep>()};
}

Message encode(const Reply& reply) {
  return json::to_msgpack({{"outcome", reply.outcome ? json(reply.outcome->to_cells()) : json()},
                           {"output", pack(reply.output)},
                           {"devices", reply.devices},
                           {"usage_error", reply.usage_error},
                           {"retire_worker", reply.retire_worker},
                           {"tallies", reply.tallies}});
}

Reply decode_reply(const Message& message) {
  const json from = json::from_msgpack(message);
  const auto cells = unpack<Cells>(from["outcome"]);
  return {cells ? std::optional(Outcome::from_cells(*cells)) : std::nullopt,
          unpack<Array>(from["output"]),
          from["devices"].get<Devices>(),
          from["usage_error"].get<std::string>(),
          from["retire_worker"].get<bool>(),
          from["tallies"].get<std::vector<Tally>>()};
}

}  // namespace ulpgate
