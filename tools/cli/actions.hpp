// What the command does once its flags are read.
#pragma once

#include <probdp/probdp.hpp>

#include "problem.hpp"

namespace probdp::cli {

struct Settings {
  Options options;
  std::optional<detail::Engine> engine;
  detail::Question question = detail::Question::value;
  bool exact = false;
  long digits = 0;
  std::uint64_t prime = 0;
  bool json = false;
};

/// Each prints its result and returns the exit status.
int run(const detail::AnyModel& model, const Settings& settings);
int verify(const detail::AnyModel& model, const Settings& settings);
int list(const std::vector<Problem>& problems, bool json);

}  // namespace probdp::cli
