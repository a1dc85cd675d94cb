// The questions about a process with no choices: push, visits, the long run, the variance, and
// distributions.
#pragma once

#include "judge.hpp"

namespace net {

inline List<Worth> worths_of(const Numbers& numbers) {
  List<Worth> all;
  for (const Rational& x : numbers) all.push_back({x});
  return all;
}

inline bool has_whole_rewards(const Process& process) {
  return !process.reaches_choice([](const Choice& choice) {
    return std::ranges::any_of(choice.outcomes,
                               [](const Outcome& o) { return denominator(o.reward) != 1; });
  });
}

/// A variance is called tight once it is that far below its terms.
inline Leeway leeway_for_variance() {
  return {[] { return Wide(1e-30); }};
}

/// A distribution is listed until almost nothing is left, which must not take long. A total that
/// can fall is listed by truncation, which runs that never stop would take to its limit.
inline bool is_quick_to_list(const Law& law, const Process& chain, bool is_total, bool limited) {
  if (limited) return true;
  const bool may_fall = is_total && chain.reward_signs().minus;
  // Where some chance is tiny, even a small rest may take millions of steps.
  const bool may_be_slow = chain.reaches_choice([](const Choice& choice) {
    return std::ranges::min(choice.outcomes, {}, &Outcome::chance).chance < Ratio{1, 10'000};
  });
  return law.below + law.above + law.unknown < Rational(may_be_slow ? 1e-14 : 1e-3) &&
         !(may_fall && law.never != 0);
}

/// Often a tie, which only fractions can settle, or far in a tail.
inline Rational random_level(Random& random, const Law& law) {
  if (!law.chances.empty() && random.one_in(3)) {
    const int last = static_cast<int>(law.chances.size()) - 1;
    return law.at_most(std::next(law.chances.begin(), random.between(0, last))->first);
  }
  return parse_rational(random.one_of({"0.5", "0.3", "0.9", "0.999", "1", "1e-14", "1e-30"}));
}

inline void check_quantile(const Judge& judge, const Law& law, const Rational& level,
                           std::optional<std::int64_t> found) {
  if (!found) {
    const bool has_tail = law.above + law.unknown != 0;
    return judge.require(1 - law.never < level || (1 - law.never == level && has_tail),
                         "no quantile");
  }
  const std::string what =
      "the quantile " + std::to_string(*found) + " for " + text_of(Worth{level});
  if (*found < law.first) return judge.require(law.below >= level, what + " is too low");
  const Rational before = law.below + law.listed(law.first, *found - 1);
  judge.require(before < level, what + " is too high");
  const Rational at_most = law.at_most(*found) + law.unknown + (*found > law.last ? law.above : 0);
  judge.require(at_most >= level, what + " is too low");
}

/// What may keep a distribution or its quantile from being found.
inline Words law_excuses(const Process& chain, bool is_total, const Case& subject,
                         const Options& options) {
  Words excuses;
  // The chain has lost the runs outside the event, whose rewards must be whole too.
  if (is_total && subject.recipe.form.given) excuses.emplace_back("needs whole rewards");
  if (is_total && !options.steps && chain.reward_signs().minus) excuses.emplace_back("can fall");
  if (options.negligible > 0) excuses.emplace_back("lower negligible");
  return excuses;
}

class FlowCheck {
 public:
  FlowCheck(Judge& judge, Random& random, const Case& subject, const FlowOracle& flow,
            const Options& options)
      : judge_(judge), random_(random), case_(subject), flow_(flow), options_(options) {}

  void run() {
    check_push();
    if (case_.is_large) return;
    if (random_.one_in(2)) check_law(LawQuestion::ends, "distribution_of", flow_.law_of(group_of));
    const bool is_short = truth_.steps().value_or(0) <= 12;
    if (is_short && random_.one_in(4))
      check_law(LawQuestion::time, "stopping_time", flow_.stopping_time());
    const bool has_total = flow_.chain().discount == 1;
    if (is_short && has_total && random_.one_in(4) && has_whole_rewards(flow_.chain()))
      check_law(LawQuestion::total, "total_reward", flow_.total_reward());
    if (truncates_) return;
    if (random_.one_in(2))
      check_whole_table(TableQuestion::visits, "expected_visits", flow_.visits());
    // An event at the last step makes the steps differ too.
    const bool is_timed = case_.recipe.form.timed || (case_.recipe.form.given && options_.steps);
    if (!is_timed && random_.one_in(4)) {
      check_whole_table(TableQuestion::long_run, "stationary",
                        worths_of(ChainOracle(flow_.chain().undiscounted()).long_run()));
    }
    if (is_short && random_.one_in(2)) check_variance();
  }

 private:
  /// Returns whether each entry is tight and finite.
  bool check_entries(const TableView& view, const List<Worth>& truths) {
    bool all_are_plain = !case_.is_large;
    for (int s = 0; s < truths.count(); ++s) {
      if (case_.is_large && !random_.one_in(20)) continue;
      const auto entry = check_entry(judge_, view, s, 0, truths[s], leeway_, true);
      all_are_plain = all_are_plain && entry && entry->tight && entry->infinite == 0;
    }
    const auto listed = check_list(judge_, view, truths, leeway_, all_are_plain);
    for (int s = 0; listed && s < truths.count(); ++s) {
      judge_.look_at("unlisted state", s);
      if (!(*listed)[s] && judge_.type != Type::modular)
        judge_.check_bare(judge_.is_floating() ? Figure(Wide()) : Rational(), truths[s], leeway_);
    }
    return all_are_plain;
  }

  void check_push() {
    const auto view = judge_.ask(
        truncates_ ? "push, truncated" : "push", truth_.refusals(), limit_excuses(),
        [&] { return case_.subject->table(TableQuestion::push, judge_.type, options_); });
    if (!view) return;
    const Leeway leeway = leeway_for_signs(truth_, false);
    truncates_ ? judge_.check(view->whole, truth_.value(), leeway)
               : judge_.check_tight(view->whole, truth_.value(), leeway);
    if (const auto unfinished = judge_.attempt({}, view->unfinished))
      judge_.check_bare(*unfinished, {flow_.unfinished()}, leeway_);
    check_entries(*view, worths_of(flow_.stops()));
    if (options_.keep_steps) check_course(*view, random_.between(0, *truth_.steps()));
  }

  void check_course(const TableView& view, int step) {
    const FlowOracle so_far(flow_.chain(), step);
    for (int s = 0; s < flow_.chain().size(); ++s) {
      if (case_.is_large && !random_.one_in(20)) continue;
      judge_.look_at("the course of state", s);
      judge_.check(view.course(s, step), {so_far.stops()[s]});
    }
  }

  /// Here the table is the answer, so no entry may be withheld.
  void check_whole_table(TableQuestion question, const char* name, const List<Worth>& truths) {
    const auto view = judge_.ask(
        name, {}, {}, [&] { return case_.subject->table(question, judge_.type, options_); });
    if (!view || check_entries(*view, truths) || !judge_.is_floating()) return;
    const auto overflows = [](const Worth& x) { return x.finite > Rational(1e308); };
    if (std::ranges::none_of(truths, overflows)) check_list(judge_, *view, truths, leeway_, true);
  }

  void check_variance() {
    Words refusals = truth_.refusals();
    if (!truth_.value().is_finite()) refusals.emplace_back("no variance");
    const auto found = judge_.ask("variance", refusals, {}, [&] {
      return case_.subject->value(ValueQuestion::variance, judge_.type, options_);
    });
    if (found) judge_.check_tight(*found, {flow_.variance()}, leeway_for_variance());
  }

  void check_law(LawQuestion question, const std::string& name, const Law& law) {
    const bool is_total = question == LawQuestion::total;
    if (!is_quick_to_list(law, flow_.chain(), is_total, options_.steps.has_value())) return;
    if (is_total && truncates_ && law.never != 0) return;
    const Words excuses = law_excuses(flow_.chain(), is_total, case_, options_);
    Options options = options_;
    options.max_states = 0;
    const auto view = judge_.ask(truncates_ ? name + ", truncated" : name, {}, excuses, [&] {
      return case_.subject->law(question, judge_.type, options);
    });
    if (!view) return;
    check_listed(*view, law);
    std::int64_t near = 0;
    if (!law.chances.empty())
      near = random_.one_of({law.chances.begin()->first, law.chances.rbegin()->first});
    for (const std::int64_t shift : {0, random_.between(-3, 3)})
      check_sums(*view, law, std::clamp(near + shift, law.first, law.last));
    if (!view->quantile) return;
    const Rational level = random_level(random_, law);
    const auto found = judge_.ask("quantile", {}, excuses, [&] { return view->quantile(level); });
    if (found) check_quantile(judge_, law, level, *found);
  }

  void check_listed(const DistributionView& view, const Law& law) {
    const Leeway leeway{.negligible = view.rest.dropped.to<double>(MPFR_RNDU)};
    Rational rest = 1;
    bool all_in_window = law.unknown == 0;
    for (const auto& [value, chance] : view.list) {
      judge_.look_at("listed value", value);
      rest -= law.listed(value, value);
      all_in_window = all_in_window && value >= law.first && value <= law.last;
      if (law.unknown == 0 && value >= law.first && value <= law.last)
        judge_.check_bare(chance, {law.listed(value, value)}, leeway);
    }
    if (all_in_window) judge_.check(view.rest, {rest});
  }

  void check_sums(const DistributionView& view, const Law& law, std::int64_t value) {
    judge_.look_at("value", value);
    const std::array<std::pair<Reading, Rational>, 3> sums{
        {{view.chance(value), law.listed(value, value)},
         {view.at_most(value), law.at_most(value)},
         {view.at_least(value), law.at_least(value)}}};
    for (const auto& [found, truth] : sums) {
      judge_.check_encloses(found, {truth}, law.unknown);
      // A list without end leaves out at most 1e-208 at its closest.
      const bool can_be_tight = !truncates_ && truth > Rational(1e-190);
      if (law.unknown == 0)
        can_be_tight ? judge_.check_tight(found, {truth}) : judge_.check(found, {truth});
    }
  }

  Words limit_excuses() const { return options_.max_states != 0 ? Words{"limit of"} : Words{}; }

  Judge& judge_;
  Random& random_;
  const Case& case_;
  const FlowOracle& flow_;
  const Options& options_;
  const ValueOracle& truth_ = *case_.truth;
  bool truncates_ = options_.negligible > 0;
  Leeway leeway_{.negligible = options_.negligible};
};

}  // namespace net
