// The catalog, in a file for each kind of question.
#pragma once

#include <probdp/command.hpp>

namespace probdp::catalog {

using detail::Arguments;
using detail::CatalogEntry;

inline constexpr int billion = 1'000'000'000;
inline constexpr std::int64_t huge = std::int64_t{billion} * billion;

/// A parameter such as 0.2,1/3,50%.
inline std::vector<Rational> listed_chances(const Arguments& given, const std::string& name) {
  std::vector<Rational> chances;
  for (const Arguments& item : given.items(name)) chances.push_back(item.chance(name));
  return chances;
}

// Each runs once. Marking it so spares the compiler inlining all its strings.
[[gnu::cold]] std::vector<CatalogEntry> chances();
[[gnu::cold]] std::vector<CatalogEntry> expectations();
[[gnu::cold]] std::vector<CatalogEntry> twins();

}  // namespace probdp::catalog
