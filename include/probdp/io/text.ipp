#pragma once

#include "probdp/io/decoder.hpp"
#include "probdp/io/text.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

inline bool begins_character(char c) { return static_cast<unsigned char>(c) >> 6U != 2; }

PROBDP_COMPILED_ONCE std::string_view first_character(std::string_view text) {
  return {text.begin(), std::find_if(text.begin() + 1, text.end(), begins_character)};
}

PROBDP_COMPILED_ONCE std::size_t character_count(std::string_view text) {
  return static_cast<std::size_t>(std::ranges::count_if(text, begins_character));
}

/// With a ? for each byte that is not UTF-8.
inline std::string valid_text(std::string bytes) {
  Decoder decoder("UTF-8");
  std::string text;
  for (decoder.decode(bytes, text); !bytes.empty(); decoder.decode(bytes, text)) bytes[0] = '?';
  return text;
}

/// A control, or a code that XML forbids.
inline bool is_unprintable(std::string_view c) {
  return c < " " || (c >= "\x7F" && c < "\u00A0") || c == "\uFFFE" || c == "\uFFFF" ||
         c > "\U0010FFFF";
}

PROBDP_COMPILED_ONCE std::string printable(std::string_view text, std::size_t most) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  if (text.size() <= most && std::ranges::all_of(text, is_plain)) return std::string(text);
  constexpr std::size_t most_character_bytes = 4;
  if (most < text.size()) text = text.substr(0, most_character_bytes * (most + 1));
  const std::string valid = valid_text(std::string(text));
  std::string shown;
  text = valid;
  for (std::size_t count = 0; !text.empty(); ++count) {
    if (count == most) return shown + "...";
    const std::string_view c = first_character(text);
    shown += is_unprintable(c) ? "?" : c;
    text.remove_prefix(c.size());
  }
  return shown;
}

PROBDP_COMPILED_ONCE std::string as_spelt(std::string_view text) { return std::string(text); }

PROBDP_COMPILED_ONCE std::string in_quotes(std::string_view text) {
  return "'" + printable(text, 60) + "'";
}

PROBDP_COMPILED_ONCE std::string count_of(std::size_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

PROBDP_COMPILED_ONCE std::string padded(std::string text, std::size_t width) {
  return text.append(width - std::min(width, character_count(text)), ' ');
}

PROBDP_COMPILED_ONCE std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

PROBDP_COMPILED_ONCE std::string replaced(std::string text, std::string_view from,
                                          std::string_view to) {
  std::size_t done = 0;
  std::string result;
  for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
    result.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  return done == 0 ? text : result.append(text, done);
}

}  // namespace probdp::detail
