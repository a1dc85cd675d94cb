// Monte Carlo. It reads the same rows as the solvers, and shares none of their code.
#pragma once

#include <random>

#include "probdp/engine/simulate.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/solve/explorer.hpp"
#include "probdp/solve/monitor.hpp"
#include "probdp/solve/spelled_out.hpp"

namespace probdp::detail {

class Simulator {
 public:
  Simulator(const Problem& problem, const Sampling& sampling)
      : source_(spelled_out(problem, Spelling::nearly).source),
        view_(*source_, problem.rules(problem.question)),
        options_(problem.options),
        sampling_(sampling),
        limit_(problem.steps()),
        random_(sampling.seed) {
    const Shape shape = view_.shape();
    require_usable_limit(shape, limit_);
    steady_ = !shape.timed && !(shape.choices && limit_);
    most_bytes_ = view_.bytes() + cache_bytes();
  }

  bool has_value() const { return view_.has_value(); }

  /// Gives up if one run takes `longest` steps.
  Simulation run(std::int64_t longest, std::uint64_t step_budget) {
    Simulation result;
    double squares = 0;
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    const auto enough = [&] {
      if (sampling_.runs != 0) return result.runs == sampling_.runs;
      return result.runs == 1'000'000 || (result.runs >= 30 && steps_ >= step_budget);
    };
    while (!enough()) {
      const double x = one_run(longest);
      const double change = x - result.value;
      result.value += change / static_cast<double>(++result.runs);
      squares += change * (x - result.value);
      least = std::min(least, x);
      most = std::max(most, x);
    }
    const auto n = static_cast<double>(result.runs);
    const double spread = most > least ? most - least : std::max(1.0, std::abs(most));
    const double half = 3.291 * std::sqrt(squares) / n + 7.6 * spread / n;  // 7.6 is ln(2 / 0.001)
    result.low = result.value - half;
    result.high = result.value + half;
    return result;
  }

 private:
  struct Branch {
    double reached;  // the chance of this branch and those before it
    Node target;
    double reward;
  };
  struct Known {
    bool ready = false;
    bool absorbing = false;
    std::uint32_t first = 0;
    std::uint32_t last = 0;
  };

  double number(Id id) {
    std::optional<double>& known = numbers_[id];
    if (!known) known = view_.constants().middle(id).convert_to<double>();
    return *known;
  }

  double uniform() { return static_cast<double>(random_() >> 11U) * 0x1p-53; }

  void add_branches(const Row& row) {
    double reached = 0;
    for (std::size_t e = row.first; e < row.last; ++e) {
      const Edge& edge = rows_.edges[e];
      reached += number(edge.chance) * static_cast<double>(view_.width(edge.target));
      const double extra = e < rows_.edge_rewards.size() ? number(rows_.edge_rewards[e]) : 0;
      branches_.push_back({reached, edge.target, number(row.reward) + extra});
    }
  }

  Node take(std::span<const Branch> branches, double& total) {
    const Branch& branch = *std::ranges::upper_bound(branches.first(branches.size() - 1), uniform(),
                                                     {}, &Branch::reached);
    total += branch.reward;
    Node node = branch.target;
    while (is_sum(node)) {
      const auto [left, right] = view_.children(node);
      node = random_() % view_.width(node) < view_.width(left) ? left : right;
    }
    return node;
  }

  std::span<const Branch> branches_of(Node state, std::int64_t step) {
    Known& known = known_[state];
    if (!steady_) branches_.clear();
    if (!steady_ || known.last == 0) {
      rows_.clear();
      known.first = static_cast<std::uint32_t>(branches_.size());
      view_.expand(state, step, rows_);
      has_grown_ = true;
      ++reads_;
      add_branches(rows_.rows[0]);
      known.last = static_cast<std::uint32_t>(branches_.size());
    }
    return std::span(branches_).subspan(known.first, known.last - known.first);
  }

  bool absorbing(Node state) {
    Known& known = known_[state];
    if (!std::exchange(known.ready, true)) known.absorbing = view_.absorbing(state);
    return known.absorbing;
  }

  std::size_t bytes() const { return known_.bytes() + vector_bytes(branches_) + numbers_.bytes(); }

  void forget_rows() {
    rows_.clear();
    branches_.clear();
    known_ = {};
  }

  /// Rows are a cache, and states that a policy does not name are needed only for that.
  [[gnu::noinline]] void forget_all_but(Node& state) {
    note_method(Method::forgetting_states);
    forget_rows();
    starts_.clear();
    numbers_ = {};
    view_.forget_constants();
    if (view_.may_renumber()) view_.retain({&state, 1});
    // Where few rows were of use twice, a small cache is quicker.
    constexpr std::size_t smaller = 64;
    const bool was_of_use = steps_ - std::exchange(steps_before_, steps_) > 2 * reads_;
    reads_ = 0;
    most_bytes_ = view_.bytes() + cache_bytes() / (was_of_use ? 1 : smaller);
  }

  std::size_t cache_bytes() const {
    return std::min<std::size_t>(tuning.most_simulated_bytes, monitor_.max_bytes() / 4);
  }

  double one_run(std::int64_t longest) {
    if (starts_.empty()) {
      forget_rows();
      view_.starts(rows_);
      add_branches(rows_.rows[0]);
      starts_.swap(branches_);
    }
    double total = 0;
    Node state = take(starts_, total);
    for (std::int64_t step = 0; !absorbing(state) && step != limit_; ++step, ++steps_) {
      if (step == longest) {
        throw LimitError("a simulated run is still going after " + std::to_string(longest) +
                         " steps, in state " + view_.name(state) +
                         worded("; set a lower step limit, or use pull",
                                "; give a lower --steps K, or --engine pull"));
      }
      monitor_.tick(1, [&] { return bytes(); });
      if (std::exchange(has_grown_, false) && bytes() + view_.bytes() > most_bytes_)
        forget_all_but(state);
      state = take(branches_of(state, step), total);
    }
    return total + number(view_.payoff(state));
  }

  std::shared_ptr<const Source> source_;
  View view_;
  const Options& options_;
  Sampling sampling_;
  std::optional<std::int64_t> limit_;
  std::mt19937_64 random_;
  Monitor monitor_{options_, view_, 0};
  bool steady_ = true;  // rows can be kept from one step to the next
  std::uint64_t steps_ = 0;
  std::uint64_t steps_before_ = 0;  // it last forgot
  std::uint64_t reads_ = 0;         // of rows, since then
  bool has_grown_ = false;
  std::size_t most_bytes_ = 0;  // before it forgets
  Rows rows_;
  std::vector<Branch> starts_;
  std::vector<Branch> branches_;
  Table<Known> known_;
  Table<std::optional<double>> numbers_;
};

}  // namespace probdp::detail
