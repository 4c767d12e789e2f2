// Registration of a kernel:
//
//   void my_cast(std::span<const float> x, std::span<std::int32_t> out, const Context& context);
//   const Variant<Cast> registration{{.name = "mine"}, my_cast};
//
// The variant covers every type that the kernel can be called with.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "ulpgate/build.h"
#include "ulpgate/signatures.h"

// What the `source` column says of a variant that does not say.
#ifndef ULPGATE_SOURCE
#define ULPGATE_SOURCE "user"
#endif

namespace ulpgate {

enum class DeviceKind : std::uint8_t { cpu, gpu };
enum class Ftz : std::uint8_t { off, on };

struct NamedValue {
  std::string_view name{};
  double value = 0;
};

// What the size of a kernel's scratch memory may depend on.
struct Shape {
  Types types{};
  std::size_t n = 0;
  int threads = 1;
  std::span<const NamedValue> parameters{};

  // A choice, like `order`, is the value of its enumerator.
  [[nodiscard]] constexpr std::optional<double> parameter(std::string_view name) const {
    for (const NamedValue& named : parameters) {
      if (named.name == name) return named.value;
    }
    return std::nullopt;
  }
};

// Where a kernel promises an output of the very same bits. `check` holds it to that.
struct SameBits {
  bool on_repeat = false;
  bool on_any_threads = false;
  // For a row alone as among others.
  bool in_any_batch = false;
};
inline constexpr SameBits kAlwaysSameBits{true, true, true};

// The texts must outlive the program's main, as literals do.
struct Options {
  // Lower-case letters, digits and underscores.
  std::string_view name{};
  // The library whose algorithm the kernel calls.
  std::string_view source = ULPGATE_SOURCE;
  DeviceKind device = DeviceKind::cpu;
  // Set this if the mode is fixed when the kernel is compiled. For a GPU, on_gpu sets both.
  std::optional<Ftz> ftz{};
  // Whether the kernel uses more than one thread when it is given more.
  bool threaded = false;
  // Set these if the kernel covers only one.
  std::optional<Order> order{};
  std::optional<Direction> direction{};
  std::size_t (*scratch_bytes)(const Shape&) = nullptr;
  // Whether this machine has the instructions that the kernel needs; if not, it is skipped.
  bool (*is_supported)(Types) = nullptr;
  // One sentence on where the kernel is known to break the contract.
  std::string_view caveat{};
  // The types that the caveat is about; all of them if null.
  bool (*caveat_applies)(Types) = nullptr;
  // The FTZ mode that the caveat is about; both if unset.
  std::optional<Ftz> caveat_ftz{};
  // The caveat of one of ulpgate's own variants excuses wrong elements, and nothing worse.
  bool is_built_in = std::string_view(ULPGATE_SOURCE) == "ulpgate";
  // For a function or a row: the greatest error that it promises. It is held to that whatever
  // `--ulps` is, and where `--ulps` is less, this is its caveat.
  std::optional<double> ulps{};
  // The same for f16 and bf16, if it differs.
  std::optional<double> ulps_of_16_bits{};
  SameBits same_bits{};
  // What the kernel's rows say of its instructions. Set this if the compiler's flags do not choose
  // them, as with a `target` attribute; empty stands for those of the built-in variants.
  std::string_view isa = ULPGATE_THIS_ISA;
  std::string_view compiler = ULPGATE_THIS_COMPILER;
};

namespace detail {

using ErasedKernel = std::function<void(const Call&)>;

void add_variant(std::string_view op, Types types, const Options& options, ErasedKernel kernel);

template <class T, class To>
constexpr Types types_of(Form<T, To> /*form*/) {
  if constexpr (std::is_void_v<To>) {
    return {dtype_of<T>()};
  } else {
    return {dtype_of<T>(), dtype_of<To>()};
  }
}

template <class Kernel, class Arguments>
inline constexpr bool kAccepts = false;
template <class Kernel, class... Argument>
inline constexpr bool kAccepts<Kernel, std::tuple<Argument...>> =
    std::is_invocable_v<const Kernel&, Argument...>;

template <class Op, class T, class To, class Kernel>
inline constexpr bool kCovers = kAccepts<Kernel, decltype(Op::template arguments<T, To>(Call{}))>;

}  // namespace detail

template <class Op>
class Variant {
 public:
  template <class Kernel>
  Variant(const Options& options, Kernel kernel) {
    add_all(options, kernel, typename Op::Forms{});
  }

 private:
  template <class Kernel, class... T, class... To>
  static void add_all(const Options& options, Kernel kernel,
                      detail::TypeList<detail::Form<T, To>...> /*forms*/) {
    Op::template require<(detail::kCovers<Op, T, To, Kernel> || ...)>();
    (add_one<T, To>(options, kernel), ...);
  }

  template <class T, class To, class Kernel>
  static void add_one([[maybe_unused]] const Options& options, [[maybe_unused]] Kernel kernel) {
    if constexpr (detail::kCovers<Op, T, To, Kernel>) {
      const Types types = detail::types_of(detail::Form<T, To>{});
      detail::add_variant(Op::name, types, options, [kernel](const detail::Call& call) {
        std::apply(kernel, Op::template arguments<T, To>(call));
      });
    }
  }
};

}  // namespace ulpgate
