// Decides the format of a file before any reader sees it: by how it begins, or by its ending.
#pragma once

#include "probdp/file/explicit/matrix_market.hpp"
#include "probdp/io/headings.hpp"

namespace probdp::detail {

enum class Format : std::uint8_t { table, json, matrix_market, tra, drn };

/// The lines that a file begins with, less its comments. What marks a format means nothing in a
/// cell of a table, so each test looks at whole lines.
class Opening {
 public:
  explicit Opening(LineReader& file) {
    for (const std::string& whole : file.upcoming()) {
      const std::string_view line = trimmed(whole);
      if (!line.starts_with('#') && !line.starts_with("//")) {
        lines_.emplace_back(line);
      } else if (lines_.empty() && line.starts_with("# Transitions (")) {
        has_prisms_comment_ = true;
      }
    }
    if (lines_.empty()) lines_.emplace_back();
  }

  bool is_matrix_market() const { return is_matrix_market_banner(lines_[0]); }

  bool is_drn() const {
    return (lines_[0].starts_with("@type:") || lines_[0].starts_with("@value_type:")) &&
           lines_[0].find_first_of(",;|") == std::string::npos;
  }

  /// A list of lists of numbers is left to the reader of tables, which also takes what is nearly
  /// JSON. A key in single quotes is refused by the reader of JSON, which says why.
  bool is_json() const {
    std::string marks;  // the opening brackets, and the character after them
    for (const std::string& line : lines_) {
      for (const char c : line) {
        if (c != ' ' && c != '\t') marks += c;
        if (std::string_view("[{ \t").find(c) != std::string_view::npos) continue;
        return marks == "{\"" || marks == "{'" || marks == "[{\"" || marks == "[[\"";
      }
    }
    return false;
  }

  bool is_storms_tra() {
    return is_named(lines_[0], " dtmc mdp ctmc ma ") && lines_[0].size() <= 4 &&
           lines_.size() > 1 &&
           std::all_of(lines_.begin() + 1, lines_.end(), [&](const std::string& line) {
             return numbers_on(line).size() >= 2 && splitter_.cells.size() >= 3;
           });
  }

  /// Its counts, and then longer lines that begin with states below the first count. In a table
  /// whose header is numbers, the first heading labels a row, so it is not above them all.
  bool is_prisms_tra() {
    const std::vector<std::uint64_t> counts = numbers_on(lines_[0]);
    if (counts.empty() || counts.size() != splitter_.cells.size()) return false;
    if (has_prisms_comment_) return true;
    const auto is_transition = [&](const std::string& line) {
      const std::vector<std::uint64_t> numbers = numbers_on(line);
      const std::vector<std::string_view>& words = splitter_.cells;
      if (numbers.empty() || numbers[0] >= counts[0] || words.size() < 2) return false;
      if (words[1].find(':') != std::string_view::npos) return true;
      return numbers.size() >= counts.size() && words.size() > counts.size() &&
             numbers[counts.size() - 1] < counts[0];
    };
    return (counts.size() == 2 || counts.size() == 3) && lines_.size() > 1 &&
           std::all_of(lines_.begin() + 1, lines_.end(), is_transition);
  }

  bool is_prisms_source() const { return std::ranges::count(lines_, "endmodule") != 0; }

 private:
  /// The whole numbers that it begins with. `splitter_` is left with all its words.
  std::vector<std::uint64_t> numbers_on(const std::string& line) {
    splitter_.split(line, ' ');
    std::vector<std::uint64_t> numbers;
    for (const std::string_view word : splitter_.cells) {
      const std::optional<std::uint64_t> number = read_index(word);
      if (!number) break;
      numbers.push_back(*number);
    }
    return numbers;
  }

  std::vector<std::string> lines_;
  bool has_prisms_comment_ = false;
  CellSplitter splitter_;
};

/// A format that is not text has been refused on opening the file. Observed runs may look like a
/// .tra, so for those only its ending counts.
inline Format format_of(LineReader& file, const Query& query) {
  const std::string& ending = file.ending();
  if (is_among(ending, ".lab .sta .srew .trew .rew .chlab "))
    file.fail_at(0, "give the .tra file; those beside it are read with it");
  Opening opening(file);
  if (opening.is_prisms_source())
    file.fail_at(0, std::string(name_if_foreign(".prism", "").value()));
  if (opening.is_drn() || ending == ".drn") return Format::drn;
  if (opening.is_matrix_market() || ending == ".mtx") return Format::matrix_market;
  if (ending == ".tra") return Format::tra;
  if (opening.is_json() || ending == ".json") return Format::json;
  const bool is_tra = !query.sequences && (opening.is_storms_tra() || opening.is_prisms_tra());
  return is_tra ? Format::tra : Format::table;
}

}  // namespace probdp::detail
