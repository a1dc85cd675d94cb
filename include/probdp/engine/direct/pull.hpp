// Backward pull in doubles until absorption, compiled with the model: memoised recursion with an
// explicit stack. No edge is stored. A state whose successors are not all solved puts them on the
// stack, and reads its row again after them. It declines at a cycle or an uncommon row.
#pragma once

#include "probdp/engine/direct/row.hpp"
#include "probdp/engine/direct/values.hpp"
#include "probdp/engine/direct/window.hpp"
#include "probdp/solve/best.hpp"
#include "probdp/space/model_process.hpp"

namespace probdp::detail {

template <class M>
class DirectSearch {
 public:
  using State = StateOf<M>;
  using Doubles = Balls<double>;
  using Slot = DirectValues::Slot;

  static std::optional<Pulled> run(ModelProcess<M>& process, std::span<const Node> starts,
                                   Monitor& monitor) {
    if (!monitor.fits(static_cast<double>(process.flat_cells() * sizeof(Slot)))) return {};
    DirectSearch search(process, monitor);
    Pulled pulled{.values = search.values_};
    for (const Node start : starts) {
      if (!search.solve(start)) return {};
      pulled.starts.push_back(search.values_->slot(start).ball());
    }
    monitor.hold_states(search.states_);
    process.note_payoff(search.payoffs_);
    process.note_reward(search.rewards_);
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

  /// One row, as it is read.
  struct Sum {
    double value = 0;
    double size = 0;     // the same sum of the sizes of the terms
    double carried = 0;  // and of their radii
    double leaving = 0;
    double terms = 0;
    bool loops = false;

    void add(double weight, Ball<double> x) {
      value += weight * x.mid;
      size += weight * std::abs(x.mid);
      carried += weight * x.rad;
      ++terms;
    }

    /// A term is rounded in its weight, its amount, the product and each addition; so is the
    /// chance of leaving, which is summed from the ways out.
    Ball<double> total() const {
      const double error = Doubles::unit * (terms + direct_weight_roundings + 5) * (loops ? 2 : 1);
      Ball<double> x{value, (carried + size * error) * (1 + 4 * error)};
      if (loops) x = {x.mid / leaving, x.rad / leaving};
      if (size != 0 || carried != 0) x.rad += Doubles::tiny;
      Doubles::settle(x);
      return x;
    }
  };

  DirectSearch(ModelProcess<M>& process, Monitor& monitor)
      : process_(process), model_(process.model()), store_(*process.store()), monitor_(monitor) {}

  bool solve(Node start) {
    if (!values_->slot(start).solved()) meet(store_.state(start), start);
    while (!stack_.empty() && common_) {
      work(4096);
      monitor_.hold_states(states_);
      monitor_.tick(4 * 4096, [&] { return bytes(); });
      // Ranges that do not slide are cheaper as the general method's shared sums.
      common_ &= scanned_ <= 100 * states_ + 8 * widest_;
    }
    return common_;
  }

  std::size_t bytes() const {
    std::size_t total =
        values_->bytes() + decisions_.bytes() + vector_bytes(stack_) +
        (stack_.empty() ? 0 : stack_.size() * state_heap_bytes(stack_.back().state));
    for (const Slider& slider : sliders_) total += slider.window.bytes();
    return total;
  }

  [[gnu::flatten]] void work(int turns) {
    for (; turns > 0 && !stack_.empty() && common_; --turns) {
      const std::size_t depth = stack_.size();
      const Node node = stack_.back().node;
      if (!values_->slot(node).solved()) {
        const State state = stack_.back().state;
        const Ball<double> value = best_value(state, node);
        if (stack_.size() != depth) {
          // A second wait would mean that the model answers differently each time.
          common_ &= std::exchange(values_->slot(node).mark, 1) == 0;
          ++states_;
          continue;
        }
        if (!values_->slot(node).waiting()) ++states_;
        values_->slot(node).set(value);
      }
      leave_frame();
    }
  }

  void leave_frame() {
    if constexpr (Lattice<State>) {
      for (Frame& frame = stack_.back(); frame.more != 0; ++scanned_) {
        const int step = frame.more > 0 ? 1 : -1;
        frame.more -= step;
        frame.state = along(frame.state, step);
        frame.node = node_of(frame.state);
        if (!is_known(frame.state, frame.node)) return;
      }
    }
    stack_.pop_back();
  }

  Node node_of(const State& state) {
    if constexpr (HasSpace<M>) {
      if (std::uint64_t cell = 0; box_.find(state, cell)) return static_cast<Node>(cell);
    }
    return discover(state);
  }

  [[gnu::noinline]] Node discover(const State& state) { return store_.insert(state); }

  /// Whether a successor is solved, as it is at once if it is absorbing.
  bool is_known(const State& state, Node node) {
    const Slot slot = values_->slot(node);
    if (slot.solved()) return true;
    common_ &= !slot.waiting();
    if (model_.absorbing(state)) {
      absorb(state, node);
      return true;
    }
    if constexpr (HasSpace<M>) common_ &= node < box_.count || process_.in_space(node);
    return false;
  }

  [[gnu::noinline]] void absorb([[maybe_unused]] const State& state, Node node) {
    Ball<double> value;
    if constexpr (HasPayoff<M>) {
      const auto payoff = model_.payoff(state);
      value.mid = amount(payoff, payoffs_);
      const bool exact = std::is_arithmetic_v<decltype(payoff)> && std::abs(value.mid) < 0x1p53;
      if (!exact && value.mid != 0) value = Doubles::rounded(value.mid, 3);
      payoffs_.above_one |= value.mid + 4 * value.rad > 1 && !is_one(payoff);
    }
    values_->slot(node).set(value);
    ++states_;
  }

  template <class T>
  static bool is_one([[maybe_unused]] const T& x) {
    if constexpr (std::same_as<T, Ratio> || std::same_as<T, Rational>) return x == 1;
    return false;
  }

  double amount(const auto& given, Signs& signs) {
    const double x = direct_amount(given);
    common_ &= x == 0 || (std::abs(x) >= 0x1p-700 && std::abs(x) <= greatest_direct_amount);
    signs.positive |= x > 0;
    signs.negative |= x < 0;
    return x;
  }

  /// The value of a state that was not solved a moment ago; if it must wait, anything.
  [[gnu::noinline]] Ball<double> meet(const State& state, Node node) {
    if (is_known(state, node)) return values_->slot(node).ball();
    stack_.push_back({state, node, 0});
    return {};
  }

  Ball<double> value_of(const State& state) {
    const Node node = node_of(state);
    const Slot slot = values_->slot(node);
    if (slot.solved()) [[likely]] {
      return slot.ball();
    }
    return meet(state, node);
  }

  Ball<double> best_value(const State& state, [[maybe_unused]] Node node) {
    ranges_ = 0;
    if constexpr (HasAction<M>) {
      const std::vector<ActionOf<M>>& actions = process_.actions(state);
      common_ &= !actions.empty();
      Best best(field_, model_.objective(state) == Objective::maximize);
      for (const auto& action : actions) best.offer(row_value(state, action));
      decisions_[node] = best.decision;
      return best.value;
    } else {
      return row_value(state, {});
    }
  }

  Ball<double> row_value(const State& state, const ActionOf<M>& action) {
    Sum sum;
    const auto earn = [&]<class R>(double weight, const R& reward) {
      if constexpr (!std::same_as<R, NoReward>) sum.add(weight, {amount(reward, rewards_), 0});
    };
    const auto take = [&](const State& to, double weight, const auto& reward) {
      earn(weight, reward);
      if (to == state) {
        sum.loops = true;
        return;
      }
      sum.add(weight, value_of(to));
      sum.leaving += weight;
    };
    const auto take_range = [&](const auto& first, std::int64_t width, double weight) {
      const Part part = range_sum(state, first, width);
      sum.add(weight, part.sum);
      sum.leaving += weight * static_cast<double>(part.count);
      sum.loops = sum.loops || part.count < width;
    };
    earn(1, call_reward(model_, state, action, 0));
    DirectRow<State, decltype(take), decltype(take_range)> row(take, take_range);
    Next<State, decltype(row)> next(row);
    process_.transitions(state, action, 0, next);
    const bool common = row.finish();
    common_ &= common && sum.terms < 0x1p20 && (!sum.loops || sum.leaving > 0);
    return sum.total();
  }

  /// The sum over the `count` states of a range that are not the state it belongs to.
  struct Part {
    Ball<double> sum;
    std::int64_t count;
  };

  /// Place p of the window is `along(origin, p * step)`.
  struct Slider {
    State origin;
    std::int64_t step = 0;
    Window window = {};
  };

  Part range_sum(const State& state, const State& first, std::int64_t width) {
    const std::int64_t ahead = distance_along(state, first);
    const std::int64_t step = ahead + width / 2 >= 0 ? 1 : -1;
    State near = step > 0 ? first : along(first, width - 1);
    if (near == state) {
      near = along(near, step);
      --width;
    }
    if (ranges_ == sliders_.size()) add_slider(near);
    Slider& slider = sliders_[ranges_++];
    const auto value = [&](std::int64_t place) {
      return values_->slot(node_of(along(slider.origin, place * step))).ball();
    };
    const std::int64_t place = distance_along(slider.origin, near) * step;
    if (slider.step != step || !on_one_line(slider.origin, near) ||
        !slider.window.slides_to(place, place + width - 1)) {
      return {fresh_sum(slider, state, near, step, width), width};
    }
    if (!are_known(state, near, step, slider.window.near() - place)) return {{}, width};
    return {slider.window.sum(place, place + width - 1, value), width};
  }

  [[gnu::noinline]] void add_slider(const State& origin) { sliders_.push_back({origin}); }

  [[gnu::noinline]] Ball<double> fresh_sum(Slider& slider, const State& state, const State& near,
                                           std::int64_t step, std::int64_t width) {
    monitor_.reserve(static_cast<double>(bytes()) + 32 * static_cast<double>(width));
    widest_ = std::max(widest_, static_cast<std::uint64_t>(width));
    if (widest_ > box_.count + monitor_.max_discovered()) common_ = false;
    if (!common_ || !are_known(state, near, step, width)) return {};
    const auto value = [&](std::int64_t place) {
      return values_->slot(node_of(along(near, place * step))).ball();
    };
    slider.origin = near;
    slider.step = step;
    slider.window.rebuild(width, value);
    return slider.window.sum(0, width - 1, value);
  }

  /// Whether `count` states from `near` are solved. Otherwise they go on the stack, far end first.
  bool are_known(const State& state, const State& near, std::int64_t step, std::int64_t count) {
    for (; count > 0; --count, ++scanned_) {
      const State to = along(near, (count - 1) * step);
      const Node node = node_of(to);
      if (is_known(to, node)) continue;
      common_ &= !(to == state);
      wait_for({to, node, static_cast<std::int32_t>((1 - count) * step)});
      return false;
    }
    return true;
  }

  [[gnu::noinline]] void wait_for(const Frame& frame) { stack_.push_back(frame); }

  /// A line is filled from one end, so large pages waste nothing.
  static consteval bool is_line() { return count_axes<State>() == 1; }

  ModelProcess<M>& process_;
  const M& model_;
  StateStore<State>& store_;
  Monitor& monitor_;
  BoxCells<State> box_ = store_.cells();
  std::shared_ptr<DirectValues> values_ = std::make_shared<DirectValues>(box_.count, is_line());
  Table<Decision> decisions_;
  std::vector<Frame> stack_;
  std::vector<Slider> sliders_;
  std::size_t ranges_ = 0;  // wide ones met so far in this state's rows
  Doubles field_;
  Signs payoffs_;
  Signs rewards_;
  bool common_ = true;
  std::uint64_t states_ = 0;
  std::uint64_t scanned_ = 0;
  std::uint64_t widest_ = 0;
};

/// The direct pull of a model, if it can have one.
template <class M>
DirectPull direct_pull_of([[maybe_unused]] ModelProcess<M>& process) {
  if constexpr (!Timed<M> && !HasTimedReward<M> && !HasSteps<M> && !HasBounds<M>) {
    return [&process](std::span<const Node> starts, Monitor& monitor) {
      return DirectSearch<M>::run(process, starts, monitor);
    };
  } else {
    return nullptr;
  }
}

}  // namespace probdp::detail
