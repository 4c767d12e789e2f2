#include "binding/python_kernel.h"

#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include "binding/arrays.h"
#include "binding/warm_heap.h"
#include "core/float_scope.h"
#include "core/guest.h"
#include "core/variant_registry.h"

namespace ulpgate::python {
namespace {

std::string text_in(const nb::object& object, const char* field) {
  return nb::cast<std::string>(object.attr(field));
}

// Empty text stands for none.
template <class Choice>
std::optional<Choice> choice_in(const nb::object& object, const char* field,
                                const std::vector<Choice>& choices) {
  const std::string text = text_in(object, field);
  return text.empty() ? std::nullopt : std::optional(choose(field, text, choices));
}

// The interpreter's lock is never given up, so Python's other threads run only within a call.
class PythonGuest final : public Guest {
 public:
  explicit PythonGuest(nb::object kernel) : kernel_(std::move(kernel)) {
    remark = text_in(kernel_, "remark");
    libraries = text_in(kernel_, "libraries");
    commit = text_in(kernel_, "commit");
    arguments = text_in(kernel_, "arguments");
    follows_stream = nb::cast<bool>(kernel_.attr("follows_stream"));
  }

  // A thread keeps the mode that it was started in, so all that may start one runs in the mode.
  void enter(const Mode& mode, DeviceId device) override {
    if (std::exchange(has_entered_, true)) return;
    const bool on_cpu = device.kind == DeviceKind::cpu;
    const auto in_mode = [&](const char* step) {
      const FloatModeScope scope(on_cpu ? mode.ftz : Ftz::off);
      const auto obstacle = in_python([&] {
        const nb::object gpu = on_cpu ? nb::none() : nb::cast(device.index);
        return nb::cast<std::string>(kernel_.attr(step)(name_of(mode.ftz), mode.threads, gpu));
      });
      if (!obstacle.empty()) throw Shortage(obstacle);
    };
    // Apart, since a library built with -ffast-math turns FTZ on as it loads.
    in_mode("load");
    in_mode("prove");
  }

  void prepare(const detail::Call& call) override {
    const auto places_of = [](const auto& buffers) {
      std::vector<std::pair<std::uintptr_t, std::size_t>> places;
      places.reserve(buffers.size());
      for (const auto bytes : buffers)
        places.emplace_back(std::bit_cast<std::uintptr_t>(bytes.data()), bytes.size());
      return places;
    };
    returned_.reset();
    answer_.reset();
    if (call.context.stream == nullptr) {
      warm_heap(std::max(call.inputs.front().size(), call.outputs.front().size()));
    }
    next_ = in_python([&] {
      return kernel_.attr("prepare")(places_of(call.inputs), places_of(call.outputs),
                                     std::vector(call.parameters.begin(), call.parameters.end()),
                                     std::bit_cast<std::uintptr_t>(call.context.stream));
    });
  }

  void call() {
    in_python([&] {
      answer_ = next_();
      if (!answer_.is_none()) returned_ = read(answer_);
    });
  }

  [[nodiscard]] const Returned* returned() const override {
    return returned_ ? &*returned_ : nullptr;
  }

 private:
  // A fault, or for each output: the array, its address or None, its bytes, and the number of its
  // type.
  static Returned read(const nb::object& answer) {
    if (nb::isinstance<nb::str>(answer)) return {.fault = nb::cast<std::string>(answer)};
    Returned returned;
    std::size_t output = 0;
    for (const nb::handle each : nb::cast<nb::tuple>(answer)) {
      const auto fields = nb::cast<nb::tuple>(each);
      auto& [dtype, bytes] = returned.arrays.at(output++);
      dtype = kTypeTable.at(nb::cast<std::size_t>(fields[3])).dtype;
      const auto size = nb::cast<std::size_t>(fields[2]);
      if (size == 0) continue;
      bytes = fields[1].is_none()
                  ? bytes_in(fields[0])
                  : std::span(std::bit_cast<const std::byte*>(nb::cast<std::uintptr_t>(fields[1])),
                              size);
      if (bytes.data() == nullptr || bytes.size() != size)
        return {.fault = "returned an array that has no memory of its own"};
    }
    return returned;
  }

  nb::object kernel_;
  bool has_entered_ = false;
  nb::object next_;
  // It keeps the returned memory alive.
  nb::object answer_;
  std::optional<Returned> returned_;
};

}  // namespace

void add_python_kernel(const nb::object& kernel) {
  static std::deque<std::string> texts;
  const auto lasting = [&](const char* field) -> std::string_view {
    return texts.emplace_back(text_in(kernel, field));
  };
  const auto promises = [&](const char* way) {
    return nb::cast<bool>(kernel.attr("same_bits").attr("__contains__")(way));
  };
  const Options options{
      .name = lasting("name"),
      .source = lasting("source"),
      .device = choose("device", text_in(kernel, "device"),
                       std::vector{DeviceKind::cpu, DeviceKind::gpu}),
      .ftz = choice_in<Ftz>(kernel, "ftz", {Ftz::off, Ftz::on}),
      .threaded = nb::cast<bool>(kernel.attr("threaded")),
      .order = choice_in<Order>(kernel, "order", {Order::total, Order::numeric, Order::ieee}),
      .direction = choice_in<Direction>(kernel, "direction", {Direction::asc, Direction::desc}),
      .caveat = lasting("caveat"),
      .is_built_in = false,
      .ulps = nb::cast<std::optional<double>>(kernel.attr("ulps")),
      .same_bits = {promises("repeat"), promises("threads"), promises("batch")},
      .isa = "",
      .compiler = lasting("compiler")};
  Types types{dtype_named(text_in(kernel, "dtype"))};
  if (const std::string to = text_in(kernel, "to"); !to.empty()) types.to = dtype_named(to);
  const auto guest = std::make_shared<PythonGuest>(kernel);
  add_kernel({text_in(kernel, "op"), types, options,
              [guest](const detail::Call& /*call*/) { guest->call(); }, guest});
}

}  // namespace ulpgate::python
