#pragma once

#include "probdp/number/shared.hpp"
#include "probdp/solve/problem.hpp"
#include "probdp/solve/solution.hpp"

namespace probdp {
namespace detail {

void require_value(bool has_value);
Answer zero_in(Arithmetic::Kind kind);

template <Number T>
constexpr Arithmetic::Kind kind_of() {
  if (FloatingNumber<T>) return Arithmetic::Kind::floating;
  return prime_of<T> != 0 ? Arithmetic::Kind::modular : Arithmetic::Kind::exact;
}

}  // namespace detail

/// What every engine returns. Owns all it needs, and is cheap to copy and safe to share.
template <Number T>
class Result {
 public:
  /// E[rewards + payoff]. Throws if the model has neither, or if it is infinite and T is exact.
  T value() const { return read(MPFR_RNDN); }
  /// The true value is at least this, rounding included.
  T lower() const
    requires detail::FloatingNumber<T>
  {
    return read(MPFR_RNDD);
  }
  /// The true value is at most this, rounding included.
  T upper() const
    requires detail::FloatingNumber<T>
  {
    return read(MPFR_RNDU);
  }
  /// At most the chance that `Options::negligible` left unexplored.
  T dropped() const
    requires detail::FloatingNumber<T>
  {
    return detail::to_number<T>(solution_->dropped, MPFR_RNDU);
  }
  /// -1 or +1 if the value is infinite, else 0.
  int infinite() const { return detail::infinite_sign(solution_->value); }
  /// Whether the bounds meet `Options::tolerance`. Always true in exact types.
  bool tight() const {
    return solution_->tight && !(detail::FloatingNumber<T> && detail::fast_math_in_program);
  }
  /// The method that ran, in words for people.
  const std::string& method() const { return solution_->method; }
  /// How many states it ran on.
  std::uint64_t states() const { return solution_->states; }

  /// The value and, in floating point, its bounds.
  friend std::ostream& operator<<(std::ostream& out, const Result& result) {
    detail::require_value(result.solution_->has_value);
    return detail::print_answer(out, result.solution_->value, detail::printed_digits<T>);
  }

  explicit Result(const detail::Shared<detail::Solution>& solution) : solution_(solution) {}

 private:
  friend const detail::Solution& solution_of(const Result& result) { return *result.solution_; }

  T read(mpfr_rnd_t mode) const {
    detail::require_value(solution_->has_value);
    if (mode != MPFR_RNDN) detail::require_ieee_arithmetic();
    return detail::to_number<T>(solution_->value, mode);
  }

  detail::Shared<detail::Solution> solution_;
};

namespace detail {

/// What a part of an answer keeps of the solve that it came from.
struct Origin {
  std::string method;
  std::uint64_t states = 0;
  Wide tolerance;
  Answer dropped;
};

/// `rounded` has the bounds of `answer` in the caller's type, if that is floating point.
Shared<Solution> solution_of_part(const Answer& answer, const Origin& origin,
                                  const Estimate* rounded);

/// One entry of a table, or a sum of entries, as a result of its own.
template <Number T>
Result<T> result_of(const Answer& answer, const Origin& origin) {
  if constexpr (FloatingNumber<T>) {
    const Estimate rounded{
        {}, to_wide(to_number<T>(answer, MPFR_RNDD)), to_wide(to_number<T>(answer, MPFR_RNDU))};
    return Result<T>(solution_of_part(answer, origin, &rounded));
  } else {
    return Result<T>(solution_of_part(answer, origin, nullptr));
  }
}

}  // namespace detail
}  // namespace probdp
