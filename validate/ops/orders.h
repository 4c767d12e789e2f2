// The parameters `order` and `direction`.
#pragma once

#include "validate/declaration.h"

namespace ulpgate {

// `other` is the order beside `total`: the one that frameworks and languages use.
inline Parameter order_parameter(Order other) {
  const std::vector both{number_of(Order::total), number_of(other)};
  return {.name = "order",
          .help = "total, numeric; for comparisons total, ieee",
          .values = both,
          .labels = names_of(std::vector{Order::total, Order::numeric, Order::ieee}),
          .defaults = both};
}

inline Parameter direction_parameter() {
  return {.name = "direction",
          .role = Role::varied,
          .help = "asc, desc",
          .values = {number_of(Direction::asc), number_of(Direction::desc)},
          .labels = names_of(std::vector{Direction::asc, Direction::desc}),
          .defaults = {number_of(Direction::asc)}};
}

inline Order order_of(const Problem& problem) {
  return static_cast<Order>(static_cast<int>(problem.value_of("order")));
}

inline Ordering ordering_of(const Problem& problem) {
  return {order_of(problem),
          static_cast<Direction>(static_cast<int>(problem.value_of("direction")))};
}

}  // namespace ulpgate
