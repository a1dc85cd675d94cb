#pragma once

#include "support.hpp"

using detail::Method;

/// Notes the methods that run and that decline while it lives, and bars some.
class Record {
 public:
  explicit Record(std::initializer_list<Method> barred = {}) {
    detail::method_counts = &counts_;
    detail::declined_methods = &declined_;
    for (const Method method : barred) detail::tuning.barred.set(detail::underlying(method));
  }
  Record(const Record&) = delete;
  Record& operator=(const Record&) = delete;
  ~Record() {
    detail::method_counts = nullptr;
    detail::declined_methods = nullptr;
    detail::tuning = {};
  }

  std::uint64_t runs(Method method) const { return counts_.at(detail::underlying(method)); }
  std::string why_not(Method method) const {
    const auto found = std::ranges::find(declined_, method, &Declined::first);
    return found == declined_.end() ? "" : std::string(found->second);
  }

 private:
  using Declined = std::pair<Method, std::string_view>;
  std::array<std::uint64_t, detail::method_names.size()> counts_{};
  std::vector<Declined> declined_;
};

/// A problem as the command poses it: its answer need fit no type.
template <class M>
detail::Problem problem_on(const M& model, detail::Engine engine, const Options& options = {}) {
  const auto& readers = detail::quick_readers<M, detail::Readers{.doubles = true, .folds = true}>;
  return detail::pose(detail::source_on(detail::borrow(model), readers, options), options, engine);
}

/// Throws LimitError if any attempt takes more than so much work, as the monitor counts it.
inline detail::Solution solve_within(detail::Problem problem, double work) {
  problem.budget = work;
  return detail::solve(problem);
}

inline void check_solution(const detail::Solution& solution, const Rational& truth) {
  INFO(solution.method);
  const auto& [value, lower, upper] = std::get<detail::Estimate>(solution.value);
  CHECK(solution.tight);
  CHECK(mpfr_cmp_q(lower.get(), detail::raw(truth)) <= 0);
  CHECK(mpfr_cmp_q(upper.get(), detail::raw(truth)) >= 0);
}
