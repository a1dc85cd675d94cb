// Pull until absorption in plain doubles, for a large model with cycles. The search holds only the
// targets of unfinished states, and a component's rows are read again when its turn comes. It
// declines wherever the graph could make a value infinite, or a loop free.
#pragma once

#include "probdp/solve/best.hpp"
#include "probdp/solve/plain/sweeps.hpp"
#include "probdp/solve/plain/values.hpp"
#include "probdp/solve/tarjan.hpp"

namespace probdp::detail {

class PlainComponents {
 public:
  PlainComponents(Task& task, PlainModel& model) : task_(task), model_(model) {}

  std::optional<Pulled> run(std::span<const Node> starts) {
    Pulled pulled{.values = values_};
    try {
      for (const Node start : starts) {
        tarjan_.search(start);
        pulled.starts.push_back(values_->slot(start).ball());
      }
    } catch (const Declined&) {
      return std::nullopt;
    }
    const bool small = states_ < tuning.least_iterated_states;
    if (!model_.common || small || (may_circle_ && maximizer_ && minimizer_)) return std::nullopt;
    note_method(may_circle_ ? Method::iteration_on_costs : Method::value_iteration);
    if (choices_) pulled.policy.push_back(std::move(decisions_));
    return pulled;
  }

 private:
  friend Tarjan<PlainComponents>;
  struct Declined : std::exception {};

  static void require(bool holds) {
    if (!holds) throw Declined();
  }

  std::optional<EdgeRange> open(Node state) {
    require(model_.common);
    task_.monitor.hold_states(++states_);
    task_.monitor.tick(4, [&] {
      return values_->bytes() + decisions_.bytes() + tarjan_.bytes() + targets_.bytes() +
             marks_.bytes();
    });
    rows_.clear();
    if (model_.read(state, rows_)) {
      require(model_.common);
      values_->slot(state).set(model_.payoff(state));
      return std::nullopt;
    }
    const auto first = static_cast<std::uint32_t>(targets_.size());
    marks_.push_back(first);
    for (const PlainEdge edge : rows_.edges) {
      if (edge.target != state && !values_->slot(edge.target).solved())
        targets_.push_back(edge.target);
    }
    require(targets_.size() < first_sum_node);
    return EdgeRange{first, static_cast<std::uint32_t>(targets_.size())};
  }

  Node target(std::uint32_t edge) const { return targets_[edge]; }

  void close(const Members& members) {
    targets_.shrink(marks_[marks_.size() - members.size()]);
    marks_.shrink(marks_.size() - members.size());
    order_.clear();
    for (const std::uint32_t slot : members.finished)
      order_.push_back(members.nodes[slot - members.first_slot]);
    // In a box, the order of the cells keeps neighbours together.
    if (order_.size() > tuning.large_component && task_.process.flat_cells() != 0)
      std::ranges::sort(order_);
    for (std::uint32_t i = 0; i < order_.size(); ++i)
      values_->slot(order_[i]) = {static_cast<double>(i), 1};
    read_equations();
    require(std::ranges::find(system_.exits, true) != system_.exits.end());
    require(!system_.has_choices() || system_.always_leaves()
                ? sweeps_.solve(system_, guess(), task_.monitor)
                : solve_costs());
    for (std::uint32_t i = 0; i < order_.size(); ++i) {
      const double x = sweeps_.x[i];
      const double y = signs_.any() ? sweeps_.y[i] : 0;  // exact if nothing is paid
      // The value is monotone in the values beyond the exits. It moves by no more than they do; and
      // if all terms have one sign, by no greater share, but for what the faint ones do.
      const double by_share = loosest_ * (std::abs(x) + y) + widest_faint_;
      const double carried = signs_.both() ? widest_ : std::min(widest_, by_share);
      values_->slot(order_[i]).set({x, (y + carried) * Balls<double>::grow});
      if (choices_) {
        decisions_[order_[i]] = {
            .action = sweeps_.strategy[i] - system_.first_row(i),
            .made = true,
            .doubtful = !task_.request.proves_policy || sweeps_.may_be_matched(i, widest_)};
      }
    }
  }

  void read_equations() {
    system_.reset();
    signs_ = {};
    widest_ = widest_faint_ = loosest_ = 0;
    inner_ = {};
    for (const Node state : order_) {
      rows_.clear();
      require(!model_.read(state, rows_) && model_.common);
      if (rows_.rows.size() > 1) {
        side_ = task_.process.maximizes(state) ? 1 : -1;
        (side_ > 0 ? maximizer_ : minimizer_) = true;
      }
      for (std::size_t row = 0; row < rows_.rows.size(); ++row) add_row(state, row);
      system_.last_rows.push_back(static_cast<std::uint32_t>(system_.rows.size()));
      system_.sides.push_back(side_);
      task_.monitor.tick(4,
                         [&] { return values_->bytes() + tarjan_.bytes() + 2 * system_.bytes(); });
    }
  }

  void note(double amount) { signs_ |= {amount > 0, amount < 0}; }

  void note_exit(Ball<double> beyond) {
    // So near underflow, a radius is no small share of its value, and is carried as it is.
    constexpr double faint = Balls<double>::tiny * 0x1p60;
    const double size = std::abs(beyond.mid);
    note(beyond.mid);
    widest_ = std::max(widest_, beyond.rad);
    if (size + beyond.rad < faint) {
      widest_faint_ = std::max(widest_faint_, beyond.rad);
      return;
    }
    if (beyond.rad > loosest_ * size) loosest_ = beyond.rad / size;
    if (beyond.rad > size / 2) signs_ = {true, true};
  }

  void add_row(Node state, std::size_t r) {
    PlainRow row = rows_.rows[r];
    note(row.reward);
    if (row.size != std::abs(row.reward)) signs_ = {true, true};
    const Signs own{row.reward >= 0 || row.size != -row.reward,
                    row.reward <= 0 || row.size != row.reward};
    const std::size_t first = system_.edges.size();
    double leaving = 0;
    bool exits = false;
    for (const PlainEdge edge : rows_.edges_of(r)) {
      if (edge.target == state) continue;
      leaving += edge.weight;
      const DirectValues::Slot slot = values_->slot(edge.target);
      if (!slot.solved()) {
        require(slot.waiting());
        system_.edges.push_back({static_cast<Node>(slot.mid), edge.weight});
        continue;
      }
      const Ball<double> beyond = slot.ball();
      exits = true;
      note_exit(beyond);
      row.reward += edge.weight * beyond.mid;
      row.size += edge.weight * std::abs(beyond.mid);
    }
    if (!exits) inner_ |= own;
    const double scale = leaving > 0 ? 1 / leaving : 0;
    for (std::size_t e = first; e < system_.edges.size(); ++e) system_.edges[e].weight *= scale;
    // A row that never moves on is infinitely bad, or else the component is declined.
    const double reward =
        leaving > 0 ? row.reward * scale : -side_ * std::numeric_limits<double>::infinity();
    require(system_.edges.size() < first_sum_node);
    system_.rows.push_back(
        {static_cast<std::uint32_t>(system_.edges.size()), reward, row.size * scale});
    system_.exits.push_back(exits);
    const std::size_t unstored = rows_.edges_of(r).size() * 2 - (system_.edges.size() - first);
    system_.spare_roundings = std::max(system_.spare_roundings,
                                       static_cast<double>(unstored) + direct_weight_roundings + 3);
  }

  /// Neighbouring components are often worth about the same.
  double guess() const {
    const double last = sweeps_.x.empty() ? 0 : sweeps_.x[0];
    const bool plausible = last > 0 ? signs_.positive : signs_.negative;
    return plausible ? last : 0;
  }

  bool solve_costs() {
    may_circle_ = true;
    const auto sound = [&](PlainRow row) { return row.reward * side_ < 1e300; };
    const bool costly = side_ > 0 ? !inner_.positive : !inner_.negative;
    return costly && !(maximizer_ && minimizer_) && std::ranges::all_of(system_.rows, sound) &&
           sweeps_.solve_costs(system_, side_, task_.monitor);
  }

  Task& task_;
  PlainModel& model_;
  bool choices_ = task_.process.shape().choices;
  std::shared_ptr<DirectValues> values_ =
      std::make_shared<DirectValues>(task_.process.flat_cells(), false);
  Table<Decision> decisions_;
  Tarjan<PlainComponents> tarjan_{*this};
  PlainRows rows_;
  Buffer<Node> targets_;
  Buffer<std::uint32_t> marks_;  // where the targets of each unfinished state begin
  std::uint64_t states_ = 0;
  bool maximizer_ = false;
  bool minimizer_ = false;
  bool may_circle_ = false;
  double side_ = 1;  // of the last state with a choice

  // Of the component in hand.
  std::vector<Node> order_;
  Equations system_;
  Sweeps sweeps_;
  Signs signs_;
  double widest_ = 0;        // the greatest radius beyond its exits
  double widest_faint_ = 0;  // the same among the values near underflow
  double loosest_ = 0;       // the same among the others, as a share of the value
  Signs inner_;              // of the rewards of rows that cannot leave, with 0 as both
};

}  // namespace probdp::detail
