// Puts together the flags that bear on each other, and refuses those that conflict.
#pragma once

#include <set>

#include "probdp/command/settings.hpp"

namespace probdp::detail {

/// What a command line holds once it is parsed.
struct GivenFlags {
  /// Of all the flags that it has, without their dashes.
  std::set<std::string> names;
  Settings settings;
  FileRequest file;

  // These mean something only together with others.
  bool exact = false;
  std::uint64_t prime = 0;
  std::string expect;
  std::string engine;
  bool every_state = false;
  std::optional<Rational> negligible;
  std::optional<Rational> tolerance;
  bool relative = false;
  bool count = false;
  bool fewest = false;
  bool find = false;
  bool min = false;
  bool max = false;
};

class Settler {
 public:
  explicit Settler(const GivenFlags& flags) : flags_(flags) {}

  /// `twin` is what the problem asks by itself.
  Settings settings(Twin twin = Twin::absent) {
    settings_.twin = twin;
    settings_.problem.names_loop = true;
    settings_.table = settings_.table || settings_.csv;
    if (flags_.negligible)
      settings_.problem.options.negligible = flags_.negligible->convert_to<double>();
    settle_arithmetic();
    settle_inquiry();
    settle_question();
    settle_engine();
    settle_twin();
    settle_every_state();
    if (settings_.inexact()) require_ieee_arithmetic();
    return settings_;
  }

  FileRequest file() const {
    FileRequest request = flags_.file;
    Query& query = request.query;
    for (std::string* name : {&query.start, &query.reward}) *name = request.respell(*name);
    for (auto* names : {&query.target, &query.avoid})
      std::ranges::transform(*names, names->begin(), request.respell);
    if (flags_.min || flags_.max)
      query.objective = flags_.min ? Objective::minimize : Objective::maximize;
    query.max_bytes = flags_.settings.problem.options.max_bytes;
    return request;
  }

 private:
  bool has(const std::string& flag) const { return flags_.names.contains(flag); }

  void forbid(std::initializer_list<const char*> flags, const std::string& reason) const {
    for (const char* flag : flags) {
      if (has(flag)) throw Error(reason + "; leave out --" + flag);
    }
  }

  void settle_arithmetic() {
    Problem& problem = settings_.problem;
    if (flags_.exact) problem.arithmetic.kind = Arithmetic::Kind::exact;
    if (settings_.digits != 0) problem = to_digits(problem, settings_.digits);
    if (flags_.prime != 0)
      problem.arithmetic = {.kind = Arithmetic::Kind::modular, .prime = flags_.prime};
  }

  Item claim() const {
    const std::string& text = settings_.claim;
    if (text == "inf" || text == "-inf") return {.number = Infinity{text == "inf" ? 1 : -1}};
    const Arguments given = Arguments::one("claim", text);
    const Rational number = given.number("claim");
    if (settings_.inexact()) return {Item::Kind::decimal, number};
    if (flags_.exact) return fraction_item(number);
    if (denominator(number) != 1) given.reject("claim", "a whole number under --mod");
    return whole_item(number);
  }

  void settle_inquiry() {
    constexpr double usual_tolerance = 1e-9;
    Inquiry& inquiry = settings_.inquiry;
    inquiry.arithmetic = settings_.problem.arithmetic;
    if (has("claim")) inquiry.claim = claim();
    settings_.has_tolerance = flags_.tolerance.has_value();
    inquiry.tolerance = Tolerance::as_judges(
        flags_.tolerance ? flags_.tolerance->convert_to<double>() : usual_tolerance);
    if (flags_.relative) inquiry.tolerance.absolute = 0;
  }

  void settle_question() {
    if (settings_.discount)
      forbid({"quantile", "stationary"}, "a discount has only a mean and a variance");
    if (flags_.expect.empty()) return;
    settings_.total = flags_.expect == "total";
    settings_.problem.question = flags_.expect == "steps" ? Question::steps : Question::reward;
    settings_.problem.options.must_stop = !settings_.total;
  }

  void settle_engine() {
    for (const Engine engine : {Engine::push, Engine::pull, Engine::paths}) {
      if (flags_.engine == engine_name(engine)) settings_.engine = engine;
    }
    settings_.simulate = flags_.engine == "simulate";
    if (settings_.simulate) {
      forbid({"exact", "digits", "mod", "table", "csv", "plot", "trace", "negligible"},
             "a simulation only estimates the value");
    } else if (has("seed") || has("runs")) {
      throw Error(std::string(has("seed") ? "--seed" : "--runs") + " needs --engine simulate");
    }
    if ((settings_.wants_table() || settings_.trace) && settings_.engine == Engine::paths)
      throw Error("--table, --plot and --trace need push or pull");
  }

  void settle_twin() {
    Twin& twin = settings_.twin;
    if (flags_.count) twin = Twin::count;
    if (flags_.fewest) twin = Twin::fewest;
    if (flags_.find) twin = Twin::find;
    if (twin == Twin::absent) return;
    forbid(
        {"expect", "variance", "quantile", "stationary", "negligible", "every-state", "discount"},
        "this question is about paths, not chances");
    if (settings_.simulate || twin != Twin::count)
      forbid({"engine"}, "this question has a search of its own");
    if (settings_.inexact()) settings_.problem.arithmetic = {.kind = Arithmetic::Kind::exact};
    if (twin == Twin::count) settings_.problem.question = Question::count;
  }

  void settle_every_state() {
    if (!flags_.every_state) return;
    forbid({"quantile", "stationary", "variance", "negligible"}, "--every-state lists values");
    if (settings_.engine != Engine::pull) forbid({"engine"}, "only pull solves every state");
    settings_.problem.options.every_state = true;
    settings_.engine = Engine::pull;
    settings_.table = settings_.table || settings_.plot.empty();
  }

  const GivenFlags& flags_;
  Settings settings_ = flags_.settings;
};

}  // namespace probdp::detail
