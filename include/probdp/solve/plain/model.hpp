// A model's rows in plain doubles, read by code that was compiled with it. The solvers in this
// folder work on these alone, count roundings in place of carrying radii, and may decline.
#pragma once

#include <span>

#include "probdp/number/balls.hpp"
#include "probdp/space/buffer.hpp"
#include "probdp/space/table.hpp"

namespace probdp::detail {

/// A plain weight is within this many roundings of the true chance, and a plain amount within 3.
inline constexpr double direct_weight_roundings = 6;
inline constexpr double least_direct_weight = 0x1p-100;
inline constexpr double least_direct_amount = 0x1p-700;
inline constexpr double greatest_direct_amount = 0x1p200;

#pragma pack(push, 4)
struct PlainEdge {
  Node target;
  double weight;
};

struct PlainRow {
  std::uint32_t last;  // one past its last edge
  double reward;       // expected on the step
  double size;         // the same sum of the sizes of the rewards
};
#pragma pack(pop)

struct PlainRows {
  Buffer<PlainEdge> edges;
  Buffer<PlainRow> rows;

  std::span<PlainEdge> edges_of(std::size_t row) const {
    return {edges.begin() + (row == 0 ? 0 : rows[row - 1].last), edges.begin() + rows[row].last};
  }
  void clear() {
    edges.shrink(0);
    rows.shrink(0);
  }
  std::size_t bytes() const { return edges.bytes() + rows.bytes(); }
};

/// The rows of several states, in order.
struct GroupedRows : PlainRows {
  Buffer<std::uint32_t> last_rows;  // by state, one past its last

  std::uint32_t first_row(std::uint32_t i) const { return i == 0 ? 0 : last_rows[i - 1]; }
};

class PlainModel {
 public:
  PlainModel() = default;
  PlainModel(const PlainModel&) = delete;
  PlainModel& operator=(const PlainModel&) = delete;
  virtual ~PlainModel() = default;

  /// Appends a row for each action, and returns false; or returns true for an absorbing state.
  virtual bool read(Node state, PlainRows& rows) = 0;
  virtual Ball<double> payoff(Node state) = 0;

  /// False once anything was read that is left to the general methods.
  bool common = true;
};

/// One row as it is summed, over successors that are solved.
struct RowSum {
  double value = 0;
  double size = 0;     // the same sum of the sizes of the terms
  double carried = 0;  // and of their radii
  double leaving = 0;
  std::int64_t terms = 0;
  bool loops = false;

  void add(double weight, Ball<double> x) {
    value += weight * x.mid;
    size += weight * std::abs(x.mid);
    carried += weight * x.rad;
    ++terms;
  }

  /// A term is rounded in its weight, its amount, the product and each addition; so is the chance
  /// of leaving, which is summed from the ways out.
  Ball<double> total() const {
    using Doubles = Balls<double>;
    const double error = (static_cast<double>(terms) + direct_weight_roundings + 5) *
                         (loops ? 2 * Doubles::unit : Doubles::unit);
    Ball<double> x{value, (carried + size * error) * (1 + 4 * error)};
    if (loops) x = {x.mid / leaving, x.rad / leaving};
    if (std::abs(x.mid) >= 0x1p-800) [[likely]] {
      return x;  // the spare roundings in `error` cover any underflow
    }
    if (size != 0 || carried != 0) x.rad += Doubles::tiny;
    Doubles::settle(x);
    return x;
  }
};

}  // namespace probdp::detail
