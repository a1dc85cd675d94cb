#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/wording.hpp"
#include "probdp/source/source.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void Source::add_discount(const Given& factor) {
  const Rational exact = factor.bounds().lower;
  if (exact == 1) return;
  discount_ = discount_.value_or(1) * exact;
  discount_is_rounded_ = discount_is_rounded_ || (factor.is_floating() && !is_short_decimal(exact));
  shape_.shortcut = false;
}

PROBDP_COMPILED_ONCE void Source::add_event(std::function<bool(Node)> event) {
  if (undiscounted_) undiscounted_->add_event(event);
  if (event_ == nullptr) {
    event_ = std::move(event);
  } else {
    event_ = [first = event_, second = std::move(event)](Node s) { return first(s) && second(s); };
  }
  shape_.shortcut = false;
}

PROBDP_COMPILED_ONCE void Source::reject_stray(Node state, const std::string& first,
                                               const std::string& last) const {
  throw Error("state " + name(state) +
              " is reached and is not absorbing, but lies outside the box " + first + " to " +
              last +
              worded(". Widen space(), or make the state absorbing",
                     ". Lower any --steps; or, in a model of your own, widen the box or make the "
                     "state absorbing"));
}

PROBDP_COMPILED_ONCE void Source::reject_no_action(Node state) const {
  throw Error("state " + name(state) + " offers no action; offer one, or make it absorbing");
}

PROBDP_COMPILED_ONCE void Source::reject_row(const Error& fault, Node state,
                                             std::string_view action, std::int64_t step) const {
  std::string where = "state " + name(state);
  if (shape_.choices) where.append(", action ").append(action);
  if (shape_.timed) where += ", step " + std::to_string(step);
  throw Error(where + ": " + fault.what());
}

}  // namespace probdp::detail
