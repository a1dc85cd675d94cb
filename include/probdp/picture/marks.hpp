// What a picture is made from.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "probdp/model/hull.hpp"
#include "probdp/number/shared.hpp"

namespace probdp {

/// The words on a picture.
struct Labels {
  std::string title = {};
  /// The name of each coordinate of the state, or of the keys of a bar chart.
  std::vector<std::string> axes = {};
  /// What the numbers are.
  std::string quantity = {};
};

namespace detail {

/// One state or key, with its number or its action.
struct Mark {
  std::vector<std::int64_t> position;
  std::string name;
  double value = 0;
  std::string action = {};
};

/// Marks by their places. A picture asks for each several times and keeps none.
class Marks {
 public:
  Marks() = default;
  Marks(const Marks&) = delete;
  Marks& operator=(const Marks&) = delete;
  virtual ~Marks() = default;

  virtual std::size_t size() const = 0;
  virtual std::vector<std::int64_t> position(std::size_t i) const = 0;
  virtual std::string name(std::size_t i) const = 0;
  virtual double value(std::size_t i) const = 0;
  /// Whether the names are the model's own, and say more than the positions do.
  virtual bool are_named() const = 0;
  /// Whether they have actions in place of values.
  virtual bool are_actions() const = 0;
  virtual std::string action(std::size_t i) const = 0;
};

Hull hull_of(const Marks& marks);

/// A line of a picture, with its points in the order that they are joined.
struct Curve {
  std::string name;
  std::vector<std::pair<double, double>> points;
};

}  // namespace detail
}  // namespace probdp
