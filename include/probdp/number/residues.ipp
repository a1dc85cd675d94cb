#pragma once

#include "probdp/number/build.hpp"
#include "probdp/number/residues.hpp"

namespace probdp::detail {

PROBDP_COMPILED_ONCE void Modulus::find_inverse(std::uint64_t a) {
  if (a == 0 || prime_ >= least_wide) {
    last_inverse_ = invert_mod(a, prime_);
  } else {
    if (a < most_remembered || small_.size() < cached) {
      const std::size_t size =
          std::min(std::max(a < most_remembered ? a + 1 : 0, cached), growth * ++misses_);
      if (size > small_.size()) small_.resize(size);
    }
    last_inverse_ = invert_by_remainders(static_cast<std::uint32_t>(a));
  }
  last_ = a;
}

inline std::uint64_t Modulus::invert_by_remainders(std::uint32_t a) {
  const auto prime = static_cast<std::uint32_t>(prime_);
  std::uint64_t inverse = 1;
  std::uint32_t rest = a;
  for (; rest != 1 && (rest >= small_.size() || small_[rest] == 0); rest = prime % rest) {
    inverse = reduce(inverse * (prime - prime / rest));
  }
  if (rest != 1) inverse = reduce(inverse * small_[rest]);
  if (rest != a) remember_some();
  if (a < small_.size()) small_[a] = static_cast<std::uint32_t>(inverse);
  return inverse;
}

inline void Modulus::remember_some() {
  const std::size_t last = std::min({small_.size(), filled_ + filled_per_miss, prime_});
  for (; filled_ < last; ++filled_) {
    const std::uint64_t inverse =
        filled_ == 1 ? 1 : reduce((prime_ - prime_ / filled_) * small_[prime_ % filled_]);
    small_[filled_] = static_cast<std::uint32_t>(inverse);
  }
}

}  // namespace probdp::detail
