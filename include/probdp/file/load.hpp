// A file as a model on the trait.
#pragma once

#include <functional>

#include "probdp/file/query.hpp"
#include "probdp/number/shared.hpp"
#include "probdp/source/stored_rows.hpp"

namespace probdp {
namespace detail {

class Network;
struct Placement;

/// All of a loaded model but its transitions.
class LoadedStates {
 public:
  using State = std::uint32_t;

  /// With no `placement`, it takes the network's own.
  LoadedStates(std::shared_ptr<const Network> network, const Query& query,
               const Placement* placement);

  /// A loop that is written with a reward collects it under a step limit or a discount. It also
  /// does where the run is taken to stay in it for ever, which gives that infinity its sign.
  void probdp_fit(RunRules rules) {
    loops_collect_ = rules.has_step_limit || rules.discounts || (rules.must_stop && waits_);
  }

  /// Throws if there are several, which the engines find below.
  State start() const;
  const std::vector<Start>& probdp_starts() const { return *starts_; }
  /// Changes where runs begin, but not the notes.
  void probdp_start_at(std::vector<Start> others);

  Box<State> space() const;
  bool absorbing(State s) const { return has(s, stops) && !collects_in_loop(s); }
  bool payoff(State s) const {
    return has(s, is_target) && (ask_ == Query::Ask::chance || ask_ == Query::Ask::share);
  }
  std::string name(State s) const;

  /// The one state with this name or label. Throws if there is none, or several.
  State state(const std::string& its_name) const;

  /// What the reader did that its user should know, such as rescaling rounded rows.
  const std::vector<std::string>& notes() const {
    return loops_collect_ ? notes_->if_loops_collect : notes_->if_loops_stop;
  }

 protected:
  template <class M>
  friend class ModelSource;
  template <class M>
  friend class Unchanged;

  const StoredRows& stored_rows() const { return *rows_; }
  std::size_t bytes() const;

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

  Chance step_reward(State s, std::uint32_t choice) const;

  void follow(State s, std::uint32_t choice, auto& next) const {
    if (idles(s)) return next(s);
    for_each_transition(choice, [&next](State to, const Chance& chance, const Chance* reward) {
      reward == nullptr ? next(to, chance) : next(to, chance, *reward);
    });
  }

  /// The one choice of a state in a chain.
  std::uint32_t only_choice(State s) const;

 private:
  struct Notes {
    std::vector<std::string> if_loops_stop;
    std::vector<std::string> if_loops_collect;
  };

  /// Each chance is a weight over the sum of its row. The reward may be null.
  void for_each_transition(
      std::uint32_t choice,
      const std::function<void(State, const Chance&, const Chance* reward)>& visit) const;

  std::vector<std::uint8_t> mark_states(const Placement& placement) const;
  bool has_paid_link(State s) const;
  bool is_stuck_with_reward(State s) const;

  /// Those that a run can reach, nearest first.
  std::vector<State> stuck_with_rewards() const;

  Notes write_notes() const;
  static std::optional<Ratio> quotient(std::optional<RatioParts> part,
                                       std::optional<RatioParts> whole);

  Shared<Network> network_;
  Query::Ask ask_;
  std::optional<Objective> objective_;
  bool waits_;
  Shared<std::vector<std::uint8_t>> marks_;
  Shared<std::vector<Start>> starts_;
  Shared<Notes> notes_;
  Shared<StoredRows> rows_;
  bool loops_collect_ = false;
};

}  // namespace detail

/// A chain from a file. Besides the trait it has `state(name)` and `notes()`. Cheap to copy.
class LoadedChain : public detail::LoadedStates {
 public:
  LoadedChain(std::shared_ptr<const detail::Network> file, const Query& query,
              const detail::Placement* placement = nullptr);

  void transitions(State s, auto& next) const { follow(s, only_choice(s), next); }
  detail::Chance reward(State s) const { return step_reward(s, only_choice(s)); }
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

  LoadedDecisionProcess(std::shared_ptr<const detail::Network> file, const Query& query,
                        const detail::Placement* placement = nullptr);

  void actions(State s, auto& offer) const {
    for (const Action& action : offered(s)) offer(action);
  }

  Objective objective(State s) const {
    return given_objective().value_or(has(s, minimizes) ? Objective::minimize
                                                        : Objective::maximize);
  }
  void transitions(State s, const Action& action, auto& next) const { follow(s, action.id, next); }
  detail::Chance reward(State s, const Action& action) const { return step_reward(s, action.id); }

 private:
  std::vector<Action> offered(State s) const;
};

template <>
inline constexpr bool detail::stores_rows<LoadedChain> = true;
template <>
inline constexpr bool detail::stores_rows<LoadedDecisionProcess> = true;

/// Reads a table, JSON, MatrixMarket, observed runs, or PRISM's or Storm's files, in linear time;
/// "-" is standard input. See docs/files.md.
LoadedChain load_chain(const std::string& path, const Query& query = {});

/// The same for a file that may have choices.
LoadedDecisionProcess load_decision_process(const std::string& path, const Query& query);

}  // namespace probdp
