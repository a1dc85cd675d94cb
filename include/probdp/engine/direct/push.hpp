// Forward push in doubles for transitions() in a box, compiled with the model: the loop that one
// would write by hand. A row is checked when its state is first reached (or at every step, if it
// depends on the step), and the most edges into any cell bound the roundings in a step.
// Where neighbouring cells turn out to have the same row, it is read once for them all.
#pragma once

#include "probdp/engine/direct/row.hpp"
#include "probdp/solve/solution.hpp"
#include "probdp/space/arrays.hpp"
#include "probdp/space/model_process.hpp"

namespace probdp::detail {

template <class M>
class FlatPush {
 public:
  using State = StateOf<M>;
  using Doubles = Balls<double>;

  static std::optional<Arrivals<Doubles>> run(ModelProcess<M>& process, std::int64_t steps,
                                              Monitor& monitor) {
    if (process.flat_cells() == 0 || process.flat_cells() > monitor.max_states()) return {};
    if (!monitor.fits(32 * static_cast<double>(process.flat_cells()))) return {};
    FlatPush push(process, monitor);
    if (!push.start() || !push.advance(steps)) return {};
    note_method(Method::flat_layers);
    if (push.swept_a_run_) note_method(Method::repeated_rows);
    return push.arrivals();
  }

 private:
  /// Mass is carried scaled up, and raised to the floor where it falls below. So it never turns
  /// subnormal (slow) or zero (which would hide a state), and what is added is far below any
  /// double.
  static constexpr double scale = Doubles::scale;
  static constexpr double floor = 0x1p-900;
  enum class Kind : std::uint8_t {
    unchecked,
    inner,  // its row is checked, and stays in the box
    outer,  // its row leaves the box
    absorbing,
  };

  FlatPush(ModelProcess<M>& process, Monitor& monitor)
      : process_(process), model_(process.model()), monitor_(monitor) {}

  bool start() {
    Rows rows;
    process_.starts(rows);
    for (const Edge& edge : rows.edges) {
      const Constant& chance = process_.constants()[edge.chance];
      if (edge.target >= box_.count || chance.kind != Constant::Kind::ratio) return false;
      now_[edge.target] += scale * direct_amount(Ratio(chance.whole(0), chance.whole(1)));
      first_ = std::min<std::int64_t>(first_, edge.target);
      last_ = std::max<std::int64_t>(last_, edge.target);
    }
    roundings_ = rows.edge_count() + 3;
    return true;
  }

  bool advance(std::int64_t steps) {
    double scanned = 0;
    for (std::int64_t step = 0; step < steps && first_ <= last_; ++step) {
      const auto span = static_cast<std::uint64_t>(last_ - first_ + 1);
      scanned += static_cast<double>(span);
      monitor_.set_step(step);
      if (!sweep(step)) return false;
      roundings_ += most_edges_in_ + direct_weight_roundings + 1;
      // Mass so sparse that scanning for it is the main cost is better kept in a list.
      const bool sparse = scanned > tuning.spare_scans + 64 * static_cast<double>(expanded_);
      if (sparse || roundings_ > 0x1p40) return false;
      if (monitor_.is_long_run(step)) {
        monitor_.foresee(static_cast<double>(span) * static_cast<double>(steps - step));
      }
    }
    return true;
  }

  bool sweep(std::int64_t step) {
    const auto width = static_cast<std::int64_t>(box_.extent.back());
    const auto cells = static_cast<std::int64_t>(box_.count);
    if constexpr (Timed<M>) {
      std::fill(edges_in_.data() + first_, edges_in_.data() + last_ + 1, 0);
    }
    lowest_ = cells;
    highest_ = -1;
    for (std::int64_t cell = first_; cell <= last_ && common_;) {
      const std::int64_t end = std::min({last_ + 1, cell - cell % width + width, cell + 1024});
      sweep_line(cell, end, step);
      monitor_.tick(static_cast<std::uint64_t>(end - cell), [&] { return exits_.bytes(); });
      cell = end;
    }
    std::swap(now_, next_);
    first_ = std::max<std::int64_t>(lowest_ + farthest_back_, 0);
    last_ = highest_ < 0 ? -1 : std::min(highest_ + farthest_forth_, cells - 1);
    return common_;
  }

  using Earnings = DirectRewards;  // along part of a line

  void sweep_line(std::int64_t first, std::int64_t end, std::int64_t step) {
    while (first < end && now_.data()[first] == 0) ++first;
    while (first < end && now_.data()[end - 1] == 0) --end;
    if (first == end) return;
    lowest_ = std::min(lowest_, first);
    highest_ = end - 1;
    raise_to({now_.data() + first, now_.data() + end}, floor);
    const State origin = box_.state(static_cast<Node>(first));
    Earnings earnings;
    for (std::int64_t cell = first; cell < end && common_; ++cell) {
      if constexpr (!Timed<M>) cell = sweep_inner(along(origin, cell - first), cell, end, earnings);
      if (cell == end || now_.data()[cell] == 0) continue;
      if (begins_run(repeats_.data(), cell)) {
        cell = sweep_run(along(origin, cell - first), cell, end, earnings) - 1;
      } else {
        expand(along(origin, cell - first), cell, step, earnings);
      }
    }
    std::fill(now_.data() + first, now_.data() + end, 0);
    if (earnings.signs.any() || !earnings.common) bank(earnings);
  }

  /// The hot loop: no checks and no calls. Returns the first cell with mass that it leaves to
  /// others.
  [[gnu::noinline, gnu::flatten]] std::int64_t sweep_inner(State origin, std::int64_t first,
                                                           std::int64_t end, Earnings& total) {
    const BoxCells<State> box = box_;
    const double* const now = now_.data();
    double* const next = next_.data();
    const Kind* const kinds = kinds_.data();
    const bool* const repeats = repeats_.data();
    Earnings earnings = total;
    std::uint64_t expanded = 0;
    std::int64_t cell = first;
    for (State state = origin;; state = along(state, 1)) {
      if (std::bit_cast<std::uint64_t>(now[cell]) != 0) {
        if (kinds[cell] != Kind::inner || begins_run(repeats, cell)) break;
        const double mass = now[cell];
        ++expanded;
        earnings.add(mass, call_reward(model_, state, {}, 0));
        read(state, 0, [&](const State& to, double weight, const auto& reward) {
          earnings.add(mass * weight, reward);
          // The test guards memory against a model that answers differently than when checked.
          const std::uint64_t target = static_cast<std::uint64_t>(cell) + box.distance(state, to);
          if (target >= box.count) [[unlikely]] {
            return;
          }
          next[target] += mass * weight;
        });
      }
      if (++cell == end) break;
    }
    total = earnings;
    expanded_ += expanded;
    return cell;
  }

  static bool begins_run(const bool* repeats, std::int64_t cell) {
    constexpr std::array<bool, 4> run{true, true, true, true};
    return std::memcmp(repeats + cell + 1, run.data(), run.size()) == 0;
  }

  /// Cells with the same row, shifted: reads it once and moves all their mass with vectors.
  /// Returns the cell after the run.
  std::int64_t sweep_run(const State& state, std::int64_t first, std::int64_t end,
                         Earnings& earnings) {
    const bool* repeats = repeats_.data();
    if (const void* stop =
            std::memchr(repeats + first + 1, 0, static_cast<std::size_t>(end - first - 1))) {
      end = static_cast<const bool*>(stop) - repeats;
    }
    const std::span from(now_.data() + first, now_.data() + end);
    const double mass = std::reduce(from.begin(), from.end());  // dropped if nothing is earned
    expanded_ += from.size();
    swept_a_run_ = true;
    earnings.terms += std::ssize(from);
    earnings.add(mass, call_reward(model_, state, {}, 0));
    read(state, 0, [&](const State& to, double weight, const auto& reward) {
      earnings.add(mass * weight, reward);
      if (std::uint64_t target = 0; box_.find(to, target) && target + from.size() <= box_.count) {
        add_multiple(&next_[target], weight, from);
      }
    });
    return end;
  }

  /// Notes whether two neighbours on a line, both inner, have the same row.
  [[gnu::noinline]] void compare_rows(const State& left, std::size_t cell) {
    for (std::size_t side = 0; side < 2; ++side) {
      const State state = along(left, static_cast<std::int64_t>(side));
      const auto note = [&](const State& to, double weight, const auto& reward) {
        rows_[side].emplace_back(box_.distance(state, to), weight, direct_amount(reward));
      };
      rows_[side].clear();
      note(state, 1, call_reward(model_, state, {}, 0));
      read(state, 0, note);
    }
    repeats_[cell + 1] = rows_[0] == rows_[1];
  }

  void find_repeats(const State& state, std::size_t cell) {
    const std::uint64_t position = cell % box_.extent.back();
    if (position > 0 && kinds_[cell - 1] == Kind::inner) compare_rows(along(state, -1), cell - 1);
    if (position + 1 < box_.extent.back() && kinds_[cell + 1] == Kind::inner) {
      compare_rows(state, cell);
    }
  }

  [[gnu::flatten]] void expand(const State& state, std::int64_t cell, std::int64_t step,
                               Earnings& earnings) {
    const auto at = static_cast<std::size_t>(cell);
    const double mass = now_[at];
    const bool fresh = kinds_[at] == Kind::unchecked;
    ++expanded_;
    if (fresh) admit(state, cell);
    if (kinds_[at] == Kind::absorbing) {
      absorbed_[at] += mass;
      return;
    }
    earnings.add(mass, call_reward(model_, state, {}, step));
    const bool common = read(state, step, [&](const State& to, double weight, const auto& reward) {
      earnings.add(mass * weight, reward);
      if (std::uint64_t target = 0; box_.find(to, target)) {
        next_[target] += mass * weight;
        if (fresh || Timed<M>) note_edge(cell, target);
      } else {
        kinds_[at] = Kind::outer;
        leave(to, mass * weight);
      }
    });
    common_ &= common;
    if (!Timed<M> && fresh && common_ && kinds_[at] == Kind::inner) find_repeats(state, at);
  }

  bool read(const State& state, std::int64_t step, auto take) const {
    return read_direct_row(process_, state, ActionOf<M>{}, step, take);
  }

  void note_edge(std::int64_t cell, std::uint64_t target) {
    most_edges_in_ = std::max(most_edges_in_, ++edges_in_[target]);
    farthest_back_ = std::min(farthest_back_, static_cast<std::int64_t>(target) - cell);
    farthest_forth_ = std::max(farthest_forth_, static_cast<std::int64_t>(target) - cell);
  }

  [[gnu::noinline]] void admit(State state, std::int64_t cell) {
    kinds_.data()[cell] = model_.absorbing(state) ? Kind::absorbing : Kind::inner;
    monitor_.hold_states(++reached_);
    lowest_reached_ = std::min(lowest_reached_, cell);
    highest_reached_ = std::max(highest_reached_, cell);
  }

  /// Sums in long double, as one state outside the box may take mass from every cell at every step.
  [[gnu::noinline]] void leave(State to, double mass) {
    const Node node = process_.store()->insert(to) - static_cast<Node>(box_.count);
    Exit& exit = exits_[node];
    if (exit.terms++ == 0) common_ &= model_.absorbing(to);
    exit.mass += mass;
  }

  [[gnu::noinline]] void bank(const Earnings& earnings) {
    common_ &= earnings.common;
    process_.note_reward(earnings.signs);
    const double roundings =
        roundings_ + static_cast<double>(earnings.terms) + direct_weight_roundings + 5;
    collected_.add({earnings.sum / scale, Doubles::rounded(earnings.size / scale, roundings).rad});
  }

  Arrivals<Doubles> arrivals() {
    Arrivals<Doubles> result{Doubles()};
    const std::int64_t last = std::max(last_, highest_reached_);
    for (std::int64_t cell = std::min(first_, lowest_reached_); cell <= last; ++cell) {
      const auto at = static_cast<Node>(cell);
      const double mass = now_[at] + absorbed_[at];
      if (mass != 0) result.mass->set(at, Doubles::unscaled(mass, roundings_ + 1));
    }
    for (Node i = 0; i < process_.discovered(); ++i) {
      const Exit exit = exits_.get(i);
      if (exit.terms == 0) continue;
      const auto added = static_cast<double>(exit.terms * Balls<long double>::unit / Doubles::unit);
      result.mass->set(i + static_cast<Node>(box_.count),
                       Doubles::unscaled(static_cast<double>(exit.mass), roundings_ + added + 1));
    }
    result.collected = collected_.total();
    return result;
  }

  struct Exit {
    long double mass = 0;
    std::uint64_t terms = 0;
  };

  ModelProcess<M>& process_;
  const M& model_;
  Monitor& monitor_;
  BoxCells<State> box_ = process_.store()->cells();
  ZeroArray<double> now_{box_.count};
  ZeroArray<double> next_{box_.count};
  ZeroArray<double> absorbed_{box_.count};
  ZeroArray<Kind> kinds_{box_.count};
  ZeroArray<bool> repeats_{box_.count + 4};  // whether a cell has the row of the one before
  std::array<std::vector<std::tuple<std::uint64_t, double, double>>, 2> rows_;
  ZeroArray<std::uint32_t> edges_in_{box_.count};
  Table<Exit> exits_;
  Doubles field_;
  PairwiseSum<Doubles> collected_{field_};

  bool common_ = true;
  bool swept_a_run_ = false;
  double roundings_ = 0;
  std::uint32_t most_edges_in_ = 0;
  std::uint64_t expanded_ = 0;
  std::uint64_t reached_ = 0;
  std::int64_t first_ = no_node;  // the cells that may hold mass
  std::int64_t last_ = -1;
  std::int64_t lowest_ = 0;  // the cells that held mass in this step
  std::int64_t highest_ = 0;
  std::int64_t lowest_reached_ = no_node;
  std::int64_t highest_reached_ = -1;
  std::int64_t farthest_back_ = 0;
  std::int64_t farthest_forth_ = 0;
};

}  // namespace probdp::detail
