// A file as a model on the trait.
#pragma once

#include "probdp/file/rounded_rows.hpp"
#include "probdp/number/build.hpp"
#include "probdp/number/shared.hpp"

namespace probdp {
namespace detail {

PROBDP_COMPILED_ONCE std::shared_ptr<const Network> read_network(const std::string& path,
                                                                 const Query& query,
                                                                 Respell respell = as_spelt);

/// By a name or a label, or several with commas between.
PROBDP_COMPILED_ONCE std::vector<Node> states_named(const Network& network,
                                                    const std::string& text);

/// All of a loaded model but its transitions.
class LoadedStates {
 public:
  using State = std::uint32_t;

  LoadedStates(std::shared_ptr<const Network> network, const Query& query)
      : network_(std::move(network)),
        ask_(query.ask),
        objective_(query.objective),
        // A run that ends short of the target never reaches it, which must_stop needs to see.
        waits_(!query.target.empty() && (ask_ == Query::Ask::steps || ask_ == Query::Ask::reward)),
        marks_(share<std::vector<std::uint8_t>>(mark_states(query))),
        start_(find_start(query.start)),
        notes_(share<Notes>(write_notes())),
        rows_(share<StoredRows>(RowRounder(*network_, ask_).round([&](State s) {
          return !has(s, stops) && !has(s, is_stuck);
        }))) {}

  /// A loop that is written with a reward collects it under a step limit. It also does where the
  /// run is taken to stay in it for ever, which gives that infinity its sign.
  void probdp_fit(RunRules rules) {
    loops_collect_ = rules.has_step_limit || (rules.must_stop && waits_);
  }

  State start() const { return start_; }
  Box<State> space() const { return {0, network_->size - 1}; }
  bool absorbing(State s) const { return has(s, stops) && !collects_in_loop(s); }
  bool payoff(State s) const {
    return has(s, is_target) && (ask_ == Query::Ask::chance || ask_ == Query::Ask::share);
  }
  std::string name(State s) const { return network_->name(s); }

  /// The one state with this name or label. Throws if there is none, or several.
  State state(const std::string& its_name) const {
    const std::vector<State> found = states_named(*network_, its_name);
    if (!found.empty() && std::ranges::count(found, found[0]) == std::ssize(found)) return found[0];
    std::vector<std::string> names;
    names.reserve(found.size());
    for (const State s : found) names.push_back(name(s));
    throw Error(network_->source + ": " + std::to_string(found.size()) + " states are labelled " +
                in_quotes(its_name) + "; give --start with one state" +
                (found.empty() ? "" : ", such as " + listed(names, 5)));
  }

  /// What the reader did that its user should know, such as rescaling rounded rows.
  const std::vector<std::string>& notes() const {
    return loops_collect_ ? notes_->if_loops_collect : notes_->if_loops_stop;
  }

 protected:
  template <class M>
  friend class ModelSource;

  const StoredRows& stored_rows() const { return *rows_; }
  std::size_t bytes() const { return network_->bytes() + marks_->size() + rows_->bytes(); }

  enum Mark : std::uint8_t {
    is_target = 1,
    is_avoided = 2,
    is_stuck = 4,
    stops = 8,
    maximizes = 16,
    minimizes = 32,
    has_paid_loop = 64,  // stuck, with a reward on a loop that the file writes out
  };

  bool has(State s, Mark mark) const { return s < marks_->size() && ((*marks_)[s] & mark) != 0; }
  bool collects_in_loop(State s) const { return loops_collect_ && has(s, has_paid_loop); }
  bool idles(State s) const { return has(s, is_stuck) && !collects_in_loop(s); }
  const Network& network() const { return *network_; }
  std::optional<Objective> given_objective() const { return objective_; }

  Chance step_reward(State s, Network::Index choice) const {
    if (idles(s) || !asks_for_rewards(ask_)) return Ratio(ask_ == Query::Ask::steps ? 1 : 0);
    const Figure a = network_->state_rewards.get(s);
    const Figure b = network_->choice_rewards.get(choice);
    const Figures& figures = network_->figures;
    if (a.zero() || b.zero()) return figures.given(a.zero() ? b : a);
    return Rational(figures.exact(a) + figures.exact(b));
  }

  /// Each weight over the sum of its row.
  void follow(State s, Network::Index choice, auto& next) const {
    if (idles(s)) return next(s);
    const FigureSum sum = network_->sum(choice);
    const std::optional<RatioParts> small_sum = sum.parts();
    std::optional<Rational> whole;
    network_->for_each_link(choice, [&](Network::Index i, const Network::Link& link) {
      const Figure reward = network_->link_rewards.get(i);
      const auto go = [&](const auto& chance) {
        reward.zero() ? next(link.to, chance)
                      : next(link.to, chance, network_->figures.given(reward));
      };
      if (const std::optional<Ratio> chance = quotient(Figures::parts(link.weight), small_sum))
        return go(*chance);
      if (!whole) whole = sum.exact();
      go(Rational(network_->figures.exact(link.weight) / *whole));
    });
  }

 private:
  struct Notes {
    std::vector<std::string> if_loops_stop;
    std::vector<std::string> if_loops_collect;
  };

  std::vector<std::uint8_t> mark_states(const Query& query) const {
    std::vector<std::uint8_t> marks(network_->size);
    const auto mark = [&](const std::vector<std::string>& names, Mark bit) {
      for (const std::string& name : names) {
        for (const State s : states_named(*network_, name)) marks[s] |= bit;
      }
    };
    mark(query.target, is_target);
    mark(query.avoid, is_avoided);
    if (network_->labels.contains("maximize")) mark({"maximize"}, maximizes);
    if (network_->labels.contains("minimize")) mark({"minimize"}, minimizes);
    for (State s = 0; s < network_->size; ++s) {
      const bool reached = (marks[s] & is_target) != 0 && ask_ != Query::Ask::share;
      if (reached || (marks[s] & is_avoided) != 0) {
        marks[s] |= stops;
      } else if (!has_way_out(s)) {
        marks[s] |= waits_ ? is_stuck : is_stuck | stops;
        if (asks_for_rewards(ask_) && has_paid_link(s)) marks[s] |= has_paid_loop;
      }
    }
    return marks;
  }

  bool has_paid_link(State s) const {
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

  bool is_stuck_with_reward(State s) const {
    return has(s, has_paid_loop) || (has(s, is_stuck) && !network_->state_rewards.get(s).zero());
  }

  /// Those that a run can reach, nearest first.
  std::vector<State> stuck_with_rewards() const {
    const auto wanted = [&](State s) { return is_stuck_with_reward(s); };
    if (!asks_for_rewards(ask_) ||
        std::ranges::none_of(std::views::iota(State{0}, network_->size), wanted))
      return {};
    std::vector<State> reached{start_};
    std::vector<bool> seen(network_->size);
    seen[start_] = true;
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

  Notes write_notes() const {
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
          "a state that only loops stops the run, so its reward counts only under --steps: " +
          listed(looping, most_named));
    }
    return notes;
  }

  static std::optional<Ratio> quotient(std::optional<RatioParts> part,
                                       std::optional<RatioParts> whole) {
    if (!part || !whole) return std::nullopt;
    if (whole->num == whole->den) return Ratio(part->num, part->den);
    std::int64_t top = 0;
    if (whole->den % part->den != 0 ||
        __builtin_mul_overflow(part->num, whole->den / part->den, &top))
      return std::nullopt;
    return Ratio(top, whole->num);
  }

  bool has_way_out(State s) const {
    bool leaves = false;
    network_->for_each_choice(s, [&](Network::Index choice) {
      for (auto i = network_->choices[choice].first; i != 0 && !leaves; i = network_->links[i].next)
        leaves = network_->links[i].to != s;
    });
    return leaves;
  }

  State find_start(const std::string& given) const {
    if (!given.empty()) return state(given);
    return network_->labels.contains("init") && network_->find("init") == no_node ? state("init")
                                                                                  : 0;
  }

  Shared<Network> network_;
  Query::Ask ask_;
  std::optional<Objective> objective_;
  bool waits_;
  Shared<std::vector<std::uint8_t>> marks_;
  State start_;
  Shared<Notes> notes_;
  Shared<StoredRows> rows_;
  bool loops_collect_ = false;
};

}  // namespace detail

/// A chain from a file. Besides the trait it has `state(name)` and `notes()`. Cheap to copy.
class LoadedChain : public detail::LoadedStates {
 public:
  LoadedChain(std::shared_ptr<const detail::Network> file, const Query& query)
      : LoadedStates(std::move(file), query) {
    if (network().has_choices)
      throw Error(network().source + " has choices; use load_decision_process");
  }

  void transitions(State s, auto& next) const { follow(s, network().states.get(s).first, next); }
  detail::Chance reward(State s) const { return step_reward(s, network().states.get(s).first); }
};

/// The same with choices.
class LoadedDecisionProcess : public detail::LoadedStates {
 public:
  struct Action {
    /// As in the file. One with no name has its place, from 0, and a repeated name gains that.
    std::string name;
    std::uint32_t id;

    bool operator==(const Action& other) const { return id == other.id; }
    friend std::ostream& operator<<(std::ostream& out, const Action& action) {
      return out << action.name;
    }
  };

  LoadedDecisionProcess(std::shared_ptr<const detail::Network> file, const Query& query)
      : LoadedStates(std::move(file), query) {
    if (!network().has_choices || query.objective || network().labels.contains("maximize") ||
        network().labels.contains("minimize"))
      return;
    throw Error(network().source +
                " is a decision process; give --min or --max (Query::objective)");
  }

  void actions(State s, auto& offer) const {
    if (idles(s)) return offer({"stay", 0});
    std::vector<std::pair<detail::Node, std::uint32_t>> all;  // the name, and the choice
    network().for_each_choice(s, [&](std::uint32_t choice) {
      all.emplace_back(network().choices[choice].action, choice);
    });
    auto sorted = all;
    std::ranges::sort(sorted);
    for (std::size_t place = 0; const auto& [number, choice] : all) {
      std::string text = network().actions.state(number);
      const bool repeated =
          std::ranges::equal_range(sorted, number, {}, &decltype(all)::value_type::first).size() >
          1;
      if (text.empty() || repeated) text += (text.empty() ? "" : "#") + std::to_string(place);
      offer({std::move(text), choice});
      ++place;
    }
  }

  Objective objective(State s) const {
    return given_objective().value_or(has(s, minimizes) ? Objective::minimize
                                                        : Objective::maximize);
  }
  void transitions(State s, const Action& action, auto& next) const { follow(s, action.id, next); }
  detail::Chance reward(State s, const Action& action) const { return step_reward(s, action.id); }
};

template <>
inline constexpr bool detail::stores_rows<LoadedChain> = true;
template <>
inline constexpr bool detail::stores_rows<LoadedDecisionProcess> = true;

/// Reads a CSV or TSV edge list or matrix, PRISM's .tra, or Storm's DRN, in linear time; "-" is
/// standard input. See docs/files.md.
inline LoadedChain load_chain(const std::string& path, const Query& query = {}) {
  return {detail::read_network(path, query), query};
}

/// The same for a file that may have choices.
inline LoadedDecisionProcess load_decision_process(const std::string& path, const Query& query) {
  return {detail::read_network(path, query), query};
}

}  // namespace probdp

#ifndef PROBDP_PREBUILT
#include "probdp/file/formats.hpp"
#endif
