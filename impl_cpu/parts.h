// Makes an element-wise kernel of a loop that is compiled elsewhere, once per instruction set, and
// so cannot be a template: Highway 1.0 does not dispatch to one.
#pragma once

#include "impl_cpu/parallel.h"
#include "impl_cpu/streaming.h"
#include "ulpgate/exact.h"

namespace ulpgate::cpu {

// One thread's share of a call.
struct Part {
  Types types;
  const void* x;
  // Null for an operation on one array.
  const void* y;
  void* out;
  std::size_t n;
  bool stream;
  Overflow overflow = Overflow::saturate;
};

struct InParts {
  void (*loop)(const Part&);

  template <class T, class To>
  void operator()(std::span<const T> x, std::span<const T> y, std::span<To> out,
                  const Context& context, Overflow overflow = Overflow::saturate) const {
    const bool stream = outgrows_cache(x.size_bytes() + y.size_bytes() + out.size_bytes());
    for_each_chunk(x.size(), context.threads, [&](Chunk chunk) {
      loop({{dtype_of<T>(), dtype_of<To>()},
            chunk.of(x).data(),
            y.empty() ? nullptr : chunk.of(y).data(),
            chunk.of(out).data(),
            chunk.end - chunk.begin,
            stream,
            overflow});
    });
  }

  template <class T, class To>
  void operator()(std::span<const T> x, std::span<To> out, const Context& context) const {
    (*this)(x, {}, out, context);
  }

  template <class T, class To>
  void operator()(std::span<const T> x, std::span<To> out, Overflow overflow,
                  const Context& context) const {
    (*this)(x, {}, out, context, overflow);
  }
};

// Calls `use(op)` with the one of that name.
template <class... Op, class Use>
void with_operation(std::string_view name, detail::TypeList<Op...> /*among*/, const Use& use) {
  ((name == Op::name ? use(Op{}) : void()), ...);
}

// Calls `use<T, To>()` with the types that a part holds.
template <class Op, class Use>
void with_form(Types types, const Use& use) {
  const auto if_it_is = [&]<class T, class Target>(detail::Form<T, Target>) {
    using To = std::conditional_t<std::is_void_v<Target>, T, Target>;
    if (types == Types{dtype_of<T>(), dtype_of<To>()}) use.template operator()<T, To>();
  };
  [&]<class... Form>(detail::TypeList<Form...>) { (if_it_is(Form{}), ...); }(typename Op::Forms{});
}

}  // namespace ulpgate::cpu
