// Finds the name that a misspelt one was meant to be.
#pragma once

#include <numeric>
#include <utility>
#include <vector>

#include "probdp/io/text.hpp"

namespace probdp::detail {

/// Letters inserted, dropped, changed, or swapped with their neighbour.
inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] =
          std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
        row[j] = std::min(row[j], two_above[j - 2] + 1);
    }
  }
  return row.back();
}

/// Null if none is close.
inline const std::string* closest_name(std::string_view given,
                                       const std::vector<std::string>& names) {
  const std::string wanted = lower_case(given.substr(0, 100));
  const std::string* best = nullptr;
  std::size_t least = wanted.size() / 4 + 2;
  for (const std::string& name : names) {
    if (name.size() >= wanted.size() + least || wanted.size() >= name.size() + least) continue;
    const std::size_t distance = edit_distance(wanted, lower_case(name));
    if (distance >= least || distance >= wanted.size()) continue;
    least = distance;
    best = &name;
  }
  return best;
}

/// "did you mean 'x'?" if a name is close, else a list of the names.
inline std::string suggestion(std::string_view given, const std::vector<std::string>& names) {
  if (const std::string* best = closest_name(given, names))
    return "did you mean " + in_quotes(*best) + "?";
  return names.empty() ? "the file has none" : "choose from " + listed(names);
}

}  // namespace probdp::detail
