// The catalog, in a file for each kind of question.
#pragma once

#include <probdp/command.hpp>

namespace probdp::catalog {

using detail::Arguments;
using detail::CatalogEntry;

inline constexpr int billion = 1'000'000'000;
inline constexpr std::int64_t huge = std::int64_t{billion} * billion;

// Each runs once. Marking it so spares the compiler inlining all its strings.
[[gnu::cold]] std::vector<CatalogEntry> chances();
[[gnu::cold]] std::vector<CatalogEntry> expectations();
[[gnu::cold]] std::vector<CatalogEntry> twins();

}  // namespace probdp::catalog
