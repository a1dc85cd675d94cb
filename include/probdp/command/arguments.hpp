#pragma once

#include <map>

#include "probdp/io/text.hpp"
#include "probdp/number/rational.hpp"

namespace probdp::detail {

/// The parameters as typed. Each reader throws an `Error` that names the flag.
class Arguments {
 public:
  explicit Arguments(std::map<std::string, std::string> texts) : texts_(std::move(texts)) {}

  bool has(const std::string& name) const { return texts_.contains(name); }
  const std::string& text(const std::string& name) const {
    if (!has(name))
      throw Error("there is no parameter --" + name + "; list it among the parameters");
    return texts_.at(name);
  }

  template <std::integral T>
  T whole(const std::string& name, T least, T most) const {
    const Rational x = number(name);
    if (denominator(x) != 1 || x < least || x > most) {
      reject(name, "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
    }
    return numerator(x).convert_to<T>();
  }

  Rational chance(const std::string& name) const {
    Rational x = number(name);
    if (x < 0 || x > 1) reject(name, "a chance from 0 to 1, such as 0.45, 18/38 or 45%");
    return x;
  }

  /// The place of the text among `words`.
  std::size_t one_of(const std::string& name, const std::vector<std::string>& words) const {
    std::string listed;
    for (std::size_t i = 0; i < words.size(); ++i) {
      if (words[i] == text(name)) return i;
      listed += (i == 0 ? "" : ", ") + words[i];
    }
    reject(name, "one of " + listed);
  }

  Rational number(const std::string& name) const {
    try {
      return parse_rational(text(name));
    } catch (const Error& error) {
      throw Error("--" + name + ": " + error.what());
    }
  }

  /// Each text of a flag that may be repeated, which are held with a NUL after each.
  std::vector<std::string> all(const std::string& name) const {
    std::vector<std::string> texts;
    if (!has(name)) return texts;
    for (const Arguments& item : items(name, '\0')) texts.push_back(item.text(name));
    texts.pop_back();
    return texts;
  }

  /// The items of a list like 1,2,3, each as the text of `name`.
  std::vector<Arguments> items(const std::string& name, char separator = ',') const {
    std::vector<Arguments> all;
    const std::string& list = text(name);
    for (std::size_t at = 0; at <= list.size();) {
      const std::size_t end = std::min(list.find(separator, at), list.size());
      all.emplace_back(std::map{std::pair(name, list.substr(at, end - at))});
      at = end + 1;
    }
    return all;
  }

  [[noreturn]] void reject(const std::string& name, const std::string& wanted) const {
    throw Error("--" + name + " must be " + wanted + ", not " + in_quotes(text(name)));
  }

 private:
  std::map<std::string, std::string> texts_;
};

}  // namespace probdp::detail
