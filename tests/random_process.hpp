// Small random decision processes, and their values by trying every policy with dense elimination.
#pragma once

#include "random_chain.hpp"

/// Action a in state s follows row s of options[a].
struct Decisions {
  using State = int;
  using Action = std::size_t;
  std::vector<Chain> options;
  std::vector<std::size_t> counts;
  std::vector<Objective> wants;

  const Chain& base() const { return options[0]; }
  void starts(auto& next) const { base().starts(next); }
  bool absorbing(State s) const { return s >= base().size(); }
  void actions(State s, auto& offer) const {
    for (Action a = 0; a < counts[static_cast<std::size_t>(s)]; ++a) offer(a);
  }
  Objective objective(State s) const { return wants[static_cast<std::size_t>(s)]; }
  void transitions(State s, Action a, auto& next) const { options[a].transitions(s, next); }
  Ratio payoff(State s) const { return base().payoff(s); }
  int reward(State s, Action a) const { return options[a].reward(s); }

  Chain under(const std::vector<Action>& policy) const {
    Chain chain = base();
    for (std::size_t s = 0; s < policy.size(); ++s) {
      chain.rows[s] = options[policy[s]].rows[s];
      chain.rewards[s] = options[policy[s]].rewards[s];
    }
    return chain;
  }
};

/// Mostly short rows and zero rewards, which makes closed classes, free loops and ties common.
inline Chain loopy_chain(Random& random, int size, int least_reward, int most_reward) {
  Chain chain = random_chain(random, {.size = size, .cycles = true, .ranges = random.one_in(3)});
  const auto reward = [&] {
    return random.one_in(4) ? random.between(least_reward, most_reward) : 0;
  };
  for (int s = 0; s < size; ++s) {
    std::vector<Step>& row = chain.rows[static_cast<std::size_t>(s)];
    if (row.empty() || random.one_in(2)) {
      const int to = random.between(0, size);
      row = {{to, to, Ratio(1), 0}};
    }
    for (Step& step : row) step.reward = step.first == step.last && random.one_in(3) ? reward() : 0;
    chain.rewards[static_cast<std::size_t>(s)] = reward();
  }
  return chain;
}

struct Worth {
  Rational finite = 0;
  bool plus = false;
  bool minus = false;
  bool endless = false;  // some run never stops

  bool undefined() const { return plus && minus; }
  int infinite() const { return static_cast<int>(plus) - static_cast<int>(minus); }
  bool operator<(const Worth& other) const {
    if (infinite() != other.infinite()) return infinite() < other.infinite();
    return infinite() == 0 && finite < other.finite;
  }
};

using Matrix = std::vector<std::vector<Rational>>;

/// Gauss-Jordan on rows that end in their right side.
inline std::vector<Rational> solve_dense(Matrix rows) {
  const std::size_t n = rows.size();
  for (std::size_t k = 0; k < n; ++k) {
    for (std::size_t i = k; rows[k][k] == 0; ++i) std::swap(rows[k], rows.at(i));
    for (std::size_t i = 0; i < n; ++i) {
      const Rational factor = rows[i][k] / rows[k][k];
      for (std::size_t j = k; i != k && factor != 0 && j <= n; ++j) {
        rows[i][j] -= factor * rows[k][j];
      }
    }
  }
  std::vector<Rational> x;
  x.reserve(n);
  for (std::size_t i = 0; i < n; ++i) x.push_back(rows[i][n] / rows[i][i]);
  return x;
}

/// reaches[i][j]: j can follow i after any number of steps. Index n stands for absorption.
inline std::vector<std::vector<bool>> closure(const Chain& chain) {
  const auto n = static_cast<std::size_t>(chain.size());
  std::vector reaches(n + 1, std::vector<bool>(n + 1));
  for (std::size_t i = 0; i < n; ++i) {
    reaches[i][i] = true;
    for_each_outcome(chain.rows[i], [&](int to, const Rational& /*chance*/, int /*reward*/) {
      reaches[i][chain.absorbing(to) ? n : static_cast<std::size_t>(to)] = true;
    });
  }
  for (std::size_t k = 0; k < n; ++k) {
    for (auto& row : reaches) {
      for (std::size_t j = 0; j <= n; ++j) row[j] = row[j] || (row[k] && reaches[k][j]);
    }
  }
  return reaches;
}

/// Adds the signs of the rewards on the row of a state.
inline void add_reward_signs(const Chain& chain, std::size_t s, Worth& signs) {
  for_each_outcome(chain.rows[s], [&](int /*to*/, const Rational& /*chance*/, int reward) {
    signs.plus = signs.plus || reward > 0 || chain.rewards[s] > 0;
    signs.minus = signs.minus || reward < 0 || chain.rewards[s] < 0;
  });
}

/// Marks every state that leads to the closed class of state i.
inline void spread_endless(const Chain& chain, const std::vector<std::vector<bool>>& reaches,
                           std::size_t i, int endless_sign, std::vector<Worth>& worths) {
  Worth signs;
  for (std::size_t j = 0; j < worths.size(); ++j) {
    if (reaches[i][j]) add_reward_signs(chain, j, signs);
  }
  if (endless_sign != 0 && !signs.undefined()) signs = {0, endless_sign > 0, endless_sign < 0};
  for (std::size_t j = 0; j < worths.size(); ++j) {
    if (!reaches[j][i]) continue;
    worths[j] = {0, worths[j].plus || signs.plus, worths[j].minus || signs.minus, true};
  }
}

/// The worth of each state that is not absorbing. `endless_sign` is 0 without must_stop.
inline std::vector<Worth> dense_values(const Chain& chain, int endless_sign) {
  const auto n = static_cast<std::size_t>(chain.size());
  const auto reaches = closure(chain);
  std::vector<Worth> worths(n);
  Matrix rows(n, std::vector<Rational>(n + 1));
  for (std::size_t i = 0; i < n; ++i) {
    rows[i][i] = 1;
    bool recurrent = !reaches[i][n];
    for (std::size_t j = 0; j < n; ++j) recurrent = recurrent && (!reaches[i][j] || reaches[j][i]);
    if (recurrent) {
      spread_endless(chain, reaches, i, endless_sign, worths);
      continue;
    }
    rows[i][n] = chain.rewards[i];
    for_each_outcome(chain.rows[i], [&](int to, const Rational& chance, int reward) {
      rows[i][n] += chance * (reward + (chain.absorbing(to) ? Rational(chain.payoff(to)) : 0));
      if (!chain.absorbing(to)) rows[i][static_cast<std::size_t>(to)] -= chance;
    });
  }
  const std::vector<Rational> x = solve_dense(rows);
  for (std::size_t i = 0; i < n; ++i) worths[i].finite = x[i];
  return worths;
}

inline Worth dense_value(const Chain& chain, int endless_sign) {
  const std::vector<Worth> worths = dense_values(chain, endless_sign);
  Worth total;
  for_each_outcome(chain.first, [&](int s, const Rational& chance, int /*reward*/) {
    const Worth one =
        chain.absorbing(s) ? Worth{chain.payoff(s)} : worths[static_cast<std::size_t>(s)];
    total = {total.finite + chance * one.finite, total.plus || one.plus, total.minus || one.minus,
             total.endless || one.endless};
  });
  return total;
}

/// The signs of the rewards that some choice of rows can reach.
inline Worth reachable_reward_signs(const Decisions& model) {
  Worth signs;
  std::vector<bool> seen(model.counts.size());
  std::vector<std::vector<Step>> pending{model.base().first};
  while (!pending.empty()) {
    const std::vector<Step> row = std::move(pending.back());
    pending.pop_back();
    for_each_outcome(row, [&](int to, const Rational& /*chance*/, int /*reward*/) {
      const auto s = static_cast<std::size_t>(to);
      if (model.absorbing(to) || seen[s]) return;
      seen[s] = true;
      for (std::size_t a = 0; a < model.counts[s]; ++a) {
        add_reward_signs(model.options[a], s, signs);
        pending.push_back(model.options[a].rows[s]);
      }
    });
  }
  return signs;
}

/// Tries every policy: the maximiser's states outermost, so that the minimiser replies.
struct EveryPolicy {
  const Decisions& model;
  int endless_sign = 0;
  bool any_undefined = false;
  bool any_endless = false;
  std::vector<std::size_t> policy = std::vector<std::size_t>(model.counts.size());

  Worth best(std::size_t position = 0) {
    const std::size_t n = policy.size();
    if (position == 2 * n) {
      Worth worth = dense_value(model.under(policy), endless_sign);
      any_undefined = any_undefined || worth.undefined();
      any_endless = any_endless || worth.endless;
      return worth;
    }
    const std::size_t s = position % n;
    const bool maximize = model.wants[s] == Objective::maximize;
    if (maximize != (position < n)) return best(position + 1);
    std::optional<Worth> found;
    for (policy[s] = 0; policy[s] < model.counts[s]; ++policy[s]) {
      const Worth worth = best(position + 1);
      if (!found || found->undefined() ||
          (!worth.undefined() && (maximize ? *found < worth : worth < *found))) {
        found = worth;
      }
    }
    return *found;
  }
};

inline Decisions random_decisions(Random& random, std::size_t most_actions, bool game) {
  const int size = random.between(1, most_actions == 1 ? 9 : 5);
  const int signs = random.between(0, 3);
  Decisions model;
  for (std::size_t a = 0; a < most_actions; ++a) {
    model.options.push_back(loopy_chain(random, size, signs % 2 == 0 ? 0 : -3, signs < 2 ? 0 : 3));
  }
  const bool maximize = random.one_in(2);
  for (int s = 0; s < size; ++s) {
    model.counts.push_back(
        static_cast<std::size_t>(random.between(1, static_cast<int>(most_actions))));
    const bool wants_more = game ? random.one_in(2) : maximize;
    model.wants.push_back(wants_more ? Objective::maximize : Objective::minimize);
  }
  return model;
}

inline int must_stop_sign(const Decisions& model, const Options& options) {
  if (!options.must_stop) return 0;
  return reachable_reward_signs(model).infinite() < 0 ? -1 : 1;
}
