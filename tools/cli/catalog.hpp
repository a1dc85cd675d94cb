// The catalog, in three files so that they compile side by side.
#pragma once

#include <probdp/command.hpp>

namespace probdp::catalog {

using detail::Arguments;
using detail::CatalogEntry;

inline constexpr int billion = 1'000'000'000;
inline constexpr std::int64_t huge = std::int64_t{billion} * billion;

std::vector<CatalogEntry> chances();
std::vector<CatalogEntry> expectations();
std::vector<CatalogEntry> twins();

}  // namespace probdp::catalog
