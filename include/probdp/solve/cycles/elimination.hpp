// Sparse elimination without subtraction (Grassmann, Taksar and Heyman), in any field: a pivot is
// the sum of the weights that still leave its node.
//
// In floating point its error does not depend on the conditioning. By the matrix-tree theorem each
// entry of the inverse is a ratio of two polynomials with positive coefficients, both of degree at
// most 1 in each row. So changing the weights of r rows by e roundings each changes the solution by
// at most 2 r e roundings. Eliminating a node is exact but for such a change to the rows it
// updates.
#pragma once

#include <queue>

#include "probdp/solve/cycles/ordering.hpp"
#include "probdp/solve/cycles/system.hpp"

namespace probdp::detail {

template <Field F>
class Elimination {
 public:
  using Value = typename F::Value;

  /// Nothing if it takes more than `budget` multiplications. Throws NoInverse on a pivot that is
  /// zero modulo the prime, and NeedsPrecision on underflow.
  static std::optional<Elimination> factor(const F& field, Monitor& monitor,
                                           const System<F>& system, const Strategy& strategy,
                                           const Ordering& ordering, double budget) {
    Elimination result(field, ordering);
    Workspace workspace(system.size());
    for (const Local node : ordering.nodes) {
      const std::uint64_t work = result.eliminate_row(system, strategy[node], workspace);
      budget -= static_cast<double>(work);
      if (budget < 0) return std::nullopt;
      monitor.tick(work, [&] { return result.bytes(); });
    }
    return result;
  }

  /// Tries the plain order, which is cheap or soon given up, and then the sparse one.
  static Elimination factor(const F& field, Monitor& monitor, const System<F>& system,
                            const Strategy& strategy, Orderings& orderings) {
    if (auto plain = factor_plainly(field, monitor, system, strategy, orderings)) {
      return std::move(*plain);
    }
    const Ordering& ordering = orderings.sparse();
    monitor.foresee(ordering.work);
    return *factor(field, monitor, system, strategy, ordering,
                   std::numeric_limits<double>::infinity());
  }

  static std::optional<Elimination> factor_plainly(const F& field, Monitor& monitor,
                                                   const System<F>& system,
                                                   const Strategy& strategy, Orderings& orderings) {
    auto result =
        factor(field, monitor, system, strategy, orderings.plain(), orderings.plain_budget());
    orderings.plain_failed = !result;
    return result;
  }

  /// In floating point the radii cover this solve, but not the factors: see `roundings`.
  Vector<F> solve(Vector<F> given, Direction direction) const {
    Vector<F> x(given.size());
    for (Local place = 0; place < x.size(); ++place) {
      x[place] = std::move(given[ordering_->nodes[place]]);
    }
    direction == Direction::values ? solve_values(x) : solve_visits(x);
    for (Local place = 0; place < x.size(); ++place) {
      given[ordering_->nodes[place]] = std::move(x[place]);
    }
    return given;
  }

  /// The factors' effect on any solution, in roundings of the solution for the sizes of `given`.
  double roundings() const { return roundings_; }
  std::size_t entries() const {
    return lower_.places.size() + upper_.places.size() + pivots_.size();
  }

 private:
  struct Triangle {
    std::vector<Local> begin{0};
    std::vector<Local> places;
    Vector<F> weights;

    void close_row() { begin.push_back(static_cast<Local>(places.size())); }
  };

  struct Workspace {
    explicit Workspace(Local size) : row(size), present(size) {}

    Vector<F> row;
    Flags present;
    std::priority_queue<Local, std::vector<Local>, std::greater<>> earlier;
    std::vector<Local> later;

    Value& at(Local place, Local current) {
      if (present[place] == 0) {
        present[place] = 1;
        place < current ? earlier.push(place) : later.push_back(place);
      }
      return row[place];
    }
    Value take(Local place) {
      present[place] = 0;
      return std::exchange(row[place], {});
    }
  };

  Elimination(const F& field, const Ordering& ordering) : field_(&field), ordering_(&ordering) {}

  std::size_t bytes() const { return entries() * (2 * sizeof(Value) + 8 + field_->heap_bytes({})); }

  /// In floating point, makes a factor a plain number, once sure that underflow has not harmed it.
  void finish(Value& x) const {
    if constexpr (BallField<F>) {
      if (!field_->is_zero(x) && !field_->is_normal(x.mid)) throw NeedsPrecision();
      x.rad = 0.0;
    } else {
      field_->settle(x);
    }
  }

  /// Counts a change of `roundings` to one row.
  void count(double roundings) { roundings_ += 2 * roundings; }

  /// Of a pivot's sum, a division, a product and an addition.
  double step_roundings(Local pivot) const {
    return upper_.begin[pivot + 1] - upper_.begin[pivot] + 3.0;
  }

  Value load_row(const System<F>& system, Local row, Workspace& workspace) {
    const auto current = static_cast<Local>(pivots_.size());
    for (const Local entry : system.entries(row)) {
      field_->add(workspace.at(ordering_->places[system.targets[entry]], current),
                  system.weights[entry]);
    }
    if constexpr (BallField<F>) {
      double worst = field_->roundings_in(system.exits[row]);
      for (const Local target : system.successors(row)) {
        worst = std::max(worst, field_->roundings_in(workspace.row[ordering_->places[target]]));
      }
      count(worst);
    }
    return system.exits[row];
  }

  std::uint64_t eliminate_row(const System<F>& system, Local row, Workspace& workspace) {
    const F& field = *field_;
    const auto current = static_cast<Local>(pivots_.size());
    Value exit = load_row(system, row, workspace);
    std::uint64_t work = 1;
    while (!workspace.earlier.empty()) {
      const Local k = workspace.earlier.top();
      workspace.earlier.pop();
      Value share = workspace.take(k);
      finish(share);
      divide(share, k);
      finish(share);
      for (const Local e : interval(upper_.begin, k)) {
        if (upper_.places[e] == current) continue;  // a way back to this node: a self-loop
        field.add_product(workspace.at(upper_.places[e], current), share, upper_.weights[e]);
      }
      field.add_product(exit, share, exits_[k]);
      lower_.places.push_back(k);
      lower_.weights.push_back(std::move(share));
      work += upper_.begin[k + 1] - upper_.begin[k] + 1;
      count(step_roundings(k));
    }
    finish(exit);
    close_row(std::move(exit), workspace);
    return work;
  }

  void close_row(Value exit, Workspace& workspace) {
    Value pivot = exit;
    for (const Local place : workspace.later) {
      upper_.places.push_back(place);
      finish(upper_.weights.emplace_back(workspace.take(place)));
      field_->add(pivot, upper_.weights.back());
    }
    workspace.later.clear();
    lower_.close_row();
    upper_.close_row();
    finish(pivot);
    if constexpr (std::same_as<F, Residues>) {
      pivot = invert_mod(pivot, field_->prime());
    } else if (field_->is_zero(pivot)) {
      throw NeedsPrecision();  // rounding led policy iteration to a policy that never leaves
    }
    count(step_roundings(static_cast<Local>(pivots_.size())));
    pivots_.push_back(std::move(pivot));
    exits_.push_back(std::move(exit));
  }

  void divide(Value& x, Local pivot) const {
    if constexpr (std::same_as<F, Residues>) {
      x = product(*field_, x, pivots_[pivot]);
    } else {
      field_->divide(x, pivots_[pivot]);
    }
  }

  void gather(const Triangle& triangle, Local place, Vector<F>& x) const {
    for (const Local e : interval(triangle.begin, place)) {
      field_->add_product(x[place], triangle.weights[e], x[triangle.places[e]]);
    }
  }

  void scatter(const Triangle& triangle, Local place, Vector<F>& x) const {
    field_->settle(x[place]);
    for (const Local e : interval(triangle.begin, place)) {
      field_->add_product(x[triangle.places[e]], triangle.weights[e], x[place]);
    }
  }

  void solve_values(Vector<F>& x) const {
    for (Local place = 0; place < x.size(); ++place) {
      gather(lower_, place, x);
      field_->settle(x[place]);
    }
    for (auto place = static_cast<Local>(x.size()); place-- > 0;) {
      gather(upper_, place, x);
      divide(x[place], place);
      field_->settle(x[place]);
    }
  }

  void solve_visits(Vector<F>& x) const {
    for (Local place = 0; place < x.size(); ++place) {
      divide(x[place], place);
      scatter(upper_, place, x);
    }
    for (auto place = static_cast<Local>(x.size()); place-- > 0;) scatter(lower_, place, x);
  }

  const F* field_;
  const Ordering* ordering_;
  Triangle lower_;
  Triangle upper_;
  Vector<F> pivots_;  // their inverses, modulo a prime
  Vector<F> exits_;
  double roundings_ = 0;
};

}  // namespace probdp::detail
