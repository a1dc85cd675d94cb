#pragma once

#include <cstdint>
#include <vector>

#include "probdp/io/text.hpp"

namespace probdp::detail {

/// Splits one record. A space as the delimiter stands for any run of spaces and tabs.
class CellSplitter {
 public:
  /// False if a quote is still open at the end. The cells last until the next call.
  bool split(std::string_view record, char delimiter) {
    cells.clear();
    unquoted_.clear();
    unquoted_.reserve(record.size());
    delimiter_ = delimiter;
    if (delimiter == ' ') record = trimmed(record);
    for (std::size_t at = 0; at <= record.size(); ++at) {
      while (at < record.size() &&
             (record[at] == ' ' || (record[at] == '\t' && delimiter != '\t'))) {
        ++at;
      }
      if (record.substr(at).starts_with("=\"")) ++at;  // how a spreadsheet keeps 007 as text
      if (at < record.size() && (record[at] == '"' || record[at] == '\'')) {
        const Quoted quoted = take_quoted(record, at);
        if (quoted == Quoted::open && record[at] == '"') return false;
        if (quoted == Quoted::yes) continue;
      }
      const std::size_t first = at;
      while (at < record.size() && !ends_cell(record[at])) ++at;
      cells.push_back(trimmed(record.substr(first, at - first)));
    }
    return true;
  }

  std::vector<std::string_view> cells;

 private:
  enum class Quoted : std::uint8_t { yes, no, open };

  bool ends_cell(char c) const { return c == delimiter_ || (delimiter_ == ' ' && c == '\t'); }

  /// On success, leaves `at` on the delimiter after the cell.
  Quoted take_quoted(std::string_view record, std::size_t& at) {
    const char quote = record[at];
    const std::size_t first = unquoted_.size();
    for (std::size_t i = at + 1; i < record.size(); ++i) {
      const bool doubled = i + 1 < record.size() && record[i + 1] == quote;
      if (record[i] != quote || doubled) {
        unquoted_ += record[i];
        if (record[i] == quote) ++i;
        continue;
      }
      for (++i; i < record.size() && record[i] == ' ' && delimiter_ != ' ';) ++i;
      if (i < record.size() && !ends_cell(record[i])) {
        unquoted_.resize(first);
        return Quoted::no;
      }
      cells.push_back(trimmed(std::string_view(unquoted_).substr(first)));
      at = i;
      return Quoted::yes;
    }
    unquoted_.resize(first);
    return Quoted::open;
  }

  std::string unquoted_;
  char delimiter_ = ',';
};

}  // namespace probdp::detail
