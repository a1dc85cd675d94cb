// CLI11's options, for the ways in which our numbers are written. By itself it would refuse 1e6 and
// 1/3, and take 010 for 8.
#pragma once

#include <CLI/CLI.hpp>

#include "probdp/command/arguments.hpp"

namespace probdp::detail {

/// Hands an option's text to `read` as the one argument, which has the option's name. That returns
/// the text for CLI11 to convert, or throws.
using TextReader = std::function<std::string(const Arguments& given, const std::string& name)>;

inline CLI::Option* read_by(CLI::Option* option, const char* type, TextReader read) {
  const auto convert = [name = option->get_lnames().at(0),
                        read = std::move(read)](std::string& text) {
    text = read(Arguments::one(name, text), name);
    return std::string();
  };
  return option->type_name(type)->transform(CLI::Validator(convert, ""));
}

template <std::integral T>
CLI::Option* as_whole(CLI::Option* option, const char* type, T least,
                      T most = std::numeric_limits<T>::max()) {
  return read_by(option, type, [=](const Arguments& given, const std::string& name) {
    return std::to_string(given.whole(name, least, most));
  });
}

inline CLI::Option* as_one_of(CLI::Option* option, const char* type,
                              const std::vector<std::string>& words) {
  return read_by(option, type, [=](const Arguments& given, const std::string& name) {
    return words[given.one_of(name, words)];
  });
}

/// Which numbers an option takes, and the words for them.
struct NumberRange {
  bool (*holds)(const Rational&);
  const char* wanted;
};

inline CLI::Option* add_number(CLI::App& app, const std::string& name,
                               std::optional<Rational>& number, const char* type, NumberRange range,
                               const std::string& meaning) {
  const auto store = [&number, name, range](const std::string& text) {
    const Arguments given = Arguments::one(name, text);
    number = given.number(name);
    if (!range.holds(*number)) given.reject(name, range.wanted);
  };
  return app.add_option_function<std::string>("--" + name, store, meaning)->type_name(type);
}

/// One that may be repeated.
inline CLI::Option* add_names(CLI::App& app, const std::string& name,
                              std::vector<std::string>& names, const std::string& meaning) {
  // Given a vector, CLI11 would take the name [0,9] for a list of two.
  const auto store = [&names](const CLI::results_t& texts) {
    names = texts;
    return true;
  };
  return app.add_option("--" + name, store, meaning)
      ->type_name("NAME")
      ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

}  // namespace probdp::detail
