// How a problem joins the command: its parameters, and how they make its model.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "probdp/probdp.hpp"

namespace probdp::detail {

struct Parameter {
  std::string name;
  std::string meaning;
  std::string fallback = {};  // empty if the parameter is required
};

/// The parameters as typed. Each reader throws an `Error` that names the flag.
class Arguments {
 public:
  explicit Arguments(std::map<std::string, std::string> texts) : texts_(std::move(texts)) {}

  bool has(const std::string& name) const { return texts_.contains(name); }
  const std::string& text(const std::string& name) const { return texts_.at(name); }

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

  [[noreturn]] void reject(const std::string& name, const std::string& wanted) const {
    throw Error("--" + name + " must be " + wanted + ", not '" + text(name).substr(0, 40) + "'");
  }

 private:
  std::map<std::string, std::string> texts_;
};

struct Problem {
  template <std::invocable<const Arguments&> Make>
  Problem(std::string its_name, std::string its_question, std::vector<Parameter> its_parameters,
          Make make_model)
      : name(std::move(its_name)),
        question(std::move(its_question)),
        parameters(std::move(its_parameters)),
        make([make_model](const Arguments& arguments) {
          using M = decltype(make_model(arguments));
          return any_model(std::make_shared<const M>(make_model(arguments)));
        }) {}

  std::string name;
  std::string question;
  std::vector<Parameter> parameters;
  std::function<AnyModel(const Arguments&)> make;
};

}  // namespace probdp::detail
