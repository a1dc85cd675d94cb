// Endless state spaces. The likeliest states are solved and the rest are a frontier. A value is
// monotone in the values at the frontier, so solving with the least and with the greatest that each
// can be encloses it. The frontier moves out until it is seldom reached.
#pragma once

#include <queue>

#include "probdp/solve/floating.hpp"

namespace probdp::detail {

/// Expands states in the order of the chance of their likeliest path.
class LikeliestFirst {
 public:
  explicit LikeliestFirst(Task& task) {
    task.process.starts(rows_);
    offer(task.process, 0);
  }

  /// Grows the frontier's inside to `count` states. False if the model has no more.
  bool grow(Task& task, Frontier& frontier, std::uint64_t count) {
    while (size_ < count && !queue_.empty()) {
      const auto [log_chance, state] = queue_.top();
      queue_.pop();
      if (std::exchange(frontier.inside[state], 1) != 0) continue;
      ++size_;
      if (task.process.absorbing(state)) continue;
      rows_.clear();
      task.expand(state, 0, rows_);
      offer(task.process, log_chance);
      task.monitor.tick(rows_.edges.size(), [&] { return queue_.size() * 32; });
    }
    return !queue_.empty();
  }

 private:
  void offer(Process& process, double log_chance) {
    for (const Edge& edge : rows_.edges) {
      const double chance = convert(Balls<double>(), process.constants(), edge.chance).mid;
      const double onward = log_chance + std::log(std::max(chance, 1e-300));
      for_each_state(process, edge.target, [&](Node state) {
        double& best = best_[state];  // 1 less than the logarithm, so that 0 means unseen
        if (best != 0 && best >= onward - 1) return;
        best = onward - 1;
        queue_.emplace(onward, state);
      });
    }
  }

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

/// The frontier binds the process for as long as this lives.
class Restriction {
 public:
  Restriction(Process& process, Frontier& frontier) : process_(process) {
    process.restrict(&frontier);
  }
  Restriction(const Restriction&) = delete;
  Restriction& operator=(const Restriction&) = delete;
  ~Restriction() { process_.restrict(nullptr); }

 private:
  Process& process_;
};

/// The chance of reaching the frontier, under the policy of `solution`.
Answer chance_of_frontier(AttemptsType auto& attempts, const Solution& solution) {
  if (attempts.request().engine == Engine::push) return solution.dropped;
  Request forward = attempts.request();
  forward.engine = Engine::push;
  forward.goal = Goal::stops;
  if (!solution.policy.empty()) forward.fixed = &solution.policy;
  std::remove_reference_t<decltype(attempts)> pushing(attempts.process(), forward);
  return solve_floating(pushing).dropped;
}

/// The values of the states that the frontier has no say in, to within the tolerance.
class SettledColumn final : public Column {
 public:
  SettledColumn(std::shared_ptr<const Column> low, const Column* high, const Wide& tolerance)
      : low_(std::move(low)) {
    for (const Node state : high == nullptr ? std::vector<Node>() : low_->states()) {
      const Answer from = low_->at(state);
      const Answer to = high->at(state);
      if (infinite_sign(from) != 0 || infinite_sign(to) != 0) continue;
      const Estimate range{{}, std::get<Estimate>(from).value, std::get<Estimate>(to).value};
      if (range.width() <= tolerance * range.least_size()) settled_[state] = 1;
    }
  }

  bool has(Node state) const override { return settled_.get(state) != 0; }
  std::vector<Node> states() const override { return settled_.states(); }
  Answer at(Node state) const override { return low_->at(state); }

 private:
  std::shared_ptr<const Column> low_;
  Table<std::uint8_t> settled_;
};

Solution solve_within(AttemptsType auto& attempts, Frontier& frontier) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Restriction restriction(attempts.process(), frontier);
  note_method(Method::frontier);
  frontier.upper_ends = frontier.unbounded = false;
  Solution solution = solve_floating(attempts);
  // An infinity may hang on what lies beyond: on a way out, or on the signs that must_stop goes by.
  const int infinite = infinite_sign(solution.value);
  const bool unsure = attempts.has_choices() ||
                      (solution.endless_sign != 0 && !attempts.process().reward_signs().positive);
  solution.dropped = chance_of_frontier(attempts, solution);
  if (attempts.request().goal != Goal::value) return solution;

  std::optional<Solution> high;
  if (frontier.unbounded || (infinite != 0 && unsure)) {
    const Wide guess =
        infinite != 0 ? Wide(infinite * infinity) : std::get<Estimate>(solution.value).value;
    solution.value = Estimate{guess, -infinity, infinity};
    if (attempts.has_choices()) {
      solution.dropped = Estimate{1.0, 0.0, 1.0};  // a better policy may go there
    }
  } else if (infinite == 0) {
    frontier.upper_ends = true;
    high = solve_floating(attempts);
    auto& value = std::get<Estimate>(solution.value);
    const auto& best_case = std::get<Estimate>(high->value);
    if (best_case.upper <= 0.0) value.value = best_case.value;
    value.upper = best_case.upper;
    if (attempts.has_choices()) {  // each end has a policy of its own, and either may be the one
                                   // that goes far
      Answer other = chance_of_frontier(attempts, *high);
      if (std::get<Estimate>(other).upper > std::get<Estimate>(solution.dropped).upper) {
        solution.dropped = std::move(other);
      }
    }
  }
  if (attempts.request().engine == Engine::pull) {
    solution.columns[0] = std::make_shared<SettledColumn>(
        solution.columns[0], high ? high->columns[0].get() : nullptr, attempts.tolerance());
  }
  return solution;
}

Solution solve_to_frontier(AttemptsType auto& attempts) {
  const Options& options = attempts.request().options;
  const std::uint64_t most = options.max_states != 0 ? options.max_states / 4 : 1U << 18U;
  Frontier frontier{.range = options.value_range};
  std::optional<LikeliestFirst> explorer;
  for (std::uint64_t count = std::min(tuning.first_frontier, most);; count *= 2) {
    bool open = false;
    attempts.with_task([&](Task& task) {
      if (!explorer) explorer.emplace(task);
      open = explorer->grow(task, frontier, count);
      return Solution();
    });
    if (!open) return solve_floating(attempts);
    Solution solution = solve_within(attempts, frontier);
    const auto* value = std::get_if<Estimate>(&solution.value);
    const bool by_model =
        attempts.request().goal == Goal::value && attempts.process().shape().shortcut;
    if (value == nullptr ||
        (by_model && value->width() <= attempts.tolerance() * value->least_size()) ||
        std::get<Estimate>(solution.dropped).upper <= options.negligible || 2 * count > most) {
      return solution;
    }
  }
}

/// Floating point, with `Options::negligible` set.
Solution solve_truncated(AttemptsType auto& attempts) {
  const Request& request = attempts.request();
  Solution solution = attempts.has_steps() ? solve_floating(attempts) : solve_to_frontier(attempts);
  const auto* dropped = std::get_if<Estimate>(&solution.dropped);
  const auto* bounds = std::get_if<Estimate>(&solution.value);
  const bool finite = bounds == nullptr || bounds->width().finite();
  if (finite && dropped->upper.zero()) return solution;
  solution.method += ", truncated";
  if (request.goal != Goal::value) return solution;
  if (attempts.has_steps()) widen_by_dropped(solution, request.options.value_range);
  if (const auto* value = std::get_if<Estimate>(&solution.value)) {
    solution.tight =
        is_tight(*value, request.arithmetic, attempts.tolerance() * value->least_size());
    if (!value->width().finite()) solution.method += " with no finite bound";
  }
  return solution;
}

}  // namespace probdp::detail
