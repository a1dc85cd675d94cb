// What verify and the judge make of claims that are right, and of those that miss by a hair.
#pragma once

#include <probdp/verify/truth.hpp>

#include "judge.hpp"

namespace net {

class ClaimsCheck {
 public:
  ClaimsCheck(Judge& judge, Random& random, const Case& subject)
      : judge_(judge), random_(random), case_(subject) {}

  void run() {
    const Worth worth = case_.truth->value();
    if (!case_.truth->refusals().empty() || !worth.is_finite() || case_.is_blurred()) return;
    if (judge_.type == Type::real && worth.finite != 0) check_edge_of_tolerance(worth.finite);
    if (judge_.is_floating() || case_.recipe.floating) return;
    check_exact(worth.finite, true);
    check_exact(worth.finite + Rational(1, 3) / pow(detail::Integer(10), 100), false);
  }

 private:
  detail::Problem posed(const Options& options) const {
    return case_.subject->for_command()(
        detail::pose(nullptr, options, detail::Engine::pull, detail::arithmetic_of<double>()));
  }

  /// No double can tell these two claims apart, so it takes closer solves.
  void check_edge_of_tolerance(const Rational& value) {
    const bool truncates = case_.truncating && random_.one_in(2);
    const bool pushes = !case_.has_choices && random_.one_in(2);
    const auto answer = [&] {
      detail::Problem problem = posed(truncates ? *case_.truncating : case_.options);
      if (pushes) problem.engine = detail::Engine::push;
      return detail::Items{detail::solved_item(solve(problem), problem.arithmetic.kind, 0)};
    };
    const Words excuses = truncates ? Words{"cannot judge", "limit of"} : Words{};
    const Rational allowed(1, 1 << 20);
    const detail::Leniency leniency{{.absolute = 0, .relative = 0x1p-20}};
    for (const int side : {-1, 1}) {
      const Rational miss = allowed * (1 + Rational(side) / (std::int64_t{1} << 45));
      const detail::Item claim{detail::Item::Kind::decimal,
                               value + random_.one_of({-1, 1}) * miss * value};
      const auto found = judge_.ask(truncates ? "claim, truncated" : "claim", {}, excuses, [&] {
        return detail::Truth(answer).judge(claim, 0, leniency);
      });
      if (found) judge_.require(found->accepted == (side < 0), "the verdict is wrong");
    }
  }

  void check_exact(const Rational& value, bool is_right) {
    const detail::Problem problem = posed(case_.options);
    const auto found = judge_.ask("exact claim", {}, {}, [&] {
      const detail::Items claims =
          judge_.type == Type::modular ? detail::items_of(Prime(value)) : detail::items_of(value);
      return detail::compare_with_problems(claims, {&problem, 1}, {}, {});
    });
    judge_.require(found->has_value() != is_right, "the verdict is wrong");
  }

  Judge& judge_;
  Random& random_;
  const Case& case_;
};

}  // namespace net
