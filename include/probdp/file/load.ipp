#pragma once

#include "probdp/file/formats.hpp"
#include "probdp/file/load.hpp"
#include "probdp/file/naming.hpp"
#include "probdp/file/rounded_rows.hpp"
#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE LoadedStates::LoadedStates(std::shared_ptr<const Network> network,
                                                const Query& query, const Placement* placement)
    : network_(std::move(network)),
      ask_(query.ask),
      objective_(query.objective),
      // A run that ends short of the target never reaches it, which must_stop needs to see.
      waits_(counts_until_target(query)),
      marks_(share<std::vector<std::uint8_t>>(
          mark_states(placement != nullptr ? *placement : *network_))),
      starts_(
          share<std::vector<Start>>(placement != nullptr ? placement->starts : network_->starts)),
      notes_(share<Notes>(write_notes())),
      rows_(share<StoredRows>(RowRounder(*network_, ask_).round([&](State s) {
        return !has(s, stops) && !has(s, is_stuck);
      }))) {}

PROBDP_COMPILED_ONCE LoadedStates::State LoadedStates::start() const {
  if (starts_->size() == 1) return starts_->front().state;
  throw Error(network_->source +
              " was loaded with several starts, so it has no start(); load it with one");
}

PROBDP_COMPILED_ONCE void LoadedStates::probdp_start_at(std::vector<Start> others) {
  starts_ = share<std::vector<Start>>(std::move(others));
}

PROBDP_COMPILED_ONCE Box<LoadedStates::State> LoadedStates::space() const {
  return {0, network_->size - 1};
}

PROBDP_COMPILED_ONCE std::string LoadedStates::name(State s) const { return network_->name(s); }

PROBDP_COMPILED_ONCE LoadedStates::State LoadedStates::state(const std::string& its_name) const {
  return state_named(*network_, its_name);
}

PROBDP_COMPILED_ONCE std::size_t LoadedStates::bytes() const {
  return network_->bytes() + marks_->size() + rows_->bytes();
}

PROBDP_COMPILED_ONCE Chance LoadedStates::step_reward(State s, std::uint32_t choice) const {
  if (idles(s) || !asks_for_rewards(ask_)) return Ratio(ask_ == Query::Ask::steps ? 1 : 0);
  const Figure a = network_->state_rewards.get(s);
  const Figure b = network_->choice_rewards.get(choice);
  const Figures& figures = network_->figures;
  if (a.zero() || b.zero()) return figures.given(a.zero() ? b : a);
  return Rational(figures.exact(a) + figures.exact(b));
}

PROBDP_COMPILED_ONCE std::uint32_t LoadedStates::only_choice(State s) const {
  return network_->states.get(s).first;
}

PROBDP_COMPILED_ONCE void LoadedStates::for_each_transition(
    std::uint32_t choice,
    const std::function<void(State, const Chance&, const Chance* reward)>& visit) const {
  const FigureSum sum = network_->sum(choice);
  const std::optional<RatioParts> small_sum = sum.parts();
  std::optional<Rational> whole;
  network_->for_each_link(choice, [&](Network::Index i, const Network::Link& link) {
    const auto go = [&](const Chance& chance) {
      const Figure written = network_->link_rewards.get(i);
      if (written.zero()) return visit(link.to, chance, nullptr);
      const Chance reward = network_->figures.given(written);
      visit(link.to, chance, &reward);
    };
    if (const std::optional<Ratio> chance = quotient(Figures::parts(link.weight), small_sum))
      return go(*chance);
    if (!whole) whole = sum.exact();
    go(Rational(network_->figures.exact(link.weight) / *whole));
  });
}

PROBDP_COMPILED_ONCE std::vector<std::uint8_t> LoadedStates::mark_states(
    const Placement& placement) const {
  std::vector<std::uint8_t> marks(network_->size);
  const auto mark = [&](const std::vector<State>& states, Mark bit) {
    for (const State s : states) marks[s] |= bit;
  };
  mark(placement.targets, is_target);
  mark(placement.avoided, is_avoided);
  if (network_->labels.contains("maximize")) mark(network_->labels.at("maximize"), maximizes);
  if (network_->labels.contains("minimize")) mark(network_->labels.at("minimize"), minimizes);
  for (State copy = network_->own_size(); copy < network_->size; ++copy) {
    const int chooser = marks[network_->own_state(copy)] & (maximizes | minimizes);
    marks[copy] |= static_cast<std::uint8_t>(chooser);
  }
  for (State s = 0; s < network_->size; ++s) {
    const bool reached = (marks[s] & is_target) != 0 && ask_ != Query::Ask::share;
    if (reached || (marks[s] & is_avoided) != 0) {
      marks[s] |= stops;
    } else if (!network_->has_way_out(s)) {
      marks[s] |= waits_ ? is_stuck : is_stuck | stops;
      if (asks_for_rewards(ask_) && has_paid_link(s)) marks[s] |= has_paid_loop;
    }
  }
  return marks;
}

PROBDP_COMPILED_ONCE bool LoadedStates::has_paid_link(State s) const {
  bool paid = false;
  network_->for_each_choice(s, [&](Network::Index choice) {
    paid = paid || !network_->state_rewards.get(s).zero() ||
           !network_->choice_rewards.get(choice).zero();
    network_->for_each_link(choice, [&](Network::Index i, const Network::Link& /*link*/) {
      paid = paid || !network_->link_rewards.get(i).zero();
    });
  });
  return paid;
}

PROBDP_COMPILED_ONCE bool LoadedStates::is_stuck_with_reward(State s) const {
  return has(s, has_paid_loop) || (has(s, is_stuck) && !network_->state_rewards.get(s).zero());
}

PROBDP_COMPILED_ONCE std::vector<LoadedStates::State> LoadedStates::stuck_with_rewards() const {
  const auto wanted = [&](State s) { return is_stuck_with_reward(s); };
  if (!asks_for_rewards(ask_) ||
      std::ranges::none_of(std::views::iota(State{0}, network_->size), wanted))
    return {};
  std::vector<State> reached;
  std::vector<bool> seen(network_->size);
  for (const Start& each : *starts_) {
    reached.push_back(each.state);
    seen[each.state] = true;
  }
  for (std::size_t i = 0; i < reached.size(); ++i) {
    if (has(reached[i], stops)) continue;
    network_->for_each_choice(reached[i], [&](Network::Index choice) {
      network_->for_each_link(choice, [&](Network::Index /*i*/, const Network::Link& link) {
        if (!seen[link.to]) reached.push_back(link.to);
        seen[link.to] = true;
      });
    });
  }
  std::erase_if(reached, std::not_fn(wanted));
  return reached;
}

PROBDP_COMPILED_ONCE LoadedStates::Notes LoadedStates::write_notes() const {
  constexpr std::size_t most_named = 5;
  std::vector<std::string> looping;
  std::vector<std::string> bare;
  for (const State s : stuck_with_rewards())
    (has(s, has_paid_loop) ? looping : bare).push_back(name(s));
  Notes notes{network_->notes, network_->notes};
  if (!bare.empty()) {
    notes.if_loops_collect.push_back(
        "a state with no transition stops the run, so its reward is not collected: " +
        listed(bare, most_named));
    notes.if_loops_stop = notes.if_loops_collect;
  }
  if (!looping.empty()) {
    notes.if_loops_stop.push_back(
        "a state that only loops stops the run, so its reward counts only under --steps or a "
        "--discount below 1: " +
        listed(looping, most_named));
  }
  return notes;
}

PROBDP_COMPILED_ONCE std::optional<Ratio> LoadedStates::quotient(std::optional<RatioParts> part,
                                                                 std::optional<RatioParts> whole) {
  if (!part || !whole) return std::nullopt;
  if (whole->num == whole->den) return Ratio(part->num, part->den);
  std::int64_t top = 0;
  if (whole->den % part->den != 0 ||
      __builtin_mul_overflow(part->num, whole->den / part->den, &top))
    return std::nullopt;
  return Ratio(top, whole->num);
}

}  // namespace probdp::detail

namespace probdp {

PROBDP_COMPILED_ONCE LoadedChain::LoadedChain(std::shared_ptr<const detail::Network> file,
                                              const Query& query,
                                              const detail::Placement* placement)
    : LoadedStates(std::move(file), query, placement) {
  if (network().has_choices)
    throw Error(network().source + " has choices; use load_decision_process");
}

PROBDP_COMPILED_ONCE LoadedDecisionProcess::LoadedDecisionProcess(
    std::shared_ptr<const detail::Network> file, const Query& query,
    const detail::Placement* placement)
    : LoadedStates(std::move(file), query, placement) {
  if (!network().has_choices || query.objective || network().labels.contains("maximize") ||
      network().labels.contains("minimize"))
    return;
  throw Error(network().source + " is a decision process; give " +
              detail::worded("--min or --max (Query::objective)", "--min or --max"));
}

PROBDP_COMPILED_ONCE std::vector<LoadedDecisionProcess::Action> LoadedDecisionProcess::offered(
    State s) const {
  if (idles(s)) return {{"stay", 0}};
  std::vector<std::pair<detail::Node, std::uint32_t>> all;  // the name, and the choice
  network().for_each_choice(
      s, [&](std::uint32_t choice) { all.emplace_back(network().choices[choice].action, choice); });
  auto sorted = all;
  std::ranges::sort(sorted);
  std::vector<Action> named;
  named.reserve(all.size());
  for (const auto& [number, choice] : all) {
    std::string text = network().actions.state(number);
    const bool repeated =
        std::ranges::equal_range(sorted, number, {}, &decltype(all)::value_type::first).size() > 1;
    if (text.empty() || repeated) text += (text.empty() ? "" : "#") + std::to_string(named.size());
    named.push_back({std::move(text), choice});
  }
  return named;
}

PROBDP_COMPILED_ONCE LoadedChain load_chain(const std::string& path, const Query& query) {
  return {detail::read_network(path, query), query};
}

PROBDP_COMPILED_ONCE LoadedDecisionProcess load_decision_process(const std::string& path,
                                                                 const Query& query) {
  return {detail::read_network(path, query), query};
}

}  // namespace probdp
