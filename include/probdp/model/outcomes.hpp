// Dice and cards, for next.draw.
#pragma once

#include <memory>
#include <vector>

#include "probdp/model/chance.hpp"
#include "probdp/number/shared.hpp"

namespace probdp {

/// Whole numbers with exact chances of any size. An engine rounds each chance once, to its own
/// type, and its bounds cover that. Cheap to copy.
class Outcomes {
 public:
  struct Outcome {
    int value;
    detail::Chance chance;
  };

  auto begin() const { return all_->begin(); }
  auto end() const { return all_->end(); }
  std::size_t size() const { return all_->size(); }

  explicit Outcomes(std::vector<Outcome> all);

 private:
  detail::Shared<std::vector<Outcome>> all_;
};

namespace detail {

Outcomes binomial_of(int trials, Ratio p);
Outcomes binomial_of(int trials, const Rational& p);
Outcomes binomial_of(int trials, double p);

}  // namespace detail

/// The sum of `count` dice, each showing 1 to `faces`. O(count^2 faces) the first time.
Outcomes dice(int count, int faces);

/// The successes in `trials` independent trials of chance `p`: a Ratio, a Rational or a double.
template <detail::NumberArgument P>
Outcomes binomial(int trials, const P& p) {
  if constexpr (std::same_as<P, Ratio> || std::same_as<P, Rational> || std::same_as<P, double>) {
    return detail::binomial_of(trials, p);
  } else {
    static_assert(detail::never<P>,
                  "probdp: give binomial its chance as a Ratio, a Rational or a double. Write "
                  "Ratio{1, 6}, since 1/6 is 0 in C++");
    return dice(0, 1);
  }
}

/// The marked cards in a hand of `drawn`, dealt from a deck of `cards` of which `marked` are.
Outcomes hypergeometric(int cards, int marked, int drawn);

}  // namespace probdp
