// A model as it is written to a file: numbered states with labels, and exact transitions.
#pragma once

#include <functional>

#include "probdp/solve/listing.hpp"

namespace probdp::detail {

struct ListedChoice {
  std::string action;
  std::vector<Transition> transitions;  // each with the whole reward of its step
};

struct ListedState {
  std::uint32_t number;
  std::vector<std::string> labels = {};
  std::vector<ListedChoice> choices = {};
};

class Listing {
 public:
  /// Returns the bytes that it holds.
  using Visitor = std::function<std::size_t(const ListedState&)>;

  Listing() = default;
  Listing(const Listing&) = delete;
  Listing& operator=(const Listing&) = delete;
  virtual ~Listing() = default;

  /// Visits the states in the order of their numbers.
  virtual void run(const Visitor& visit) = 0;

  /// The rest hold for the states that have been listed, or that those lead to.
  virtual std::uint32_t size() const = 0;
  virtual std::string name(std::uint32_t number) const = 0;
  virtual bool has_choices() const = 0;
  /// Whether both players have a choice.
  virtual bool is_game() const = 0;

  virtual std::vector<std::string> reward_names() const = 0;
  /// One for each of those names.
  virtual std::vector<Rational> rewards(const ListedState& state, const Transition& step) = 0;
};

}  // namespace probdp::detail
