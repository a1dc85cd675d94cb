// Small operations on UTF-8 text.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace probdp::detail {

inline bool is_ascii(std::string_view text) {
  unsigned bits = 0;
  for (const char c : text) bits |= static_cast<unsigned char>(c);
  return bits < 0x80;
}

/// Of valid text that is not empty.
std::string_view first_character(std::string_view text);

std::size_t character_count(std::string_view text);

/// For one line of a terminal, an SVG or a diagram: at most `most` characters, of which none is a
/// control or invalid.
std::string printable(std::string_view text, std::size_t most = std::string::npos);

/// Picks one of the ways in which Unicode can spell a text, so that equal names have equal bytes.
/// That takes tables which the library does not link, so the command brings its own.
using Respell = std::string (*)(std::string_view);

std::string as_spelt(std::string_view text);

/// A user's text in a message.
std::string in_quotes(std::string_view text);

/// "1 test" or "3 tests".
std::string count_of(std::size_t count, std::string_view noun);

std::string padded(std::string text, std::size_t width);
std::string lower_case(std::string_view text);
std::string replaced(std::string text, std::string_view from, std::string_view to);

/// Without spaces, tabs and no-break spaces at its ends.
inline std::string_view trimmed(std::string_view text) {
  const auto blank = [](char c) { return c == ' ' || c == '\t'; };
  while (!text.empty() && (blank(text.front()) || text.starts_with("\xC2\xA0"))) {
    text.remove_prefix(blank(text.front()) ? 1 : 2);
  }
  while (!text.empty() && (blank(text.back()) || text.ends_with("\xC2\xA0"))) {
    text.remove_suffix(blank(text.back()) ? 1 : 2);
  }
  return text;
}

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_ascii_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

/// Nothing unless the text is digits alone.
inline std::optional<std::uint64_t> read_index(std::string_view text) {
  std::uint64_t index = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), index);
  return failure == std::errc() && end == text.data() + text.size() ? std::optional(index)
                                                                    : std::nullopt;
}

/// "a, b, c", and how many more there are beyond `most`.
std::string listed(const auto& names, std::size_t most = 12) {
  std::string text;
  std::size_t count = 0;
  for (const auto& name : names) {
    if (count == most) return text + " and " + std::to_string(names.size() - most) + " more";
    text += (count++ == 0 ? "" : ", ") + printable(name, 60);
  }
  return text;
}

}  // namespace probdp::detail
