// The variables that each state of a PRISM model stands for, and conditions on them.
#pragma once

#include <array>
#include <deque>
#include <functional>

#include "probdp/io/suggestion.hpp"
#include "probdp/number/error.hpp"
#include "probdp/source/table.hpp"

namespace probdp::detail {

class StateVariables {
 public:
  struct Value {
    std::int32_t number;
    bool is_truth;
  };

  std::vector<std::string> names;

  static std::optional<Value> read_value(std::string_view text) {
    if (text == "true" || text == "false") return Value{text == "true" ? 1 : 0, true};
    std::int32_t number = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (failure != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return Value{number, false};
  }

  /// They come state by state. False if it is not of the type that its variable had so far.
  bool add(Value value) {
    if (values_.size() < names.size()) are_truths_.push_back(value.is_truth);
    const bool fits = are_truths_[values_.size() % names.size()] == value.is_truth;
    values_.push_back(value.number);
    return fits;
  }

  std::size_t bytes() const { return values_.size() * sizeof(std::int32_t); }

  /// As a condition that only this state meets.
  std::string describe(Node state) const {
    std::string text;
    for (std::size_t i = 0; i < names.size(); ++i) {
      const std::int32_t x = value(state, i);
      const char* truth = x != 0 ? "true" : "false";
      text.append(i == 0 ? "" : " & ").append(names[i]).append("=");
      text += are_truths_[i] ? truth : std::to_string(x);
    }
    return text;
  }

  /// The states that meet a condition such as `queue>=2 & !lost`. Nothing if the text is not one.
  std::optional<std::vector<Node>> states_where(std::string_view text) const {
    if (names.empty()) return std::nullopt;
    std::vector<Comparison> all;
    for (std::size_t at = 0; at <= text.size();) {
      const std::size_t end = std::min(text.find('&', at), text.size());
      const std::optional<Comparison> one = read_comparison(trimmed(text.substr(at, end - at)));
      if (!one) return std::nullopt;
      all.push_back(*one);
      at = end + 1;
    }
    std::vector<Node> found;
    for (Node state = 0; state < values_.size() / names.size(); ++state) {
      const auto holds = [&](const Comparison& each) {
        return each.holds(value(state, each.variable));
      };
      if (std::ranges::all_of(all, holds)) found.push_back(state);
    }
    return found;
  }

 private:
  struct Relation {
    std::string_view sign;
    bool if_less;
    bool if_equal;
    bool if_greater;
  };

  /// Each comes before any that it begins with.
  static constexpr std::array<Relation, 7> relations{{{"==", false, true, false},
                                                      {"=", false, true, false},
                                                      {"!=", true, false, true},
                                                      {"<=", true, true, false},
                                                      {">=", false, true, true},
                                                      {"<", true, false, false},
                                                      {">", false, false, true}}};

  struct Comparison {
    std::size_t variable;
    Relation relation;
    std::int32_t with;

    bool holds(std::int32_t x) const {
      if (x == with) return relation.if_equal;
      return x < with ? relation.if_less : relation.if_greater;
    }
  };

  std::int32_t value(Node state, std::size_t variable) const {
    return values_[state * names.size() + variable];
  }

  std::optional<Comparison> read_comparison(std::string_view text) const {
    const bool is_denied = text.starts_with('!');
    if (is_denied) text.remove_prefix(1);
    const std::size_t sign = std::min(text.find_first_of("=!<>"), text.size());
    const auto name = std::ranges::find(names, trimmed(text.substr(0, sign)));
    if (name == names.end()) return std::nullopt;
    const auto variable = static_cast<std::size_t>(name - names.begin());
    if (sign == text.size() && are_truths_[variable])
      return Comparison{variable, relations[0], is_denied ? 0 : 1};
    text.remove_prefix(sign);
    for (const Relation& relation : relations) {
      if (is_denied || !text.starts_with(relation.sign)) continue;
      const std::optional<Value> with =
          read_value(lower_case(trimmed(text.substr(relation.sign.size()))));
      if (with && with->is_truth == are_truths_[variable])
        return Comparison{variable, relation, with->number};
    }
    return std::nullopt;
  }

  std::vector<bool> are_truths_;
  std::deque<std::int32_t> values_;
};

}  // namespace probdp::detail
