// All that a pull hands out: its value, each entry, and the policy.
#pragma once

#include "judge.hpp"

namespace net {

class PullCheck {
 public:
  PullCheck(Judge& judge, Random& random, const Case& subject, const Options& options)
      : judge_(judge), random_(random), case_(subject), options_(options) {}

  void run() {
    const auto view = judge_.ask(
        truncates_ ? "pull, truncated" : "pull", truth_.refusals(),
        options_.max_states != 0 ? Words{"limit of"} : Words{},
        [&] { return case_.subject->table(TableQuestion::pull, judge_.type, options_); });
    if (!view) return;
    view_ = *view;
    const Leeway leeway = leeway_for_signs(truth_, case_.has_choices);
    truncates_ ? judge_.check(view_.whole, truth_.value(), leeway)
               : judge_.check_tight(view_.whole, truth_.value(), leeway);
    check_step(0);
    if (judge_.is_floating() && !options_.steps && !skips_states_) check_certainties();
    check_list(judge_, view_, truth_.values(), leeway_,
               all_are_plain_ || view_.whole.method.find("truncated") != std::string::npos);
    if (!case_.has_choices) {
      if (options_.keep_steps) check_step(random_.between(0, steps_));
      return;
    }
    for (int step = 1; options_.keep_steps && step <= steps_; ++step) check_step(step);
    check_policy();
  }

 private:
  /// What docs/engines.md says is solved.
  bool is_due(int state, int step) const {
    if (step == 0 && occupied_[0][state]) return true;
    if (skips_states_ || (judge_.type == Type::modular && case_.has_choices)) return false;
    return options_.steps ? occupied_[step][state] : reachable_[state];
  }

  void check_step(int step) {
    for (int s = 0; s < process_.size(); ++s) {
      if (case_.is_large && !random_.one_in(20)) continue;
      const auto entry =
          check_entry(judge_, view_, s, step, truth_.values(step)[s], leeway_, is_due(s, step));
      if (!entry) continue;
      all_are_plain_ = all_are_plain_ && entry->tight && entry->infinite == 0;
      if (case_.has_choices && !process_.absorbing(s) && step != options_.steps)
        check_action(s, step, *entry);
      if (view_.action_value && !process_.absorbing(s) && step != options_.steps)
        check_action_values(s, step);
    }
    all_are_plain_ = all_are_plain_ && !case_.is_large;
  }

  /// Where the value is a chance, the graph alone says which states have 0 or 1.
  void check_certainties() {
    if (options_.must_stop || case_.recipe.form.given || case_.is_blurred() || judge_.discounts_all)
      return;
    for (int s = 0; s < process_.size(); ++s) {
      if (!reachable_[s]) continue;
      if (process_.absorbing(s) && process_.payoffs[s] != 0 && process_.payoffs[s] != 1) return;
      for (const Choice& choice : process_.choices[0][s]) {
        if (choice.signs.any()) return;
      }
    }
    for (int s = 0; s < process_.size(); ++s) {
      const Rational& truth = truth_.values()[s].finite;
      if (!reachable_[s] || (truth != 0 && truth != 1)) continue;
      judge_.look_at("the certain state", s);
      const Reading entry = view_.entry(s, 0);
      judge_.require(entry.lower == entry.upper, "its bounds are not exact (" + entry.method + ")");
    }
  }

  void check_action(int state, int step, const Reading& entry) {
    Words excuses;
    if (skips_states_) excuses.emplace_back("takes no action");
    if (!entry.tight) excuses.emplace_back("only known");
    const auto action = judge_.attempt(excuses, [&] { return view_.action(state, step); });
    if (!action) return;
    judge_.look_at("the action of state", state);
    judge_.check_encloses(entry, truth_.action_value(state, step, *action));
    actions_[{state, step}] = *action;
    if (step == 0) entries_[state] = entry;
  }

  void check_action_values(int state, int step) {
    for (int action = 0; action < process_.at(state).count(); ++action) {
      const Worth worth = truth_.action_value(state, step, action);
      Words excuses;
      if (skips_states_) excuses = {"takes no action"};
      if (worth.is_undefined()) excuses.emplace_back("undefined");
      judge_.look_at("an action's value in state", state);
      const auto found =
          judge_.attempt(excuses, [&] { return view_.action_value(state, action, step); });
      if (found) judge_.check(*found, worth, leeway_);
    }
  }

  void check_policy() {
    if (const auto policy =
            judge_.attempt(all_are_plain_ ? Words{} : Words{"only known"}, view_.policy)) {
      for (const auto& [state, action] : *policy)
        judge_.require(actions_.at({state, 0}) == action, "policy() differs from action()");
    }
    if (skips_states_) return;
    const auto taken = [&](int state, int step) {
      const auto found = actions_.find({state, step});
      if (found != actions_.end()) return found->second;
      return step == truth_.steps() ? 0 : truth_.first_best(state, step);
    };
    // Without a step limit, the first best action may wait for ever, so it cannot fill a gap.
    if (options_.steps || all_are_plain_ || !judge_.is_floating()) {
      const List<Worth> attained = truth_.values_under(taken);
      for (const auto& [state, entry] : entries_) {
        judge_.look_at("the policy from state", state);
        judge_.check_encloses(entry, attained[state]);
      }
    }
    if (judge_.discounts_all) return;  // any best action may be named
    const bool settles_doubts = detail::tuning.most_listed_policy_states != 0 &&
                                std::isinf(detail::tuning.listed_policy_work);
    if (!judge_.is_floating() || (settles_doubts && !case_.is_blurred())) check_ties();
  }

  void check_ties() {
    const std::optional<Process> best = truth_.best_chain();
    if (!best) return;
    const List<List<bool>> met =
        options_.steps ? occupied_states(*best, steps_) : List<List<bool>>{best->reachable()};
    for (const auto& [place, action] : actions_) {
      const auto [state, step] = place;
      judge_.look_at("the tie in state", state);
      judge_.require(!met[step][state] || action == truth_.first_best(state, step),
                     "not the first best action");
    }
  }

  Judge& judge_;
  Random& random_;
  const Case& case_;
  const Options& options_;
  const ValueOracle& truth_ = *case_.truth;
  const Process& process_ = case_.process();
  int steps_ = truth_.steps().value_or(0);
  bool truncates_ = options_.negligible > 0;
  bool skips_states_ =
      !options_.steps && (truncates_ || (case_.recipe.form.shortcuts && judge_.is_floating()));
  Leeway leeway_ = leeway_for_signs(truth_, true);
  List<List<bool>> occupied_ = occupied_states(process_, steps_);
  List<bool> reachable_ = process_.reachable();
  TableView view_;
  bool all_are_plain_ = true;                   // every entry is tight and finite
  std::map<std::pair<int, int>, int> actions_;  // by state and step
  std::map<int, Reading> entries_;              // of the states with an action at step 0
};

}  // namespace net
