#pragma once

#include "probdp/engine/problems.hpp"
#include "probdp/engine/results.hpp"

namespace probdp {
namespace detail {

template <Number T, Engine Which, class M>
Solved<StateOf<M>> solve_model(const M& model, const Options& options, Goal goal = Goal::value) {
  const auto source = source_on(borrow(model), quick_readers<M, readers_for<T, M>(Which)>, options);
  const bool weighs_actions = asks_action_values<StateOf<M>, ActionOf<M>, T>;
  return {solve_source(source, options, Which, arithmetic_of<T>(), goal, weighs_actions),
          {source->store()}};
}

template <HasAction M>
Shared<Offers<ActionOf<M>>> list_offers(const M& model, const Solved<StateOf<M>>& solved,
                                        const Options& options) {
  const Progress done = solved.solution->progress();
  const Pulse pulse = pulse_for(options, done);
  Offers<ActionOf<M>> offers;
  Offer offer(offers.actions);
  std::size_t listed = 0;
  for (const Table<Decision>& decisions : solved.solution->policy) {
    const std::vector<Node> states = decisions.states();
    if (listed == 0) offers.make_room(states);
    for (const Node node : states) {
      std::size_t& first = offers.first[node];
      if (first != 0) continue;
      Pulse::at(listed++);
      first = offers.actions.size() + 1;
      model.actions(solved.store->state(node), offer);
    }
  }
  return share<Offers<ActionOf<M>>>(std::move(offers));
}

/// How a push gets its distribution if the model's shortcut hid it.
template <Number T, class M>
std::function<Solved<StateOf<M>>()> push_without_shortcut(const M& model, Options options) {
  if constexpr (HasBounds<M> && std::copy_constructible<M>) {
    options.progress = nullptr;
    return [model, options] { return solve_model<T, Engine::push>(model, options, Goal::stops); };
  } else {
    return []() -> Solved<StateOf<M>> {
      throw Error("bounds() hid where runs end; make the model copyable, or leave bounds() out");
    };
  }
}

}  // namespace detail

/// Moves probability forward from the start. Gives the value and where the process stops.
/// Under a step limit it holds two layers of states, however many steps there are.
template <detail::NumberArgument T = double, detail::ModelClass M>
auto push(const M& model, const Options& options = {}) {
  if constexpr (!detail::check_number<T>() || !detail::check_trait<M>()) {
    return push<detail::NumberOr<T>>(detail::Placeholder{});
  } else if constexpr (detail::HasAction<M>) {
    static_assert(detail::never<M>,
                  "probdp: push cannot choose actions. Use pull, or push(with_policy(model, f))");
    return push<detail::NumberOr<T>>(detail::Placeholder{});
  } else {
    detail::Solved solved = detail::solve_model<T, detail::Engine::push>(model, options);
    auto again =
        solved.solution->cut_short ? detail::push_without_shortcut<T>(model, options) : nullptr;
    return PushResult<detail::StateOf<M>, T>(std::move(solved), std::move(again));
  }
}

/// Works backward from where the process stops. Gives the value, and that of each state reached.
/// With choices, these are under the best policy, which it gives too.
template <detail::NumberArgument T = double, detail::ModelClass M>
auto pull(const M& model, const Options& options = {}) {
  if constexpr (!detail::check_number<T>() || !detail::check_trait<M>()) {
    return pull<detail::NumberOr<T>>(detail::Placeholder{});
  } else {
    using State = detail::StateOf<M>;
    const auto solved = detail::solve_model<T, detail::Engine::pull>(model, options);
    if constexpr (detail::HasAction<M>) {
      return ChoiceResult<State, detail::ActionOf<M>, T>(
          solved, detail::list_offers(detail::fitted(model, options), solved, options));
    } else {
      return PullResult<State, T>(solved);
    }
  }
}

/// Lists every path, in exact arithmetic: a check for tiny inputs. Throws `LimitError` beyond a
/// million states in all paths together (`Options::max_states`), or 1000 along one.
template <detail::NumberArgument T = double, detail::ModelClass M>
auto paths(const M& model, const Options& options = {}) {
  if constexpr (!detail::check_number<T>() || !detail::check_trait<M>()) {
    return paths<detail::NumberOr<T>>(detail::Placeholder{});
  } else {
    return Result<T>(detail::solve_model<T, detail::Engine::paths>(model, options).solution);
  }
}

}  // namespace probdp
