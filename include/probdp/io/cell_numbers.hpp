// Numbers as spreadsheets write them: decimal commas, grouped thousands, currency signs.
#pragma once

#include <optional>

#include "probdp/io/text.hpp"
#include "probdp/number/numeral.hpp"

namespace probdp::detail {

/// One for each file, as a file has one decimal mark.
class CellNumbers {
 public:
  /// Nothing if the cell is no number. Its views last until the next call. In 1,000 or 1.000 the
  /// mark may be of either kind: the file's other numbers decide, and else `doubt()` is set.
  std::optional<Numeral> read(std::string_view cell) {
    doubt_ = false;
    if (!may_group(cell)) {
      if (auto plain = NumeralScanner(cell).try_scan()) {
        if (!seen_point_) seen_point_ = cell.find('.') != std::string_view::npos;
        return plain;
      }
    }
    if (cell.size() > 200 || cell.find_first_of("0123456789") == std::string_view::npos) return {};
    text_ = undecorated(cell);
    const char mark = decimal_mark();
    if (!ungroup(mark)) return std::nullopt;
    std::optional<Numeral> numeral = NumeralScanner(text_).try_scan();
    if (numeral && proves_mark_) (mark == ',' ? seen_comma_ : seen_point_) = true;
    return numeral;
  }

  bool doubt() const { return doubt_; }

  /// Semicolons separate cells where commas are decimal, so 1.000 may be a thousand there.
  void expect_commas() { expects_commas_ = true; }

 private:
  /// Whether it begins like 1,000 or 12.345, with nothing after but a sign of percent.
  static bool may_group(std::string_view text) {
    if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
    if (text.size() < 5 || text.size() > 7 || text[0] < '1' || text[0] > '9') return false;
    const std::size_t mark = text.size() - 4;
    return (text[mark] == '.' || text[mark] == ',') &&
           std::ranges::count_if(text, [](char c) { return c < '0' || c > '9'; }) == 1;
  }

  static std::string undecorated(std::string_view cell) {
    std::string text(cell);
    for (const char* space : {"\u00A0", "\u202F", "\u2009"}) text = replaced(text, space, " ");
    for (const char* sign : {"$", "€", "£", "¥"}) text = replaced(text, sign, "");
    text = trimmed(replaced(replaced(text, "\u2212", "-"), "’", "'"));
    if (text.starts_with('\'')) text.erase(0, 1);  // a spreadsheet's mark for text
    if (text.starts_with('(') && text.ends_with(')')) text = "-" + text.substr(1, text.size() - 2);
    if (text.starts_with("- ")) text.erase(1, 1);
    return text;
  }

  char decimal_mark() {
    const std::size_t last = text_.find_last_of(".,");
    proves_mark_ = last != std::string::npos && !may_group(text_);
    if (last == std::string::npos) return '.';
    const char mark = text_[last];
    const char other = mark == '.' ? ',' : '.';
    if (proves_mark_) {
      return text_.find(mark) == last || text_.find('/') != std::string::npos ? mark : other;
    }
    if (seen_point_ != seen_comma_) return seen_point_ ? '.' : ',';
    doubt_ = mark == ',' || expects_commas_;
    return mark;
  }

  /// Drops the marks between groups of three digits. False if one stands anywhere else.
  bool ungroup(char mark) {
    const auto digit = [&](std::size_t i) {
      return i < text_.size() && text_[i] >= '0' && text_[i] <= '9';
    };
    std::string plain;
    std::size_t run = 0;  // digits since the last mark
    bool whole = true;
    for (std::size_t i = 0; i < text_.size(); ++i) {
      const char c = text_[i];
      const bool groups =
          c != mark && (c == '.' || c == ',' || c == '\'' || (c == ' ' && run > 0 && digit(i + 1)));
      if (groups && !(whole && run >= 1 && run <= 3 && digit(i + 1) && digit(i + 2) &&
                      digit(i + 3) && !digit(i + 4) && plain != "0")) {
        return false;
      }
      if (!groups) plain += c == mark ? '.' : c;
      whole = whole && c != mark;
      run = digit(i) ? run + 1 : 0;
    }
    text_ = plain;
    return true;
  }

  std::string text_;
  bool proves_mark_ = false;
  bool seen_point_ = false;
  bool seen_comma_ = false;
  bool expects_commas_ = false;
  bool doubt_ = false;
};

}  // namespace probdp::detail
