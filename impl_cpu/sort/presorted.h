// Finishes a sort in one pass if its input is in order already, or in the opposite order.
#pragma once

#include <array>
#include <atomic>

#include "impl_common/sort_keys.h"
#include "impl_cpu/isa.h"
#include "impl_cpu/sort/key_job.h"

namespace ulpgate::cpu {

// A shorter sort would feel the cost of looking.
inline constexpr std::size_t kShortestPresorted = 256;

enum class Presorted : std::uint8_t { no, forwards, backwards };

// Keys in no order are found out by the first few and the last.
template <class KeyAt>
Presorted guess_order(std::size_t n, KeyAt key_at) {
  if (n < kShortestPresorted) return Presorted::no;
  constexpr std::size_t kFew = 16;
  auto rises = static_cast<unsigned>(key_at(kFew) < key_at(n - 1));
  auto falls = static_cast<unsigned>(key_at(n - 1) < key_at(kFew));
#pragma GCC unroll 1
  for (std::size_t i = 0; i < kFew; ++i) {
    rises += static_cast<unsigned>(key_at(i) < key_at(i + 1));
    falls += static_cast<unsigned>(key_at(i + 1) < key_at(i));
  }
  if (falls == 0) return Presorted::forwards;
  return rises == 0 ? Presorted::backwards : Presorted::no;
}

// Writes each `element_at(i)` for as long as the keys do not fall, and returns whether they never
// did. It writes as it goes, since a later sort would write everything again.
template <class Out, class KeyAt, class ElementAt>
bool write_while_sorted(std::span<Out> out, int threads, KeyAt key_at, ElementAt element_at) {
  std::atomic<bool> sorted = true;
  const auto write_chunk = [=, &sorted](Chunk chunk) {
    for (std::size_t begin = chunk.begin; begin < chunk.end && sorted; begin += kStretch) {
      const std::size_t end = std::min(chunk.end, begin + kStretch);
      decltype(key_at(0)) falls = 0;
      for (std::size_t i = begin; i < std::min(end, out.size() - 1); ++i)
        falls += key_at(i + 1) < key_at(i);
      if (falls > 0) sorted = false;
      for (std::size_t i = begin; i < end; ++i) out[i] = element_at(i);
    }
  };
  for_each_chunk(out.size(), threads_for_a_pass(out.size_bytes(), threads),
                 [&](Chunk chunk) { run_on_best_isa(write_chunk, chunk); });
  return sorted;
}

template <class Out, class KeyAt, class ElementAt>
Presorted write_if_presorted(std::span<Out> out, int threads, KeyAt key_at, ElementAt element_at) {
  Presorted guess{};
  run_on_best_isa([&guess, key_at](std::size_t n) { guess = guess_order(n, key_at); }, out.size());
  if (guess == Presorted::no) return guess;
  const auto mirror = [last = out.size() - 1](auto at) {
    return [=](std::size_t i) { return at(last - i); };
  };
  const bool holds = guess == Presorted::forwards
                         ? write_while_sorted(out, threads, key_at, element_at)
                         : write_while_sorted(out, threads, mirror(key_at), mirror(element_at));
  return holds ? guess : Presorted::no;
}

template <class Bits>
bool sort_if_presorted(std::span<const Bits> x, std::span<Bits> out, KeyCodec<Bits> codec,
                       int threads) {
  const auto key_at = [x, codec](std::size_t i) { return codec.encode(x[i]); };
  const auto element_at = [x](std::size_t i) { return x[i]; };
  // With equal ends it is sorted only if it has one value, which its bits show as well as its keys.
  if (!x.empty() && x.front() == x.back())
    return write_if_presorted(out, threads, element_at, element_at) != Presorted::no;
  return write_if_presorted(out, threads, key_at, element_at) != Presorted::no;
}

// Indices that were written backwards have their ties backwards too.
template <class KeyAt>
void turn_ties_round(std::span<std::uint32_t> out, KeyAt key_at) {
  const std::size_t n = out.size();
  std::size_t first = 0;
  const auto end_run_at = [&](std::size_t end) {
    if (end - first > 1) std::ranges::reverse(out.subspan(n - end, end - first));
    first = end;
  };
  for_each_stretch({0, 1, n}, [&](std::size_t begin, std::size_t count) {
    std::array<bool, kStretch> ties;
    std::uint32_t any = 0;
    for (std::size_t i = 0; i < count; ++i)
      any |= ties[i] = key_at(begin + i - 1) == key_at(begin + i);
    if (any == 0) {
      end_run_at(begin);
      first = begin + count - 1;
      return;
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (!ties[i]) end_run_at(begin + i);
    }
  });
  end_run_at(n);
}

template <class Bits>
bool argsort_if_presorted(std::span<const Bits> x, std::span<std::uint32_t> out,
                          KeyCodec<Bits> codec, int threads) {
  const auto key_at = [x, codec](std::size_t i) { return codec.encode_with_ties(x[i]); };
  const auto index_at = [](std::size_t i) { return static_cast<std::uint32_t>(i); };
  const Presorted order = write_if_presorted(out, threads, key_at, index_at);
  if (order == Presorted::backwards) run_on_best_isa([=] { turn_ties_round(out, key_at); });
  return order != Presorted::no;
}

}  // namespace ulpgate::cpu
