// The Process of a user's model: the only part of a general solve that is compiled per model.
#pragma once

#include <memory>

#include "probdp/model/trait.hpp"
#include "probdp/space/process.hpp"
#include "probdp/space/state_store.hpp"

namespace probdp::detail {

/// Set before main if the model's code can put a reward on a transition, whether or not a given
/// run gets there: compiling such a call instantiates `note_edge_rewards`.
template <class M>
inline bool has_edge_rewards = false;
template <class M>
inline const bool note_edge_rewards = (has_edge_rewards<M> = true);

/// `model` must outlive the process; the store may outlive both.
template <class M>
class ModelProcess final : public Process {
 public:
  using State = StateOf<M>;
  using Action = ActionOf<M>;

  /// A box of more than `most_cells` is only checked, and its states are discovered.
  ModelProcess(const M& model, std::uint64_t most_cells) : model_(model) {
    if constexpr (HasSpace<M>) {
      box_.emplace(model.space());
      const BoxCells<State> cells(*box_);
      box_too_large_ = cells.count > most_cells;
      if (!box_too_large_) *store_ = StateStore<State>(cells);
    }
    if constexpr (HasMoves<M>) {
      for (const auto& move : model.moves()) moves_.push_back(move);
    }
  }

  const M& model() const { return model_; }
  const std::shared_ptr<StateStore<State>>& store() const { return store_; }

  Shape shape() const override {
    Shape shape{
        .timed = Timed<M>,
        .choices = HasAction<M>,
        .shortcut = HasBounds<M> && question() == Question::value,
        .state_rewards = (HasReward<M> && counts_rewards()) || question() == Question::steps,
        .moves = HasMoves<M>,
        .box_too_large = box_too_large_};
    if constexpr (HasSteps<M>) shape.steps = static_cast<std::int64_t>(model_.steps());
    return shape;
  }

  bool has_value() const override {
    const bool rewards = HasReward<M> || has_edge_rewards<M> || reward_signs().any();
    return (HasPayoff<M> && counts_payoff()) || (rewards && counts_rewards()) ||
           question() == Question::steps || question() == Question::count;
  }

  void starts(Rows& rows) override {
    try {
      build_row(rows, nullptr, Constants::zero, [&](auto& next) { call_starts(model_, next); });
    } catch (const Fault& fault) {
      throw Error(std::string("in starts(): ") + fault.what());
    }
  }

  bool model_absorbs(Node node) override {
    const State state = store_->state(node);
    if (model_.absorbing(state)) return true;
    if constexpr (HasSpace<M>) {
      if (!store_->in_flat_box(node) && !box_->contains(state)) {
        throw Error("state " + name(node) + " is reached and is not absorbing, but lies outside " +
                    "the box " + describe(box_->first) + " to " + describe(box_->last) +
                    ". Widen space(), or make the state absorbing");
      }
    }
    return false;
  }

  Id model_payoff(Node node) override {
    try {
      return payoff_of(store_->state(node));
    } catch (const Fault& fault) {
      throw Error("state " + name(node) + ": " + fault.what());
    }
  }

  bool maximizes([[maybe_unused]] Node node) override {
    if constexpr (HasAction<M>) return model_.objective(store_->state(node)) == Objective::maximize;
    return true;
  }

  std::optional<Bounds> shortcut([[maybe_unused]] Node node) override {
    if constexpr (HasBounds<M>) return model_.bounds(store_->state(node));
    return std::nullopt;
  }

  std::string name(Node node) const override { return state_name(model_, store_->state(node)); }

  std::string action_name(Node node, std::uint32_t action) override {
    return plain_text<Action>(actions(store_->state(node)).at(action));
  }

  std::vector<std::int64_t> position(Node node) const override {
    return position_of(store_->state(node));
  }

  bool in_space([[maybe_unused]] Node node) const override {
    if constexpr (HasSpace<M>) return box_->contains(store_->state(node));
    return true;
  }

  /// Calls `next` as the model does, whichever form it has.
  void transitions(const State& state, [[maybe_unused]] const Action& action,
                   [[maybe_unused]] std::int64_t step, auto& next) const {
    if constexpr (HasMoves<M>) {
      for (const auto& [offset, chance] : moves_)
        next(chance.is_zero() ? state : shifted(state, offset), chance);
    } else {
      call_transitions(model_, state, action, step, next);
    }
  }

  /// Valid until the next call.
  const std::vector<Action>& actions([[maybe_unused]] const State& state) {
    if constexpr (HasAction<M>) {
      actions_.clear();
      Offer<Action> offer(actions_);
      model_.actions(state, offer);
    }
    return actions_;
  }

  std::optional<Moves> moves() override {
    if constexpr (on_stencil()) {
      const BoxCells<State> cells(*box_);
      Rows rows;
      builder().begin(rows);
      for (std::size_t i = 0; i < moves_.size(); ++i) {
        const Id chance = intern(moves_[i].chance, "a chance");
        if (constants().signs(chance).negative) return std::nullopt;
        chance == Constants::zero ? builder().add_zero()
                                  : builder().add(static_cast<Node>(i), chance, Constants::zero);
      }
      settle_row();
      finish_row(rows, Constants::zero, {});
      Moves found{.extent = to_place(cells.extent, 1)};
      for (const Edge& edge : rows.edges) {
        found.offsets.push_back(to_place(coordinates(moves_[edge.target].offset), 0));
        found.chances.push_back(edge.chance);
      }
      return found;
    }
    return std::nullopt;
  }

  void probe([[maybe_unused]] Place place, [[maybe_unused]] std::span<Cell> cells) override {
    if constexpr (on_stencil()) {
      for (Cell& cell : cells) {
        const State state = state_at(place);
        cell = {model_.absorbing(state), payoff_of(state)};
        if (!cell.absorbing) cell.reward = step_reward(state, {}, 0);
        ++place[2];
      }
    }
  }

  Node node_at([[maybe_unused]] const Place& place) override {
    if constexpr (on_stencil()) return store_->insert(state_at(place));
    return no_node;
  }

  std::optional<Place> place_of([[maybe_unused]] Node node) const override {
    if constexpr (on_stencil()) {
      const State state = store_->state(node);
      Coordinates<State> at = coordinates(state);
      for (std::size_t i = 0; i < at.size(); ++i) at[i] -= coordinates(box_->first)[i];
      if (box_->contains(state)) return to_place(at, 0);
    }
    return std::nullopt;
  }

  std::size_t flat_cells() const override { return store_->cells().count; }
  std::size_t discovered() const override { return store_->discovered(); }

  void retain(std::span<Node> states) override {
    store_->retain(states);
    lines_ = {};
    note_renumbering();
  }

 private:
  struct Sink {
    ModelProcess& process;
    bool starting = false;

    void edge(const State& target, const auto& chance, const auto& reward) {
      const Id id = process.chance_id(chance, target);
      if (id != Constants::zero) {
        process.builder().add(process.store_->insert(target), id, edge_reward(reward));
      }
    }
    /// Neither the state nor the reward is looked at before it is known to have a chance.
    template <class R>
    void rest(const State& target, [[maybe_unused]] const R& reward) {
      process.builder().expect_rest();
      rest_target = target;
      if constexpr (!std::same_as<R, NoReward>) {
        allow_reward();
        rest_reward = Given(reward);
      }
    }

    void add_rest(Id chance) {
      const bool rewarded = rest_reward && process.counts_rewards();
      process.builder().add(process.store_->insert(*rest_target), chance,
                            rewarded ? process.reward_id(*rest_reward) : Constants::zero);
    }
    void range(const State& first, const State& last, const auto& total) {
      const Id id = process.chance_id(total, first);
      if (id != Constants::zero) process.builder().add_range(process.run_of(first, last), id);
      ranged = true;
    }

    template <class R>
    Id edge_reward(const R& reward) {
      if constexpr (!std::same_as<R, NoReward>) allow_reward();
      return process.counts_rewards() ? process.reward_id(reward) : Constants::zero;
    }

    void allow_reward() const {
      static_cast<void>(&note_edge_rewards<M>);
      if (starting) throw Fault("a start takes no reward; call next(state, chance)");
    }

    bool ranged = false;
    std::optional<State> rest_target = std::nullopt;
    std::optional<Given> rest_reward = std::nullopt;
  };

  static consteval bool on_stencil() {
    if constexpr (HasMoves<M> && HasSpace<M> && NarrowLattice<State>) return axes<State> <= 3;
    return false;
  }

  template <std::size_t N>
  static Place to_place(const std::array<Coordinate, N>& at, std::int64_t unused) {
    Place place{unused, unused, unused};
    for (std::size_t i = 0; i < N; ++i) place[3 - N + i] = static_cast<std::int64_t>(at[i]);
    return place;
  }

  State state_at(const Place& place) const {
    State state = box_->first;
    std::size_t axis = 3 - axes<State>;
    all_axes(state, state, [&]<class X>(X& x, const X& /*same*/) {
      x = static_cast<X>(checked_sum<decltype(underlying(x))>(underlying(x), place[axis++]));
      return true;
    });
    return state;
  }

  Id chance_id(const auto& chance, const State& target) {
    const Id id = intern(chance, "a chance");
    if (id == Constants::zero) builder().add_zero();
    if (constants().signs(id).negative) [[unlikely]] {
      throw Fault("the chance of going to " + state_name(model_, target) + " is negative, " +
                  with_decimal(constants().exact(id)) + "; chances lie between 0 and 1");
    }
    return id;
  }

  template <class R>
  Id reward_id([[maybe_unused]] const R& reward) {
    Id id = Constants::zero;
    if constexpr (!std::same_as<R, NoReward>) {
      id = intern_amount(reward, "a reward");
      note_reward(constants().signs(id));
    }
    return id;
  }

  Id step_reward(const State& state, const Action& action, std::int64_t step) {
    return counts_rewards() ? reward_id(call_reward(model_, state, action, step))
                            : reward_id(question() == Question::steps);
  }

  Id payoff_of([[maybe_unused]] const State& state) {
    Id id = Constants::zero;
    if constexpr (HasPayoff<M>) {
      if (!counts_payoff()) return id;
      id = intern_amount(model_.payoff(state), "the payoff");
      note_payoff(constants().signs(id));
    } else if (question() == Question::count && model_.absorbing(state)) {
      note_payoff(constants().signs(id = Constants::one));
    }
    return id;
  }

  /// A line of wide integers has more places than a Coordinate can count. So there each range is a
  /// line of its own, from its first state.
  Run run_of(const State& first, const State& last) {
    const bool aligned = on_one_line(first, last);
    if (!aligned || !Box<State>{first, last}.contains(first)) {
      throw Fault("next.uniform(" + describe(first) + ", " + describe(last) + ") " +
                  (aligned ? "is empty; put the lower end first, or skip the call"
                           : "must differ in the last coordinate only; give a range per row"));
    }
    Coordinates<State> line = coordinates(first);
    const Coordinate position = std::exchange(line.back(), 0);
    const std::uint64_t width = coordinates(last).back() - position + 1;
    check_width(width);
    if constexpr (NarrowLattice<State>) {
      return {axes<State> == 1 ? 0 : lines_.insert(from_coordinates<State>(line)), position, width};
    } else {
      // The width is known only modulo 2^64.
      if (!(along(first, static_cast<std::int64_t>(width - 1)) == last)) reject_width();
      return {lines_.insert(first), 0, width};
    }
  }

  Node state_on_line([[maybe_unused]] Node line, [[maybe_unused]] Coordinate position) override {
    if constexpr (NarrowLattice<State>) {
      Coordinates<State> at{};
      if constexpr (axes<State> > 1) at = coordinates(lines_.state(line));
      at.back() = position;
      return store_->insert(from_coordinates<State>(at));
    } else if constexpr (Lattice<State>) {
      return store_->insert(along(lines_.state(line), static_cast<std::int64_t>(position)));
    }
    return no_node;
  }

  void build_row(Rows& rows, const State* from, Id reward, auto call) {
    builder().begin(rows);
    Sink sink{*this, from == nullptr};
    Next<State, Sink> next(sink);
    call(next);
    if (const Id left = settle_row(); left != Constants::zero) sink.add_rest(left);
    Run self;
    if constexpr (Lattice<State>) {
      if (sink.ranged && from != nullptr) self = run_of(*from, *from);
    }
    finish_row(rows, reward, self);
  }

  void expand_action(const State& state, const Action& action, std::int64_t step, Rows& rows) {
    try {
      build_row(rows, &state, step_reward(state, action, step),
                [&](auto& next) { transitions(state, action, step, next); });
    } catch (const Fault& fault) {
      std::string where = "state " + state_name(model_, state);
      if constexpr (HasAction<M>) where += ", action " + describe(action);
      if constexpr (Timed<M>) where += ", step " + std::to_string(step);
      throw Error(where + ": " + fault.what());
    }
  }

  void expand_state(Node node, std::int64_t step, Rows& rows) override {
    const State state = store_->state(node);
    if constexpr (HasAction<M>) {
      if (actions(state).empty()) {
        throw Error("state " + name(node) + " offers no action; offer one, or make it absorbing");
      }
      for (const auto& action : actions_) expand_action(state, action, step, rows);
    } else {
      expand_action(state, {}, step, rows);
    }
  }

  std::size_t state_bytes() const override { return store_->bytes() + lines_.bytes(); }

  template <class S>
  struct BoxType : std::type_identity<NoAction> {};
  template <Lattice S>
  struct BoxType<S> : std::type_identity<Box<S>> {};

  const M& model_;
  std::shared_ptr<StateStore<State>> store_ = std::make_shared<StateStore<State>>();
  std::optional<typename BoxType<State>::type> box_;
  bool box_too_large_ = false;
  Discovered<State> lines_;
  std::vector<Move<State>> moves_;
  std::vector<Action> actions_;
};

}  // namespace probdp::detail
