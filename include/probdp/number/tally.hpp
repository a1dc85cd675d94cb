// A sum of products that stands in a table until it is read. Narrow residues are reduced only then.
#pragma once

#include "probdp/number/residues.hpp"

namespace probdp::detail {

template <class Arithmetic>
struct Tally {
  using Value = typename Arithmetic::Value;
  Value sum{};

  void add(const Arithmetic& in, const Value& x) { in.add(sum, x); }
  void add_product(const Arithmetic& in, const Value& a, const Value& b) {
    in.add_product(sum, a, b);
  }
  Value& total(const Arithmetic& /*in*/) { return sum; }
  Value take(const Arithmetic& /*in*/) { return std::exchange(sum, {}); }
  /// Keeps the number's storage.
  void clear(const Arithmetic& in) { in.clear(sum); }
  std::size_t heap_bytes(const Arithmetic& in) const { return in.heap_bytes(sum); }
};

template <>
struct Tally<Residues> {
  std::uint64_t sum = 0;

  void add(const Residues& in, std::uint32_t x) { in.modulus().tally(sum, x); }
  void add_product(const Residues& in, std::uint64_t a, std::uint64_t b) {
    in.modulus().tally(sum, a * b);
  }
  std::uint32_t total(const Residues& in) const {
    return static_cast<std::uint32_t>(in.modulus().reduce(sum));
  }
  std::uint32_t take(const Residues& in) { return std::exchange(*this, {}).total(in); }
  void clear(const Residues& /*in*/) { sum = 0; }
  static std::size_t heap_bytes(const Residues& /*in*/) { return 0; }
};

}  // namespace probdp::detail
