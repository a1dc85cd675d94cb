// The rows of a Sheet, with the first ones held back so that readers can find its layout.
#pragma once

#include "probdp/io/sheet.hpp"

namespace probdp::detail {

/// In lower case, with only its letters and digits, and nothing in brackets: "P(to | from)" is "p".
inline std::string heading_key(std::string_view heading) {
  std::string key;
  for (const char c : lower_case(heading.substr(0, heading.find_first_of("([", 1)))) {
    if ((c >= 'a' && c <= 'z') || (c >= '0' && c <= '9') || c == '\'' || (c & 0x80) != 0) key += c;
  }
  return key;
}

/// The place of a heading among words with spaces around each; `npos` if it is not there.
inline std::size_t rank_in(std::string_view words, std::string_view heading) {
  const std::string key = heading_key(heading);
  return key.empty() ? std::string_view::npos : words.find(' ' + key + ' ');
}

inline bool is_total(std::string_view heading) {
  return heading_key(heading).starts_with("tota") ||
         rank_in(
             " sum rowtotal rowsum rowsums columntotal colsum grandtotal all check "
             "summe gesamt ",
             heading) != std::string_view::npos;
}

class TableRows {
 public:
  struct Held {
    std::uint64_t line;
    std::size_t written;
    std::vector<std::string> cells;
  };

  explicit TableRows(Sheet& its_sheet) : sheet(its_sheet) {
    for (std::size_t bytes = 0;
         head.size() < 60 && (bytes < 1U << 22U || head.size() < 5) && sheet.next();) {
      head.push_back({sheet.line(), sheet.written(), {sheet.cells().begin(), sheet.cells().end()}});
      bytes += 32 * sheet.cells().size();
    }
  }

  /// Takes a column out of every row, and with `to_front` puts it first.
  void move_column(std::size_t column, bool to_front) {
    moves_.emplace_back(column, to_front);
    for (Held& row : head) apply(moves_.back(), row.cells);
    std::erase_if(head, [](const Held& row) { return row.cells.empty(); });
  }

  Sheet& sheet;
  std::vector<Held> head;

  /// `visit(cells, line)` for every row from `head[first]` to the end of the file.
  void for_each(std::size_t first, auto visit) {
    for (const Held& row : std::span(head).subspan(first)) {
      const std::vector<std::string_view> cells(row.cells.begin(), row.cells.end());
      visit(std::span(cells), row.line);
    }
    for (std::vector<std::string_view> cells; sheet.next();) {
      cells.assign(sheet.cells().begin(), sheet.cells().end());
      for (const Move& move : moves_) apply(move, cells);
      if (!cells.empty()) visit(std::span<const std::string_view>(cells), sheet.line());
    }
  }

  [[noreturn]] void fail(std::uint64_t line, const std::string& what) const {
    sheet.source().fail_at(line, what);
  }

 private:
  using Move = std::pair<std::size_t, bool>;

  static void apply(Move move, auto& cells) {
    cells.resize(std::max(cells.size(), move.first + 1));
    const auto column = cells.begin() + static_cast<std::ptrdiff_t>(move.first);
    move.second ? void(std::rotate(cells.begin(), column, column + 1)) : void(cells.erase(column));
    while (!cells.empty() && cells.back().empty()) cells.pop_back();
  }

  std::vector<Move> moves_;
};

}  // namespace probdp::detail
