// Small operations on UTF-8 text.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

namespace probdp::detail {

inline void append_utf8(std::string& text, char32_t code) {
  const auto put = [&](char32_t byte) { text += static_cast<char>(byte); };
  if (code < 0x80) return put(code);
  const unsigned more = code < 0x800 ? 1 : 2 + static_cast<unsigned>(code >= 0x10000);
  put((0xFF80U >> more & 0xFFU) | code >> (6 * more));
  for (unsigned i = more; i-- > 0;) put(0x80U | (code >> (6 * i) & 0x3FU));
}

/// The bytes of the character that `text` begins with; 0 if they are not UTF-8.
inline std::size_t character_size(std::string_view text) {
  const auto byte = [&](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  if (byte(0) < 0x80) return 1;
  if (byte(0) < 0xC2 || byte(0) > 0xF4) return 0;
  const std::size_t size = byte(0) < 0xE0 ? 2 : 3 + static_cast<std::size_t>(byte(0) >= 0xF0);
  if (text.size() < size) return 0;
  for (std::size_t i = 1; i < size; ++i) {
    if (byte(i) >> 6U != 2) return 0;
  }
  const unsigned pair = byte(0) * 256U + byte(1);
  const bool barred = (pair >= 0xE080 && pair < 0xE0A0) || (pair >= 0xEDA0 && pair < 0xEE00) ||
                      (pair >= 0xF080 && pair < 0xF090) || pair >= 0xF490;
  return barred ? 0 : size;
}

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
