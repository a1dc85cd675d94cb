// Small random models held as tables, and their values by the plainest exact method.
#pragma once

#include <map>

#include "support.hpp"

struct Step {
  int first, last;  // a range if they differ
  Ratio chance;
  int reward;
};

/// States from `size()` on are absorbing, and so is one with no steps.
struct Chain {
  using State = int;
  std::vector<std::vector<Step>> rows;
  std::vector<Ratio> payoffs;
  std::vector<int> rewards;
  std::vector<Step> first;

  int size() const { return static_cast<int>(rows.size()); }
  const std::vector<Step>& row(State s) const { return rows[static_cast<std::size_t>(s)]; }

  void starts(auto& next) const {
    for (const Step& step : first) next.uniform(step.first, step.last, step.chance);
  }
  bool absorbing(State s) const { return s >= size() || row(s).empty(); }
  void transitions(State s, auto& next) const {
    for (const Step& step : row(s)) {
      if (step.first != step.last) {
        next.uniform(step.first, step.last, step.chance);
      } else if (&step == &row(s).front()) {
        next.otherwise(step.first, step.reward);
      } else {
        next(step.first, step.chance, step.reward);
      }
    }
  }
  Ratio payoff(State s) const { return payoffs[static_cast<std::size_t>(s) % payoffs.size()]; }
  int reward(State s) const { return rewards[static_cast<std::size_t>(s)]; }
};

struct BoxedChain : Chain {
  Box<int> space() const { return {0, size() - 1}; }
};

struct ChainShape {
  int size = 6;
  bool cycles = false;
  bool ranges = true;
  int least = -3;  // of payoffs and rewards
  int most_reward = 3;
};

inline std::vector<Step> random_row(Random& random, int from, const ChainShape& shape) {
  std::vector<Step> row;
  int total = 0;
  for (int i = random.between(1, 3); i > 0; --i) {
    const int lowest = shape.cycles ? 0 : from + (row.empty() ? 1 : 0);
    const int to = random.between(lowest, shape.size + 1);
    const int width = shape.ranges && random.one_in(3) ? random.between(1, shape.size + 8) : 0;
    const int weight = random.one_in(8) ? 1'000'000 : random.between(row.empty() ? 1 : 0, 5);
    const int reward = width == 0 && random.one_in(3) && shape.most_reward > 0
                           ? random.between(shape.least, shape.most_reward)
                           : 0;
    row.push_back({to, to + width, Ratio(weight), reward});
    total += weight;
  }
  for (Step& step : row) step.chance /= total;
  return row;
}

inline Chain random_chain(Random& random, const ChainShape& shape) {
  Chain chain;
  for (int s = 0; s < shape.size; ++s) {
    chain.rows.push_back(random.one_in(8) ? std::vector<Step>() : random_row(random, s, shape));
    chain.rewards.push_back(shape.most_reward > 0 ? random.between(shape.least, shape.most_reward)
                                                  : 0);
  }
  for (int s = 0; s < shape.size + 3; ++s) {
    chain.payoffs.emplace_back(random.between(shape.least, 5), random.between(1, 4));
  }
  chain.first = {{0, 0, Ratio{1, 3}, 0},
                 {0, shape.ranges ? random.between(0, 9) : 0, Ratio{2, 3}, 0}};
  return chain;
}

/// Calls `visit(to, chance, reward)` for each single successor.
void for_each_outcome(const std::vector<Step>& row, auto visit) {
  for (const Step& step : row) {
    for (int to = step.first; to <= step.last && step.chance != 0; ++to) {
      visit(to, Rational(step.chance) / (step.last - step.first + 1), step.reward);
    }
  }
}

/// `left` is the number of steps left; negative for none, which needs a chain with no cycle.
inline Rational naive_value(const Chain& chain, int s, int left,
                            std::map<std::pair<int, int>, Rational>& known) {
  if (chain.absorbing(s) || left == 0) return chain.payoff(s);
  if (const auto found = known.find({s, left}); found != known.end()) return found->second;
  Rational sum = chain.reward(s);
  Rational stay = 0;
  for_each_outcome(chain.row(s), [&](int to, const Rational& chance, int reward) {
    sum += chance * reward;
    if (left < 0 && to == s) {
      stay += chance;
    } else {
      sum += chance * naive_value(chain, to, left < 0 ? left : left - 1, known);
    }
  });
  return known[{s, left}] = sum / (1 - stay);
}

inline Rational naive_value(const Chain& chain, int steps) {
  std::map<std::pair<int, int>, Rational> known;
  Rational sum = 0;
  for_each_outcome(chain.first, [&](int s, const Rational& chance, int /*reward*/) {
    sum += chance * naive_value(chain, s, steps, known);
  });
  return sum;
}
