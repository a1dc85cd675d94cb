// The net's random models, for tests that check more than the net does.
#pragma once

#include "net/generate.hpp"
#include "net/value_oracle.hpp"
#include "support.hpp"

/// `adjust(recipe)` fixes the features that the test needs. Chances are exact unless it says not.
template <class State, net::Form Has>
auto random_model(Random& random, auto adjust) {
  net::Recipe recipe = net::random_recipe(random, Has, net::axes_of<State>);
  recipe.floating = recipe.proven = false;
  adjust(recipe);
  const auto tables = std::make_shared<const net::Tables>(net::random_tables(random, recipe));
  return std::pair(net::ModelOf<State, Has>(tables), tables);
}

/// A small chain with ordinary numbers.
inline auto random_chain(Random& random, bool may_lose = true) {
  return random_model<int, net::Form{}>(random, [&](net::Recipe& recipe) {
    recipe.layout = net::Layout::scattered;
    recipe.size = std::min(recipe.size, 7);
    recipe.extremes = false;
    if (!may_lose) recipe.least_payoff = recipe.least_reward = 0;
  });
}
