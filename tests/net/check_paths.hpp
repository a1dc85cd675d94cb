// The questions that go by paths: listing, counting and finding them, and the model check.
#pragma once

#include "judge.hpp"

namespace net {

/// With every chance taken as 1. `steps` may be the number of states, to stand for no limit.
inline Worth count_by_steps(const Process& chain, int steps, bool pays_at_limit) {
  auto counts = Numbers::of_size(chain.size());
  for (int s = 0; s < chain.size(); ++s)
    counts[s] = pays_at_limit || chain.absorbing(s) ? chain.payoffs[s] : 0;
  const auto sum = [&](const Choice& choice, const Numbers& later) {
    Rational all;
    for (const Outcome& outcome : choice.outcomes) all += later[outcome.to];
    return all;
  };
  for (int step = steps - 1; step >= 0; --step) {
    const Numbers later = counts;
    for (int s = 0; s < chain.size(); ++s) {
      if (!chain.absorbing(s)) counts[s] = sum(chain.at(s, step)[0], later);
    }
  }
  return {sum(chain.starts, counts)};
}

/// The signs of the payoffs that can follow a cycle.
inline Signs signs_after_cycles(const Process& chain) {
  const List<bool> reachable = chain.reachable();
  Signs signs;
  for (int s = 0; s < chain.size(); ++s) {
    if (!reachable[s] || chain.absorbing(s)) continue;
    const List<bool> later = chain.reachable_from(chain.at(s)[0].outcomes);
    for (int t = 0; later[s] && t < chain.size(); ++t) {
      if (later[t] && chain.absorbing(t)) signs.add(chain.payoffs[t]);
    }
  }
  return signs;
}

class PathCheck {
 public:
  PathCheck(Judge& judge, const Case& subject) : judge_(judge), case_(subject) {}

  void check_listing() {
    const bool is_short =
        options_.steps ? steps_ <= 3 : !case_.recipe.cycles && case_.recipe.size <= 5;
    if (!is_short || !truth_.refusals().empty()) return;
    Options options = options_;
    options.max_states = 20'000;
    Words excuses{"too many paths"};
    if (!options_.steps) excuses.emplace_back("cannot be listed");
    const auto found = judge_.ask("paths", {}, excuses, [&] {
      return case_.subject->value(ValueQuestion::paths, judge_.type, options);
    });
    if (found) judge_.check(*found, truth_.value());
  }

  void check_count() {
    if (case_.has_choices || judge_.is_floating()) return;
    Worth truth = count_by_steps(process_, steps_, options_.steps.has_value());
    Words excuses;
    if (!options_.steps) truth.infinities = signs_after_cycles(process_);
    const auto paid = [&](int sign) {
      const List<bool> reachable = process_.reachable();
      for (int s = 0; s < process_.size(); ++s) {
        if (reachable[s] && process_.absorbing(s) && process_.payoffs[s] * sign > 0) return true;
      }
      return false;
    };
    if (!truth.is_finite() && paid(1) && paid(-1)) excuses.emplace_back("both signs");
    const auto found = judge_.ask("count_paths", {}, excuses, [&] {
      return case_.subject->value(ValueQuestion::count, judge_.type, options_);
    });
    if (found) judge_.check(*found, truth);
  }

  void check_searches() {
    std::map<int, std::int64_t> distances;
    std::optional<int> fewest;
    for (int step = 0; step <= steps_; ++step) {
      for (int s = 0; s < process_.size(); ++s) {
        if (occupied_[step][s]) distances.emplace(s, step);
        if (occupied_[step][s] && is_goal(s, step) && !fewest) fewest = step;
      }
    }
    const auto found =
        judge_.ask("distances", {}, {}, [&] { return case_.subject->distances(options_); });
    if (!found) return;  // it hangs on a chance that may be 0
    judge_.require(found == distances, "other distances");
    for (const bool shortest : {true, false}) {
      const Path path = *judge_.ask(shortest ? "shortest_path" : "find_path", {}, {},
                                    [&] { return case_.subject->path(shortest, options_); });
      judge_.require(path || !fewest, "no path, though there is one");
      if (path) check_path(*path, fewest, shortest);
    }
  }

  void check_findings() {
    const ModelCheck found =
        *judge_.ask("check_model", {}, {}, [&] { return case_.subject->check(options_); });
    judge_.require(std::ranges::none_of(found.findings, &Finding::fatal),
                   "a sound model is called wrong");
    if (options_.steps) return;
    const bool has_dust = process_.starts.has_dust ||
                          process_.reaches_choice([](const Choice& c) { return c.has_dust; });
    const auto says_so = std::ranges::count_if(found.findings, [](const Finding& f) {
      return f.message.find("otherwise") != std::string::npos;
    });
    judge_.require((says_so == 1) == has_dust, "rounding dust is missed or made up");
  }

 private:
  bool is_goal(int state, int step) const {
    return (process_.absorbing(state) || step == options_.steps) && process_.payoffs[state] > 0;
  }

  void check_path(const List<int>& path, std::optional<int> fewest, bool shortest) const {
    judge_.require(occupied_[0][path[0]], "the path has no start");
    for (int step = 0; step + 1 < path.count(); ++step) {
      const auto goes_on = [&](const Choice& choice) {
        return std::ranges::count(choice.outcomes, path[step + 1], &Outcome::to) > 0;
      };
      judge_.require(std::ranges::any_of(process_.at(path[step], step), goes_on),
                     "the path takes a step that has no chance");
    }
    const int length = path.count() - 1;
    if (fewest) {
      return judge_.require(is_goal(path.back(), length) && (!shortest || length == fewest),
                            "the path is wrong");
    }
    judge_.require(process_.absorbing(path.back()) && process_.reward_signs().any(),
                   "a path to no goal");
    for (const List<bool>& states : occupied_) {
      for (int s = 0; s < process_.size(); ++s) {
        judge_.require(!states[s] || !process_.absorbing(s) || process_.payoffs[s] == 0,
                       "a path to no goal");
      }
    }
  }

  Judge& judge_;
  const Case& case_;
  const Options& options_ = case_.options;
  const ValueOracle& truth_ = *case_.truth;
  const Process& process_ = case_.process();
  int steps_ = truth_.steps().value_or(process_.size());
  List<List<bool>> occupied_ = occupied_states(process_, steps_);
};

}  // namespace net
