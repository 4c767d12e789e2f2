#include "validate/ops/topk_judge.h"

#include <fmt/format.h>

#include <atomic>

#include "validate/numbers/rank.h"
#include "validate/ops/row_operation.h"

namespace ulpgate {
namespace {

// Calls `use(row, is_taken)`. That has a flag for each column, all clear, and must be left so.
template <class Use>
void for_each_row_of(Rows rows, const Use& use) {
  for_each_block(rows.count * rows.cols, [&](std::size_t begin, std::size_t end) {
    std::vector<bool> is_taken;
    for (std::size_t r = (begin + rows.cols - 1) / rows.cols; r * rows.cols < end; ++r) {
      is_taken.resize(rows.cols);
      use(r, is_taken);
    }
  });
}

void clear_taken(ArrayView indices, std::vector<bool>& is_taken) {
  for (std::size_t i = 0; i < indices.size(); ++i) {
    if (indices[i] < is_taken.size()) is_taken[indices[i]] = false;
  }
}

class TopkJudge final : public Judge {
 public:
  TopkJudge(Operand x, const TopkContract& contract)
      : x_(x),
        rows_(contract.rows),
        k_(contract.k),
        ordering_(contract.ordering),
        expected_(Array::zeros(Dtype::u32, rows_.count * k_)) {
    for_each_row_of(rows_, [&](std::size_t r, std::vector<bool>& /*is_taken*/) {
      std::vector<std::pair<std::int64_t, std::uint32_t>> places;
      const auto keep_the_first = [&] {
        std::nth_element(places.data(), &places[k_ - 1], places.data() + places.size());
        places.resize(k_);
      };
      for (std::size_t i = 0; i < rows_.cols; ++i) {
        places.emplace_back(rank_at(r, i), i);
        if (places.size() > k_ + k_ / 2 + kBlockLength) keep_the_first();
      }
      keep_the_first();
      std::ranges::sort(places);
      expected_.fill(r * k_, (r + 1) * k_, [&](std::size_t i) { return places[i % k_].second; });
    });
  }

  [[nodiscard]] Findings judge(ArrayView output, Ftz /*ftz*/) const override {
    Findings findings;
    std::vector<bool> is_taken(rows_.cols);
    for (std::size_t i = 0; i < output.size(); ++i) {
      const std::size_t r = i / k_;
      const std::uint64_t index = output[i];
      const std::uint64_t wanted = expected_.view()[i];
      const bool is_in_row = index < rows_.cols;
      const bool repeats = is_in_row && is_taken[index];
      if (!is_in_row || repeats || rank_at(r, index) != rank_at(r, wanted)) {
        findings.add_mismatch(i, [&] {
          std::string got = is_in_row ? element_text(x_, r * rows_.cols + index) : "no such column";
          if (repeats) got = "that index came before";
          return Counterexample{
              i, index, wanted,
              fmt::format("{}; {} in {}", got, element_text(x_, r * rows_.cols + wanted),
                          row_text(x_, rows_, r))};
        });
      }
      if (is_in_row) is_taken[index] = true;
      if ((i + 1) % k_ == 0) clear_taken(output.slice(r * k_, k_), is_taken);
    }
    return findings;
  }

  [[nodiscard]] Array reference() const override { return expected_; }

 private:
  [[nodiscard]] std::int64_t rank_at(std::size_t row, std::size_t col) const {
    return rank_of(format_, x_.values[row * rows_.cols + col], ordering_);
  }

  Operand x_;
  FloatFormat format_ = format_of(x_.values.dtype());
  Rows rows_;
  std::size_t k_;
  Ordering ordering_;
  Array expected_;
};

}  // namespace

std::unique_ptr<Judge> make_topk_judge(Operand x, const TopkContract& contract) {
  return std::make_unique<TopkJudge>(x, contract);
}

// They are distinct and in order, and have all the elements that come strictly before their last.
bool is_topk_of(ArrayView x, ArrayView indices, const TopkContract& contract) {
  const std::size_t cols = contract.rows.cols;
  std::atomic<bool> is_right = true;
  with_format_of(x.dtype(), [&]<FloatFormat kFormat> {
    for_each_row_of(contract.rows, [&](std::size_t r, std::vector<bool>& is_taken) {
      const auto rank_at = [&](std::size_t col) {
        return rank_of(kFormat, x.at<kFormat.width()>(r * cols + col), contract.ordering);
      };
      const ArrayView chosen = indices.slice(r * contract.k, contract.k);
      std::int64_t last = std::numeric_limits<std::int64_t>::min();
      std::size_t ahead = 0;
      for (std::size_t i = 0; i < chosen.size(); ++i) {
        if (chosen[i] >= cols || is_taken[chosen[i]] || rank_at(chosen[i]) < last)
          return is_right.store(false);
        is_taken[chosen[i]] = true;
        if (std::exchange(last, rank_at(chosen[i])) < rank_at(chosen[i])) ahead = i;
      }
      clear_taken(chosen, is_taken);
      for (std::size_t col = 0; col < cols; ++col) ahead -= rank_at(col) < last ? 1 : 0;
      if (ahead != 0) is_right = false;
    });
  });
  return is_right;
}

}  // namespace ulpgate
