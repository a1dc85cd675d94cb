// Writes a finite model as CSV or DRN, exactly.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "probdp/file/network.hpp"
#include "probdp/file/save.hpp"
#include "probdp/file/unfolding.hpp"
#include "probdp/io/write_file.hpp"
#include "probdp/number/build.hpp"
#include "probdp/picture/diagram.hpp"
#include "probdp/solve/spelled_out.hpp"

namespace probdp::detail {

/// Names that a reader keeps apart: one that is taken gains a mark.
class DistinctNames {
 public:
  const std::string& add(const std::string& wanted) {
    const std::string plain = canonical_name(trimmed(printable(wanted)));
    std::string name = plain;
    while (name.empty() || !taken_.insert(name).second)
      name = plain + "#" + std::to_string(names_.size() + ++clashes_);
    return names_.emplace_back(std::move(name));
  }
  const std::deque<std::string>& all() const { return names_; }

 private:
  std::deque<std::string> names_;
  boost::unordered_flat_set<std::string> taken_;
  std::size_t clashes_ = 0;
};

inline std::string csv_cell(const std::string& text) {
  const bool plain = std::ranges::all_of(
      text, [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; });
  const std::optional<Numeral> number = NumeralScanner(text).try_scan();
  if (plain || (number && !number->fraction && text.find(' ') == std::string::npos)) return text;
  // A spreadsheet would run these as a formula. The reader trims the space again.
  const bool formula = std::string_view("=+-@#").find(text[0]) != std::string_view::npos;
  return (formula ? "\" " : "\"") + replaced(text, "\"", "\"\"") + '"';
}

inline std::string joined(const std::vector<const char*>& labels) {
  std::string text;
  for (const char* label : labels) text.append(text.empty() ? "" : " ").append(label);
  return text;
}

/// The reward of a step with the payoff that it leads to. The loop of a stopped state pays nothing.
inline Rational total_of(Unfolding& model, const ListedState& state, const Transition& step) {
  return step.to == state.number ? step.reward : step.reward + model.payoff(step.to);
}

inline std::string csv_text(Unfolding& model) {
  DistinctNames names;
  const auto name = [&](std::uint32_t number) {
    while (names.all().size() <= number)
      names.add(model.name(static_cast<std::uint32_t>(names.all().size())));
    return csv_cell(names.all()[number]);
  };
  std::string text = model.has_choices() ? "from,action," : "from,";
  text += "to,probability,reward,total,from_labels\n";
  model.run([&](const ListedState& state) {
    std::string labels = joined(state.labels);
    DistinctNames actions;
    for (const ListedChoice& choice : state.choices) {
      const std::string from =
          name(state.number) + ',' +
          (model.has_choices() ? csv_cell(actions.add(choice.action)) + ',' : "");
      for (const Transition& step : choice.transitions) {
        text += from + name(step.to) + ',' + step.chance.str() + ',' + step.reward.str() + ',' +
                total_of(model, state, step).str() + ',' + std::exchange(labels, "") + '\n';
      }
    }
    return 2 * text.size() + 128 * names.all().size();
  });
  return text;
}

inline constexpr std::string_view game_warning =
    "this is a game of two players, but other tools will read the file as one player's decision "
    "process, and so find another value; only probdp follows its labels maximize and minimize";

/// DRN has rewards on actions only, so each is the mean over the action's transitions.
inline std::string drn_text(Unfolding& model) {
  std::string body;
  std::uint64_t choices = 0;
  model.run([&](const ListedState& state) {
    body += "state " + std::to_string(state.number) + " [0, 0]" +
            (state.labels.empty() ? "" : " ") + joined(state.labels) + "\n//[" +
            printable(model.name(state.number)) + "]\n";
    for (const ListedChoice& choice : state.choices) {
      Rational reward;
      Rational total;
      std::map<std::uint32_t, Rational> chances;
      for (const Transition& step : choice.transitions) {
        reward += step.chance * step.reward;
        total += step.chance * total_of(model, state, step);
        chances[step.to] += step.chance;
      }
      std::string action =
          model.has_choices() && !choice.action.empty() ? printable(choice.action) : "0";
      std::ranges::replace_if(action, [](char c) { return c == ' ' || c == '[' || c == ']'; }, '_');
      body += "\taction " + action + " [" + reward.str() + ", " + total.str() + "]\n";
      for (const auto& [to, chance] : chances)
        body += "\t\t" + std::to_string(to) + " : " + chance.str() + '\n';
      ++choices;
    }
    return 3 * body.size();
  });
  const std::string warning = model.is_game() ? "// Note: " + std::string(game_warning) + '\n' : "";
  return "// Exported by probdp\n" + warning + "@type: " + (model.has_choices() ? "MDP" : "DTMC") +
         "\n@parameters\n\n@reward_models\nreward total\n@nr_states\n" +
         std::to_string(model.size()) + "\n@nr_choices\n" + std::to_string(choices) + "\n@model\n" +
         body;
}

PROBDP_COMPILED_ONCE std::vector<std::string> save_problem(const Problem& problem,
                                                           const std::string& path) {
  const std::string ending = ending_of(path);
  if (ending == ".dot" || ending == ".gv") {
    write_file(path, draw_diagram(problem));
    return {};
  }
  if (ending != ".csv" && ending != ".drn") {
    throw Error("cannot tell the format of " + in_quotes(path) +
                "; end its name in .csv, .drn or .dot");
  }
  const Problem spelled = spelled_out(problem, Spelling::exactly);
  Unfolding model(spelled);
  write_file(path, ending == ".csv" ? csv_text(model) : drn_text(model));
  if (!model.is_game()) return {};
  return {std::string(game_warning)};
}

}  // namespace probdp::detail
