#pragma once

#include <map>

#include "probdp/io/text.hpp"
#include "probdp/number/rational.hpp"

namespace probdp::detail {

/// A number was wanted of a parameter that is FIRST:LAST:STEP. Only then is such a text a sweep, so
/// a parameter that is read as text may look like one.
class SweepAsked : public Error {
 public:
  explicit SweepAsked(const std::string& its_name);

  std::string name;
};

/// The parameters as typed. Each reader throws an `Error` that names the flag.
class Arguments {
 public:
  explicit Arguments(std::map<std::string, std::string> texts);

  static Arguments one(const std::string& name, const std::string& text);

  bool has(const std::string& name) const;
  const std::string& text(const std::string& name) const;

  template <std::integral T>
  T whole(const std::string& name, T least, T most) const {
    const Rational x = meant_as_whole(name);
    if (denominator(x) != 1 || x < least || x > most) {
      reject(name, "a whole number from " + std::to_string(least) + " to " + std::to_string(most));
    }
    return numerator(x).convert_to<T>();
  }

  Rational chance(const std::string& name) const;

  /// The place of the text among `words`.
  std::size_t one_of(const std::string& name, const std::vector<std::string>& words) const;

  Rational number(const std::string& name) const;

  /// A copy in which one has another text.
  Arguments with(const std::string& name, std::string text) const;

  /// The items of a list like 1,2,3, each as the text of `name`.
  std::vector<Arguments> items(const std::string& name, char separator = ',') const;

  [[noreturn]] void reject(const std::string& name, const std::string& wanted) const;

 private:
  /// As `number`, but text that is none gets examples of whole numbers.
  Rational meant_as_whole(const std::string& name) const;

  std::map<std::string, std::string> texts_;
};

}  // namespace probdp::detail
