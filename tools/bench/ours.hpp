#pragma once

#include <probdp/probdp.hpp>

#include "race.hpp"

namespace bench {

using probdp::Box;
using probdp::Point;
using probdp::Ratio;
using probdp::Rational;

/// Loose bounds count as a wrong answer.
double checked(const auto& result) {
  if constexpr (requires { result.value().residue(); }) {
    return static_cast<double>(result.value().residue());
  } else {
    return result.tight() ? static_cast<double>(result.value()) : -1;
  }
}

template <class T = double>
std::function<double(int)> pushing(auto model) {
  return [=](int threads) { return checked(probdp::push<T>(model, {.threads = threads})); };
}

template <class T = double>
std::function<double(int)> pulling(auto model, probdp::Options options = {}) {
  return [=](int threads) mutable {
    options.threads = threads;
    return checked(probdp::pull<T>(model, options));
  };
}

}  // namespace bench
