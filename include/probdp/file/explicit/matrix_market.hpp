// A matrix in the MatrixMarket format, as SciPy, R, Julia and MATLAB write one.
#pragma once

#include "probdp/file/explicit/word_reader.hpp"

namespace probdp::detail {

inline bool is_matrix_market_banner(std::string_view line) {
  constexpr std::string_view word = "matrixmarket";
  line = trimmed(line);
  const std::size_t signs = std::min(line.find_first_not_of('%'), line.size());
  return signs > 0 && lower_case(line.substr(signs, word.size())) == word;
}

class MatrixMarketFile {
 public:
  MatrixMarketFile(LineReader& file, Network& network, const Query& query)
      : file_(file), words_(file, network, '%'), network_(network), query_(query) {}

  void read() {
    network_.require_rewards(matrix_has_no_rewards);
    network_.first_number = 1;
    read_banner();
    const std::uint64_t claimed = read_size();
    std::uint64_t found = 0;
    for (std::string_view line; words_.next(line); ++found) {
      if (found == claimed) {
        file_.fail("the header claims only " + std::to_string(claimed) +
                   " entries; keep one matrix in the file, not two tables");
      }
      is_array_ ? read_next_of_array(words_.split(line)) : read_entry(words_.split(line));
    }
    words_.check_count(claimed, found, "entries");
  }

 private:
  void read_banner() {
    std::string_view line;
    while (file_.next(line) && trimmed(line).empty()) {
    }
    const std::string banner = lower_case(line);
    const std::span<const std::string_view> words = words_.split(banner);
    if (!is_matrix_market_banner(banner) || words.size() != 5 || words[1] != "matrix")
      file_.fail("expected a line like '%%MatrixMarket matrix coordinate real general'");
    is_array_ = words[2] == "array";
    is_pattern_ = words[3] == "pattern";
    is_symmetric_ = words[4] == "symmetric";
    const bool has_numbers =
        words[3] == "real" || words[3] == "double" || words[3].ends_with("integer");
    if ((is_array_ || words[2] == "coordinate") && (has_numbers || (is_pattern_ && !is_array_)) &&
        (is_symmetric_ || words[4] == "general")) {
      return;
    }
    file_.fail(
        "a matrix of this kind holds no chances; write it as coordinate or array, real or "
        "integer, and general or symmetric");
  }

  /// Returns the number of entries to come.
  std::uint64_t read_size() {
    std::string_view line;
    const auto words = words_.split(words_.next(line) ? line : "");
    if (words.size() != (is_array_ ? 2 : 3)) {
      file_.fail(is_array_ ? "expected the numbers of rows and columns"
                           : "expected the numbers of rows, columns and entries");
    }
    words_.claim_states(words[0]);
    const std::uint64_t size = network_.size;
    if (words_.count(words[1], "the number of columns") != size) {
      file_.fail("the matrix has " + std::string(words[0]) + " rows and " + std::string(words[1]) +
                 " columns; make it square");
    }
    network_.reserve(size * numbered_state_bytes);  // a sparse matrix need not mention them all
    if (!is_array_) return words_.count(words[2], "the number of entries");
    return is_symmetric_ ? size * (size + 1) / 2 : size * size;
  }

  void read_entry(std::span<const std::string_view> words) {
    if (words.size() != (is_pattern_ ? 2 : 3))
      file_.fail(is_pattern_ ? "expected 'ROW COLUMN'" : "expected 'ROW COLUMN PROBABILITY'");
    const Node row = words_.state(words[0]);
    const Node column = words_.state(words[1]);
    if (is_symmetric_ && row != column) {
      (row > column ? has_lower_ : has_upper_) = true;
      if (has_lower_ && has_upper_)
        file_.fail("a symmetric matrix lists only one side of its diagonal; call it general");
    }
    add(row, column, words_.weight(is_pattern_ ? "1" : words[2]));
  }

  /// An array goes down each column in turn, from the diagonal if it is symmetric.
  void read_next_of_array(std::span<const std::string_view> words) {
    if (words.size() != 1) file_.fail("expected one number on each line, column after column");
    add(row_, column_, words_.weight(words[0]));
    if (++row_ < network_.size) return;
    ++column_;
    row_ = is_symmetric_ ? column_ : 0;
  }

  void add(Node row, Node column, Figure weight) {
    if (query_.by_columns) std::swap(row, column);
    network_.add_link(network_.only_choice(row), column, weight, file_.number());
    if (is_symmetric_ && row != column)
      network_.add_link(network_.only_choice(column), row, weight, file_.number());
  }

  LineReader& file_;
  WordReader words_;
  Network& network_;
  const Query& query_;
  bool is_array_ = false;
  bool is_pattern_ = false;
  bool is_symmetric_ = false;
  bool has_lower_ = false;
  bool has_upper_ = false;
  Node row_ = 0;  // of the next number in an array
  Node column_ = 0;
};

}  // namespace probdp::detail
