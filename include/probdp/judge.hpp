// Turns a contest problem into a command that tests any program against its models.
#pragma once

// In this order, an error in a model has the shortest trail of includes.
// clang-format off
#include "probdp/probdp.hpp"
#include "probdp/judge/main.hpp"
// clang-format on

namespace probdp {
namespace detail::judge {

template <class P>
using TestOf = std::remove_cvref_t<decltype(std::declval<P&>().generate(
    std::declval<std::mt19937_64&>(), int{}))>;

template <class P>
concept Generates = std::move_constructible<TestOf<P>>;

template <class P>
concept Writes = requires(P& problem, std::ostream& input, const TestOf<P>& test) {
  problem.write(input, test);
};

template <class P>
concept Answers =
    requires(P& problem, const TestOf<P>& test) { detail::items_of(problem.answer(test)); };

template <class P>
consteval bool check_members() {
  // Asserting a concept itself would add a page on why it is not met.
  constexpr bool generates = Generates<P>;
  constexpr bool writes = Writes<P>;
  constexpr bool answers = Answers<P>;
  static_assert(generates,
                "probdp: a problem needs `Test generate(std::mt19937_64& random, int size) const`, "
                "where Test is any type");
  static_assert(!generates || writes,
                "probdp: a problem needs `void write(std::ostream& input, const Test&) const`");
  static_assert(!writes || answers,
                "probdp: a problem needs `auto answer(const Test&) const`, returning a result such "
                "as pull(model), a number, or a vector of either");
  return generates && writes && answers;
}

}  // namespace detail::judge

/// `int main(int argc, char** argv) { return probdp::run_judge(MyProblem{}, argc, argv); }`
/// Each test runs in a process of its own, forked from the caller's. Returns the exit status: 0 if
/// all tests pass, 1 if one fails, 2 for bad flags or a fault in the problem.
template <detail::ModelClass P>
int run_judge(P problem, int argc, const char* const* argv) {
  if constexpr (detail::judge::check_members<P>()) {
    const auto generate = [&problem](std::mt19937_64& random, int size, std::ostream& input) {
      using Test = detail::judge::TestOf<P>;
      const auto test = std::make_shared<const Test>(problem.generate(random, size));
      problem.write(input, *test);
      return [&problem, test] { return detail::items_of(problem.answer(*test)); };
    };
    return detail::judge::judge_main(argc, argv, generate);
  } else {
    return 2;
  }
}

}  // namespace probdp

#ifndef PROBDP_PREBUILT
#include "probdp/library/judge.ipp"
#endif
