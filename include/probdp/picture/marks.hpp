// What a picture is made from.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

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

struct Drawing {
  std::vector<Mark> marks;
  Labels labels;
  bool map;  // or else bars
};

}  // namespace detail
}  // namespace probdp
