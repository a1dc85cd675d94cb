#pragma once

#include "probdp/solve/methods.hpp"

namespace probdp::detail {

inline void as_asked(Task& /*task*/) {}

/// Checks a request, and makes attempts at it.
class Attempts {
 public:
  using Adjust = std::function<void(Task&)>;

  Attempts(Process& process, const Request& request) : process_(process), request_(request) {
    process.ask(question());
    shape_ = process.shape();
    const Options& options = request.options;
    steps_ = options.steps ? options.steps : shape_.steps;
    if (request.goal == Goal::long_run) steps_.reset();
    if (request.fixed != nullptr) shape_.choices = false;
    if (steps_.value_or(0) < 0) {
      throw Error("the step limit is " + std::to_string(*steps_) + "; it must be 0 or more");
    }
    if (!(options.tolerance >= 0) || !std::isfinite(options.tolerance)) {
      throw Error("the tolerance must be a finite number, 0 or more, such as 1e-9");
    }
    if (options.threads < 0) throw Error("threads must be 1 or more, or 0 for every core");
    if (shape_.timed && !steps_) {
      throw Error(request.goal == Goal::long_run ? "transitions() changes with the step, so there "
                                                   "is no long run; put the phase in the State"
                                                 : "transitions() takes the step, which needs a "
                                                   "limit; give steps() or Options::steps");
    }
    if (shape_.choices && request.engine == Engine::push) {
      throw Error("push cannot choose actions; use pull, or fix them with with_policy(model, f)");
    }
    check_truncation();
  }

  Process& process() const { return process_; }
  bool has_steps() const { return steps_.has_value(); }
  bool has_choices() const { return shape_.choices; }
  const Request& request() const { return request_; }
  Wide tolerance() const { return request_.tolerance.value_or(request_.options.tolerance); }

  /// `adjust(task)` may change the task before it runs.
  template <Field F>
  Solution run(const F& field, const Adjust& adjust) {
    return with_task([&](Task& task) {
      adjust(task);
      return solve_in(field, task);
    });
  }

  template <Field F>
  Solution list_paths(const F& field) {
    return with_task([&](Task& task) { return solve_by_paths(field, task); });
  }

  template <Field F>
  Solution run(const F& field) {
    return request_.engine == Engine::paths ? list_paths(field) : run(field, as_asked);
  }

  Solution run_within(const Field auto& field, double budget) {
    return run(field, [&](Task& task) {
      task.monitor.set_budget(std::min(budget, request_.budget));
      task.shortcut_tolerance.reset();  // bounds() stand for nothing in fractions
    });
  }

  Solution run_floating(std::integral auto bits, const Adjust& adjust) {
    if (bits <= Balls<double>::bits()) return run(Balls<double>(), adjust);
    if (bits <= Balls<long double>::bits()) return run(Balls<long double>(), adjust);
    return run(WideBalls(bits), adjust);
  }

  Solution with_task(auto method) {
    process_.ask(question());
    Monitor monitor(request_.options, process_, steps_.value_or(0));
    monitor.set_budget(request_.budget);
    const bool exact = request_.arithmetic.kind != Arithmetic::Kind::floating;
    process_.configure(
        exact && !request_.binary_inputs,
        std::min<std::uint64_t>(monitor.max_discovered() + process_.flat_cells(), first_sum_node));
    Task task{process_, request_, monitor, steps_};
    task.fixed = request_.fixed;
    if (shape_.shortcut && !steps_ && request_.engine != Engine::paths) {
      if (!exact && request_.shortcuts && request_.goal == Goal::value &&
          request_.options.negligible == 0) {
        task.shortcut_tolerance = tolerance().to_rational() / 2;
      } else if (shape_.box_too_large) {
        monitor.expect_few_states(1'000'000,
                                  "Only a floating-point value can use the model's bounds() to "
                                  "skip them: ask for that, make the model smaller");
      }
    }
    Solution solution = method(task);
    solution.states = monitor.states();
    solution.steps = steps_;
    solution.kept_steps = request_.options.keep_steps;
    solution.has_value = process_.has_value();
    solution.payoff_signs = process_.payoff_signs();
    solution.reward_signs = process_.reward_signs();
    solution.terms_cancel = (process_.own_payoff_signs() |= solution.reward_signs).both();
    return solution;
  }

 private:
  Question question() const {
    if (request_.goal == Goal::value || request_.goal == Goal::variance) return request_.question;
    return request_.goal == Goal::long_run ? Question::payoff : Question::nothing;
  }

  void check_truncation() const {
    const Options& options = request_.options;
    if (!(options.negligible >= 0 && options.negligible < 1)) {
      throw Error("negligible must be a chance from 0 to below 1, such as 1e-12");
    }
    if (options.value_range && options.value_range->lower > options.value_range->upper) {
      throw Error("value_range must be Bounds{lower, upper}, with the lower end first");
    }
    if (options.negligible == 0) return;
    if (request_.arithmetic.kind != Arithmetic::Kind::floating) {
      throw Error(
          "an exact answer cannot leave out negligible mass; use floating point, or a step limit");
    }
    if (request_.goal == Goal::variance || request_.goal == Goal::visits ||
        request_.goal == Goal::long_run) {
      throw Error(
          "no finite bound on this follows from a truncated model; set a step limit, or make "
          "far states absorbing, in place of negligible");
    }
  }

  Process& process_;
  const Request& request_;
  Shape shape_;
  std::optional<std::int64_t> steps_;
};

/// Lets a generic function take Attempts, so that it is compiled only in files that call it.
template <class T>
concept AttemptsType = std::same_as<T, Attempts>;

}  // namespace probdp::detail
