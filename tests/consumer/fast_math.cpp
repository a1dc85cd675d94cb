// Compiled with -ffast-math or a pragma for it: values stand, and bounds are refused.
#ifdef BY_PRAGMA
#pragma GCC optimize("Ofast")
#endif
#include <probdp/probdp.hpp>

struct Coin {
  using State = int;
  State start() const { return 0; }
  void transitions(State /*side*/, auto& next) const { next.uniform(1, 2); }
  bool absorbing(State side) const { return side != 0; }
  bool payoff(State side) const { return side == 1; }
};

int main() try {
  const auto result = probdp::pull(Coin{});
#if defined(BY_PRAGMA) && defined(__clang__)  // which ignores it
  return result.tight() ? 0 : 1;
#endif
  if (result.value() != 0.5 || result.tight()) return 1;
  result.lower();
  return 1;
} catch (const probdp::Error& error) {
  return std::string_view(error.what()).starts_with("-ffast-math") ? 0 : 1;
}
