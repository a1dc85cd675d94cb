// The value of every state under best play: by backward induction under a step limit, and else by
// trying every policy.
#pragma once

#include "chain_oracle.hpp"

namespace net {

class ValueOracle {
 public:
  ValueOracle(Process process, std::optional<int> steps, bool must_stop)
      : process_(std::move(process)), steps_(steps) {
    const Signs rewards = process_.reward_signs();
    if (must_stop) idle_sign_ = rewards.minus && !rewards.plus ? -1 : 1;
    steps ? step_back() : try_every_policy();
  }

  const Process& process() const { return process_; }
  std::optional<int> steps() const { return steps_; }
  const List<Worth>& values(int step = 0) const { return values_[step]; }
  Worth value() const { return worth_of(process_.starts, values_[0]); }

  /// Words from the error that the model must get, as docs/engines.md lists them; none if it has a
  /// value.
  const std::vector<std::string>& refusals() const { return refusals_; }

  /// Whether some policy can keep a run coming back to the state for ever.
  bool can_stay_at(int state) const { return !endless_part().absorbing(state); }

  /// Of taking an action once, and playing best afterwards.
  Worth action_value(int state, int step, int action) const {
    return worth_of(process_.at(state, step)[action], values_[steps_ ? step + 1 : 0],
                    process_.discount);
  }

  /// The first that loses nothing if it is taken once.
  int first_best(int state, int step) const {
    for (int action = 0; action < process_.at(state).count(); ++action) {
      const Worth worth = action_value(state, step, action);
      if (!worth.is_undefined() && worth == values_[step][state]) return action;
    }
    return 0;
  }

  /// The values of following `policy(state, step)`.
  List<Worth> values_under(auto policy) const {
    if (!steps_) return ChainOracle(process_.following(policy)).values(idle_sign_);
    return ValueOracle(process_.following(policy, std::max(*steps_, 1)), steps_, false).values();
  }

  /// The chain of the first best actions. Nothing if they do not attain the values, as when one
  /// waits for ever, or if a value is infinite, which any number of actions may share.
  std::optional<Process> best_chain() const {
    const auto policy = [&](int state, int step) {
      return steps_ == 0 ? 0 : first_best(state, step);
    };
    if (steps_) return process_.following(policy, std::max(*steps_, 1));
    const List<Worth> attained = values_under(policy);
    const List<bool> reachable = process_.following(policy).reachable();
    for (int s = 0; s < process_.size(); ++s) {
      const bool is_attained =
          values_[0][s].is_finite() && attained[s].is_finite() && attained[s] == values_[0][s];
      if (reachable[s] && !is_attained && !choosers_.empty()) return std::nullopt;
    }
    return process_.following(policy);
  }

 private:
  bool prefers(int state, const Worth& a, const Worth& b) const {
    return process_.maximizes(state) ? b < a : a < b;
  }

  void step_back() {
    List<Worth> last;
    for (const Rational& payoff : process_.payoffs) last.push_back({payoff});
    values_ = List<List<Worth>>::of_size(*steps_ + 1, last);
    for (int step = *steps_ - 1; step >= 0; --step) {
      for (int s = 0; s < process_.size(); ++s) {
        for (int action = 0; action < process_.at(s).count(); ++action) {
          const Worth worth = action_value(s, step, action);
          if (action == 0 || prefers(s, worth, values_[step][s])) values_[step][s] = worth;
        }
      }
    }
  }

  /// The best over the actions of the choosers from `next` on. An undefined value is never chosen.
  List<Worth> best_from(int next, List<int>& policy) {
    if (next == choosers_.count()) {
      List<Worth> values = values_under([&](int state, int /*step*/) { return policy[state]; });
      for (int s = 0; s < values.count(); ++s)
        may_be_undefined_[s] = may_be_undefined_[s] || values[s].is_undefined();
      return values;
    }
    const int chooser = choosers_[next];
    List<Worth> best;
    for (policy[chooser] = 0; policy[chooser] < process_.at(chooser).count(); ++policy[chooser]) {
      const List<Worth> values = best_from(next + 1, policy);
      if (best.empty()) best = values;
      for (int s = 0; s < values.count(); ++s) {
        if (best[s].is_undefined() ||
            (!values[s].is_undefined() && prefers(chooser, values[s], best[s])))
          best[s] = values[s];
      }
    }
    return best;
  }

  void try_every_policy() {
    const List<bool> reachable = process_.reachable();
    for (int s = 0; s < process_.size(); ++s) {
      if (reachable[s] && process_.at(s).count() > 1) choosers_.push_back(s);
    }
    // The maximiser commits first, and the minimiser replies.
    std::ranges::partition(choosers_, [&](int s) { return process_.maximizes(s); });
    auto policy = List<int>::of_size(process_.size());
    may_be_undefined_ = List<bool>::of_size(process_.size());
    values_ = {best_from(0, policy)};
    if (process_.discount == 1) find_refusals(reachable);
  }

  /// Drops each action that may lead to a state with no way back, until a run can keep to all
  /// that are left for ever.
  Process endless_part() const {
    Process part = process_;
    for (bool changed = true; std::exchange(changed, false);) {
      for (int s = 0; s < part.size(); ++s) {
        const auto strays = [&](const Outcome& outcome) {
          return !part.reachable_from({outcome})[s];
        };
        const auto may_stray = [&](const Choice& choice) {
          return std::ranges::any_of(choice.outcomes, strays);
        };
        const auto found = std::ranges::find_if(part.choices[0][s], may_stray);
        if (found == part.choices[0][s].end()) continue;
        part.choices[0][s].erase(found);
        changed = true;
      }
    }
    return part;
  }

  void find_refusals(const List<bool>& reachable) {
    const bool is_game = !choosers_.empty() &&
                         process_.maximizes(choosers_[0]) != process_.maximizes(choosers_.back());
    const int bad_sign = choosers_.empty() || process_.maximizes(choosers_[0]) ? -1 : 1;
    Process endless = endless_part();
    bool need_not_end = false;
    bool undefined = value().is_undefined();
    for (int s = 0; s < process_.size(); ++s) {
      if (!reachable[s]) continue;
      const Worth& worth = values_[0][s];
      undefined = undefined || worth.is_undefined() ||
                  (may_be_undefined_[s] && worth.infinities.sign() == bad_sign);
      if (endless.absorbing(s)) continue;
      need_not_end = is_game;
      endless.starts.outcomes = {{s, 1, 0}};
      endless.also_solved.clear();
      undefined = undefined || endless.reward_signs().both();
    }
    if (need_not_end) refusals_.emplace_back("need not end");
    if (undefined || need_not_end) refusals_.emplace_back("is undefined");
  }

  Process process_;
  std::optional<int> steps_;
  int idle_sign_ = 0;
  List<List<Worth>> values_;  // by step
  List<int> choosers_;
  List<bool> may_be_undefined_;
  std::vector<std::string> refusals_;
};

}  // namespace net
