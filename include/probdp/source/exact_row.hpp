// Reads one row into exact constants. It takes any row, and is the one place that finds a fault in
// what a model gives.
#pragma once

#include "probdp/model/trait.hpp"
#include "probdp/source/view.hpp"

namespace probdp::detail {

template <class M>
class ModelSource;

/// Set before main if the model's code can put a reward on a transition, whether or not a given
/// run gets there: compiling such a call instantiates `note_edge_rewards`.
template <class M>
inline bool has_edge_rewards = false;
template <class M>
inline const bool note_edge_rewards = (has_edge_rewards<M> = true);

/// For a state that is set before it is read. With nothing there, g++ warns users all the same.
template <class State>
std::optional<State> placeholder() {
  if constexpr (Lattice<State>) return State{};
  return std::nullopt;
}

/// `on_one_line` says that the ends are only the wrong way round.
[[noreturn]] void reject_range(const std::string& first, const std::string& last, bool on_one_line);

[[noreturn]] void reject_start_reward();

/// The Sink of a `next`.
template <class M>
class ExactRow {
 public:
  using State = StateOf<M>;

  /// `from` is null for the starts.
  ExactRow(const ModelSource<M>& source, View& view, Rows& rows, const State* from)
      : source_(source), view_(view), rows_(rows), from_(from) {}

  /// Appends the row that `list(next)` gives.
  void read(Id reward, auto list) {
    view_.begin_row(rows_);
    Next<State, ExactRow> next(*this);
    list(next);
    if (const Id left = view_.settle_row(); left != Constants::zero) add_rest(left);
    view_.finish_row(rows_, reward);
  }

  void edge(const State& target, const auto& chance, const auto& reward) {
    const Id id = chance_id(chance, target);
    if (id != Constants::zero)
      rows_.add_edge(source_.store()->insert(target), id, reward_id(reward));
  }

  /// Neither the state nor the reward is looked at before it is known to have a chance.
  template <class R>
  void rest(const State& target, [[maybe_unused]] const R& reward) {
    view_.builder().expect_rest();
    rest_target_ = target;
    if constexpr (!std::same_as<R, NoReward>) {
      allow_reward();
      rest_reward_ = as_given(reward);
    }
  }

  void range(const State& first, const State& last, const auto& total) {
    const Id id = chance_id(total, first);
    if (id == Constants::zero) return;
    view_.builder().add_range(source_.range_of(first, last, width_of(first, last), from_), id);
  }

 private:
  void add_rest(Id chance) {
    const bool rewarded = rest_reward_ && view_.counts_rewards();
    rows_.add_edge(source_.store()->insert(*rest_target_), chance,
                   rewarded ? view_.intern_reward(*rest_reward_) : Constants::zero);
  }

  std::uint64_t width_of(const State& first, const State& last) const {
    const bool aligned = on_one_line(first, last);
    if (!aligned || !Box<State>{first, last}.contains(first))
      reject_range(describe(first), describe(last), aligned);
    // On a line of wide integers, the distance is known only modulo 2^64.
    const auto distance = static_cast<std::uint64_t>(distance_along(first, last));
    if (distance >= view_.rules().widest) view_.reject_width();
    if (!(along(first, static_cast<std::int64_t>(distance)) == last)) view_.reject_width();
    return distance + 1;
  }

  Id chance_id(const auto& chance, const State& target) {
    const Id id = view_.intern_chance(chance);
    if (view_.constants().signs(id).negative)
      view_.reject_negative(id, state_name(source_.model(), target));
    return id;
  }

  template <class R>
  Id reward_id([[maybe_unused]] const R& reward) {
    if constexpr (!std::same_as<R, NoReward>) {
      allow_reward();
      if (view_.counts_rewards()) return view_.intern_reward(reward);
    }
    return Constants::zero;
  }

  void allow_reward() const {
    static_cast<void>(&note_edge_rewards<M>);
    if (from_ == nullptr) reject_start_reward();
  }

  const ModelSource<M>& source_;
  View& view_;
  Rows& rows_;
  const State* from_;
  std::optional<State> rest_target_ = placeholder<State>();
  std::optional<Given> rest_reward_ = std::nullopt;
};

}  // namespace probdp::detail
