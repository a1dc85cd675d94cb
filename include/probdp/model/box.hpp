#pragma once

#include "probdp/model/coordinates.hpp"

namespace probdp {

/// The states from `first` to `last` inclusive, on every axis. Empty if `last` is below `first` on
/// any. State is an integer, an enum, or a Point, array, pair, tuple or plain struct of those.
template <detail::Lattice State>
struct Box {
  State first;
  State last;

  constexpr bool contains(const State& state) const {
    constexpr auto ordered = [](auto a, auto b) { return a <= b; };
    return detail::all_axes(first, state, ordered) && detail::all_axes(state, last, ordered);
  }
};

template <class State>
Box(State, State) -> Box<State>;

}  // namespace probdp
