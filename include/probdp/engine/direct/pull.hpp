// Backward pull in doubles until absorption, compiled with the model: memoised recursion with an
// explicit stack. No edge is stored. A state is read once to put its unsolved successors on the
// stack, and once more for its value. It declines at a cycle or an uncommon row.
#pragma once

#include "probdp/engine/direct/reader.hpp"
#include "probdp/engine/direct/window.hpp"
#include "probdp/solve/best.hpp"
#include "probdp/solve/plain/values.hpp"

namespace probdp::detail {

template <class M>
class DirectSearch {
 public:
  using State = StateOf<M>;
  using Slot = DirectValues::Slot;

  static std::optional<Pulled> run(ModelProcess<M>& process, std::span<const Node> starts,
                                   Monitor& monitor) {
    DirectSearch search(process, monitor);
    Pulled pulled{.values = search.values_};
    for (const Node start : starts) {
      if (!search.solve(start)) return {};
      pulled.starts.push_back(search.values_->slot(start).ball());
    }
    if (!search.sliders_.empty()) note_method(Method::sliding_window);
    if (HasAction<M>) pulled.policy.push_back(std::move(search.decisions_));
    return pulled;
  }

 private:
  /// A state to solve, and then `more` of its neighbours along the last axis, down if negative.
  struct Frame {
    State state;
    Node node;
    std::int32_t more;
  };

  DirectSearch(ModelProcess<M>& process, Monitor& monitor)
      : process_(process), model_(process.model()), store_(*process.store()), monitor_(monitor) {}

  bool solve(Node start) {
    stack_.push_back({store_.state(start), start, 0});
    while (!stack_.empty() && common_) {
      work(4096);
      monitor_.hold_states(states_);
      monitor_.tick(std::uint64_t{4} * 4096, [&] { return bytes(); });
      // Ranges that do not slide are cheaper as the general method's shared sums.
      common_ &= reader_.common && scanned_ <= 100 * states_ + 8 * widest_;
    }
    return common_;
  }

  std::size_t bytes() const {
    const std::size_t frame =
        2 * sizeof(Frame) + (stack_.empty() ? 0 : state_heap_bytes(stack_.back().state));
    std::size_t total =
        values_->bytes() + decisions_.bytes() + stack_.size() * frame + targets_.bytes();
    for (const Slider& slider : sliders_) total += slider.window.bytes();
    return total;
  }

  Slot& slot(Node node) { return node < box_.count ? cells_[node] : values_->slot(node); }

  Node node_of(const State& state) {
    if constexpr (HasSpace<M>) {
      if (std::uint64_t cell = 0; box_.find(state, cell)) [[likely]] {
        return static_cast<Node>(cell);
      }
      return discover(state);
    } else {
      return store_.discover(state);
    }
  }

  [[gnu::noinline]] Node discover(State state) { return store_.discover(state); }

  [[gnu::flatten]] void work(int turns) {
    for (; turns > 0 && !stack_.empty() && common_; --turns) {
      const Node node = stack_.back().node;
      if (const Slot found = slot(node); !found.solved()) {
        const State state = stack_.back().state;
        if (!found.waiting() && model_.absorbing(state)) {
          absorb(state, node);
        } else if (!found.waiting() && open(state, node)) {
          continue;
        } else {
          finish(state, node);
        }
      }
      Frame& frame = stack_.back();
      if constexpr (Lattice<State>) {
        if (frame.more != 0) {
          const int step = frame.more > 0 ? 1 : -1;
          frame.more -= step;
          frame.state = along(frame.state, step);
          frame.node = node_of(frame.state);
          common_ &= !slot(frame.node).waiting();
          ++scanned_;
          continue;
        }
      }
      stack_.pop_back();
    }
  }

  /// Meets a state for the first time. Returns whether it must wait for others.
  bool open(const State& state, Node node) {
    ++states_;
    if (HasSpace<M> && node >= box_.count && !process_.in_space(node)) {
      common_ = false;
      return true;
    }
    slot(node) = {std::bit_cast<double>(std::uint64_t{targets_.size()}), 1};
    const std::size_t depth = stack_.size();
    ranges_ = 0;
    if constexpr (HasAction<M>) {
      for (const auto& action : process_.actions(state)) push_successors(state, action);
    } else {
      push_successors(state, {});
    }
    if constexpr (Lattice<State>) order_successors(state, depth);
    return stack_.size() != depth;
  }

  [[gnu::noinline]] void absorb(State state, Node node) {
    ++states_;
    const Ball<double> payoff = reader_.payoff_of(state);
    slot(node).set(payoff);
  }

  /// The successor that differs on the earliest axis goes first. The search then ends up running
  /// along the last axis, as memory does.
  void order_successors(const State& state, std::size_t depth) {
    if (axes<State> == 1 || stack_.size() < depth + 2) return;
    const auto rank = [&](const Frame& frame) {
      std::size_t same = 0;
      all_axes(state, frame.state, [&](auto a, auto b) { return a == b && ++same != 0; });
      return same;
    };
    for (std::size_t i = depth; i + 1 < stack_.size(); ++i) {
      if (rank(stack_[i]) < rank(stack_.back())) std::swap(stack_[i], stack_.back());
    }
  }

  /// The weights and the verdict are unused, so the compiler drops the arithmetic.
  void push_successors(const State& state, const ActionOf<M>& action) {
    const auto take = [&](const State& to, double /*weight*/, const auto& /*reward*/) {
      if (to == state) return;
      const Node node = node_of(to);
      targets_.push_back(node);
      const Slot found = slot(node);
      if (found.solved()) return;
      if (found.waiting()) common_ = false;
      stack_.push_back({to, node, 0});
    };
    const auto take_range = [&](const auto& first, std::int64_t width, double /*weight*/) {
      push_range(state, first, width);
    };
    read_direct_row(process_, state, action, 0, take, take_range);
  }

  Ball<double> value_of(const State& state) {
    const Slot found = slot(node_of(state));
    if (!found.solved()) common_ = false;
    return found.ball();
  }

  /// The second reading meets the successors in the order of the first, so none is looked up again.
  Ball<double> next_value(const Node*& target) {
    if (target != targets_.end()) [[likely]] {
      return slot(*target++).ball();
    }
    common_ = false;
    return {};
  }

  void finish(const State& state, Node node) {
    const auto first = std::bit_cast<std::uint64_t>(slot(node).mid);
    const Node* target = targets_.begin() + first;
    const Ball<double> value = best_value(state, node, target);
    slot(node).set(value);
    if (target != targets_.end()) common_ = false;
    targets_.shrink(first);
  }

  Ball<double> best_value(const State& state, [[maybe_unused]] Node node, const Node*& target) {
    ranges_ = 0;
    if constexpr (HasAction<M>) {
      const std::vector<ActionOf<M>>& actions = process_.actions(state);
      common_ &= !actions.empty();
      const Balls<double> field;
      Best best(field, model_.objective(state) == Objective::maximize);
      for (const auto& action : actions) best.offer(row_value(state, action, target));
      decisions_[node] = best.decision;
      return best.value;
    } else {
      return row_value(state, {}, target);
    }
  }

  Ball<double> row_value(const State& state, const ActionOf<M>& action, const Node*& target) {
    RowSum sum;
    DirectRewards rewards;
    rewards.add(1, call_reward(model_, state, action, 0));
    const auto take = [&](const State& to, double weight, const auto& reward) {
      rewards.add(weight, reward);
      if (to == state) {
        sum.loops = true;
        return;
      }
      sum.add(weight, next_value(target));
      sum.leaving += weight;
    };
    const auto take_range = [&](const auto& first, std::int64_t width, double weight) {
      const Stretch stretch = stretch_of(state, first, width);
      sum.add(weight, range_sum(stretch));
      sum.leaving += weight * static_cast<double>(stretch.width);
      sum.loops = sum.loops || stretch.width < width;
    };
    const bool common = read_direct_row(process_, state, action, 0, take, take_range);
    if (rewards.terms != 0) {
      sum.value += rewards.sum;
      sum.size += rewards.size;
      sum.terms += rewards.terms;
      process_.note_reward(rewards.signs);
    }
    common_ &= common && rewards.common && sum.terms < 1 << 20 && (!sum.loops || sum.leaving > 0);
    return sum.total();
  }

  /// A range without the state that it belongs to, from its near end.
  struct Stretch {
    State near;
    std::int64_t step;
    std::int64_t width;
  };

  /// Place p of the window is `along(origin, p * step)`. Each range of a state has its own.
  struct Slider {
    State origin;
    std::int64_t step = 0;
    Window window = {};
  };

  static Stretch stretch_of(const State& state, const State& first, std::int64_t width) {
    const std::int64_t step = distance_along(state, first) + width / 2 >= 0 ? 1 : -1;
    const State near = step > 0 ? first : along(first, width - 1);
    return near == state ? Stretch{along(near, step), step, width - 1} : Stretch{near, step, width};
  }

  /// The place of the near end in the slider's window, if that can slide there.
  static std::optional<std::int64_t> place_in(const Slider& slider, const Stretch& stretch) {
    const std::int64_t place = distance_along(slider.origin, stretch.near) * stretch.step;
    const bool slides = slider.step == stretch.step && on_one_line(slider.origin, stretch.near) &&
                        slider.window.slides_to(place, place + stretch.width - 1);
    return slides ? std::optional(place) : std::nullopt;
  }

  Slider& next_slider(const State& origin) {
    if (ranges_ == sliders_.size()) add_slider(origin);
    return sliders_[ranges_++];
  }

  [[gnu::noinline]] void add_slider(State origin) { sliders_.push_back({origin}); }

  /// Puts what the window lacks on the stack, from the farthest state that is not solved.
  void push_range(const State& state, const State& first, std::int64_t width) {
    const Stretch stretch = stretch_of(state, first, width);
    const Slider& slider = next_slider(state);
    const std::optional<std::int64_t> place = place_in(slider, stretch);
    if (!place) check_width(stretch.width);
    for (std::int64_t count = place ? slider.window.near() - *place : stretch.width;
         count > 0 && common_; --count, ++scanned_) {
      const State to = along(stretch.near, (count - 1) * stretch.step);
      const Node node = node_of(to);
      if (slot(node).solved()) continue;
      common_ &= !slot(node).waiting();
      stack_.push_back({to, node, static_cast<std::int32_t>((1 - count) * stretch.step)});
      return;
    }
  }

  [[gnu::noinline]] void check_width(std::int64_t width) {
    widest_ = std::max(widest_, static_cast<std::uint64_t>(width));
    common_ &= widest_ <= box_.count + monitor_.max_discovered() &&
               monitor_.fits(static_cast<double>(bytes() + 32 * widest_));
  }

  Ball<double> range_sum(const Stretch& stretch) {
    Slider& slider = next_slider(stretch.near);
    const std::optional<std::int64_t> place = place_in(slider, stretch);
    if (!place) rebuild(slider, stretch);
    if (!common_) return {};
    return slider.window.sum(
        place.value_or(0), place.value_or(0) + stretch.width - 1,
        [&](std::int64_t p) { return value_of(along(slider.origin, p * stretch.step)); });
  }

  [[gnu::noinline]] void rebuild(Slider& slider, Stretch stretch) {
    check_width(stretch.width);
    if (!common_) return;
    slider.origin = stretch.near;
    slider.step = stretch.step;
    slider.window.rebuild(stretch.width, [&](std::int64_t p) {
      return value_of(along(stretch.near, p * stretch.step));
    });
    scanned_ += static_cast<std::uint64_t>(stretch.width);
  }

  ModelProcess<M>& process_;
  const M& model_;
  StateStore<State>& store_;
  Monitor& monitor_;
  DirectReader<M> reader_{process_};
  BoxCells<State> box_ = store_.cells();
  // A line or a plane is filled row by row, so large pages waste little.
  std::shared_ptr<DirectValues> values_ = std::make_shared<DirectValues>(
      box_.count, count_axes<State>() == 1 || box_.count <= 1U << 23U);
  Slot* cells_ = &values_->cell(0);
  Table<Decision> decisions_;
  Stack<Frame> stack_;
  Buffer<Node> targets_;  // of the waiting states, each of whose slots says where its own begin
  std::vector<Slider> sliders_;
  std::size_t ranges_ = 0;  // wide ones met so far in this state's rows
  bool common_ = true;
  std::uint64_t states_ = 0;
  std::uint64_t scanned_ = 0;
  std::uint64_t widest_ = 0;
};

}  // namespace probdp::detail
