// Finds the character that parts the cells of a table.
#pragma once

#include "probdp/io/cell_numbers.hpp"
#include "probdp/io/cell_splitter.hpp"
#include "probdp/io/headings.hpp"

namespace probdp::detail {

/// What the first lines show when they are parted by one character. Each member counts only where
/// those above it tie.
struct SeparatorScore {
  std::size_t headings = 0;
  std::size_t in_numbers = 0;
  /// In lines that begin with #, which may be comments.
  std::size_t headings_after_hash = 0;
  std::size_t in_numbers_after_hash = 0;
  std::size_t parted_lines = 0;

  auto operator<=>(const SeparatorScore&) const = default;
};

/// The characters that stand in numbers. A space may be part of a name or a title, so where it is
/// the separator they count for less, unless it parts decimal commas.
inline std::size_t text_in_numbers(std::span<const std::string_view> cells, char separator,
                                   CellNumbers& numbers) {
  std::size_t score = 0;
  for (const std::string_view cell : cells) {
    const bool has_loose_comma = cell.starts_with(',') || cell.find(',') + 1 == cell.size();
    if (has_loose_comma || !numbers.read(cell)) continue;
    const bool is_weak = separator == ' ' && cell.find(',') == std::string_view::npos;
    score += (is_weak ? 2 : 3) * cell.size();
  }
  return score;
}

inline SeparatorScore score_of(char separator, std::span<const std::string> lines) {
  SeparatorScore score;
  CellSplitter splitter;
  CellNumbers numbers;
  for (const std::string& line : lines) {
    splitter.split(line, separator);
    const std::vector<std::string_view>& cells = splitter.cells;
    if (cells.size() < 2) continue;
    // One heading may be chance, and a title has words such as "from" and "to" between spaces.
    auto headings = static_cast<std::size_t>(std::ranges::count_if(cells, is_heading));
    if (headings < 2 || separator == ' ') headings = 0;
    if (line.starts_with('#')) {
      CellNumbers apart;
      score.headings_after_hash += headings;
      score.in_numbers_after_hash += text_in_numbers(cells, separator, apart);
    } else {
      score.headings += headings;
      score.in_numbers += text_in_numbers(cells, separator, numbers);
      ++score.parted_lines;
    }
  }
  return score;
}

/// A space stands for any run of spaces and tabs.
inline char choose_separator(std::span<const std::string> lines) {
  SeparatorScore best;
  char chosen = '\t';
  for (const char separator : {'\t', ';', ',', '|', ' '}) {
    const SeparatorScore score = score_of(separator, lines);
    if (score > best) std::tie(best, chosen) = std::pair(score, separator);
  }
  return chosen;
}

/// The one that a line such as sep=; names, as Excel lets the first do.
inline std::optional<char> named_separator(std::string_view line) {
  constexpr std::string_view hint = "sep=";
  const std::string bare = replaced(lower_case(line.substr(0, 2 * hint.size())), "\"", "");
  if (!bare.starts_with(hint) || bare.size() == hint.size()) return std::nullopt;
  return bare[hint.size()];
}

}  // namespace probdp::detail
