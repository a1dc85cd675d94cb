// Prints replies and verifications as JSON.
#pragma once

#include <iostream>
#include <nlohmann/json.hpp>

#include "probdp/command/reply.hpp"

namespace probdp::detail {

using Json = nlohmann::ordered_json;

inline std::string json_text(const Json& json) {
  return json.dump(2, ' ', false, Json::error_handler_t::replace);
}

inline void print_json(const Json& json) { std::cout << json_text(json) << '\n'; }

inline Json with_number(Json json, const AnswerText& text) {
  if (!text.value.empty()) json["value"] = text.value;
  if (text.lower.empty()) return json;
  json["lower"] = text.lower;
  json["upper"] = text.upper;
  return json;
}

inline Json to_json(const Discrepancy& error) {
  return {{"absolute", decimal(error.absolute, 3)},
          {"relative", decimal(error.relative, 3)},
          {"ulps", decimal(error.ulps, 3)},
          {"correct_digits", error.digits}};
}

/// Its fields that do not grow with the model.
inline Json head_of(const Reply& reply, bool inexact) {
  Json json = with_number(Json::object(), reply.number);
  json["method"] = reply.method;
  if (reply.simulation) {
    json["confidence"] = reply.simulation->confidence;
    json["runs"] = reply.simulation->runs;
    return json;
  }
  json["states"] = reply.states;
  if (inexact) json["tight"] = reply.tight && reply.policy_is_proven;
  return json;
}

/// Prints a later field of an object: an array or an object, as `brackets` says, of `count` items.
/// Each is made only when its turn comes.
void print_json_items(const char* name, std::string_view brackets, std::size_t count, auto item) {
  std::cout << ",\n  " << json_text(name) << ": " << brackets[0];
  for (std::size_t i = 0; i < count && std::cout; ++i)
    std::cout << (i == 0 ? "\n    " : ",\n    ") << item(i);
  std::cout << (count == 0 ? "" : "\n  ") << brackets[1];
}

/// One object for each step, with an object for each state.
inline void print_json(const Course& course, const Settings& settings) {
  print_json_items("course", "[]", course.steps + 1, [&](std::size_t step) {
    Json chances = Json::array();
    for (std::size_t state = 0; state < course.states.size(); ++state) {
      chances.push_back(with_number({{"state", course.states[state]}},
                                    text_of(course.chance(step, state), settings)));
    }
    return replaced(json_text({{"step", step}, {"table", chances}}), "\n", "\n    ");
  });
}

inline void print_json(const std::vector<ClosedClass>& classes, const Settings& settings) {
  print_json_items("classes", "[]", classes.size(), [&](std::size_t i) {
    Json json = with_number(Json::object(), text_of(classes[i].chance, settings));
    for (const auto& [state, part] : classes[i].shares)
      json["table"].push_back(with_number({{"state", state}}, text_of(part, settings)));
    return replaced(json_text(json), "\n", "\n    ");
  });
}

inline void print_json(const Reply& reply, const Settings& settings) {
  const std::string head = json_text(head_of(reply, settings.inexact()));
  std::cout << head.substr(0, head.rfind('\n'));
  if (const auto& policy = reply.policy) {
    print_json_items("policy", "{}", policy->size, [&](std::size_t i) {
      return json_text(policy->key(i)) + ": " + json_text(policy->action(i));
    });
  }
  const auto print_lines = [](const char* name, const std::vector<std::string>& lines) {
    if (lines.empty()) return;
    print_json_items(name, "[]", lines.size(), [&](std::size_t i) { return json_text(lines[i]); });
  };
  print_lines("path", reply.path);
  print_lines("trace", reply.trace);
  if (const TableView& table = reply.table; !reply.headings[0].empty()) {
    const std::string heading = "{\n      " + json_text(reply.headings[0]) + ": ";
    print_json_items("table", "[]", table.size, [&](std::size_t i) {
      const auto [value, lower, upper] = text_of(as_shown(table.number(i)), settings);
      std::string row = heading + json_text(table.key(i));
      const auto add = [&](std::string_view name, std::string_view quoted) {
        row.append(",\n      \"").append(name).append("\": ").append(quoted);
      };
      add("value", '"' + value + '"');  // a number has nothing to escape
      if (!lower.empty()) add("lower", '"' + lower + '"');
      if (!upper.empty()) add("upper", '"' + upper + '"');
      if (const std::string action = table.action_at(i); !action.empty())
        add("action", json_text(action));
      return row + "\n    }";
    });
  }
  if (reply.course && settings.table) print_json(*reply.course, settings);
  if (!reply.classes.empty()) print_json(reply.classes, settings);
  std::cout << "\n}\n";
}

inline Json to_json(const Verification& report) {
  const auto text = [](const EngineCheck& check) {
    return estimate_text({check.value, check.lower, check.upper}, 0);
  };
  Json json = with_number(Json::object(),
                          report.checks.empty() ? AnswerText{} : text(report.checks.front()));
  if (report.checks.empty() && !report.source.empty())
    json["value"] = report.exact ? report.exact->str() : report.reference;
  if (const auto& residue = report.residue) {
    json["value"] = residue->value;
    json["residue"] = {{"prime", std::to_string(residue->prime)},
                       {"method", residue->method},
                       {"holds", residue->holds}};
  }
  if (report.exact) json["exact"] = report.exact->str();
  if (!report.source.empty()) {
    json.update({{"reference", report.reference}, {"source", report.source}});
  }
  for (const EngineCheck& check : report.checks) {
    Json entry = with_number({{"engine", check.engine}, {"method", check.method}}, text(check));
    entry.update({{"bounds_hold", check.bounds_hold}, {"error", to_json(check.error)}});
    json["checks"].push_back(entry);
  }
  if (const auto& run = report.simulation) {
    json["simulation"] =
        with_number({{"runs", run->runs}, {"confidence", run->confidence}}, simulation_text(*run));
  }
  if (const auto& all = report.every_state) {
    json["every_state"] = {{"states", all->states},
                           {"bounds_hold", all->bounds_hold},
                           {"worst", all->worst},
                           {"error", to_json(all->error)}};
  }
  if (const auto& claim = report.claim) {
    json["claim"] = {{"value", claim->claim}, {"accepted", claim->accepted}};
    if (!report.residue) json["claim"]["error"] = to_json(claim->error);
    if (!claim->remark.empty()) json["claim"]["remark"] = claim->remark;
  }
  for (const Finding& finding : report.findings) {
    json["findings"].push_back({{"message", finding.message},
                                {"state", finding.state},
                                {"path", finding.path},
                                {"fatal", finding.fatal()}});
  }
  json["ok"] = report.ok();
  return json;
}

}  // namespace probdp::detail
