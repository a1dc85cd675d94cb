// The truth about a process with no choices and no step limit, by dense linear algebra.
#pragma once

#include "process.hpp"

namespace net {

/// A finite number, unless it has infinities. With both it is undefined.
struct Worth {
  Rational finite = 0;
  Signs infinities = {};

  bool is_finite() const { return !infinities.any(); }
  bool is_undefined() const { return infinities.both(); }
  void add(const Rational& chance, const Worth& other) {
    finite += chance * other.finite;
    infinities |= other.infinities;
  }
  bool operator<(const Worth& other) const {
    if (infinities.sign() != other.infinities.sign())
      return infinities.sign() < other.infinities.sign();
    return is_finite() && finite < other.finite;
  }
  bool operator==(const Worth& other) const { return !(*this < other) && !(other < *this); }
};

/// Of taking a choice, and then getting `values`.
inline Worth worth_of(const Choice& choice, const List<Worth>& values,
                      const Rational& discount = 1) {
  Worth sum;
  for (const Outcome& outcome : choice.outcomes) {
    sum.add(outcome.chance * discount, values[outcome.to]);
    sum.finite += outcome.chance * outcome.reward;
  }
  return sum;
}

using Numbers = List<Rational>;

/// Gauss-Jordan on rows that end in their right side.
inline Numbers solve_dense(List<Numbers> rows) {
  const int n = rows.count();
  for (int k = 0; k < n; ++k) {
    for (int i = k; rows[k][k] == 0; ++i) std::swap(rows[k], rows[i]);
    for (int i = 0; i < n; ++i) {
      if (i == k || rows[i][k] == 0) continue;
      const Rational factor = rows[i][k] / rows[k][k];
      for (int j = k; j <= n; ++j) {
        if (rows[k][j] != 0) rows[i][j] -= factor * rows[k][j];
      }
    }
  }
  Numbers x;
  for (int i = 0; i < n; ++i) x.push_back(rows[i][n] / rows[i][i]);
  return x;
}

class ChainOracle {
 public:
  explicit ChainOracle(Process chain) : chain_(std::move(chain)) {
    for (int s = 0; s < chain_.size(); ++s)
      leads_to_.push_back(chain_.reachable_from({{s, {}, {}}}));
    for (int s = 0; s < chain_.size(); ++s) {
      bool returns = !chain_.absorbing(s) && chain_.discount == 1;
      for (int t = 0; t < chain_.size() && returns; ++t)
        returns = !leads_to_[s][t] || leads_to_[t][s];
      recurrent_.push_back(returns);
      if (!returns && !chain_.absorbing(s)) transient_.push_back(s);
    }
  }

  /// Whether a run that gets there never stops, and keeps coming back. Under a discount, which
  /// leaves nothing of the far future, none counts as that; ask for flows without one.
  bool is_recurrent(int state) const { return recurrent_[state]; }
  bool leads_to(int from, int to) const { return leads_to_[from][to]; }

  /// `idle_sign` is that of the infinity for a run that goes on and collects nothing, or 0.
  List<Worth> values(int idle_sign) const {
    const Numbers finite = pull(chain_.payoffs, chain_.discount,
                                [](const Outcome& outcome) { return outcome.reward; });
    auto all = List<Worth>::of_size(chain_.size());
    for (int s = 0; s < chain_.size(); ++s) all[s].finite = finite[s];
    for (int t = 0; t < chain_.size(); ++t) {
      if (!recurrent_[t]) continue;
      Signs signs = class_signs(t);
      if (!signs.any()) signs.add(idle_sign);
      for (int s = 0; s < chain_.size(); ++s) {
        if (leads_to_[s][t]) all[s].infinities |= signs;
      }
    }
    return all;
  }

  /// Of the rewards that a recurrent state keeps coming by.
  Signs class_signs(int state) const {
    Signs signs;
    for (int t = 0; t < chain_.size(); ++t) {
      if (leads_to_[state][t]) signs |= chain_.at(t)[0].signs;
    }
    return signs;
  }

  /// The mean must be finite.
  Rational variance() const {
    const List<Worth> means = values(0);
    Numbers squares = chain_.payoffs;
    for (Rational& x : squares) x *= x;
    const Rational& factor = chain_.discount;
    squares = pull(squares, factor * factor, [&](const Outcome& o) {
      return o.reward * (o.reward + 2 * factor * means[o.to].finite);
    });
    Rational square;
    for (const Outcome& start : chain_.starts.outcomes) square += start.chance * squares[start.to];
    const Rational mean = worth_of(chain_.starts, means).finite;
    return square - mean * mean;
  }

  /// From the mass that enters each state: the visits to a transient one, and for any other the
  /// mass that comes to it from outside.
  Numbers flow(Numbers mass) const {
    List<Numbers> rows = matrix(transient_, true);
    for (int i = 0; i < rows.count(); ++i) rows[i].back() = mass[transient_[i]];
    const Numbers visits = solve_dense(rows);
    for (int i = 0; i < visits.count(); ++i) {
      for (const Outcome& outcome : outcomes(transient_[i]))
        mass[outcome.to] += visits[i] * outcome.chance;
    }
    return mass;
  }

  Numbers flow() const {
    auto mass = Numbers::of_size(chain_.size());
    for (const Outcome& start : chain_.starts.outcomes) mass[start.to] += start.chance;
    return flow(mass);
  }

  Numbers long_run() const {
    const Numbers arrived = flow();
    auto shares = Numbers::of_size(chain_.size());
    for (int s = 0; s < chain_.size(); ++s) {
      if (chain_.absorbing(s)) shares[s] = arrived[s];
      if (!recurrent_[s] || arrived[s] == 0) continue;
      const Numbers balance = balance_of_class(s);
      for (int t = 0; t < chain_.size(); ++t) shares[t] += arrived[s] * balance[t];
    }
    return shares;
  }

 private:
  const List<Outcome>& outcomes(int state) const { return chain_.at(state)[0].outcomes; }

  /// I - factor P among `states`, or its transpose, with room for a right side.
  List<Numbers> matrix(const List<int>& states, bool transposed, const Rational& factor = 1) const {
    auto places = List<int>::of_size(chain_.size(), -1);
    for (int i = 0; i < states.count(); ++i) places[states[i]] = i;
    auto rows = List<Numbers>::of_size(states.count(), Numbers::of_size(states.count() + 1));
    for (int i = 0; i < states.count(); ++i) {
      rows[i][i] += 1;
      for (const Outcome& outcome : outcomes(states[i])) {
        if (const int j = places[outcome.to]; j >= 0)
          (transposed ? rows[j][i] : rows[i][j]) -= factor * outcome.chance;
      }
    }
    return rows;
  }

  /// The expected sum of `gain(outcome)` and of `ends` where the run is absorbed, until it is that
  /// or recurrent. Each step multiplies what follows by `factor`.
  Numbers pull(Numbers ends, const Rational& factor, auto gain) const {
    for (int s = 0; s < chain_.size(); ++s) {
      if (!chain_.absorbing(s)) ends[s] = 0;
    }
    List<Numbers> rows = matrix(transient_, false, factor);
    for (int i = 0; i < rows.count(); ++i) {
      for (const Outcome& outcome : outcomes(transient_[i]))
        rows[i].back() += outcome.chance * (gain(outcome) + factor * ends[outcome.to]);
    }
    const Numbers x = solve_dense(rows);
    for (int i = 0; i < x.count(); ++i) ends[transient_[i]] = x[i];
    return ends;
  }

  /// The distribution on the class of a recurrent state that a step keeps.
  Numbers balance_of_class(int state) const {
    List<int> members;
    for (int t = 0; t < chain_.size(); ++t) {
      if (leads_to_[state][t]) members.push_back(t);
    }
    List<Numbers> rows = matrix(members, true);
    std::ranges::fill(rows.back(), 1);  // in place of one equation, the shares sum to 1
    const Numbers x = solve_dense(rows);
    auto shares = Numbers::of_size(chain_.size());
    for (int i = 0; i < x.count(); ++i) shares[members[i]] = x[i];
    return shares;
  }

  Process chain_;
  List<List<bool>> leads_to_;
  List<bool> recurrent_;
  List<int> transient_;
};

}  // namespace net
