#pragma once

#include <algorithm>

#include "probdp/command/arguments.hpp"
#include "probdp/number/build.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE SweepAsked::SweepAsked(const std::string& its_name)
    : Error(
          "--" + its_name +
          " must be one number here. Only run can sweep FIRST:LAST:STEP, and only over one of the "
          "problem's own parameters"),
      name(its_name) {}

PROBDP_COMPILED_ONCE Arguments Arguments::with(const std::string& name, std::string text) const {
  Arguments changed = *this;
  changed.texts_[name] = std::move(text);
  return changed;
}

PROBDP_COMPILED_ONCE Arguments::Arguments(std::map<std::string, std::string> texts)
    : texts_(std::move(texts)) {}

PROBDP_COMPILED_ONCE Arguments Arguments::one(const std::string& name, const std::string& text) {
  return Arguments(std::map{std::pair(name, text)});
}

PROBDP_COMPILED_ONCE bool Arguments::has(const std::string& name) const {
  return texts_.contains(name);
}

PROBDP_COMPILED_ONCE const std::string& Arguments::text(const std::string& name) const {
  if (!has(name)) throw Error("there is no parameter --" + name + "; list it among the parameters");
  return texts_.at(name);
}

PROBDP_COMPILED_ONCE Rational Arguments::chance(const std::string& name) const {
  Rational x = number(name);
  if (x < 0 || x > 1) reject(name, "a chance from 0 to 1, such as 0.45, 18/38 or 45%");
  return x;
}

PROBDP_COMPILED_ONCE std::size_t Arguments::one_of(const std::string& name,
                                                   const std::vector<std::string>& words) const {
  std::string listed;
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == text(name)) return i;
    listed += (i == 0 ? "" : ", ") + words[i];
  }
  reject(name, "one of " + listed);
}

PROBDP_COMPILED_ONCE Rational Arguments::number(const std::string& name) const {
  const auto colons = std::ranges::count(text(name), ':');
  if (colons == 2) throw SweepAsked(name);
  if (colons != 0) reject(name, "one number or, for a sweep, FIRST:LAST:STEP");
  try {
    return parse_rational(text(name));
  } catch (const Error& error) {
    throw Error("--" + name + ": " + error.what());
  }
}

PROBDP_COMPILED_ONCE Rational Arguments::meant_as_whole(const std::string& name) const {
  const bool is_sweep = text(name).find(':') != std::string::npos;
  if (!is_sweep && !NumeralScanner(text(name)).try_scan())
    reject(name, "a whole number, written like 1000000007 or 1e9");
  return number(name);
}

PROBDP_COMPILED_ONCE std::vector<Arguments> Arguments::items(const std::string& name,
                                                             char separator) const {
  std::vector<Arguments> all;
  const std::string& list = text(name);
  for (std::size_t at = 0; at <= list.size();) {
    const std::size_t end = std::min(list.find(separator, at), list.size());
    all.push_back(one(name, list.substr(at, end - at)));
    at = end + 1;
  }
  return all;
}

PROBDP_COMPILED_ONCE void Arguments::reject(const std::string& name,
                                            const std::string& wanted) const {
  throw Error("--" + name + " must be " + wanted + ", not " + in_quotes(text(name)));
}

}  // namespace probdp::detail
