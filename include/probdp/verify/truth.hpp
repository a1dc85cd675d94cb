// The answer that a user's own code gives, made more precise whenever that is needed.
#pragma once

#include <functional>

#include "probdp/engine/closer.hpp"
#include "probdp/verify/comparison.hpp"

namespace probdp::detail {

class Truth {
 public:
  /// Calls `answer` now, and again for each closer solve.
  explicit Truth(std::function<Items()> answer) : answer_(std::move(answer)), items_(solve()) {}

  std::size_t size() const { return items_.size(); }
  /// Valid until the next closer solve.
  const Item& operator[](std::size_t place) const { return items_[place]; }

  /// Solves again more precisely, for the sake of one item. False if that cannot help it.
  bool narrow(std::size_t place) {
    if (level_ == CloserSolves::bits_by_level.size() || !may_be_narrowed(items_[place]))
      return false;
    const CloserSolves closer(level_++);
    try {
      if (Items closer_items = solve(); closer_items.size() == size()) {
        items_ = std::move(closer_items);
        return true;
      }
    } catch (const Cancelled&) {
      throw;
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the bounds that we have still hold
    }
    level_ = CloserSolves::bits_by_level.size();
    return false;
  }

  /// Throws if no solve is precise enough to tell.
  Comparison judge(const Item& claim, std::size_t place, const Leniency& leniency) {
    for (;;) {
      std::optional<Comparison> found = compare_items(claim, items_[place], leniency);
      const bool is_sure = found && (found->accepted || !items_[place].is_bare);
      if (!is_sure && narrow(place)) continue;
      if (!found) reject_undecided_claim(items_[place]);
      return std::move(*found);
    }
  }

 private:
  Items solve() const {
    Items items = answer_();
    for (const Item& item : items) {
      if (item.is_bare && !std::get<Estimate>(item.number).value.finite())
        throw Error("the right answer came out as nan; look for 0/0 or inf - inf in computing it");
    }
    return items;
  }

  /// A bare number may have come from a result, with an error as large as the tolerance. One closer
  /// solve leaves it only the error of its type.
  bool may_be_narrowed(const Item& item) const {
    if (item.is_bare) return level_ == 0;
    const auto* estimate = std::get_if<Estimate>(&item.number);
    return estimate != nullptr && estimate->width().finite();
  }

  std::function<Items()> answer_;
  Items items_;
  std::size_t level_ = 0;  // of the next closer solve
};

}  // namespace probdp::detail
