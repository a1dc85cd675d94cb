// The event of --given, for a model with no labels.
#pragma once

#include <set>

#include "probdp/io/text.hpp"
#include "probdp/source/source.hpp"

namespace probdp::detail {

/// A state is named as tables show it, though spaces and brackets do not count. `goal` is any where
/// the payoff is above 0, as in an exported file. Copies share what they have met.
class NamedEvent {
 public:
  explicit NamedEvent(const std::vector<std::string>& names) {
    for (const std::string& name : names) names_.insert(plain(name));
  }

  bool operator()(const Source& source, Node state) const {
    const bool is_goal = names_.contains(goal) && pays(source.payoff(state));
    if (is_goal) met_->insert(goal);
    const auto found = names_.find(plain(source.name(state)));
    if (found != names_.end()) met_->insert(*found);
    return is_goal || found != names_.end();
  }

  /// Beside a name that is right, a misspelt one would go unnoticed.
  void note_unmet(std::vector<std::string>& notes) const {
    for (const std::string& name : names_) {
      if (!met_->contains(name))
        notes.push_back("no run stops in '" + printable(name) + "', which --given names");
    }
  }

 private:
  static constexpr const char* goal = "goal";

  static std::string plain(std::string name) {
    std::erase_if(name, [](char c) { return c == ' ' || c == '(' || c == ')' || c == '"'; });
    return name;
  }

  static bool pays(const Given& payoff) {
    const bool has_sign =
        payoff.kind() != Given::Kind::residue && payoff.kind() != Given::Kind::not_finite;
    return has_sign ? payoff.bounds().lower > 0 : !payoff.is_zero();
  }

  std::set<std::string> names_;
  std::shared_ptr<std::set<std::string>> met_ = std::make_shared<std::set<std::string>>();
};

}  // namespace probdp::detail
