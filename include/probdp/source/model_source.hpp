// The Source of a user's model, with its exact reader.
#pragma once

#include "probdp/model/trait.hpp"
#include "probdp/source/state_store.hpp"
#include "probdp/source/stored_rows.hpp"
#include "probdp/source/view.hpp"

namespace probdp::detail {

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

/// The store may outlive it.
template <class M>
class ModelSource : public Source {
 public:
  using State = StateOf<M>;
  using Action = ActionOf<M>;

  /// A box that `may_be_flat(cells)` refuses is only checked, and its states are discovered.
  ModelSource(std::shared_ptr<const M> model, std::predicate<std::uint64_t> auto may_be_flat)
      : owner_(std::move(model)), model_(*owner_) {
    shape_ = {.timed = Timed<M>,
              .choices = HasAction<M>,
              .shortcut = HasBounds<M>,
              .payoffs = HasPayoff<M>,
              .state_rewards = HasReward<M>,
              .edge_rewards = has_edge_rewards<M>,
              .moves = HasMoves<M>,
              .tiled = Tileable<State>};
    if constexpr (HasSpace<M>) {
      box_.emplace(model_.space());
      declared_ = BoxCells<State>(*box_);
      shape_.box_too_large = !may_be_flat(declared_.count);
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
  }

  const M& model() const { return model_; }
  const std::shared_ptr<StateStore<State>>& store() const { return store_; }

  bool absorbing(Node node) const final {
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

  Given payoff([[maybe_unused]] Node node) const final {
    if constexpr (HasPayoff<M>) return as_given(model_.payoff(store_->state(node)));
    return {};
  }

  bool maximizes([[maybe_unused]] Node node) const final {
    if constexpr (HasAction<M>) return model_.objective(store_->state(node)) == Objective::maximize;
    return true;
  }

  std::optional<Bounds> shortcut([[maybe_unused]] Node node) const final {
    if constexpr (HasBounds<M>) return model_.bounds(store_->state(node));
    return std::nullopt;
  }

  Node only_start() const final {
    if constexpr (HasStart<M>) return store_->insert(model_.start());
    return no_node;
  }

  void read_starts(View& view, Rows& rows) const final {
    try {
      build_row(view, rows, nullptr, Constants::zero,
                [&](auto& next) { call_starts(model_, next); });
    } catch (const Fault& fault) {
      throw Error(std::string("in starts(): ") + fault.what());
    }
  }

  void read_exactly(Node node, std::int64_t step, View& view, Rows& rows) const final {
    const State state = store_->state(node);
    if constexpr (HasAction<M>) {
      if (actions(state).empty()) {
        throw Error("state " + name(node) + " offers no action; offer one, or make it absorbing");
      }
      for (const auto& action : actions_) read_action(state, action, step, view, rows);
    } else {
      read_action(state, {}, step, view, rows);
    }
  }

  Node state_on_line([[maybe_unused]] Node line, [[maybe_unused]] Coordinate position) const final {
    if constexpr (NarrowLattice<State>) {
      Coordinates<State> at{};
      if constexpr (axes<State> > 1) at = coordinates(lines_->state(line));
      at.back() = position;
      return store_->insert(from_coordinates<State>(at));
    } else if constexpr (Lattice<State>) {
      return store_->insert(along(lines_->state(line), static_cast<std::int64_t>(position)));
    }
    return no_node;
  }

  std::string name(Node node) const final { return state_name(model_, store_->state(node)); }
  std::string action_name(Node node, std::uint32_t action) const final {
    return plain_text<Action>(actions(store_->state(node)).at(action));
  }
  std::vector<std::int64_t> position(Node node) const final {
    return position_of(store_->state(node));
  }
  bool in_space([[maybe_unused]] Node node) const final {
    if constexpr (HasSpace<M>) return box_->contains(store_->state(node));
    return true;
  }

  std::optional<Moves> moves([[maybe_unused]] View& view) const final {
    if constexpr (on_stencil()) {
      Rows rows;
      view.builder().begin(rows);
      for (std::size_t i = 0; i < moves_.size(); ++i) {
        const Id chance = view.intern(moves_[i].chance, "a chance");
        if (view.constants().signs(chance).negative) return std::nullopt;
        chance == Constants::zero ? view.builder().add_zero()
                                  : rows.add_edge(static_cast<Node>(i), chance);
      }
      view.settle_row();
      Moves found{.extent = to_place(declared_.extent, 1)};
      for (const Edge& edge : rows.edges) {
        found.offsets.push_back(to_place(coordinates(moves_[edge.target].offset), 0));
        found.chances.push_back(view.asks(Question::count) ? Constants::one : edge.chance);
      }
      return found;
    }
    return std::nullopt;
  }

  void probe([[maybe_unused]] Place place, [[maybe_unused]] View& view,
             [[maybe_unused]] std::span<Cell> cells) const final {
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

  Node node_at([[maybe_unused]] const Place& place) const final {
    if constexpr (on_stencil()) return store_->insert(state_at(place));
    return no_node;
  }

  std::optional<Place> place_of([[maybe_unused]] Node node) const final {
    if constexpr (on_stencil()) {
      const State state = store_->state(node);
      Coordinates<State> at = coordinates(state);
      for (std::size_t i = 0; i < at.size(); ++i) at[i] -= coordinates(box_->first)[i];
      if (box_->contains(state)) return to_place(at, 0);
    }
    return std::nullopt;
  }

  std::size_t discovered() const final { return store_->discovered(); }
  bool has_scattered_states() const final { return store_->has_scattered_states(); }
  std::size_t bytes() const final {
    std::size_t total = store_->bytes() + (lines_ ? lines_->bytes() : 0);
    if constexpr (stores_rows<M>) total += model_.bytes();
    return total;
  }
  void retain(std::span<Node> states) const final {
    store_->retain(states);
    lines_.reset();
    ++renumberings_;
  }
  std::uint64_t renumberings() const final { return renumberings_; }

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
  struct Sink {
    const ModelSource& source;
    View& view;
    Rows& rows;
    const State* from;  // null for the starts

    void edge(const State& target, const auto& chance, const auto& reward) {
      const Id id = chance_id(chance, target);
      if (id != Constants::zero)
        rows.add_edge(source.store_->insert(target), id, reward_id(reward));
    }

    /// Neither the state nor the reward is looked at before it is known to have a chance.
    template <class R>
    void rest(const State& target, [[maybe_unused]] const R& reward) {
      view.builder().expect_rest();
      rest_target = target;
      if constexpr (!std::same_as<R, NoReward>) {
        allow_reward();
        rest_reward = as_given(reward);
      }
    }

    void add_rest(Id chance) {
      const bool rewarded = rest_reward && view.counts_rewards();
      rows.add_edge(source.store_->insert(*rest_target), chance,
                    rewarded ? view.intern_reward(*rest_reward) : Constants::zero);
    }

    void range(const State& first, const State& last, const auto& total) {
      const Id id = chance_id(total, first);
      if (id == Constants::zero) return;
      view.builder().add_range(source.range_of(first, last, width_of(first, last), from), id);
    }

    std::uint64_t width_of(const State& first, const State& last) const {
      const bool aligned = on_one_line(first, last);
      if (!aligned || !Box<State>{first, last}.contains(first)) {
        throw Fault("next.uniform(" + describe(first) + ", " + describe(last) + ") " +
                    (aligned ? "is empty; put the lower end first, or skip the call"
                             : "must differ in the last coordinate only; give a range per row"));
      }
      // On a line of wide integers, the distance is known only modulo 2^64.
      const auto distance = static_cast<std::uint64_t>(distance_along(first, last));
      if (distance >= view.rules().widest) view.reject_width();
      if (!(along(first, static_cast<std::int64_t>(distance)) == last)) view.reject_width();
      return distance + 1;
    }

    Id chance_id(const auto& chance, const State& target) {
      const Id id = view.intern(chance, "a chance");
      if (id == Constants::zero) view.builder().add_zero();
      if (view.constants().signs(id).negative) [[unlikely]] {
        throw Fault("the chance of going to " + state_name(source.model_, target) +
                    " is negative, " + with_decimal(view.constants().exact(id)) +
                    "; chances lie between 0 and 1");
      }
      return id;
    }

    template <class R>
    Id reward_id([[maybe_unused]] const R& reward) {
      if constexpr (!std::same_as<R, NoReward>) {
        allow_reward();
        if (view.counts_rewards()) return view.intern_reward(reward);
      }
      return Constants::zero;
    }

    void allow_reward() const {
      static_cast<void>(&note_edge_rewards<M>);
      if (from == nullptr) throw Fault("a start takes no reward; call next(state, chance)");
    }

    std::optional<State> rest_target = placeholder<State>();
    std::optional<Given> rest_reward = std::nullopt;
  };

  template <class T>
  static Given as_given(const T& x) {
    if constexpr (std::derived_from<T, Given>) {
      return static_cast<const Given&>(x);
    } else {
      return Given(x);
    }
  }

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

  void build_row(View& view, Rows& rows, const State* from, Id reward, auto call) const {
    view.builder().begin(rows);
    Sink sink{*this, view, rows, from};
    Next<State, Sink> next(sink);
    call(next);
    if (const Id left = view.settle_row(); left != Constants::zero) sink.add_rest(left);
    view.finish_row(rows, reward);
  }

  void read_action(const State& state, const Action& action, std::int64_t step, View& view,
                   Rows& rows) const {
    try {
      build_row(view, rows, &state, step_reward(state, action, step, view),
                [&](auto& next) { transitions(state, action, step, next); });
    } catch (const Fault& fault) {
      std::string where = "state " + state_name(model_, state);
      if constexpr (HasAction<M>) where += ", action " + describe(action);
      if constexpr (Timed<M>) where += ", step " + std::to_string(step);
      throw Error(where + ": " + fault.what());
    }
  }

  template <class S>
  struct BoxType : std::type_identity<NoAction> {};
  template <Lattice S>
  struct BoxType<S> : std::type_identity<Box<S>> {};

  std::shared_ptr<const M> owner_;
  const M& model_;
  std::shared_ptr<StateStore<State>> store_;
  std::optional<typename BoxType<State>::type> box_;
  BoxCells<State> declared_;
  std::vector<Move<State>> moves_;
  mutable std::unique_ptr<Discovered<State>> lines_;
  mutable std::uint64_t renumberings_ = 0;
  mutable std::vector<Action> actions_;
};

}  // namespace probdp::detail
