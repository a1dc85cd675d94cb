// Endless state spaces. The likeliest states are solved and the rest are a frontier. A value is
// monotone in the values at the frontier, so solving with the least and with the greatest that each
// can be encloses it. The frontier moves out until it is seldom reached.
#pragma once

#include <queue>

#include "probdp/solve/floating.hpp"
#include "probdp/solve/monitor.hpp"
#include "probdp/solve/numbers.hpp"

namespace probdp::detail {

/// Expands states in the order of the chance of their likeliest path.
class LikeliestFirst {
 public:
  explicit LikeliestFirst(const Problem& problem)
      : view_(*problem.source, problem.rules(Question::nothing)),
        monitor_(problem.options, view_, 0) {
    view_.starts(rows_);
    offer(0);
  }

  /// Grows the frontier's inside to `count` states. False if the model has no more.
  bool grow(Frontier& frontier, std::uint64_t count) {
    while (size_ < count && !queue_.empty()) {
      const auto [log_chance, state] = queue_.top();
      queue_.pop();
      if (std::exchange(frontier.inside[state], 1) != 0) continue;
      ++size_;
      if (view_.absorbing(state)) continue;
      rows_.clear();
      view_.expand(state, 0, rows_);
      offer(log_chance);
      monitor_.tick(rows_.edges.size(), [&] { return queue_.size() * 32; });
    }
    return !queue_.empty();
  }

 private:
  void offer(double log_chance) {
    for (const Edge& edge : rows_.edges) {
      const double chance = convert(Balls<double>(), view_.constants(), edge.chance).mid;
      const double onward = log_chance + std::log(std::max(chance, 1e-300));
      for_each_state(view_, edge.target, [&](Node state) {
        double& best = best_[state];  // 1 less than the logarithm, so that 0 means unseen
        if (best != 0 && best >= onward - 1) return;
        best = onward - 1;
        queue_.emplace(onward, state);
      });
    }
  }

  View view_;
  Monitor monitor_;
  Rows rows_;
  Table<double> best_;
  std::priority_queue<std::pair<double, Node>> queue_;
  std::uint64_t size_ = 0;
};

/// Adds to a value what mass that was `dropped` could have been worth.
inline void widen_by_dropped(Solution& solution, const std::optional<Bounds>& range) {
  const Wide mass = std::get<Estimate>(solution.dropped).upper;
  auto* value = std::get_if<Estimate>(&solution.value);
  if (mass.zero() || value == nullptr) return;
  const auto end = [&](const Wide& known, const Rational& worth, mpfr_rnd_t mode) {
    return Wide::apply(mpfr_add, known, Wide::apply(mpfr_mul, mass, Wide(worth, 64, mode), mode),
                       mode);
  };
  constexpr double infinity = std::numeric_limits<double>::infinity();
  value->lower =
      range ? end(value->lower, std::min(range->lower, Rational()), MPFR_RNDD) : -infinity;
  value->upper =
      range ? end(value->upper, std::max(range->upper, Rational()), MPFR_RNDU) : infinity;
}

/// The chance of reaching the frontier; with choices, under `policy`.
inline Estimate chance_of_frontier(const Problem& problem, const Policy* policy) {
  Problem forward = problem;
  forward.engine = Engine::push;
  forward.goal = Goal::stops;
  forward.whole_table = false;
  forward.discounts_stops = true;
  if (policy != nullptr) forward.policy = borrow(*policy);
  return std::get<Estimate>(solve_floating(forward).dropped);
}

/// Nothing is known, but for a guess.
inline Estimate unbounded(const Answer& guess) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const int infinite = infinite_sign(guess);
  return {infinite != 0 ? Wide(infinite * infinity) : std::get<Estimate>(guess).value, -infinity,
          infinity};
}

/// From the values with the frontier at its least and at its greatest. An infinity is the same in
/// both, but with choices a better one may lie beyond.
inline Answer enclosing(const Answer& low, const Answer& high, bool choices) {
  if (infinite_sign(low) != 0) return choices ? unbounded(low) : low;
  const auto& least = std::get<Estimate>(low);
  const auto& greatest = std::get<Estimate>(high);
  return Estimate{greatest.upper <= 0.0 ? greatest.value : least.value, least.lower,
                  greatest.upper};
}

class EnclosingColumn final : public Column {
 public:
  /// `high` is null if no bounds follow.
  EnclosingColumn(std::shared_ptr<const Column> low, std::shared_ptr<const Column> high,
                  bool choices)
      : low_(std::move(low)), high_(std::move(high)), choices_(choices) {}

  bool has(Node state) const override { return low_->has(state); }
  std::vector<Node> states() const override { return low_->states(); }

  Answer at(Node state) const override {
    return high_ ? enclosing(low_->at(state), high_->at(state), choices_)
                 : unbounded(low_->at(state));
  }

 private:
  std::shared_ptr<const Column> low_;
  std::shared_ptr<const Column> high_;
  bool choices_;
};

/// Exchanges the minimiser's decisions. From the policies for the low and the high end, that makes
/// a cautious one, in which each player expects the worst beyond the frontier, and a hopeful one.
inline void exchange_minimizer(const Source& source, Table<Decision>& low, Table<Decision>& high) {
  for (const Node state : low.states()) {
    if (!source.maximizes(state)) std::swap(low[state], high[state]);
  }
}

/// Only the cautious policy is sure to get a value within the bounds. The hopeful one is what keeps
/// them apart. Either may be the one that goes far.
inline Estimate chance_of_frontier(const Problem& problem, Policy& low, Policy& high) {
  exchange_minimizer(*problem.source, low[0], high[0]);
  return std::ranges::max(chance_of_frontier(problem, &low), chance_of_frontier(problem, &high), {},
                          &Estimate::upper);
}

/// Makes the table of the pull at the low end enclose that at the high end, if there is one.
inline void enclose_table(Solution& low, const Solution* high, bool choices) {
  low.has_frontier = true;
  low.columns[0] =
      std::make_shared<EnclosingColumn>(low.columns[0], high ? high->columns[0] : nullptr, choices);
  if (!low.action_values.empty()) {
    auto& values = low.action_values[0].values;
    values = std::make_shared<EnclosingColumn>(
        values, high ? high->action_values[0].values : nullptr, choices);
  }
  Accuracy& accuracy = low.accuracy;
  if (high == nullptr) {
    accuracy.limits = {};
    return;
  }
  accuracy.limits.greatest = high->accuracy.limits.greatest;
  accuracy.absolute = std::max(accuracy.absolute, high->accuracy.absolute);
  if (accuracy.cancelling || high->accuracy.cancelling)
    accuracy.cancelling = std::make_shared<Accuracy::Terms>();
}

inline Solution solve_within(Problem problem, Frontier& frontier) {
  problem.frontier = &frontier;
  note_method(Method::frontier);
  frontier.upper_ends = false;
  Solution solution = solve_floating(problem);
  if (problem.goal != Goal::value) return solution;

  // What must_stop makes of a run that collects nothing hangs on a positive reward, which may lie
  // beyond the frontier.
  const bool hides_sign = solution.endless_sign != 0 && !solution.reward_signs.positive;
  const bool choices = problem.has_choices();
  frontier.upper_ends = true;
  std::optional<Solution> high;
  if (!solution.met_unbounded && !hides_sign) high = solve_floating(problem);
  solution.value =
      high ? enclosing(solution.value, high->value, choices) : unbounded(solution.value);

  const auto* value = std::get_if<Estimate>(&solution.value);
  if (hides_sign || (choices && !value->width().finite())) {
    solution.dropped = Estimate{1.0, 0.0, 1.0};  // all that lies beyond may matter
  } else if (choices) {
    solution.dropped = chance_of_frontier(problem, solution.policy, high->policy);
  } else if (problem.engine == Engine::pull) {
    solution.dropped = chance_of_frontier(problem, nullptr);
  }
  if (problem.engine == Engine::pull) enclose_table(solution, high ? &*high : nullptr, choices);
  return solution;
}

inline Solution solve_to_frontier(const Problem& problem) {
  const Options& options = problem.options;
  const std::uint64_t most =
      options.max_states != 0 ? std::max<std::uint64_t>(options.max_states / 4, 1) : 1U << 18U;
  Frontier frontier{.range = options.value_range};
  const bool by_model = problem.goal == Goal::value && problem.question == Question::value &&
                        problem.source->shape().shortcut;
  LikeliestFirst explorer(problem);
  for (std::uint64_t count = std::min(tuning.first_frontier, most);; count *= 2) {
    if (!explorer.grow(frontier, count)) return solve_floating(problem);
    Solution solution = solve_within(problem, frontier);
    const auto* value = std::get_if<Estimate>(&solution.value);
    if (value == nullptr ||
        (by_model && value->width() <= problem.tolerance() * value->least_size()) ||
        std::get<Estimate>(solution.dropped).upper <= options.negligible || 2 * count > most) {
      return solution;
    }
  }
}

/// Mass that a push dropped could have ended anywhere. Entries may miss as much as is negligible.
inline void allow_for_dropped(Accuracy& accuracy, const Estimate& dropped, double negligible) {
  accuracy.missing = Wide::apply(mpfr_add, accuracy.missing, dropped.upper, MPFR_RNDU);
  constexpr double rounding_room = 1 + 0x1p-20;
  accuracy.absolute = accuracy.absolute + std::min(dropped.upper, Wide(negligible)) * rounding_room;
}

/// Floating point, with `Options::negligible` set.
inline Solution solve_truncated(const Problem& problem) {
  Solution solution = problem.steps() ? solve_floating(problem) : solve_to_frontier(problem);
  const auto* dropped = std::get_if<Estimate>(&solution.dropped);
  const auto* bounds = std::get_if<Estimate>(&solution.value);
  const bool finite = bounds == nullptr || bounds->width().finite();
  if (finite && dropped->upper.zero() && !solution.has_frontier) return solution;
  solution.method += ", truncated";
  if (problem.engine == Engine::push)
    allow_for_dropped(solution.accuracy, *dropped, problem.options.negligible);
  if (problem.goal != Goal::value) return solution;
  if (problem.steps()) widen_by_dropped(solution, problem.options.value_range);
  if (const auto* value = std::get_if<Estimate>(&solution.value)) {
    solution.tight =
        is_tight(*value, problem.arithmetic, problem.tolerance() * value->least_size());
    if (!value->width().finite()) solution.method += " with no finite bound";
  }
  return solution;
}

}  // namespace probdp::detail
