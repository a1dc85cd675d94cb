// Writes a finite model as CSV or DRN, exactly.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "probdp/file/network_listing.hpp"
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

inline bool is_plain_word(std::string_view text) {
  return std::ranges::all_of(text,
                             [](char c) { return is_ascii_letter(c) || is_digit(c) || c == '_'; });
}

inline std::string csv_cell(const std::string& text) {
  const std::optional<Numeral> number = NumeralScanner(text).try_scan();
  if (is_plain_word(text) || (number && !number->fraction && text.find(' ') == std::string::npos))
    return text;
  // A spreadsheet would run these as a formula. The reader trims the space again.
  const bool formula = std::string_view("=+-@#").find(text[0]) != std::string_view::npos;
  return (formula ? "\" " : "\"") + replaced(text, "\"", "\"\"") + '"';
}

/// With spaces between, and quotes around any that is not one plain word.
inline std::string joined(const std::vector<std::string>& labels) {
  std::string text;
  for (const std::string& label : labels) {
    if (!text.empty()) text += ' ';
    text += is_plain_word(label) ? label : '"' + replaced(printable(label), "\"", "\"\"") + '"';
  }
  return text;
}

inline std::string csv_text(Listing& model) {
  DistinctNames names;
  const auto name = [&](std::uint32_t number) {
    while (names.all().size() <= number)
      names.add(model.name(static_cast<std::uint32_t>(names.all().size())));
    return csv_cell(names.all()[number]);
  };
  std::string text = model.has_choices() ? "from,action,to,probability," : "from,to,probability,";
  for (const std::string& reward : model.reward_names()) text += reward + ',';
  text += "from_labels\n";
  model.run([&](const ListedState& state) {
    // Plain words need no quotes for the spaces between them.
    std::string labels = joined(state.labels);
    if (!std::ranges::all_of(state.labels, is_plain_word)) labels = csv_cell(labels);
    DistinctNames actions;
    for (const ListedChoice& choice : state.choices) {
      const std::string from =
          name(state.number) + ',' +
          (model.has_choices() ? csv_cell(actions.add(choice.action)) + ',' : "");
      for (const Transition& step : choice.transitions) {
        text += from + name(step.to) + ',' + step.chance.str() + ',';
        for (const Rational& reward : model.rewards(state, step)) text += reward.str() + ',';
        text += std::exchange(labels, "") + '\n';
      }
    }
    return 2 * text.size() + 128 * names.all().size();
  });
  return text;
}

inline constexpr std::string_view game_warning =
    "this is a game of two players, but other tools will read the file as one player's decision "
    "process, and so find another value; only probdp follows its labels maximize and minimize";

inline std::string drn_rewards(const std::vector<Rational>& rewards) {
  std::string text;
  for (const Rational& reward : rewards) text += (text.empty() ? " [" : ", ") + reward.str();
  return text.empty() ? text : text + ']';
}

/// DRN has rewards on actions only, so each is the mean over the action's transitions.
inline std::string drn_text(Listing& model) {
  const std::vector<Rational> no_rewards(model.reward_names().size());
  std::string body;
  std::uint64_t choices = 0;
  model.run([&](const ListedState& state) {
    body += "state " + std::to_string(state.number) + drn_rewards(no_rewards) +
            (state.labels.empty() ? "" : " ") + joined(state.labels) + "\n//[" +
            printable(model.name(state.number)) + "]\n";
    for (const ListedChoice& choice : state.choices) {
      std::vector<Rational> means = no_rewards;
      std::map<std::uint32_t, Rational> chances;
      for (const Transition& step : choice.transitions) {
        for (std::size_t i = 0; const Rational& reward : model.rewards(state, step))
          means[i++] += step.chance * reward;
        chances[step.to] += step.chance;
      }
      std::string action =
          model.has_choices() && !choice.action.empty() ? printable(choice.action) : "0";
      std::ranges::replace_if(action, [](char c) { return c == ' ' || c == '[' || c == ']'; }, '_');
      body += "\taction " + action + drn_rewards(means) + '\n';
      for (const auto& [to, chance] : chances)
        body += "\t\t" + std::to_string(to) + " : " + chance.str() + '\n';
      ++choices;
    }
    return 3 * body.size();
  });
  const std::string warning = model.is_game() ? "// Note: " + std::string(game_warning) + '\n' : "";
  return "// Exported by probdp\n" + warning + "@type: " + (model.has_choices() ? "MDP" : "DTMC") +
         "\n@parameters\n\n@reward_models\n" + joined(model.reward_names()) + "\n@nr_states\n" +
         std::to_string(model.size()) + "\n@nr_choices\n" + std::to_string(choices) + "\n@model\n" +
         body;
}

inline void save_listing(Listing& model, const std::string& path, std::vector<std::string>& notes) {
  write_file(path, saved_format(path) == SavedFormat::csv ? csv_text(model) : drn_text(model));
  if (model.is_game()) notes.emplace_back(game_warning);
}

PROBDP_COMPILED_ONCE SavedFormat saved_format(const std::string& path) {
  const std::string ending = ending_of(path);
  if (ending == ".csv") return SavedFormat::csv;
  if (ending == ".drn") return SavedFormat::drn;
  if (ending == ".dot" || ending == ".gv") return SavedFormat::dot;
  throw Error("cannot tell the format of " + in_quotes(path) +
              "; end its name in .csv, .drn or .dot");
}

PROBDP_COMPILED_ONCE std::vector<std::string> save_problem(const Problem& problem,
                                                           const std::string& path) {
  std::vector<std::string> notes;
  if (saved_format(path) == SavedFormat::dot) {
    write_file(path, draw_diagram(problem));
  } else {
    const Problem spelled = spelled_out(problem, Spelling::exactly);
    Unfolding model(spelled);
    save_listing(model, path, notes);
  }
  return notes;
}

PROBDP_COMPILED_ONCE std::vector<std::string> save_network(const Network& network,
                                                           const Query& query,
                                                           const std::string& path) {
  if (network.starts.size() > 1)
    throw Error("a CSV or DRN file has one start; give --start with one state");
  NetworkListing model(network, query, saved_format(path) == SavedFormat::drn);
  save_listing(model, path, model.notes);
  return model.notes;
}

}  // namespace probdp::detail
