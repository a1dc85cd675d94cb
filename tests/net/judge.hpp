// Compares answers with the truth, and counts them. An error counts as a failure unless the oracle
// says that it is due.
#pragma once

#include "case.hpp"

namespace net {

struct Tally {
  std::map<std::string, std::uint64_t> answered;  // by question
  std::map<std::string, std::uint64_t> refused;   // by the words that excuse it
  std::uint64_t numbers = 0;
  std::uint64_t simulations_off = 0;
};

class Failure : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

using Words = std::vector<std::string>;

inline Wide wide(const Rational& x) { return {x, 256, MPFR_RNDN}; }

inline std::string text_of(const Worth& worth) {
  if (worth.is_finite()) return detail::decimal(wide(worth.finite), 25);
  return worth.is_undefined() ? "undefined" : std::to_string(worth.infinities.sign()) + " * inf";
}

/// What the width of a number may be, besides its share of the tolerance.
struct Leeway {
  /// The size of the terms, where they can cancel. It is costly, and seldom needed.
  std::function<Wide()> terms = [] { return Wide(); };
  double negligible = 0;
};

class Judge {
 public:
  Judge(Tally& tally, const Case& subject, Type its_type)
      : type(its_type), tally_(tally), case_(subject) {}

  Type type;
  double tolerance = 1e-9;
  /// A discount of 0 leaves cycles with no chance, in which a value of 0 gets bounds around it.
  bool discounts_all = false;

  bool is_floating() const { return type < Type::rational; }

  void require(bool holds, const std::string& what) const {
    if (!holds) fail(what);
  }

  [[noreturn]] void fail(const std::string& what) const {
    throw Failure(question_ + " in type " + std::to_string(static_cast<int>(type)) + where_ + ": " +
                  what);
  }

  /// Names the part of the answer in hand, for messages.
  void look_at(const char* part, std::int64_t which) {
    where_ = std::string(", ") + part + " " + std::to_string(which);
  }

  /// Nothing if the call throws an error that holds one of the `excuses`.
  template <class Call>
  std::optional<std::invoke_result_t<Call>> attempt(Words excuses, Call call) {
    if (case_.recipe.floating && !is_floating()) excuses.emplace_back("in floating point");
    if (case_.is_blurred()) {
      excuses.insert(excuses.end(), {"only bounds", "bounds hold 0", "otherwise(), hold 0",
                                     "too wide for a cycle", "blurred by", "only known"});
    }
    try {
      return call();
    } catch (const Error& error) {
      const auto holds = [&](const std::string& words) {
        return std::string_view(error.what()).find(words) != std::string_view::npos;
      };
      const auto excuse = std::ranges::find_if(excuses, holds);
      if (excuse == excuses.end()) fail(std::string("refused: ") + error.what());
      ++tally_.refused[*excuse];
      return std::nullopt;
    }
  }

  /// The same for a whole question, which must be refused if any `refusals` are due.
  template <class Call>
  auto ask(const std::string& question, const Words& refusals, Words excuses, Call call) {
    question_ = question;
    where_.clear();
    excuses.insert(excuses.end(), refusals.begin(), refusals.end());
    auto answer = attempt(std::move(excuses), call);
    if (answer && !refusals.empty()) fail("answered, but the error '" + refusals[0] + "' is due");
    if (answer) ++tally_.answered[question];
    return answer;
  }

  /// Exact numbers equal the truth, and bounds hold it. So does some number from `truth` to
  /// `truth + unknown`, where the oracle knows no more.
  void check_encloses(const Reading& found, const Worth& truth, const Rational& unknown = 0) const {
    ++tally_.numbers;
    const auto wrong = [&](const std::string& got) {
      fail(got + " for " + text_of(truth) + " (" + found.method + ")");
    };
    if (found.is_floating() && found.infinite == 0 && !found.tight &&
        truth.infinities.sign() != 0) {
      const Wide& end = truth.infinities.plus ? found.upper : found.lower;
      if (!end.finite() && found.lower < found.upper) return;
    }
    if (truth.is_undefined() || found.infinite != truth.infinities.sign())
      wrong("the infinity " + std::to_string(found.infinite));
    if (!truth.is_finite()) return;
    if (!found.is_floating()) {
      if (unknown == 0 && !equals(found.value, truth.finite)) wrong("another exact number");
      return;
    }
    const auto& value = std::get<Wide>(found.value);
    const bool holds = found.lower <= value && value <= found.upper &&
                       mpfr_cmp_q(found.lower.get(), detail::raw(truth.finite + unknown)) <= 0 &&
                       mpfr_cmp_q(found.upper.get(), detail::raw(truth.finite)) >= 0;
    if (!holds) {
      wrong(detail::decimal(value, 20) + " in [" + detail::decimal(found.lower, 20) + ", " +
            detail::decimal(found.upper, 20) + "]");
    }
  }

  /// Bounds that are called tight must be so.
  void check(const Reading& found, const Worth& truth, const Leeway& leeway = {}) const {
    check_encloses(found, truth);
    if (!found.is_floating() || !found.tight || !truth.is_finite()) return;
    if (discounts_all && truth.finite == 0) return;
    const Wide width = found.upper - found.lower;
    if (width <= abs(wide(truth.finite)) * tolerance || width <= leeway.terms() * tolerance) return;
    fail("bounds " + detail::decimal(width, 5) + " apart are called tight for " + text_of(truth));
  }

  /// And they must be tight, unless the number is beyond a double or its terms cancel.
  void check_tight(const Reading& found, const Worth& truth, const Leeway& leeway = {}) const {
    check(found, truth, leeway);
    if (case_.is_blurred() || (discounts_all && truth.finite == 0)) return;
    const bool may_be_loose =
        abs(wide(truth.finite)) < 1e-290 && (truth.finite != 0 || leeway.terms() > 0.0);
    require(found.tight || may_be_loose || abs(wide(truth.finite)) > 1e307,
            "not tight: " + found.method);
  }

  /// A number with no bounds is held to what docs/numbers.md promises.
  void check_bare(const Figure& found, const Worth& truth, const Leeway& leeway = {}) const {
    ++tally_.numbers;
    const auto* value = std::get_if<Wide>(&found);
    if (value == nullptr) {
      return require(truth.is_finite() && equals(found, truth.finite),
                     "another bare number than " + text_of(truth));
    }
    const Wide exact = truth.is_finite()
                           ? wide(truth.finite)
                           : truth.infinities.sign() * std::numeric_limits<double>::infinity();
    if (*value == exact) return;
    const Wide error = abs(*value - exact) - leeway.negligible - 1e-270;
    if (error.finite() &&
        (error <= abs(exact) * (16 * tolerance) || error <= leeway.terms() * (16 * tolerance)))
      return;
    fail("the bare number " + detail::decimal(*value, 20) + " for " + text_of(truth));
  }

  Tally& tally() const { return tally_; }

 private:
  static bool equals(const Figure& found, const Rational& truth) {
    const auto* residue = std::get_if<Residue>(&found);
    if (residue == nullptr) return std::get<Rational>(found) == truth;
    return denominator(truth) % residue->prime != 0 &&
           (numerator(truth) - denominator(truth) * residue->value) % residue->prime == 0;
  }

  Tally& tally_;
  const Case& case_;
  std::string question_;
  std::string where_;
};

/// No less than E[sum of |reward| + |payoff|] under any policy, from the start or from any state.
inline std::function<Wide()> size_of_terms(const ValueOracle& truth, bool from_any_state) {
  return [&truth, from_any_state, known = std::optional<Wide>()]() mutable {
    if (known) return *known;
    // A reward of the state and one of the arc may cancel within an outcome.
    static constexpr int both_rewards = 6;
    Process sizes = truth.process().changed([](Choice& choice) {
      for (Outcome& outcome : choice.outcomes)
        outcome.reward = choice.signs.both() ? both_rewards : abs(outcome.reward);
    });
    for (Rational& payoff : sizes.payoffs) payoff = abs(payoff);
    sizes = sizes.changed([](Choice& choice) { choice.signs = {.plus = choice.signs.any()}; });
    std::ranges::fill(sizes.wants, Objective::maximize);
    const ValueOracle oracle(sizes, truth.steps(), false);
    Worth most = oracle.value();
    for (int step = 0; from_any_state && step <= truth.steps().value_or(0); ++step)
      most = std::max(most, *std::ranges::max_element(oracle.values(step), std::less()));
    return *(known = most.is_finite() ? wide(most.finite)
                                      : Wide(std::numeric_limits<double>::infinity()));
  };
}

/// The leeway that terms of both signs give; none if they have one.
inline Leeway leeway_for_signs(const ValueOracle& truth, bool from_any_state) {
  Signs signs;
  for (const Rational& payoff : truth.process().payoffs) signs.add(payoff);
  for (const auto& phase : truth.process().choices) {
    for (const List<Choice>& actions : phase) {
      for (const Choice& choice : actions) signs |= choice.signs;
    }
  }
  return signs.both() ? Leeway{size_of_terms(truth, from_any_state)} : Leeway{};
}

/// The states that a run can be in after each number of steps, up to `steps`, under any actions.
inline List<List<bool>> occupied_states(const Process& process, int steps) {
  auto occupied = List<List<bool>>::of_size(steps + 1, List<bool>::of_size(process.size()));
  for (const Outcome& root : process.roots()) occupied[0][root.to] = true;
  for (int step = 0; step < steps; ++step) {
    for (int s = 0; s < process.size(); ++s) {
      if (!occupied[step][s]) continue;
      for (const Choice& choice : process.at(s, step)) {
        for (const Outcome& outcome : choice.outcomes) occupied[step + 1][outcome.to] = true;
      }
    }
  }
  return occupied;
}

/// Checks the entry of a state and its bare number, which only wide bounds may withhold. Nothing if
/// it was never solved, which is a failure if it is `due`.
inline std::optional<Reading> check_entry(Judge& judge, const TableView& view, int state, int step,
                                          const Worth& truth, const Leeway& leeway, bool due) {
  judge.look_at("state", state);
  auto entry =
      judge.attempt(due ? Words{} : Words{"never solved"}, [&] { return view.entry(state, step); });
  if (!entry) return entry;
  judge.check(*entry, truth);
  Words excuses;
  if (!entry->tight) excuses.emplace_back("only known");
  if (entry->infinite != 0) excuses.emplace_back("cannot hold");
  if (const auto bare = judge.attempt(excuses, [&] { return view.bare(state, step); }))
    judge.check_bare(*bare, truth, leeway);
  return entry;
}

/// The list of a table. Returns its states.
inline std::optional<List<bool>> check_list(Judge& judge, const TableView& view,
                                            const List<Worth>& truths, const Leeway& leeway,
                                            bool all_are_plain) {
  const auto list =
      judge.attempt(all_are_plain ? Words{} : Words{"only known", "cannot hold"}, view.list);
  if (!list) return std::nullopt;
  auto listed = List<bool>::of_size(truths.count());
  for (const auto& [state, figure] : *list) {
    judge.look_at("listed state", state);
    judge.check_bare(figure, truths[static_cast<int>(state)], leeway);
    listed[static_cast<int>(state)] = true;
  }
  return listed;
}

}  // namespace net
