// The truth about where, when and with what total the runs of a process with no choices stop.
#pragma once

#include <map>

#include "value_oracle.hpp"

namespace net {

/// The distribution of a whole number, known from `first` to `last`.
struct Law {
  std::map<std::int64_t, Rational> chances = {};
  std::int64_t first = std::numeric_limits<std::int64_t>::min();
  std::int64_t last = std::numeric_limits<std::int64_t>::max();
  Rational below = 0;    // the chance of a value before `first`
  Rational above = 0;    // of one after `last`
  Rational never = 0;    // of never stopping
  Rational unknown = 0;  // of runs that the oracle did not follow to their end

  Rational listed(std::int64_t from, std::int64_t to) const {
    Rational sum;
    for (const auto& [value, chance] : chances) {
      if (value >= from && value <= to) sum += chance;
    }
    return sum;
  }
  Rational at_most(std::int64_t value) const { return below + listed(first, value); }
  Rational at_least(std::int64_t value) const { return listed(value, last) + above + never; }
};

class FlowOracle {
 public:
  /// Where steps or totals have no end, so many are followed, or until fractions are so long.
  static constexpr int window = 48;
  static constexpr unsigned most_bits = 400;

  FlowOracle(Process chain, std::optional<int> steps) : chain_(std::move(chain)), steps_(steps) {
    steps ? step_forward() : solve_flow();
  }

  const Process& chain() const { return chain_; }
  const Numbers& stops() const { return stops_; }
  const List<Worth>& visits() const { return visits_; }
  const Rational& unfinished() const { return unfinished_; }

  Law law_of(auto value_of_state) const {
    Law law{.never = never_};
    for (int s = 0; s < chain_.size(); ++s) {
      if (stops_[s] != 0) law.chances[value_of_state(s)] += stops_[s];
    }
    return law;
  }

  Law stopping_time() const {
    return FlowOracle(chain_.undiscounted().counting_steps(), steps_).total_reward();
  }

  /// The rewards must be whole.
  Law total_reward() const {
    if (steps_) return totals_within(*steps_);
    const Signs signs = chain_.reward_signs();
    constexpr int most_steps_with_both_signs = 10;
    return signs.both() ? totals_within(most_steps_with_both_signs)
                        : totals_by_level(signs.minus ? -1 : 1);
  }

  /// The same where a run that can collect no more has stopped.
  Law total_of_any_run() const {
    Process cut = chain_;
    for (int s = 0; s < chain_.size() && !steps_; ++s) {
      Process from = chain_;
      from.starts.outcomes = {{s, 1, 0}};
      if (!from.reward_signs().any()) cut.choices[0][s].clear();
    }
    return FlowOracle(cut, steps_).total_reward();
  }

  /// The mean must be finite.
  Rational variance() const {
    if (!steps_) return ChainOracle(chain_).variance();
    const ValueOracle means(chain_, steps_, false);
    const Rational& factor = chain_.discount;
    List<Worth> squares;
    for (const Rational& payoff : chain_.payoffs) squares.push_back({payoff * payoff});
    for (int step = *steps_ - 1; step >= 0; --step) {
      const List<Worth> later = squares;
      for (int s = 0; s < chain_.size(); ++s) {
        if (chain_.absorbing(s)) continue;
        squares[s] = {};
        for (const auto& [to, chance, reward] : chain_.at(s, step)[0].outcomes) {
          const Rational cross = 2 * factor * reward * means.values(step + 1)[to].finite;
          squares[s].finite +=
              chance * (reward * reward + cross + factor * factor * later[to].finite);
        }
      }
    }
    const Rational mean = means.value().finite;
    const Rational square = worth_of(chain_.starts, squares).finite;
    return square - mean * mean;
  }

 private:
  void step_forward() {
    stops_ = Numbers::of_size(chain_.size());
    visits_ = List<Worth>::of_size(chain_.size());
    Numbers mass = stops_;
    for (const Outcome& start : chain_.starts.outcomes) mass[start.to] += start.chance;
    for (int step = 0; step <= *steps_; ++step) {
      auto next = Numbers::of_size(chain_.size());
      for (int s = 0; s < chain_.size(); ++s) {
        if (mass[s] == 0) continue;
        visits_[s].finite += mass[s];
        if (chain_.absorbing(s) || step == *steps_) {
          stops_[s] += mass[s];
          if (!chain_.absorbing(s)) unfinished_ += mass[s];
          continue;
        }
        for (const Outcome& outcome : chain_.at(s, step)[0].outcomes)
          next[outcome.to] += mass[s] * outcome.chance;
      }
      mass = std::move(next);
    }
  }

  void solve_flow() {
    const ChainOracle oracle(chain_.undiscounted());
    const Numbers flow = oracle.flow();
    const List<bool> reachable = chain_.reachable();
    for (int s = 0; s < chain_.size(); ++s) {
      stops_.push_back(chain_.absorbing(s) ? flow[s] : 0);
      visits_.push_back({flow[s], {.plus = oracle.is_recurrent(s) && reachable[s]}});
      if (oracle.is_recurrent(s)) never_ += flow[s];
    }
  }

  /// The chance of each state and total after so many steps, or where the run stopped before.
  std::map<std::pair<int, Rational>, Rational> runs_within(int steps) const {
    std::map<std::pair<int, Rational>, Rational> runs;
    for (const Outcome& start : chain_.starts.outcomes) runs[{start.to, 0}] += start.chance;
    for (int step = 0; step < steps; ++step) {
      for (const auto& [run, chance] : std::exchange(runs, {})) {
        if (chain_.absorbing(run.first)) {
          runs[run] += chance;
          continue;
        }
        for (const Outcome& outcome : chain_.at(run.first, step)[0].outcomes) {
          runs[{outcome.to, run.second + outcome.reward}] += chance * outcome.chance;
        }
      }
    }
    return runs;
  }

  Law totals_within(int steps) const {
    Law law{.never = never_, .unknown = -never_};
    for (const auto& [run, chance] : runs_within(steps)) {
      const bool stopped = steps_ || chain_.absorbing(run.first);
      (stopped ? law.chances[numerator(run.second).convert_to<std::int64_t>()] : law.unknown) +=
          chance;
    }
    return law;
  }

  /// Rewards have one sign, so the mass at each total follows from that at the totals before it.
  Law totals_by_level(int sign) const {
    // Within a level, an outcome with a reward leads to an extra absorbing state.
    Process level = chain_.changed([&](Choice& choice) {
      for (Outcome& outcome : choice.outcomes)
        outcome.to = outcome.reward == 0 ? outcome.to : chain_.size();
    });
    level.choices[0].emplace_back();
    level.payoffs.emplace_back();
    const ChainOracle within_level(level);
    auto entering = List<Numbers>::of_size(window + 1, Numbers::of_size(level.size()));
    for (const Outcome& start : chain_.starts.outcomes) entering[0][start.to] += start.chance;
    Law law{.never = never_};
    int last = window;
    for (int total = 0; total <= last; ++total) {
      if (std::ranges::count(entering[total], 0) == level.size()) continue;
      const Numbers flow = within_level.flow(entering[total]);
      if (msb(denominator(std::ranges::max(flow))) > most_bits) last = total;
      for (int s = 0; s < chain_.size(); ++s) {
        if (flow[s] == 0) continue;
        if (chain_.absorbing(s)) {
          law.chances[std::int64_t{sign} * total] += flow[s];
          continue;
        }
        for (const Outcome& outcome : chain_.at(s)[0].outcomes) {
          const int next = total + sign * numerator(outcome.reward).convert_to<int>();
          if (next != total && next <= window)
            entering[next][outcome.to] += flow[s] * outcome.chance;
        }
      }
    }
    (sign > 0 ? law.above : law.below) = 1 - never_ - law.listed(-window, window);
    sign > 0 ? law.last = last : law.first = -last;
    return law;
  }

  Process chain_;
  std::optional<int> steps_;
  Numbers stops_;
  List<Worth> visits_;
  Rational unfinished_;
  Rational never_;
};

}  // namespace net
