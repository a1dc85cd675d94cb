// Finds a y for the certificate by solving the system for slightly more than the slacks. That takes
// a second solve, and is tight however long the runs are.
#pragma once

#include "probdp/solve/absorbing/certificate.hpp"
#include "probdp/solve/absorbing/policy_iteration.hpp"

namespace probdp::detail {

template <BallField F>
class ProofBySolving {
 public:
  using Real = typename F::Real;
  using Reals = Vector<Floats<F>>;

  ProofBySolving(const F& field, const System<F>& system, Certificate<F>& certificate,
                 PolicyIteration<F>& policies)
      : field_(field), system_(system), certificate_(certificate), policies_(policies) {}

  /// The certificate has begun under `strategy`. y is tried first under that, whose factors may be
  /// ready, and then under the worst one, with more room each time. A solve that iterates may be
  /// off by `leeway` at each node, which is added to the slacks.
  bool find(const Strategy& strategy, std::span<const Real> leeway, Reals& y) {
    constexpr int rounds = 8;
    begin(leeway);
    worst_ = strategy;
    y.clear();
    policies_.evaluate(padded_, worst_, y, {.amounts = leeway});
    if (certificate_.holds(y)) return true;
    for (int round = 0; round < rounds; ++round) {
      if (round > 0 || !system_.has_choices()) pad(y, round >= rounds / 2);
      policies_.run(padded_, {}, worst_, y, leeway);
      if (certificate_.holds(y)) return true;
    }
    return false;
  }

 private:
  void begin(std::span<const Real> leeway) {
    using std::abs;
    constexpr double room = 0x1p-20;
    padded_ = certificate_.slacks;
    for (const Local node : system_.nodes()) {
      for (const Local row : system_.rows(node)) {
        Real& slack = padded_[row].mid;
        slack = slack + (abs(slack) * Real(room) + Real(2.0) * leeway[node]);
      }
    }
  }

  /// Adds room for the error in y itself: to each row its own or, `evenly`, the worst of any.
  void pad(const Reals& y, bool evenly) {
    using std::abs;
    const Vector<F>& excess = certificate_.excess;
    const Real noise = (4 * policies_.noise()).error(field_);
    Real worst = 0.0;
    for (const auto& e : excess) worst = std::max(worst, e.mid + e.rad);
    for (const Local node : system_.nodes()) {
      for (const Local row : system_.rows(node)) {
        const Real own = std::max(Real(0.0), excess[row].mid + excess[row].rad);
        const Real rounding = system_.outflow(Floats<F>(field_), row) * abs(y[node]) * noise;
        padded_[row].mid =
            padded_[row].mid + Real(2.0) * ((evenly ? worst : own) + excess[row].rad) + rounding;
      }
    }
  }

  const F& field_;
  const System<F>& system_;
  Certificate<F>& certificate_;
  PolicyIteration<F>& policies_;
  Vector<F> padded_;
  Strategy worst_;
};

}  // namespace probdp::detail
