#pragma once

#include <algorithm>
#include <utility>

#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"

namespace probdp::detail {

inline thread_local bool has_flag_wording = false;

PROBDP_COMPILED_ONCE FlagWording::FlagWording() : before_(std::exchange(has_flag_wording, true)) {}

PROBDP_COMPILED_ONCE FlagWording::~FlagWording() { has_flag_wording = before_; }

PROBDP_COMPILED_ONCE bool speaks_of_flags() { return has_flag_wording; }

PROBDP_COMPILED_ONCE const char* worded(const char* for_code, const char* for_flags) {
  return has_flag_wording ? for_flags : for_code;
}

PROBDP_COMPILED_ONCE std::string option_name(std::string member) {
  if (!has_flag_wording) return member;
  std::ranges::replace(member, '_', '-');
  return "--" + member;
}

PROBDP_COMPILED_ONCE std::string a_step_limit() {
  return worded("a step limit", "a step limit with --steps K");
}

PROBDP_COMPILED_ONCE std::string remedy_for_truncation() {
  return worded("For a truncated model, lower negligible and give value_range or bounds()",
                "For a truncated model, lower --negligible and give --value-range. That cannot "
                "help if the value is far below --negligible");
}

}  // namespace probdp::detail
