// A random model as plain data: what it writes to `next`, number types included.
#pragma once

#include <array>
#include <optional>
#include <probdp/model/trait.hpp>
#include <vector>

namespace net {

using namespace probdp;

/// A vector that is indexed by the `int`s that name states and actions, and checks them.
template <class T>
struct List : std::vector<T> {
  using std::vector<T>::vector;
  static List of_size(int count, const T& x = {}) {
    return List(static_cast<std::size_t>(count), x);
  }
  decltype(auto) operator[](int i) { return this->at(static_cast<std::size_t>(i)); }
  decltype(auto) operator[](int i) const { return this->at(static_cast<std::size_t>(i)); }
  int count() const { return static_cast<int>(this->size()); }
};

/// The type in which a chance is written. The last four are floating point.
enum class Written : std::uint8_t { ratio, rational, proven, single, real, extended, big_float };

/// Bounds that hold `x`, some 2^`lost_bits` roundings wide, whose middle is off by nearly as much.
inline Proven<> blurred(const Rational& x, int lost_bits) {
  const Proven<> large = std::ldexp(x.convert_to<double>(), lost_bits);
  return Proven<>(x) + large - large;
}

struct Arc {
  int first = 0;
  int last = 0;         // a range if they differ
  Rational chance = 0;  // exactly the number that is written
  Ratio reward = {};
  Written written = Written::ratio;
  /// The chance again, ready to be written.
  Ratio as_ratio = {};
  double as_real = 0;
  Proven<> as_proven = {};
};

/// One action of one state.
struct Row {
  List<Arc> arcs = {};
  std::optional<Arc> otherwise = std::nullopt;
  Ratio reward = {};
};

/// States are the cells of a grid, numbered along its last axis. Unused leading axes have one cell.
using Cell = std::array<int, 3>;

struct Grid {
  Cell extent{1, 1, 1};
  Cell origin{};     // the coordinates of cell 0
  Cell box_first{};  // of the cells that may have actions, counted from cell 0
  Cell box_last{};

  int size() const { return extent[0] * extent[1] * extent[2]; }
  int number(const Cell& at) const { return (at[0] * extent[1] + at[1]) * extent[2] + at[2]; }
  Cell cell(int state) const {
    return {state / extent[2] / extent[1], state / extent[2] % extent[1], state % extent[2]};
  }
};

struct Tables {
  Grid grid;
  /// By phase, state and action. There are two phases, for even and odd steps, or one. A state with
  /// no action is absorbing.
  List<List<List<Row>>> rows;
  Row starts;
  List<Ratio> payoffs;
  List<Objective> wants;
  /// If every state has the same row, shifted: the offset of each of its arcs.
  List<Cell> offsets;
  Row moves;
  /// What bounds() gives.
  List<std::optional<Bounds>> shortcuts;
  /// The model throws if it is asked for the transitions of any other state.
  List<bool> may_expand;
  /// For the forms that have these.
  List<bool> event;
  Ratio discount{1};
  int lost_bits = 0;

  bool absorbing(int state) const { return rows[0][state].empty(); }
};

}  // namespace net
