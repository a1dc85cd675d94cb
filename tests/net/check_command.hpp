// The command's answers, from its flags. Only it asks more than the mean of a model with choices,
// by following the best policy.
#pragma once

#include <probdp/command/answers.hpp>
#include <probdp/command/settle.hpp>

#include "check_flow.hpp"

namespace net {

class CommandCheck {
 public:
  CommandCheck(Judge& judge, Random& random, const Case& subject)
      : judge_(judge), random_(random), case_(subject) {
    if (judge.type == Type::big_float) flags_["digits"] = "25";
    if (judge.type == Type::rational) flags_["exact"] = "";
    if (judge.type == Type::modular) flags_["mod"] = random.one_of({"5", "998244353"});
    Process asked = case_.process();
    if (random.one_in(2)) {
      flags_["expect"] = random.one_of({"steps", "reward", "total"});
      must_stop_ = !expects("total");
      asked = expects("steps") ? asked.counting_steps() : asked.without_payoffs();
    }
    if (random.one_in(5)) {
      const Rational factor = random_discount(random);
      flags_["discount"] = factor.str();
      asked.discount *= factor;
    }
    truth_.emplace(std::move(asked), case_.truth->steps(), must_stop_);
  }

  void run() {
    constexpr double printing = 3e-16;  // what rounding outward to 17 digits may add
    judge_.tolerance = flags_.contains("digits") ? 1e-24 : case_.options.tolerance + printing;
    judge_.discounts_all = truth_->process().discount == 0;
    check_mean();
    const std::optional<Process> best =
        truth_->refusals().empty() ? truth_->best_chain() : std::nullopt;
    if (!best || truth_->steps().value_or(0) > 12) return;
    const FlowOracle flow(*best, truth_->steps());
    if (truth_->value().is_finite()) check_variance(flow);
    if (truth_->steps() && judge_.type == Type::real && !case_.recipe.extremes &&
        !case_.is_blurred())
      check_simulation(flow);
    if (flags_.contains("discount") || best->discount != 1) return;
    if (flags_.contains("expect") && judge_.type != Type::modular && random_.one_in(2))
      check_quantile(flow);
    if (!flags_.contains("expect") && !truth_->steps()) check_long_run(*best);
  }

 private:
  using Flags = std::map<std::string, std::string>;

  bool expects(const char* what) const {
    return flags_.contains("expect") && flags_.at("expect") == what;
  }

  /// As CLI11 would store them. That takes too long to compile here.
  static detail::GivenFlags parsed(const Flags& flags) {
    detail::GivenFlags given;
    detail::Settings& settings = given.settings;
    for (const auto& [name, text] : flags) {
      given.names.insert(name);
      if (name == "digits") settings.digits = std::stol(text);
      if (name == "mod") given.prime = std::stoull(text);
      if (name == "expect") given.expect = text;
      if (name == "engine") given.engine = text;
      if (name == "discount") settings.discount = parse_rational(text);
      if (name == "quantile") settings.quantile = parse_rational(text);
      if (name == "runs") settings.sampling.runs = std::stoull(text);
      if (name == "seed") settings.sampling.seed = std::stoull(text);
    }
    given.exact = flags.contains("exact");
    settings.table = flags.contains("table");
    settings.variance = flags.contains("variance");
    settings.stationary = flags.contains("stationary");
    return given;
  }

  /// Nothing if it is refused, or says that its policy is not proven.
  std::optional<detail::Reply> ask(const std::string& name, Flags flags, Words excuses = {}) {
    flags.insert(flags_.begin(), flags_.end());
    detail::Settings settings = detail::Settler(parsed(flags)).settings();
    Options& options = settings.problem.options;
    options.steps = case_.options.steps;
    options.tolerance = case_.options.tolerance;
    options.threads = 1;
    if (!flags.contains("expect")) options.must_stop = must_stop_;
    if (flags.contains("mod")) excuses.emplace_back("multiple of");
    if (detail::tuning.followed_policy_work == 0 || case_.is_blurred())
      excuses.emplace_back("not proven best");
    detail::AnyModel model = case_.subject->for_command();
    model.discount = settings.discount;
    auto reply = judge_.ask("command, " + name, truth_->refusals(), excuses,
                            [&] { return detail::answer(model, settings); });
    if (!reply || reply->policy_is_proven) return reply;
    judge_.require(detail::tuning.followed_policy_work == 0 || case_.is_blurred(),
                   "a small policy is not proven");
    ++judge_.tally().refused["the policy is not proven"];
    return std::nullopt;
  }

  Reading read(const detail::AnswerText& text, const detail::Reply& reply) const {
    Reading reading{.tight = reply.tight, .method = reply.method};
    if (text.value.ends_with("inf")) {
      reading.infinite = text.value == "inf" ? 1 : -1;
    } else if (judge_.type == Type::modular) {
      reading.value = Residue{std::stoull(text.value), std::stoull(flags_.at("mod"))};
    } else if (judge_.type == Type::rational) {
      reading.value = parse_rational(text.value);
    } else {
      reading.value = read_wide(text.value, MPFR_RNDD);
      reading.lower = read_wide(text.lower, MPFR_RNDD);
      reading.upper = read_wide(text.upper, MPFR_RNDU);
    }
    return reading;
  }

  static Wide read_wide(const std::string& text, mpfr_rnd_t mode) {
    Wide x(0.0, 256);
    mpfr_set_str(x.get(), text.c_str(), 10, mode);
    return x;
  }

  /// Every row, and that no state with a number is left out if the table is `complete`.
  void check_table(const detail::Reply& reply, const List<Worth>& truths, const Leeway& leeway,
                   bool complete) {
    auto listed = List<bool>::of_size(truths.count());
    for (std::size_t row = 0; row < reply.table.size; ++row) {
      const int state = std::stoi(reply.table.key(row));
      judge_.look_at("row", state);
      const auto text = answer_text(as_shown(reply.table.number(row)),
                                    flags_.contains("digits") ? 25 : 0, judge_.is_floating());
      // The reply is tight only if all of it is.
      judge_.discounts_all ? judge_.check(read(text, reply), truths[state], leeway)
                           : judge_.check_tight(read(text, reply), truths[state], leeway);
      listed[state] = true;
    }
    for (int s = 0; complete && judge_.type != Type::modular && s < truths.count(); ++s) {
      judge_.look_at("missing row", s);
      judge_.require(listed[s] || truths[s].finite == 0, "it has a number");
    }
  }

  void check_mean() {
    const bool tabled = random_.one_in(2);
    const bool pushes = !case_.has_choices && random_.one_in(2);
    Flags flags{{"engine", pushes ? "push" : "pull"}};
    if (tabled) flags["table"] = "";
    auto reply = ask("mean", flags);
    if (!reply) return;
    std::erase_if(reply->notes,
                  [](const std::string& note) { return note.starts_with("only the last step"); });
    const Leeway leeway = leeway_for_signs(*truth_, true);
    judge_.check_tight(read(reply->number, *reply), truth_->value(), leeway);
    judge_.require(reply->notes.size() == (truth_->value().is_finite() ? 0 : 1),
                   "a note is missing, or does not apply");
    if (!reply->notes.empty()) {
      const int named = std::stoi(reply->notes[0].substr(reply->notes[0].find('\'') + 1));
      judge_.require(truth_->process().reachable()[named] && truth_->can_stay_at(named),
                     "no run can stay where the note says");
    }
    if (tabled && !pushes) check_table(*reply, truth_->values(), leeway, false);
    if (tabled && pushes) {
      check_table(*reply, worths_of(FlowOracle(truth_->process(), truth_->steps()).stops()), {},
                  true);
    }
  }

  void check_variance(const FlowOracle& flow) {
    const auto reply = ask("variance", {{"variance", ""}});
    if (reply)
      judge_.check_tight(read(reply->number, *reply), {flow.variance()}, leeway_for_variance());
  }

  void check_quantile(const FlowOracle& flow) {
    if (!has_whole_rewards(flow.chain())) return;
    if (truth_->value().infinities.minus) {
      return judge_.require(!ask("quantile", {{"quantile", "1/2"}}, {"worth -inf"}),
                            "runs worth -inf are counted as high");
    }
    const Law law = expects("total") ? flow.total_of_any_run() : flow.total_reward();
    if (!is_quick_to_list(law, flow.chain(), true, truth_->steps().has_value())) return;
    const Rational level = random_level(random_, law);
    const auto reply = ask("quantile", {{"quantile", level.str()}},
                           law_excuses(flow.chain(), true, case_, case_.options));
    if (!reply) return;
    const bool is_infinite = reply->number.value == "inf";
    judge_.require(reply->notes.size() == (is_infinite ? 1 : 0),
                   "a note is missing, or does not apply");
    net::check_quantile(
        judge_, law, level,
        is_infinite ? std::nullopt : std::optional<std::int64_t>(std::stoll(reply->number.value)));
  }

  void check_long_run(const Process& best) {
    const auto reply = ask("long run", {{"stationary", ""}});
    if (!reply) return;
    const Numbers shares = ChainOracle(best).long_run();
    Rational mean;
    Rational terms;
    for (int s = 0; s < shares.count(); ++s) {
      mean += shares[s] * best.payoffs[s];
      terms += shares[s] * abs(best.payoffs[s]);
    }
    judge_.check(read(reply->number, *reply), {mean}, {[&] { return wide(terms); }});
    check_table(*reply, worths_of(shares), {}, true);
  }

  /// An interval may miss by chance, but a total that never varies must be hit.
  void check_simulation(const FlowOracle& flow) {
    const auto reply = ask("simulation", {{"engine", "simulate"},
                                          {"runs", "200"},
                                          {"seed", std::to_string(random_.between(0, 9999))}});
    if (!reply) return;
    const Simulation& run = *reply->simulation;
    const auto truth = truth_->value().finite.convert_to<double>();
    // A discount ends runs at random.
    if (flow.variance() == 0 && flow.chain().discount == 1)
      judge_.require(std::abs(run.value - truth) < 1e-9, "runs differ");
    if (truth < run.low || truth > run.high) ++judge_.tally().simulations_off;
  }

  Judge& judge_;
  Random& random_;
  const Case& case_;
  Flags flags_;
  bool must_stop_ = case_.options.must_stop;
  std::optional<ValueOracle> truth_;
};

}  // namespace net
