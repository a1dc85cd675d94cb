// What the flags ask for.
#pragma once

#include "probdp/command/catalog_entry.hpp"
#include "probdp/io/write_file.hpp"

namespace probdp::detail {

/// Set among the flags by the verb of that name.
inline constexpr const char* verifying = "verify";

struct Settings {
  Problem problem;  // with the engine still to be chosen
  std::optional<Engine> engine;
  bool simulate = false;
  Sampling sampling;
  long digits = 0;
  /// The rewards, with no must_stop.
  bool total = false;
  bool is_of_file = false;
  /// What --min or --max asks of a file's choices.
  std::optional<Objective> objective;
  bool variance = false;
  std::optional<Rational> quantile;
  bool stationary = false;
  std::optional<Rational> discount;
  /// The names of the states where it is given that the run stops.
  std::vector<std::string> given;
  Inquiry inquiry;
  bool json = false;
  Twin twin = Twin::absent;
  bool table = false;
  bool trace = false;

  std::string plot;

  bool wants_table() const { return table || !plot.empty(); }

  bool inexact() const { return problem.arithmetic.kind == Arithmetic::Kind::floating; }
};

inline void read_limits(const Arguments& given, Options& options) {
  constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
  if (given.has("steps")) options.steps = given.whole<std::int64_t>("steps", 0, most / 2);
  if (given.has("threads")) options.threads = given.whole("threads", 1, 256);
  if (given.has("max-states")) {
    options.max_states = given.whole<std::uint64_t>("max-states", 1, most);
  }
  if (given.has("max-bytes")) options.max_bytes = given.whole<std::uint64_t>("max-bytes", 1, most);
  if (given.has("negligible")) options.negligible = given.chance("negligible").convert_to<double>();
  if (!given.has("value-range")) return;
  const std::vector<Arguments> ends = given.items("value-range", ':');
  if (ends.size() != 2) given.reject("value-range", "two numbers, as in 0:1");
  options.value_range = {ends[0].number("value-range"), ends[1].number("value-range")};
}

inline void read_arithmetic(const Arguments& given, Settings& settings) {
  Problem& problem = settings.problem;
  if (given.has("exact")) problem.arithmetic.kind = Arithmetic::Kind::exact;
  if (given.has("digits")) {
    settings.digits = given.whole("digits", 1L, 100'000L);
    problem = to_digits(problem, settings.digits);
  }
  if (!given.has("mod")) return;
  const auto prime =
      given.whole<std::uint64_t>("mod", 0, std::numeric_limits<std::uint64_t>::max());
  if (!is_prime(prime)) given.reject("mod", "a prime, such as 998244353 or 1000000007");
  problem.arithmetic = {.kind = Arithmetic::Kind::modular, .prime = prime};
}

inline void read_query(const Arguments& given, Settings& settings) {
  if (given.has("expect")) {
    given.one_of("expect", {"steps", "reward", "total"});
    settings.total = given.text("expect") == "total";
    settings.problem.question =
        given.text("expect") == "steps" ? Question::steps : Question::reward;
    settings.problem.options.must_stop = !settings.total;
  }
  settings.variance = given.has("variance");
  settings.stationary = given.has("stationary");
  if (given.has("quantile")) settings.quantile = given.chance("quantile");
  if (settings.quantile && *settings.quantile == 0) {
    given.reject("quantile", "above 0 and at most 1");
  }
}

/// After the query and the engine.
inline void read_outlook(const Arguments& given, Settings& settings) {
  settings.given = given.all("given");
  if (given.has("discount")) {
    settings.discount = given.number("discount");
    if (*settings.discount < 0 || *settings.discount > 1)
      given.reject("discount", "a factor from 0 to 1, such as 0.97 or 1/1.03");
  }
  for (const std::string flag : {"quantile", "stationary"}) {
    if (settings.discount && given.has(flag))
      throw Error("a discount has only a mean and a variance; leave out --" + flag);
  }
  // To verify, the flag means the states that are solved anyway.
  if (!given.has("every-state") || given.has(verifying)) return;
  settings.problem.options.every_state = true;
  for (const std::string flag : {"quantile", "stationary", "variance", "negligible"}) {
    if (given.has(flag)) throw Error("--every-state lists values; leave out --" + flag);
  }
  if (settings.simulate || settings.engine.value_or(Engine::pull) != Engine::pull)
    throw Error("only pull solves every state; leave out --engine");
  settings.engine = Engine::pull;
  settings.table = settings.table || settings.plot.empty();
}

inline void read_engine(const Arguments& given, Settings& settings) {
  constexpr std::uint64_t most = std::numeric_limits<std::uint64_t>::max();
  if (given.has("engine")) {
    const std::size_t engine = given.one_of("engine", {"push", "pull", "paths", "simulate"});
    settings.simulate = engine == 3;
    if (!settings.simulate) settings.engine = static_cast<Engine>(engine);
  }
  if (given.has("seed")) settings.sampling.seed = given.whole<std::uint64_t>("seed", 0, most);
  if (given.has("runs")) {
    settings.sampling.runs = given.whole<std::uint64_t>("runs", 1, 1'000'000'000'000);
  }
  for (const std::string flag : {"seed", "runs"}) {
    if (given.has(flag) && !settings.simulate) {
      throw Error("--" + flag + " needs --engine simulate");
    }
  }
  for (const std::string flag :
       {"exact", "digits", "mod", "table", "plot", "trace", "negligible"}) {
    if (given.has(flag) && settings.simulate) {
      throw Error("a simulation only estimates the value; leave out --" + flag);
    }
  }
  if ((settings.wants_table() || settings.trace) && settings.engine == Engine::paths)
    throw Error("--table, --plot and --trace need push or pull");
}

inline Item read_claim(const Arguments& given, Arithmetic::Kind kind) {
  const std::string& text = given.text("claim");
  if (text == "inf" || text == "-inf") return {.number = Infinity{text == "inf" ? 1 : -1}};
  const Rational claim = given.number("claim");
  if (kind == Arithmetic::Kind::floating) return {Item::Kind::decimal, claim};
  if (kind == Arithmetic::Kind::exact) return fraction_item(claim);
  if (denominator(claim) != 1) given.reject("claim", "a whole number under --mod");
  return whole_item(claim);
}

inline void read_inquiry(const Arguments& given, const Arithmetic& arithmetic, Inquiry& inquiry) {
  inquiry.every_state = given.has("every-state");
  inquiry.arithmetic = arithmetic;
  if (given.has("claim")) inquiry.claim = read_claim(given, arithmetic.kind);
  const Rational tolerance = given.has("tolerance") ? given.number("tolerance") : Rational(1e-9);
  if (tolerance < 0) given.reject("tolerance", "0 or more, such as 1e-6");
  inquiry.tolerance = Tolerance::as_judges(tolerance.convert_to<double>());
  if (given.has("relative")) inquiry.tolerance.absolute = 0;
}

inline void read_twin(const Arguments& given, Settings& settings) {
  if (given.has("count")) settings.twin = Twin::count;
  if (given.has("fewest")) settings.twin = Twin::fewest;
  if (given.has("find")) settings.twin = Twin::find;
  if (settings.twin == Twin::absent) return;
  for (const std::string flag :
       {"expect", "variance", "quantile", "stationary", "negligible", "every-state", "discount"}) {
    if (given.has(flag))
      throw Error("this question is about paths, not chances; leave out --" + flag);
  }
  if (settings.simulate || (settings.engine && settings.twin != Twin::count)) {
    throw Error("this question has a search of its own; leave out --engine");
  }
  if (settings.inexact()) settings.problem.arithmetic = {.kind = Arithmetic::Kind::exact};
  if (settings.twin == Twin::count) settings.problem.question = Question::count;
}

inline void read_output(const Arguments& given, Settings& settings) {
  settings.json = given.has("json");
  settings.table = given.has("table");
  settings.trace = given.has("trace");
  if (!given.has("plot")) return;
  settings.plot = given.text("plot");
  const std::string ending = ending_of(settings.plot);
  if (settings.plot.empty() || (!ending.empty() && ending != ".svg"))
    given.reject("plot", "a file that ends in .svg");
}

/// `twin` is what the problem asks by itself.
inline Settings read_settings(const Arguments& given, Twin twin) {
  Settings settings;
  settings.twin = twin;
  settings.problem.names_loop = true;
  read_output(given, settings);
  read_limits(given, settings.problem.options);
  read_arithmetic(given, settings);
  read_inquiry(given, settings.problem.arithmetic, settings.inquiry);
  read_query(given, settings);
  read_engine(given, settings);
  read_twin(given, settings);
  read_outlook(given, settings);
  if (settings.inexact()) require_ieee_arithmetic();
  return settings;
}

}  // namespace probdp::detail
