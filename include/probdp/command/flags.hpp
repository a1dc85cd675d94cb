// The flags of each verb. CLI11 stores most of them straight in the settings.
#pragma once

#include "probdp/command/help.hpp"
#include "probdp/command/option_types.hpp"
#include "probdp/command/settle.hpp"
#include "probdp/io/write_file.hpp"

namespace probdp::detail {

inline bool is_chance(const Rational& x) { return x >= 0 && x <= 1; }

inline CLI::Option* add_json_flag(CLI::App& app, GivenFlags& flags) {
  return app.add_flag("--json", flags.settings.json, "Print one JSON object");
}

inline void add_question_flags(CLI::App& app, GivenFlags& flags) {
  Settings& settings = flags.settings;
  begin_group(app, question_flags);
  as_whole(
      app.add_option("--steps", settings.problem.options.steps, "Stop every run after K steps"),
      "K", std::int64_t{0});
  as_one_of(
      app.add_option(
          "--expect", flags.expect,
          "The mean steps or reward until a run stops, or the total reward even if it never does"),
      "steps|reward|total", {"steps", "reward", "total"});
  add_number(app, "discount", settings.discount, "F",
             {is_chance, "a factor from 0 to 1, such as 0.97 or 1/1.03"},
             "Multiply what is earned after t steps by F^t");
  add_names(app, "given", settings.given,
            "Count only the runs that stop in this state; repeat it for several");
}

inline void add_truncation_flags(CLI::App& app, GivenFlags& flags) {
  auto* negligible = add_number(
      app, "negligible", flags.negligible, "P", {is_chance, "a chance from 0 to 1, such as 1e-12"},
      "For endless models: ignore states that together have at most the chance P");
  const auto store_range = [&flags](const std::string& text) {
    const std::string name = "value-range";
    const Arguments given = Arguments::one(name, text);
    const std::vector<Arguments> ends = given.items(name, ':');
    if (ends.size() != 2) given.reject(name, "two numbers, as in 0:1");
    flags.settings.problem.options.value_range = {ends[0].number(name), ends[1].number(name)};
  };
  app.add_option_function<std::string>("--value-range", store_range,
                                       "The least and the most that an ignored state can be worth")
      ->type_name("LOW:HIGH")
      ->needs(negligible);
}

inline void add_limit_flags(CLI::App& app, GivenFlags& flags) {
  constexpr int most_threads = 256;
  Options& options = flags.settings.problem.options;
  begin_group(app, limit_flags);
  as_whole(app.add_option("--threads", options.threads, "Use at most N threads"), "N", 1,
           most_threads);
  as_whole(app.add_option("--max-states", options.max_states, "Hold at most N states"), "N",
           std::uint64_t{1});
  as_whole(app.add_option("--max-bytes", options.max_bytes, "Use at most about N bytes of memory"),
           "N", std::uint64_t{1});
}

inline void add_twin_flags(CLI::App& app, GivenFlags& flags) {
  auto* count =
      app.add_flag("--count", flags.count,
                   "The number of paths, ignoring their chances; each counts as its payoff");
  auto* fewest = app.add_flag("--fewest", flags.fewest, "The fewest steps to an end that pays")
                     ->excludes(count);
  app.add_flag("--find", flags.find, "One path to an end that pays")->excludes(count, fewest);
}

inline CLI::Option* add_prime_flag(CLI::App& app, GivenFlags& flags, const char* meaning) {
  return read_by(app.add_option("--mod", flags.prime, meaning), "P",
                 [](const Arguments& given, const std::string& name) {
                   const auto prime = given.whole(name, std::uint64_t{0}, ~std::uint64_t{0});
                   if (!is_prime(prime))
                     given.reject(name, "a prime, such as 998244353 or 1000000007");
                   return std::to_string(prime);
                 });
}

inline void add_spread_flags(CLI::App& app, GivenFlags& flags) {
  Settings& settings = flags.settings;
  auto* variance =
      app.add_flag("--variance", settings.variance, "The variance, in place of the mean");
  auto* quantile = add_number(app, "quantile", settings.quantile, "Q",
                              {[](const Rational& x) { return x > 0 && x <= 1; },
                               "a chance above 0 and at most 1, such as 0.95 or 95%"},
                              "The total that a share Q of the runs stay within; 0.5 is the median")
                       ->excludes(variance);
  app.add_flag("--stationary", settings.stationary,
               "The share of the time spent in each state in the long run")
      ->excludes(variance, quantile, app.get_option("--steps"), app.get_option("--expect"));
}

inline void add_number_flags(CLI::App& app, GivenFlags& flags) {
  constexpr long most_digits = 100'000;
  begin_group(app, number_flags);
  auto* exact = app.add_flag("--exact", flags.exact, "An exact fraction");
  auto* digits = as_whole(app.add_option("--digits", flags.settings.digits, "N proven digits"), "N",
                          1L, most_digits)
                     ->excludes(exact);
  add_prime_flag(app, flags, "The fraction modulo the prime P, as contests ask")
      ->excludes(exact, digits, app.get_option("--quantile"));
}

inline void add_table_flags(CLI::App& app, GivenFlags& flags) {
  Settings& settings = flags.settings;
  auto* variance = app.get_option("--variance");
  begin_group(app, output_flags);
  app.add_flag("--table", settings.table,
               "Add a table of each state's value or chance; with --quantile, the distribution")
      ->excludes(variance);
  app.add_flag("--every-state", flags.every_state,
               "A table of the value from every state, even those that the start cannot reach");
  auto* csv =
      app.add_flag("--csv", settings.csv, "Print only the table, as CSV")->excludes(variance);
  read_by(app.add_option("--plot", settings.plot, "Draw the table in that file"), "FILE.svg",
          [](const Arguments& given, const std::string& name) {
            const std::string ending = ending_of(given.text(name));
            if (given.text(name).empty() || (!ending.empty() && ending != ".svg"))
              given.reject(name, "a file that ends in .svg");
            return given.text(name);
          })
      ->excludes(variance, app.get_option("--mod"));
  app.add_flag("--trace", settings.trace, "Show the working for a small input")
      ->excludes(variance, app.get_option("--quantile"), app.get_option("--stationary"), csv);
  add_json_flag(app, flags)->excludes(csv);
}

inline void add_engine_flags(CLI::App& app, GivenFlags& flags) {
  constexpr std::uint64_t most_runs = 1'000'000'000'000;
  Sampling& sampling = flags.settings.sampling;
  begin_group(app, engine_flags);
  as_one_of(app.add_option("--engine", flags.engine,
                           "push (forward), pull (backward), paths (brute force) or simulate"),
            "NAME", {"push", "pull", "paths", "simulate"})
      ->excludes(app.get_option("--variance"), app.get_option("--quantile"),
                 app.get_option("--stationary"));
  as_whole(app.add_option("--runs", sampling.runs, "How many runs to simulate"), "N",
           std::uint64_t{1}, most_runs);
  as_whole(app.add_option("--seed", sampling.seed, "The seed of the simulation"), "N",
           std::uint64_t{0});
}

inline void add_run_flags(CLI::App& app, GivenFlags& flags) {
  add_question_flags(app, flags);
  add_spread_flags(app, flags);
  add_twin_flags(app, flags);
  add_number_flags(app, flags);
  add_table_flags(app, flags);
  add_engine_flags(app, flags);
  add_limit_flags(app, flags);
  add_truncation_flags(app, flags);
}

inline void add_verify_flags(CLI::App& app, GivenFlags& flags) {
  begin_group(app, claim_flags);
  auto* claim = app.add_option("--claim", flags.settings.claim,
                               "Your answer; the exit status is 1 if it is wrong")
                    ->type_name("X");
  auto* exact =
      app.add_flag("--exact", flags.exact, "The claim is a fraction, and must be exactly right");
  auto* mod =
      add_prime_flag(app, flags, "The claim is a residue modulo the prime P")->excludes(exact);
  add_number(app, "tolerance", flags.tolerance, "T",
             {[](const Rational& x) { return x >= 0; }, "0 or more, such as 1e-6"},
             "The absolute or relative error allowed in the claim (default 1e-9)")
      ->needs(claim)
      ->excludes(exact, mod);
  app.add_flag("--relative", flags.relative, "Allow the claim a relative error only")
      ->needs(claim)
      ->excludes(exact, mod);
  app.add_flag("--every-state", flags.settings.inquiry.every_state,
               "Check the value of every state, and name the worst")
      ->excludes(mod);
  add_question_flags(app, flags);
  add_twin_flags(app, flags);
  begin_group(app, output_flags);
  add_json_flag(app, flags);
  add_limit_flags(app, flags);
  add_truncation_flags(app, flags);
}

inline void add_output_flag(CLI::App& app, GivenFlags& flags) {
  begin_group(app, output_flags);
  app.add_option("-o,--output", flags.settings.output, "A .csv, a .drn, or a .dot diagram")
      ->type_name("FILE")
      ->required();
}

inline void add_export_flags(CLI::App& app, GivenFlags& flags) {
  add_output_flag(app, flags);
  add_question_flags(app, flags);
  add_limit_flags(app, flags);
  add_truncation_flags(app, flags);
}

inline void add_file_flags(CLI::App& app, GivenFlags& flags) {
  Query& query = flags.file.query;
  app.add_option("file", flags.file.path,
                 "A table (CSV), JSON, MatrixMarket, .tra or .drn; - is standard input")
      ->type_name("FILE")
      ->required();
  begin_group(app, reading_flags);
  app.add_option("--reward", query.reward, "Which rewards to count, if the file has several kinds")
      ->type_name("NAME");
  app.add_flag("--normalize", query.normalize,
               "Divide each row by its sum, for a file of counts or of observed steps");
  auto* by_columns = app.add_flag("--by-columns", query.by_columns,
                                  "Each column holds the chances from one state");
  app.add_flag("--sequences", query.sequences,
               "Each line is one observed run, such as home > cart > paid")
      ->excludes(by_columns);
  app.add_option("--encoding", query.encoding,
                 "The file's encoding, if it is not UTF-8, UTF-16 or Windows-1252")
      ->type_name("NAME");
  begin_group(app, question_flags);
  app.add_option("--start", query.start,
                 "Where runs begin, or several states with chances, as in A=0.3,B=0.7")
      ->type_name("NAME");
  add_names(app, "target", query.target,
            "The chance of reaching this state or label; repeat it for several");
  add_names(app, "avoid", query.avoid, "A run that gets here first has missed the target");
  auto* min = app.add_flag("--min", flags.min, "Choose the actions that give the least value");
  app.add_flag("--max", flags.max, "Choose the actions that give the greatest value")
      ->excludes(min);
}

inline void add_solve_flags(CLI::App& app, GivenFlags& flags) {
  add_file_flags(app, flags);
  auto* returns = app.add_flag("--return", flags.file.query.returns,
                               "The mean steps until a run is back at its start; with --target, "
                               "the start counts only on coming back");
  add_run_flags(app, flags);
  returns->excludes(app.get_option("--stationary"));
}

inline void add_export_file_flags(CLI::App& app, GivenFlags& flags) {
  add_file_flags(app, flags);
  add_output_flag(app, flags);
  add_limit_flags(app, flags);
}

}  // namespace probdp::detail
