#include "actions.hpp"

#include <iostream>
#include <nlohmann/json.hpp>

namespace probdp::cli {
namespace {

using namespace detail;
using Json = nlohmann::ordered_json;

void print(const Json& json) {
  std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

Request request_for(const Shape& shape, const Settings& settings) {
  const bool forward = !shape.choices && (settings.options.steps || shape.steps);
  Request request{.engine = settings.engine.value_or(forward ? Engine::push : Engine::pull),
                  .options = settings.options};
  request.question = settings.question;
  if (settings.exact) request.arithmetic.kind = Arithmetic::Kind::exact;
  if (settings.prime != 0) {
    request.arithmetic = {.kind = Arithmetic::Kind::modular, .prime = settings.prime};
  }
  return settings.digits == 0 ? request : request_digits(request, settings.digits);
}

/// The tolerance is relative to the sizes of the terms. Where they cancel, this tries again for
/// digits of the value itself; if that still cannot be told from 0, it is printed as 0.
Outcome solve_for_digits(const AnyModel& model, Request request) {
  const Wide wanted = request.tolerance.value_or(request.options.tolerance);
  Wide tolerance = wanted;
  for (int retries = 3;; --retries) {
    Outcome outcome = model.solve(request);
    auto* estimate = std::get_if<Estimate>(&outcome.solution.value);
    if (estimate == nullptr || estimate->width() <= wanted * estimate->least_size()) {
      outcome.solution.tight = true;
      return outcome;
    }
    if (retries == 0 || !outcome.solution.tight) {
      if (estimate->least_size().zero()) estimate->value = 0.0;
      return outcome;
    }
    request.tolerance = tolerance = tolerance * tolerance;
  }
}

void add_answer(Json& json, const AnswerText& text) {
  json["value"] = text.value;
  if (text.lower.empty()) return;
  json["lower"] = text.lower;
  json["upper"] = text.upper;
}

Json discrepancy_json(const Discrepancy& error) {
  return {{"absolute", decimal(error.absolute, 3)},
          {"relative", decimal(error.relative, 3)},
          {"ulps", decimal(error.ulps, 3)},
          {"correct_digits", error.digits}};
}

}  // namespace

int run(const AnyModel& model, const Settings& settings) {
  const Request request = request_for(model.shape(), settings);
  const Solution solution = solve_for_digits(model, request).solution;
  require_value(solution);
  const bool inexact = request.arithmetic.kind == Arithmetic::Kind::floating;
  const AnswerText text = answer_text(solution.value, settings.digits, inexact);
  if (!solution.tight) {
    std::cerr << "probdp: the bounds are wider than was asked; trust only the digits they share\n";
  }
  if (settings.json) {
    Json json;
    add_answer(json, text);
    if (inexact) json["tight"] = solution.tight;
    json["method"] = solution.method;
    json["states"] = solution.states;
    print(json);
    return 0;
  }
  field(std::cout, "value") << text.value << '\n';
  if (inexact) field(std::cout, "bounds") << '[' << text.lower << ", " << text.upper << "]\n";
  field(std::cout, "method") << solution.method << ", on " << solution.states
                             << (solution.states == 1 ? " state\n" : " states\n");
  return 0;
}

int verify(const AnyModel& model, const Settings& settings) {
  const Verification report = verify_any(model, settings.options, settings.question);
  if (!settings.json) {
    std::cout << report;
    return report.ok() ? 0 : 1;
  }
  const auto text = [](const EngineCheck& check) {
    return estimate_text({check.value, check.lower, check.upper}, 0);
  };
  Json json;
  add_answer(json, text(report.checks.front()));
  if (report.exact) json["exact"] = report.exact->str();
  json["reference"] = report.reference;
  json["source"] = report.source;
  for (const EngineCheck& check : report.checks) {
    Json entry{{"engine", check.engine}, {"method", check.method}};
    add_answer(entry, text(check));
    entry["bounds_hold"] = check.bounds_hold;
    entry["error"] = discrepancy_json(check.error);
    json["checks"].push_back(entry);
  }
  json["ok"] = report.ok();
  print(json);
  return report.ok() ? 0 : 1;
}

int list(const std::vector<Problem>& problems, bool json) {
  Json entries = Json::array();
  for (const Problem& problem : problems) {
    Json entry{{"name", problem.name}, {"question", problem.question}};
    std::string flags;
    for (const Parameter& parameter : problem.parameters) {
      entry["parameters"].push_back(parameter.name);
      flags += parameter.fallback.empty() ? " --" + parameter.name : " [--" + parameter.name + "]";
    }
    entries.push_back(entry);
    if (json) continue;
    field(std::cout, problem.name) << problem.question << '\n';
    field(std::cout, "") << flags.substr(flags.empty() ? 0 : 1) << '\n';
  }
  if (json) print({{"problems", entries}});
  return 0;
}

}  // namespace probdp::cli
