// The Source of a user's model.
#pragma once

#include "probdp/model/trait.hpp"
#include "probdp/number/shared.hpp"
#include "probdp/source/exact_row.hpp"
#include "probdp/source/memory.hpp"
#include "probdp/source/state_store.hpp"
#include "probdp/source/stored_rows.hpp"

namespace probdp::detail {

/// The store may outlive it.
template <class M>
class ModelSource final : public Source {
 public:
  using State = StateOf<M>;
  using Action = ActionOf<M>;

  /// A box that is too large for `max_bytes` is only checked, and its states are discovered.
  ModelSource(std::shared_ptr<const M> model, const QuickReaders& quick,
              [[maybe_unused]] std::uint64_t max_bytes)
      : Source(quick), model_(*model), owner_(std::move(model)) {
    shape_ = {.timed = Timed<M>,
              .choices = HasAction<M>,
              .shortcut = HasBounds<M>,
              .payoffs = HasPayoff<M>,
              .state_rewards = HasReward<M>,
              .edge_rewards = has_edge_rewards<M>,
              .moves = HasMoves<M>,
              .named = HasName<M>,
              .tiled = Tileable<State>};
    if constexpr (HasSpace<M>) {
      box_.emplace(model_.space());
      declared_ = BoxCells<State>(*box_);
      shape_.box_too_large = !may_be_flat(max_bytes, declared_.count);
      shape_.declared_extents = declared_.extent;
    }
    store_ =
        std::make_shared<StateStore<State>>(shape_.box_too_large ? BoxCells<State>() : declared_);
    shape_.cells = store_->cells().count;
    if constexpr (HasSpace<M>) shape_.extents = store_->cells().extent;
    if constexpr (stores_rows<M>) shape_.stored_rows = shape_.cells != 0 ? &stored_rows() : nullptr;
    if constexpr (HasSteps<M>) shape_.steps = static_cast<std::int64_t>(model_.steps());
    if constexpr (HasMoves<M>) {
      for (const auto& move : model_.moves()) moves_.push_back(move);
    }
    if constexpr (HasDiscount<M>)
      model_.probdp_discounts([this](const Given& x) { add_discount(x); });
    if constexpr (HasEvent<M>)
      add_event([this](Node node) { return model_.probdp_event(store_->state(node)); });
  }

  void set_undiscounted(std::shared_ptr<ModelSource> source) {
    source->store_ = store_;
    undiscounted_ = std::move(source);
  }

  const M& model() const { return model_; }
  const std::shared_ptr<StateStore<State>>& store() const { return store_; }

  bool absorbing(Node node) const override {
    const State state = store_->state(node);
    if (model_.absorbing(state)) return true;
    if constexpr (HasSpace<M>) {
      if (!store_->in_flat_box(node) && !box_->contains(state))
        reject_stray(node, describe(box_->first), describe(box_->last));
    }
    return false;
  }

  Given payoff([[maybe_unused]] Node node) const override {
    if constexpr (HasPayoff<M>) return as_given(model_.payoff(store_->state(node)));
    return {};
  }

  bool maximizes([[maybe_unused]] Node node) const override {
    if constexpr (HasAction<M>) return model_.objective(store_->state(node)) == Objective::maximize;
    return true;
  }

  std::optional<Bounds> shortcut([[maybe_unused]] Node node) const override {
    if constexpr (HasBounds<M>) return model_.bounds(store_->state(node));
    return std::nullopt;
  }

  Node only_start() const override {
    if constexpr (ListsStarts<M>) {
      if (model_.probdp_starts().size() > 1) return no_node;
    }
    if constexpr (HasStart<M>) return store_->insert(model_.start());
    return no_node;
  }

  void read_starts([[maybe_unused]] View& view, [[maybe_unused]] Rows& rows) const override {
    if constexpr (!HasStart<M> || ListsStarts<M>) {
      ExactRow<M>(*this, view, rows, nullptr).read(Constants::zero, [&](auto& next) {
        if constexpr (ListsStarts<M>) {
          for (const auto& [state, chance] : model_.probdp_starts()) next(state, Chance(chance));
        } else {
          model_.starts(next);
        }
      });
    }
  }

  void read_exactly(Node node, std::int64_t step, View& view, Rows& rows) const override {
    const State state = store_->state(node);
    const auto read_action = [&](const Action& action) {
      try {
        ExactRow<M>(*this, view, rows, &state)
            .read(step_reward(state, action, step, view),
                  [&](auto& next) { transitions(state, action, step, next); });
      } catch (const Fault& fault) {
        if constexpr (HasAction<M>) reject_row(fault, node, describe(action), step);
        reject_row(fault, node, {}, step);
      }
    };
    if constexpr (HasAction<M>) {
      if (actions(state).empty()) reject_no_action(node);
      for (const auto& action : actions_) read_action(action);
    } else {
      read_action({});
    }
  }

  Node state_on_line([[maybe_unused]] Node line,
                     [[maybe_unused]] Coordinate position) const override {
    if constexpr (NarrowLattice<State>) {
      Coordinates<State> at{};
      if constexpr (axes < State >> 1) at = coordinates(lines_->state(line));
      at.back() = position;
      return store_->insert(from_coordinates<State>(at));
    } else if constexpr (Lattice<State>) {
      return store_->insert(along(lines_->state(line), static_cast<std::int64_t>(position)));
    }
    return no_node;
  }

  std::string name(Node node) const override { return state_name(model_, store_->state(node)); }
  std::string action_name([[maybe_unused]] Node node,
                          [[maybe_unused]] std::uint32_t action) const override {
    if constexpr (HasAction<M>) return plain_text<Action>(actions(store_->state(node)).at(action));
    return {};
  }
  std::vector<std::int64_t> position(Node node) const override {
    return position_of(store_->state(node));
  }
  bool in_space([[maybe_unused]] Node node) const override {
    if constexpr (HasSpace<M>) return box_->contains(store_->state(node));
    return true;
  }

  std::optional<Moves> moves([[maybe_unused]] View& view) const override {
    if constexpr (on_stencil()) {
      std::vector<Move<Place>> placed;
      placed.reserve(moves_.size());
      for (const auto& [offset, chance] : moves_)
        placed.push_back({to_place(coordinates(offset), 0), chance});
      return view.intern_moves(to_place(declared_.extent, 1), placed);
    }
    return std::nullopt;
  }

  void probe([[maybe_unused]] Place place, [[maybe_unused]] View& view,
             [[maybe_unused]] std::span<Cell> cells) const override {
    if constexpr (on_stencil()) {
      for (Cell& cell : cells) {
        const State state = state_at(place);
        cell = {model_.absorbing(state)};
        if constexpr (HasPayoff<M>) {
          if (view.counts_payoff()) cell.payoff = view.intern_payoff(model_.payoff(state));
        } else {
          cell.payoff = view.intern_payoff(view.asks(Question::count) && cell.absorbing);
        }
        if (!cell.absorbing && view.has_state_rewards())
          cell.reward = step_reward(state, {}, 0, view);
        ++place[2];
      }
    }
  }

  Node node_at([[maybe_unused]] const Place& place) const override {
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

  std::size_t discovered() const override { return store_->discovered(); }
  bool has_scattered_states() const override { return store_->has_scattered_states(); }
  std::size_t bytes() const override {
    std::size_t total = store_->bytes() + (lines_ ? lines_->bytes() : 0);
    if constexpr (stores_rows<M>) total += model_.bytes();
    return total;
  }
  void retain(std::span<Node> states) const override {
    store_->retain(states);
    lines_.reset();
    ++renumberings_;
  }
  std::uint64_t renumberings() const override { return renumberings_; }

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

  const StoredRows& stored_rows() const
    requires stores_rows<M>
  {
    return model_.stored_rows();
  }

  /// Valid until the next call.
  const std::vector<Action>& actions([[maybe_unused]] const State& state) const {
    if constexpr (HasAction<M>) {
      actions_.clear();
      Offer<Action> offer(actions_);
      model_.actions(state, offer);
    }
    return actions_;
  }

  /// The `width` states from `first` to `last`, in a row of the state `from`, which may be null.
  Range range_of(const State& first, const State& last, std::uint64_t width,
                 const State* from) const {
    Range range{.run = {box_line, 0, width}};
    std::uint64_t last_cell = 0;
    if (!store_->cells().find(first, range.run.first) || !store_->cells().find(last, last_cell))
      range.run = run_on_line(first, width);
    if (from == nullptr) return range;
    const std::int64_t distance = distance_along(first, *from);
    range.lies_above = distance < 0;
    if (Box<State>{first, last}.contains(*from))
      range.own_place = static_cast<std::uint64_t>(distance);
    return range;
  }

 private:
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

  Id step_reward([[maybe_unused]] const State& state, [[maybe_unused]] const Action& action,
                 [[maybe_unused]] std::int64_t step, View& view) const {
    if constexpr (HasReward<M>) {
      if (view.counts_rewards())
        return view.intern_reward(call_reward(model_, state, action, step));
    }
    return view.intern_reward(view.asks(Question::steps));
  }

  /// A line of wide integers has more places than a Coordinate can count. So there each range is a
  /// line of its own, from its first state.
  [[gnu::noinline, gnu::cold]] Run run_on_line(State first, std::uint64_t width) const {
    if (!lines_) lines_ = std::make_unique<Discovered<State>>();
    if constexpr (NarrowLattice<State>) {
      Coordinates<State> line = coordinates(first);
      const Coordinate position = std::exchange(line.back(), 0);
      return {axes<State> == 1 ? 0 : lines_->insert(from_coordinates<State>(line)), position,
              width};
    } else {
      return {lines_->insert(first), 0, width};
    }
  }

  template <class S>
  struct BoxType : std::type_identity<NoAction> {};
  template <Lattice S>
  struct BoxType<S> : std::type_identity<Box<S>> {};

  const M& model_;
  Owner owner_;
  std::shared_ptr<StateStore<State>> store_;
  std::optional<typename BoxType<State>::type> box_;
  BoxCells<State> declared_;
  std::vector<Move<State>> moves_;
  mutable std::unique_ptr<Discovered<State>> lines_;
  mutable std::uint64_t renumberings_ = 0;
  mutable std::vector<Action> actions_;
};

}  // namespace probdp::detail
