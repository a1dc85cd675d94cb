#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/solve/given.hpp"
#include "probdp/solve/numbers.hpp"

namespace probdp::detail {

/// Of the runs in the event, over the event's chance. It has no entry where the event is
/// impossible.
class GivenColumn final : public Column {
 public:
  /// Each state has its own chance.
  GivenColumn(std::shared_ptr<const Column> joint, std::shared_ptr<const Column> chances,
              std::uint64_t prime)
      : joint_(std::move(joint)), chances_(std::move(chances)), prime_(prime) {}

  bool has(Node state) const override {
    if (!joint_->has(state) || !chances_->has(state)) return false;
    const std::optional<Ball<double>> chance = chances_->ball(state);
    return !(chance ? Balls<double>::is_zero(*chance) : is_zero(chances_->at(state)));
  }

  std::vector<Node> states() const override {
    std::vector<Node> all = joint_->states();
    std::erase_if(all, [&](Node state) { return !has(state); });
    return all;
  }

  Answer at(Node state) const override {
    return quotient(joint_->at(state), chances_->at(state), prime_);
  }

  std::optional<Ball<double>> ball(Node state) const override {
    std::optional<Ball<double>> x = joint_->ball(state);
    const std::optional<Ball<double>> chance = chances_->ball(state);
    if (!x || !chance) return std::nullopt;
    Balls<double>::divide(*x, *chance);
    return std::isfinite(x->mid + x->rad) ? x : std::nullopt;
  }

 private:
  std::shared_ptr<const Column> joint_;
  std::shared_ptr<const Column> chances_;
  std::uint64_t prime_;
};

/// One number for every state.
class ConstantColumn final : public Column {
 public:
  explicit ConstantColumn(Answer number) : number_(std::move(number)) {
    const auto* x = std::get_if<Estimate>(&number_);
    if (x == nullptr || !Balls<double>::is_normal(x->value.to<double>())) return;
    ball_ = Balls<double>::rounded(x->value.to<double>(), Roundings(1));
    Balls<double>::widen(*ball_, x->width().to<double>(MPFR_RNDU));
  }

  bool has(Node /*state*/) const override { return true; }
  std::vector<Node> states() const override { return {}; }
  Answer at(Node /*state*/) const override { return number_; }
  std::optional<Ball<double>> ball(Node /*state*/) const override { return ball_; }

 private:
  Answer number_;
  std::optional<Ball<double>> ball_;
};

PROBDP_COMPILED_ONCE ImpossibleEvent::ImpossibleEvent(bool has_step_limit)
    : Error(std::string("what is given is impossible: no run ") +
            (has_step_limit ? "is in such a state when it stops or the steps run out"
                            : "stops in such a state") +
            ". Name states that can be reached and where runs stop" +
            worded("", ", as --engine push --table lists them")) {}

PROBDP_COMPILED_ONCE Problem for_event_chances(Problem problem, bool by_step) {
  problem.options.every_state = problem.solves_every_state();
  problem.options.keep_steps = by_step;
  problem.options.must_stop = false;
  problem.engine = Engine::pull;
  problem.goal = Goal::value;
  problem.question = Question::event;
  problem.absolute = problem.names_loop = false;
  return problem;
}

inline void require_possible(const Answer& chance, const Problem& problem, bool met_bounds) {
  const auto* estimate = std::get_if<Estimate>(&chance);
  if (estimate != nullptr && !is_zero(chance) && !(estimate->lower > 0.0)) {
    // MPFR loses nothing to underflow, so there the doubt is the model's own.
    if (met_bounds && estimate->upper.bits() > Wide::least_bits) reject_doubtful_edge();
    throw NeedsPrecision();
  }
  if (!is_zero(chance)) return;
  // Only fractions can tell an impossible event from one whose chance has the prime for a factor.
  if (std::holds_alternative<Residue>(chance))
    throw NoInverse(problem.arithmetic.prime, "conditioning on that event");
  throw ImpossibleEvent(problem.steps().has_value());
}

inline Solution pull_given(Problem problem,
                           const std::function<Solution(const Problem&)>& attempt) {
  const Shape& shape = problem.source->shape();
  const std::uint64_t prime = problem.arithmetic.prime;
  const Question question = problem.question;
  const bool counts_rewards = question == Question::value || question == Question::reward;
  const bool may_collect = counts_rewards && (shape.state_rewards || shape.edge_rewards);
  // Under a step limit, weighing needs a table for every step, so it waits until a reward is seen.
  bool weighs_rewards = question == Question::steps || (may_collect && !problem.steps());
  Solution chances;
  Solution solution;
  do {
    chances = attempt(for_event_chances(problem, weighs_rewards || problem.options.keep_steps));
    require_possible(chances.value, problem, chances.met_bounds);
    if (weighs_rewards) problem.event_chances = &chances;
    solution = attempt(problem);
  } while (solution.reward_signs.any() && !std::exchange(weighs_rewards, true));

  if (problem.goal == Goal::variance) {
    solution.mean_square = quotient(solution.mean_square, chances.value, prime);
    solution.value =
        variance_from(quotient(solution.mean, chances.value, prime), solution.mean_square, prime);
  } else {
    solution.value = quotient(solution.value, chances.value, prime);
  }
  const auto joint = std::exchange(solution.columns, {});
  const auto at_step = [](const auto& columns, std::size_t step) {
    return columns[std::min(step, columns.size() - 1)];
  };
  const bool keeps_steps = problem.options.keep_steps && !joint.empty();
  const std::size_t count =
      keeps_steps ? std::max(joint.size(), chances.columns.size()) : joint.size();
  for (std::size_t step = 0; step < count; ++step) {
    solution.columns.push_back(
        std::make_shared<GivenColumn>(at_step(joint, step), at_step(chances.columns, step), prime));
  }
  solution.iterated = solution.iterated || chances.iterated;
  return solution;
}

/// For any goal but the value.
inline Solution push_given(Problem problem,
                           const std::function<Solution(const Problem&)>& attempt) {
  const std::uint64_t prime = problem.arithmetic.prime;
  const bool sums_to_event = problem.goal == Goal::stops || problem.goal == Goal::long_run;
  Solution chances;
  if (!sums_to_event || problem.keeps_course()) {
    chances = attempt(for_event_chances(problem, true));
    problem.event_chances = &chances;
  }
  Solution solution = attempt(problem);
  Answer chance = sums_to_event ? solution.total : chances.value;
  Wide& missing = solution.accuracy.missing;
  if (auto* estimate = std::get_if<Estimate>(&chance))
    estimate->upper = Wide::apply(mpfr_add, estimate->upper, missing, MPFR_RNDU);
  require_possible(chance, sums_to_event ? problem : for_event_chances(problem, true),
                   solution.met_bounds);
  if (!missing.zero())
    missing = Wide::apply(mpfr_div, missing, std::get<Estimate>(chance).lower, MPFR_RNDU);

  for (Answer* part : {&solution.value, &solution.total, &solution.unfinished})
    *part = quotient(*part, chance, prime);
  if (problem.goal == Goal::long_run)
    solution.mean_payoff = quotient(solution.mean_payoff, chance, prime);
  const auto everywhere = std::make_shared<const ConstantColumn>(std::move(chance));
  for (auto& column : solution.columns)
    column = std::make_shared<GivenColumn>(column, everywhere, prime);
  if (solution.loop && solution.loop->closed) solution.loop.reset();
  return solution;
}

PROBDP_COMPILED_ONCE Solution solve_given(const Problem& problem,
                                          const std::function<Solution(const Problem&)>& attempt) {
  note_method(Method::given);
  Problem stopping = problem;
  stopping.options.must_stop = false;  // every run that counts does
  Solution solution = problem.engine == Engine::push ? push_given(std::move(stopping), attempt)
                                                     : pull_given(std::move(stopping), attempt);
  solution.method += ", given the event";
  solution.is_given = true;
  return solution;
}

}  // namespace probdp::detail
