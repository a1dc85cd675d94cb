#pragma once

#include "probdp/io/text.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE std::size_t character_count(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char c) { return static_cast<unsigned char>(c) >> 6U != 2; }));
}

PROBDP_COMPILED_ONCE std::string printable(std::string_view text, std::size_t most) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~'; };
  if (text.size() <= most && std::ranges::all_of(text, is_plain)) return std::string(text);
  std::string shown;
  for (std::size_t count = 0; !text.empty(); ++count) {
    if (count == most) return shown + "...";
    const std::size_t size = character_size(text);
    const std::string_view c = text.substr(0, size);
    const bool control =
        c < " " || (c >= "\x7F" && c < "\xC2\xA0") || c == "\xEF\xBF\xBE" || c == "\xEF\xBF\xBF";
    shown += control ? "?" : c;
    text.remove_prefix(std::max<std::size_t>(size, 1));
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
