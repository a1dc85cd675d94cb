// Has a user's own code solve more precisely than it asks to. A result does not keep its model, so
// that is the one way to narrow its bounds afterwards: call the code that made it again.
#pragma once

#include <array>

#include "probdp/solve/problem.hpp"

namespace probdp::detail {

/// While it lives, each problem that this thread poses in floating point is solved more precisely.
/// A result keeps those narrower bounds, whatever its own number type can show of them.
class CloserSolves {
 public:
  /// The first level needs no MPFR, and so costs little more than doubles.
  static constexpr std::array<long, 4> bits_by_level{64, 128, 512, 2048};

  explicit CloserSolves(std::size_t level);
  CloserSolves(const CloserSolves&) = delete;
  CloserSolves& operator=(const CloserSolves&) = delete;
  ~CloserSolves();

  /// Does nothing unless one is alive.
  static void apply(Problem& problem);

 private:
  static inline thread_local const CloserSolves* current_ = nullptr;

  const CloserSolves* outer_;
  std::size_t level_;
};

}  // namespace probdp::detail
