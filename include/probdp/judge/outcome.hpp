// What came of one test, as its process sends it back.
#pragma once

#include <cstring>

#include "probdp/judge/settings.hpp"

namespace probdp::detail::judge {

enum class Verdict : std::uint8_t {
  passed,
  wrong_answer,
  not_a_number,
  nan,
  inf,
  too_few_tokens,
  too_many_tokens,
  crash,
  time_out,
  flood,
  unjudged,  // the fault is not the solution's
};

/// What some wrong tokens say of one explanation for them.
struct Evidence {
  bool fits = true;
  /// About how many digits fit that would not by chance.
  long digits = 0;

  Evidence& operator+=(const Evidence& more) {
    fits = fits && more.fits;
    digits += more.digits;
    return *this;
  }
};

struct Clues {
  /// Each is right as far as it goes.
  Evidence cut_short = {};
  /// Each is a number that a float can hold.
  Evidence single_precision = {};

  Clues& operator+=(const Clues& more) {
    cut_short += more.cut_short;
    single_precision += more.single_precision;
    return *this;
  }
};

/// The part of an outcome that can be sent as bytes.
struct Measures {
  TestId test = {};
  Verdict verdict = Verdict::passed;
  double seconds = 0;
  std::size_t input_bytes = 0;
  std::size_t input_hash = 0;
  std::size_t answer_hash = 0;  // of its first tokens
  /// The greatest error of a decimal, as the tolerance measures it; absent if there was none.
  std::optional<double> error = std::nullopt;
  Clues clues = {};
  /// The answer had a floating-point number with no bounds.
  bool has_bare_number = false;
};

struct Outcome : Measures {
  /// What went wrong, beyond the verdict. For a test that is written, a warning.
  std::string detail = {};
  std::string remark = {};
  std::string input = {};  // its beginning, if it is long
  std::string expected = {};
  std::string got = {};
  std::string errors = {};
};

inline constexpr std::array outcome_texts{&Outcome::detail,   &Outcome::remark, &Outcome::input,
                                          &Outcome::expected, &Outcome::got,    &Outcome::errors};

/// Both ends are the same program, so they lay it out alike.
struct OutcomeHeader {
  Measures measures;
  std::array<std::size_t, outcome_texts.size()> text_sizes = {};
};

inline std::string encode(const Outcome& outcome) {
  OutcomeHeader header{static_cast<const Measures&>(outcome)};
  std::string bytes(sizeof header, '\0');
  for (std::size_t i = 0; i < outcome_texts.size(); ++i) {
    header.text_sizes[i] = (outcome.*outcome_texts[i]).size();
    bytes += outcome.*outcome_texts[i];
  }
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

/// Nothing if the bytes stop short.
inline std::optional<Outcome> decode(std::string_view bytes) {
  OutcomeHeader header;
  if (bytes.size() < sizeof header) return std::nullopt;
  std::memcpy(&header, bytes.data(), sizeof header);
  bytes.remove_prefix(sizeof header);
  Outcome outcome{header.measures};
  for (std::size_t i = 0; i < outcome_texts.size(); ++i) {
    if (bytes.size() < header.text_sizes[i]) return std::nullopt;
    outcome.*outcome_texts[i] = bytes.substr(0, header.text_sizes[i]);
    bytes.remove_prefix(header.text_sizes[i]);
  }
  return outcome;
}

/// The flags that ask for this test alone.
inline std::string flags_for(const TestId& test) {
  return "--size " + std::to_string(test.size) + " --seed " + std::to_string(test.seed);
}

inline Outcome unjudged(const TestId& test, const std::string& why) {
  return {{.test = test, .verdict = Verdict::unjudged},
          "no answer for the test with " + flags_for(test) + ": " + why};
}

[[noreturn]] inline void reject_test(const Outcome& outcome) { throw Error(outcome.detail); }

}  // namespace probdp::detail::judge
