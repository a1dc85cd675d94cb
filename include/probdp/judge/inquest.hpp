// After a failure: looks for a smaller one, and for a pattern in the errors. A test may be of any
// type, so the only way to a smaller one is to draw more, at smaller sizes.
#pragma once

#include <set>

#include "probdp/judge/patterns.hpp"
#include "probdp/judge/workers.hpp"

namespace probdp::detail::judge {

/// Sizes below `limit`, rising. They lie close near 1, where a rare fault may show, and near the
/// limit, so that a fault that begins at some size is closed in on as by bisection.
inline std::set<int> sizes_below(int limit) {
  std::set<int> sizes;
  for (int gap = 1; gap <= limit / 2; gap += 1 + gap / 3) sizes.insert({gap, limit - gap});
  return sizes;
}

class Inquest {
 public:
  Inquest(const Settings& settings, const Work& work, const Outcome& failure)
      : settings_(settings), work_(work), smallest_(failure), clues_(failure.clues) {}

  void run() {
    shrink();
    const bool is_of_decimals = smallest_.verdict == Verdict::wrong_answer && smallest_.error;
    if (is_of_decimals) survey();
  }

  const Outcome& smallest() const { return smallest_; }

  std::vector<std::string> hints() const {
    std::vector<std::string> all{smallest_.remark};
    if (smallest_.verdict == Verdict::wrong_answer) {
      all.push_back(precision_hint(clues_, settings_));
      // Digits that are cut off explain the whole error, however it grows.
      if (!clues_.cut_short.fits) all.push_back(growth_hint(surveyed_, settings_));
    }
    std::erase(all, "");
    return all;
  }

 private:
  static constexpr int few_tries = 2;
  static constexpr int many_tries = 40;
  static constexpr int surveyed_tests = 60;
  static constexpr double seconds_to_shrink = 10;
  static constexpr double seconds_to_survey = 5;

  void shrink() {
    // A smaller time-out takes as long to show as the first did.
    const double to_wait = smallest_.verdict == Verdict::time_out ? settings_.seconds : 0;
    Workers workers(settings_, work_, "a test failed; looking for a smaller one, try",
                    seconds_to_shrink + to_wait);
    // A slow program may use up the time, so a few tries at each size come first.
    descend(workers, few_tries);
    descend(workers, many_tries);
    if (smallest_.verdict == Verdict::time_out) return;  // a shorter input is not worth the wait
    workers.run(tries_at(smallest_.test.size, many_tries), [&](const Outcome& outcome) {
      note(outcome);
      return outcome.verdict != Verdict::time_out;
    });
  }

  /// Goes on until none of the sizes below the smallest failure gives another.
  void descend(Workers& workers, int tries) {
    std::set<int> tried;
    for (int limit = 0; limit != smallest_.test.size;) {
      limit = smallest_.test.size;
      for (const int size : sizes_below(limit)) {
        if (!tried.insert(size).second) continue;
        workers.run(tries_at(size, tries), [&](const Outcome& outcome) { return !note(outcome); });
        if (smallest_.test.size < limit) break;
      }
    }
  }

  /// The first failure ended the run, so the larger sizes are still unseen.
  void survey() {
    Workers(settings_, work_, "a test failed; looking for a pattern, try", seconds_to_survey)
        .run(growing_tests(surveyed_tests, settings_.max_size, ~settings_.seed),
             [&](const Outcome& outcome) {
               surveyed_.push_back(outcome);
               note(outcome);
               return true;
             });
  }

  std::vector<TestId> tries_at(int size, int count) const {
    const std::uint64_t series = settings_.seed ^ static_cast<std::uint64_t>(size) << 32U;
    std::vector<TestId> tests = growing_tests(count, size, series);
    for (TestId& test : tests) test.size = size;
    return tests;
  }

  /// Returns whether it is a failure.
  bool note(const Outcome& outcome) {
    if (outcome.verdict == Verdict::passed || outcome.verdict == Verdict::unjudged) return false;
    clues_ += outcome.clues;
    const auto bulk = [](const Outcome& x) {
      return std::tie(x.test.size, x.input_bytes, x.input);
    };
    if (bulk(outcome) < bulk(smallest_)) smallest_ = outcome;
    return true;
  }

  const Settings& settings_;
  const Work& work_;
  Outcome smallest_;
  Clues clues_;  // from every failure
  std::vector<Measures> surveyed_;
};

}  // namespace probdp::detail::judge
