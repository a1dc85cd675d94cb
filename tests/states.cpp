// Kinds of State that cannot be taken apart into 64-bit integers.
#include <bitset>

#include "support.hpp"

namespace {

__extension__ using Signed = __int128;
__extension__ using Unsigned = unsigned __int128;

/// Sets one of 100 bits, twice. Are both among the upper 36?
template <class Bits>
struct TwoBits {
  using State = std::pair<Bits, int>;
  static State start() { return {0, 0}; }
  static void transitions(State s, auto& next) {
    for (unsigned i = 0; i < 100; ++i) next({s.first | Bits{1} << i, s.second + 1}, Ratio{1, 100});
  }
  static bool absorbing(State s) { return s.second == 2; }
  static bool payoff(State s) { return (s.first >> 64U) << 64U == s.first; }
};

/// Rolls a die of 20 faces until it has gone 30 from `origin`. Is it exactly 30?
template <class Whole>
struct Far {
  using State = Whole;
  Whole origin;
  State start() const { return origin; }
  Box<State> space() const { return {origin, origin + 29}; }
  static void transitions(State s, auto& next) { next.uniform(s + 1, s + 20); }
  bool absorbing(State s) const { return s >= origin + 30; }
  bool payoff(State s) const { return s == origin + 30; }
};

/// Steps by 2^64 or by 1, so that states differ in their high halves alone.
struct Strides {
  using State = Signed;
  static constexpr Signed stride = Signed{1} << 64U;
  static State start() { return 0; }
  static Box<State> space() { return {0, 4 * stride}; }
  static auto moves() { return equally_likely<State>({stride, 1}); }
  static bool absorbing(State /*s*/) { return false; }
  static bool payoff(State s) { return s == 2 * stride + 1; }
};

struct Packed {
  int mana : 8;
  int hp : 8;
  bool operator==(const Packed&) const = default;
};
struct Base {
  int mana;
  bool operator==(const Base&) const = default;
};
struct Derived : Base {
  int hp;
  bool operator==(const Derived&) const = default;
};
struct Tag {
  bool operator==(const Tag&) const = default;
};
struct Tagged : Tag, Packed {
  std::string title;
  bool operator==(const Tagged&) const = default;
};
struct Padded {
  char slots[3];  // NOLINT(*-c-arrays)
  int mana, hp;
  bool operator==(const Padded&) const = default;
};

struct Worded {
  std::string title;
  int slots[2];  // NOLINT(*-c-arrays)
  int mana : 2;
  int hp;
  bool operator==(const Worded&) const = default;
};
struct Overlaid {
  int mana;
  union {
    int hp;
    unsigned bits;
  };
  bool operator==(const Overlaid& other) const { return hp == other.hp && mana == other.mana; }
};
struct Titled {
  std::string title;
  int mana, hp;
  bool operator==(const Titled&) const = default;
};

/// It has no std::hash, though its field with a union does.
struct Holder {
  Overlaid inner;
  int hp;
  bool operator==(const Holder&) const = default;
};

template <class S>
struct Heal {
  using State = std::pair<S, int>;
  static State start() { return {}; }
  static void transitions(State s, auto& next) {
    next(s, Ratio{1, 2});
    ++s.first.hp;
    next.otherwise(s);
  }
  static bool absorbing(const State& s) { return s.first.hp == 3; }
  static int reward(const State& /*s*/) { return 1; }
};

/// A tree doubles with the chance 1/3, or else stops. Does it double twice?
struct Growth {
  struct State {
    std::vector<State> children;
    bool is_done = false;
    bool operator==(const State&) const = default;
  };
  static State start() { return {}; }
  static void transitions(const State& tree, auto& next) {
    next({{tree, tree}}, Ratio{1, 3});
    next.otherwise({tree.children, true});
  }
  static bool payoff(const State& tree) {
    return !tree.children.empty() && !tree.children[0].children.empty();
  }
  static bool absorbing(const State& tree) { return tree.is_done || payoff(tree); }
};

}  // namespace

template <class S>
  requires requires(S s) { s.hp + s.mana; }
struct std::hash<S> {
  std::size_t operator()(const S& s) const { return static_cast<std::size_t>(s.hp + s.mana); }
};

TEST_CASE("128-bit integers and bitsets keep all their bits", "[states]") {
  const Rational truth(36 * 36, 100 * 100);
  CHECK(pull<Rational>(TwoBits<Unsigned>{}).value() == truth);
  CHECK(push<Rational>(TwoBits<std::bitset<100>>{}).value() == truth);
  check_tight(pull(TwoBits<Signed>{}), truth);
  check_engines(Strides{}, Rational(3, 8), {.steps = 3});
  CHECK(name_of(Strides{}, -Strides::stride) == "-18446744073709551616");
  CHECK(name_of(Far<Unsigned>{}, ~Unsigned{0}) == "340282366920938463463374607431768211455");
}

TEST_CASE("ranges and boxes of 128-bit integers cross a multiple of 2^64", "[states]") {
  const Rational truth = pull<Rational>(Far<int>{0}).value();
  for (const Signed origin : {Signed{-9}, Strides::stride - 9, Strides::stride / 2 - 9}) {
    check_engines(Far<Signed>{origin}, truth);
  }
}

TEST_CASE("a class with == and std::hash may have bases, bit-fields, arrays and unions",
          "[states]") {
  check_tight(pull(Heal<Packed>{}), 6);
  check_tight(pull(Heal<Derived>{}), 6);
  check_tight(push(Heal<Tagged>{}), 6);
  CHECK(pull<Rational>(Heal<Padded>{}).at({}) == 6);
  check_tight(pull(Heal<Worded>{}), 6);
  check_tight(pull(Heal<Overlaid>{}), 6);
  CHECK(pull<Rational>(Heal<Holder>{}).value() == 6);
  CHECK(name_of(Heal<Titled>{}, {{"imp", 1, 2}, 3}) == "((\"imp\", 1, 2), 3)");
}

TEST_CASE("a state may hold others of its own type", "[states]") {
  check_tight(pull(Growth{}), Rational(1, 9));
}
