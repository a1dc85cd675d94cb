#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/numeral.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE std::string NumeralScanner::fault() {
  read();
  return fault_ != nullptr ? fault_ : not_a_number;
}

PROBDP_COMPILED_ONCE void NumeralScanner::reject() const {
  const std::string shown(text_.substr(0, 40));
  throw Error("'" + shown + (text_.size() > shown.size() ? "...' " : "' ") + fault_);
}

}  // namespace probdp::detail
