// Runs a request in the arithmetic it asks for, and in floating point widens that until the bounds
// meet the tolerance.
#pragma once

#include "probdp/solve/entry.hpp"
#include "probdp/solve/methods.hpp"

// Functions that take `auto& attempts` are templates so that only a file that needs one compiles
// it.

namespace probdp::detail {

inline constexpr long most_refining_bits = 1L << 14;

/// Checks a request, and makes attempts at it.
class Attempts {
 public:
  Attempts(Process& process, const Request& request)
      : process_(process), request_(request), shape_(process.shape()) {
    const Options& options = request.options;
    steps_ = options.steps ? options.steps : shape_.steps;
    if (steps_.value_or(0) < 0) {
      throw Error("the step limit is " + std::to_string(*steps_) + "; it must be 0 or more");
    }
    if (!(options.tolerance >= 0) || !std::isfinite(options.tolerance)) {
      throw Error("the tolerance must be a finite number, 0 or more, such as 1e-9");
    }
    if (options.threads < 0) throw Error("threads must be 1 or more, or 0 for every core");
    if (shape_.timed && !steps_) {
      throw Error(
          "transitions() takes the step, which needs a limit; give steps() or Options::steps");
    }
    if (shape_.choices && request.engine == Engine::push) {
      throw Error("push cannot choose actions; use pull, or fix them with with_policy(model, f)");
    }
  }

  const Process& process() const { return process_; }
  const Request& request() const { return request_; }
  Wide tolerance() const { return request_.tolerance.value_or(request_.options.tolerance); }

  /// `adjust(task)` may change the task before it runs.
  template <Field F>
  Solution run(const F& field, auto adjust) {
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
    return request_.engine == Engine::paths ? list_paths(field) : run(field, [](Task& /*task*/) {});
  }

  Solution run_floating(long bits, auto adjust) {
    if (bits <= Balls<double>::bits()) return run(Balls<double>(), adjust);
    if (bits <= Balls<long double>::bits()) return run(Balls<long double>(), adjust);
    return run(WideBalls(bits), adjust);
  }

 private:
  Solution with_task(auto method) {
    Monitor monitor(request_.options, process_, steps_.value_or(0));
    monitor.set_budget(request_.budget);
    const bool exact = request_.arithmetic.kind != Arithmetic::Kind::floating;
    process_.configure(
        exact && !request_.binary_inputs,
        std::min<std::uint64_t>(monitor.max_discovered() + process_.flat_cells(), first_sum_node));
    Task task{process_, request_, monitor, steps_};
    if (shape_.shortcut && !steps_ && request_.engine != Engine::paths) {
      if (!exact && request_.shortcuts) {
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
    return solution;
  }

  Process& process_;
  const Request& request_;
  Shape shape_;
  std::optional<std::int64_t> steps_;
};

/// Cuts the bounds to what the signs of the payoffs and rewards allow: a chance stays in [0, 1].
inline void clip(Estimate& estimate, Signs payoffs, Signs rewards) {
  const auto limit = [&](double end, int side) {
    for (Wide* x : {&estimate.lower, &estimate.value, &estimate.upper}) {
      if (side > 0 ? *x > end : *x < end) *x = end;
    }
  };
  if (!payoffs.negative && !rewards.negative) limit(0, -1);
  if (!payoffs.positive && !rewards.positive) limit(0, 1);
  if (!payoffs.above_one && !rewards.positive) limit(1, 1);
}

/// One rung of the ladder. `scale` becomes a lower bound on E[sum of |reward| + |payoff|].
Solution attempt_floating(std::same_as<Attempts> auto& attempts, long bits, Wide& scale) {
  Solution solution = attempts.run_floating(bits, [](Task& /*task*/) {});
  auto* estimate = std::get_if<Estimate>(&solution.value);
  if (estimate == nullptr) return solution;
  Signs signs = attempts.process().payoff_signs();
  clip(*estimate, signs, attempts.process().reward_signs());
  scale = std::max(scale, estimate->least_size());
  const bool mixed = (signs |= attempts.process().reward_signs()).both();
  if (mixed && estimate->width() > attempts.tolerance() * scale) {
    const Solution sizes = attempts.run_floating(bits, [](Task& task) { task.absolute = true; });
    if (const auto* size = std::get_if<Estimate>(&sizes.value)) {
      scale = std::max(scale, size->least_size());
    }
  }
  return solution;
}

/// Whether the bounds meet the tolerance once rounded outward to the caller's type.
inline bool is_tight(const Estimate& estimate, const Arithmetic& arithmetic, const Wide& target) {
  Estimate rounded = estimate;
  if (arithmetic.bounded_type) {
    const Wide least = ldexp(Wide(1.0), arithmetic.least_power);
    if (!estimate.greatest_size().zero() && target < least) return false;
    if (estimate.greatest_size() >= ldexp(Wide(1.0), arithmetic.greatest_power)) return false;
    mpfr_prec_round(rounded.lower.get(), arithmetic.bits, MPFR_RNDD);
    mpfr_prec_round(rounded.upper.get(), arithmetic.bits, MPFR_RNDU);
  }
  return rounded.width() <= target;
}

/// Whether a wider type could give the caller nothing better.
inline bool is_final(const Estimate& estimate, const Arithmetic& arithmetic, const Wide& scale) {
  if (!arithmetic.bounded_type) return false;
  return estimate.width() <= ldexp(scale, -arithmetic.bits) ||
         estimate.width() < ldexp(Wide(1.0), arithmetic.least_power) ||
         estimate.least_size() >= ldexp(Wide(1.0), arithmetic.greatest_power);
}

Solution solve_floating(std::same_as<Attempts> auto& attempts) {
  const Arithmetic& arithmetic = attempts.request().arithmetic;
  const long most_bits = std::max(most_refining_bits, 4 * arithmetic.bits);
  Wide scale;
  for (long bits = arithmetic.bits;;) {
    Solution solution = attempt_floating(attempts, bits, scale);
    if (bits > Balls<double>::bits())
      solution.method += ", " + std::to_string(bits) + "-bit floats";
    const auto* estimate = std::get_if<Estimate>(&solution.value);
    if (estimate == nullptr) return solution;
    solution.tight = is_tight(*estimate, arithmetic, attempts.tolerance() * scale);
    if (solution.tight || is_final(*estimate, arithmetic, scale) || 2 * bits > most_bits) {
      return solution;
    }
    bits = bits < Balls<long double>::bits() ? Balls<long double>::bits() : 2 * bits;
  }
}

/// The path lister is exact whatever the type, and rounds at the end.
Solution list_paths_floating(std::same_as<Attempts> auto& attempts) {
  const Arithmetic& arithmetic = attempts.request().arithmetic;
  Solution solution = attempts.list_paths(Fractions());
  const Estimate estimate = Estimate::of(std::get<Rational>(solution.value), arithmetic.bits);
  solution.tight = is_tight(estimate, arithmetic, attempts.tolerance() * estimate.least_size());
  solution.value = estimate;
  return solution;
}

template <Arithmetic::Kind Kind>
Solution solve(Process& process, const Request& request) {
  const DefaultFloatingPoint guard;
  Attempts attempts(process, request);
  if constexpr (Kind == Arithmetic::Kind::floating) {
    return request.engine == Engine::paths ? list_paths_floating(attempts)
                                           : solve_floating(attempts);
  } else if constexpr (Kind == Arithmetic::Kind::exact) {
    return attempts.run(Fractions());
  } else {
    return attempts.run(Residues(request.arithmetic.prime));
  }
}

}  // namespace probdp::detail
