// One attempt at a request, in one field: what every method works with.
#pragma once

#include "probdp/number/fractions.hpp"
#include "probdp/number/residues.hpp"
#include "probdp/number/wide_balls.hpp"
#include "probdp/solve/solution.hpp"

namespace probdp::detail {

template <Field F>
typename F::Value convert(const F& field, const Constants& constants, Id id) {
  return field.from(constants.exact(id));
}

inline std::uint64_t convert(const Residues& field, const Constants& constants, Id id) {
  return constants.residue_modulo(id, field.prime());
}

template <class T>
Ball<T> convert(const Balls<T>& field, const Constants& constants, Id id) {
  const Constant& x = constants[id];
  switch (x.kind) {
    case Constant::Kind::ratio: {
      const T quotient = static_cast<T>(x.whole(0)) / static_cast<T>(x.whole(1));
      if ((std::abs(x.whole(0)) | x.whole(1)) >> 53 != 0) return field.rounded(quotient, 3);
      const bool exact = std::has_single_bit(x.words[1]) || x.whole(0) % x.whole(1) == 0;
      return exact ? Ball<T>{quotient, 0} : field.rounded(quotient, 1);
    }
    case Constant::Kind::real: return {x.real(0), 0};
    case Constant::Kind::share:
      return field.rounded(x.real(0) / ((T{x.real(1)} + x.real(2)) * static_cast<T>(x.words[3])),
                           4);
    case Constant::Kind::rest: {
      Ball<T> rest{1, 0};
      field.add(rest, {-x.real(0), 0});
      field.add(rest, {-x.real(1), 0});
      return rest;
    }
    default: return field.from(constants.exact(id));
  }
}

/// The part of a job that does not depend on the field.
struct Task {
  Process& process;
  const Request& request;
  Monitor& monitor;
  std::optional<std::int64_t> steps;
  /// How narrow a model's `bounds` must be to stand for a state; unset if they are ignored.
  std::optional<Rational> shortcut_tolerance = std::nullopt;
  /// Counts every payoff and reward by its size, which gives the scale for `tolerance`.
  bool absolute = false;

  /// Record the decisions of every step, and whether the bounds prove each.
  bool wants_proof = false;
  /// Follow these decisions. With `wants_proof`, a doubtful one throws Doubt.
  const Policy* fixed = nullptr;
  /// What must_stop makes of a run that never stops; 0 until it is known.
  int endless_sign = 0;
  /// Set if `steps` was cut to the longest run: the states that can be reached. The limit that was
  /// asked for may still matter to any other.
  std::shared_ptr<const Table<std::uint8_t>> cut_for = nullptr;

  const Options& options() const { return request.options; }
  bool drops_mass() const {
    return steps && options().negligible > 0 && request.engine == Engine::push;
  }

  RowSpan expand(Node node, std::int64_t step, Rows& rows) const {
    return expand_under(fixed, process, node, step, rows, wants_proof);
  }

  /// The model's bounds for a state, if they are tight enough to stop there.
  std::optional<Bounds> shortcut(Node state) const {
    if (!shortcut_tolerance) return std::nullopt;
    std::optional<Bounds> bounds = process.shortcut(state);
    if (!bounds) return bounds;
    const auto& [lower, upper] = *bounds;
    if (lower > upper) {
      throw Error("state " + process.name(state) + ": bounds() gives the lower end " +
                  brief(lower) + " above the upper end " + brief(upper) +
                  "; return Bounds{lower, upper}");
    }
    if (upper - lower > *shortcut_tolerance * std::min(abs(lower), abs(upper))) return std::nullopt;
    process.note_payoff({upper > 0, lower < 0, upper > 1});
    return bounds;
  }
};

template <Field F>
class Job : public Task {
 public:
  using Value = typename F::Value;

  Job(const Task& task, F arithmetic) : Task(task), field(std::move(arithmetic)) {}

  F field;

  /// A constant in this field. Converted on first use, as an unused one may have no residue.
  const Value& number(Id id) {
    Converted& entry = numbers_[id];
    if (!entry.ready) [[unlikely]] {
      fill(entry, id);
    }
    return entry.value;
  }

  /// When set, a job finds the expected square of the total; this gives the expected total from the
  /// node that a step leads to.
  std::function<const Value&(Node)> mean_from = nullptr;

  Value payoff(Node state) {
    const Value& x = number(process.payoff(state));
    return mean_from ? product(field, x, x) : x;
  }

  Value count(std::uint64_t n) {
    return number(process.constants().ratio({static_cast<std::int64_t>(n), 1}));
  }

  void forget_constants() {
    process.forget_constants();
    numbers_ = {};
  }

  /// Adds the expected reward of one step along `row`.
  void add_reward(Value& sum, const Rows& rows, const Row& row) {
    if (mean_from) return add_square_reward(sum, rows, row);
    if (row.reward != Constants::zero) field.add(sum, number(row.reward));
    rows.for_each_edge_reward(row, [&](const Edge& edge, Id reward) {
      field.add_product(sum, number(edge.chance), number(reward));
    });
  }

  /// Adds the whole chance of an edge, which may lead to a range.
  void add_chance(Value& sum, const Edge& edge) {
    if (is_sum(edge.target)) {
      field.add_product(sum, number(edge.chance), count(process.width(edge.target)));
    } else {
      field.add(sum, number(edge.chance));
    }
  }

  /// Divides `x` by the chance of leaving `state`, summed from the other edges: never 1 - stay.
  void divide_by_leaving(Value& x, Node state, std::span<const Edge> edges) {
    Value leaving{};
    for (const Edge& edge : edges) {
      if (edge.target != state) add_chance(leaving, edge);
    }
    if constexpr (std::same_as<F, Residues>) {
      if (leaving == 0) throw NoInverse(field.prime(), "the loop at state " + process.name(state));
    }
    field.divide(x, leaving);
  }

  Value enclose([[maybe_unused]] const Bounds& bounds) {
    Value value{};
    if constexpr (BallField<F>) {
      const Rational mid = (bounds.lower + bounds.upper) / 2;
      value = field.from(absolute ? abs(mid) : mid);
      const Value half = field.from(bounds.upper - mid);
      field.widen(value, half.mid);
      field.widen(value, half.rad);
    }
    return value;
  }

  /// What one operation on `x` costs, in units of the cheapest.
  std::uint64_t cost(const Value& x) const {
    const std::size_t bytes = field.heap_bytes(x);
    return 1 + bytes / 4 + bytes * bytes / 16384;
  }

 private:
  struct Converted {
    Value value{};
    bool ready = false;
  };

  /// (r + X)^2 = X^2 + r (r + 2 X), for the reward r of this step and the total X after it.
  [[gnu::noinline]] void add_square_reward(Value& sum, const Rows& rows, const Row& row) {
    for (std::size_t e = row.first; e < row.last; ++e) {
      const Edge& edge = rows.edges[e];
      Value reward = number(row.reward);
      if (e < rows.edge_rewards.size()) field.add(reward, number(rows.edge_rewards[e]));
      if (field.is_zero(reward)) continue;
      Value factor = product(field, reward, count(process.width(edge.target)));
      field.add_product(factor, count(2), mean_from(edge.target));
      field.add_product(sum, number(edge.chance), product(field, reward, factor));
    }
  }

  [[gnu::noinline]] void fill(Converted& entry, Id id) {
    entry = {convert(field, process.constants(), id), true};
    if (absolute && process.constants().signs(id).negative) field.negate(entry.value);
  }

  Table<Converted> numbers_;
};

template <Field F>
Answer variance_from(const F& field, const typename F::Value& mean,
                     const typename F::Value& square) {
  return field.answer(difference(field, square, product(field, mean, mean)));
}

}  // namespace probdp::detail
