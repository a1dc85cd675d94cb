#pragma once

#include "probdp/number/build.hpp"
#include "probdp/source/pulse.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE Pulse::Pulse(std::function<void()> listener)
    : listener_(std::move(listener)), outer_(std::exchange(current_, this)) {}

PROBDP_COMPILED_ONCE bool Pulse::is_heard() { return current_ != nullptr && current_->listener_; }

PROBDP_COMPILED_ONCE void Pulse::beat() {
  if (is_heard()) current_->listener_();
}

PROBDP_COMPILED_ONCE Pulse::~Pulse() { current_ = outer_; }

}  // namespace probdp::detail
