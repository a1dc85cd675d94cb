#pragma once

#include "probdp/io/decimal.hpp"
#include "probdp/io/text.hpp"
#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/solve/monitor.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE std::string rough(double x) {
  constexpr double least_with_exponent = 1e5;
  if (x < least_with_exponent) return decimal(x, 2);
  std::array<char, 16> text{};
  std::to_chars(text.begin(), text.end() - 1, x, std::chars_format::general, 2);
  return replaced(replaced(text.data(), "e+0", "e"), "e+", "e");
}

PROBDP_COMPILED_ONCE Monitor::Monitor(const Options& options, const View& view, std::int64_t steps)
    : options_(&options),
      view_(&view),
      max_states_(options.max_states != 0 ? options.max_states : no_node),
      max_discovered_(most_discovered(options)) {
  progress_.steps = steps;
}

PROBDP_COMPILED_ONCE std::uint64_t Monitor::max_bytes() const {
  if (max_bytes_ == 0) max_bytes_ = byte_limit(options_->max_bytes);
  return max_bytes_;
}

PROBDP_COMPILED_ONCE void Monitor::check(std::uint64_t work, std::size_t solver_bytes) {
  spent_ += static_cast<double>(work) + interval;
  credit_ = interval;
  foresee(0);
  if (options_->max_states == 0 && view_->source().discovered() > max_discovered_) {
    too_many_states(max_discovered_);
  }
  reserve(static_cast<double>(solver_bytes));
  report(*options_, progress_);
}

PROBDP_COMPILED_ONCE bool Monitor::fits(double solver_bytes) const {
  const double bytes = solver_bytes + static_cast<double>(held_ + view_->bytes());
  return is_surely_allowed(options_->max_bytes, bytes) || bytes <= static_cast<double>(max_bytes());
}

PROBDP_COMPILED_ONCE void Monitor::reserve(double solver_bytes) const {
  if (fits(solver_bytes)) return;
  const double need = solver_bytes + static_cast<double>(held_ + view_->bytes());
  // One that has only just passed the limit may be far from its end.
  const bool is_foreseen = need > 1.1 * static_cast<double>(max_bytes()) && std::isfinite(need);
  throw LimitError("the job needs more memory than the limit of " + std::to_string(max_bytes()) +
                   " bytes" + (is_foreseen ? ": " + rough(need) + " at least" : "") +
                   ". Make the model smaller" + advice_ + ", or raise " + option_name("max_bytes"));
}

PROBDP_COMPILED_ONCE void Monitor::foresee(double work) const {
  if (work + spent_ > budget_) throw LimitError("the job is beyond its budget of work");
  if (work <= work_in_a_day) return;
  const std::string count =
      std::isfinite(work) ? "about " + rough(std::ceil(work / work_in_a_day)) : "countless";
  throw LimitError("the job would take " + count + " days. Use fewer steps" + advice_ +
                   ", or make the model smaller");
}

PROBDP_COMPILED_ONCE void Monitor::too_many_states(std::uint64_t limit) const {
  const char* why = why_ != nullptr
                        ? why_
                        : worded("Check that absorbing() ends every run, make the model smaller",
                                 "Make the model smaller, cut an endless one short with --steps K "
                                 "or --negligible P");
  throw LimitError("the model has more than the limit of " + std::to_string(limit) + " states. " +
                   why + ", or raise " + option_name("max_states"));
}

}  // namespace probdp::detail
