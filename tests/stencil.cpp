// The stencil against the same model written with transitions().
#include <probdp/solve/stencil/vector_kernel.hpp>

#include "knight.hpp"
#include "support.hpp"

namespace {

template <std::size_t N>
struct Field {
  using State = Point<N>;
  Box<State> box;
  State from;
  std::vector<Move<State>> all;
  int holes;  // one cell in this many is absorbing
  int least;  // of payoffs and rewards

  static int noise(State s, int range) {
    return static_cast<int>(detail::hash_state(s) % static_cast<unsigned>(range));
  }
  State start() const { return from; }
  bool absorbing(State s) const { return !box.contains(s) || (s != from && noise(s, holes) == 0); }
  Ratio payoff(State s) const { return {least + noise(s, 7), 3}; }
  int reward(State s) const { return least + noise(s, 5); }
};

template <std::size_t N>
struct ByMoves : Field<N> {
  Box<Point<N>> space() const { return this->box; }
  const auto& moves() const { return this->all; }
};

template <std::size_t N>
struct ByTransitions : Field<N> {
  void transitions(Point<N> s, auto& next) const {
    for (const auto& move : this->all) next(s + move.offset, move.chance);
  }
};

template <std::size_t N>
Field<N> random_field(Random& random, int side) {
  Field<N> field{{}, {}, {}, random.one_in(2) ? 7 : 100000, random.one_in(2) ? 0 : -3};
  for (std::size_t axis = 0; axis < N; ++axis) {
    field.box.first[axis] = random.between(-5, 5);
    field.box.last[axis] = field.box.first[axis] + random.between(side / 2, side);
    field.from[axis] = random.between(field.box.first[axis], field.box.last[axis]);
  }
  const bool chequered = random.one_in(2);
  int left = 30;
  while (left > 0) {
    const int weight = std::min(left, random.between(0, 14));
    left -= weight;
    Point<N> offset;
    for (std::size_t axis = 0; axis < N; ++axis) offset[axis] = random.between(-2, 3);
    int sum = 0;
    for (std::size_t axis = 0; axis < N; ++axis) sum += offset[axis];
    if (chequered && sum % 2 == 0) ++offset[N - 1];
    field.all.push_back({offset, Ratio{weight, 30}});
  }
  return field;
}

template <std::size_t N>
void compare_with_plain(int side) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    CAPTURE(N, seed);
    Random random(seed);
    const Field<N> field = random_field<N>(random, random.between(0, side));
    const ByMoves<N> fast{field};
    const Options options{.steps = random.between(0, 12)};
    const auto plain = push<Rational>(ByTransitions<N>{field}, options);
    check_engines(fast, plain.value(), options);
    const auto pushed = push<Rational>(fast, options);
    CHECK_THAT(pushed.method(), mentions("stencil"));
    CHECK(pushed.distribution() == plain.distribution());
    CHECK(pushed.unfinished() == plain.unfinished());

    ByTransitions<N> corner{field};
    corner.from = field.box.first;
    if (field.holes == 7) continue;  // there the start decides which cells absorb
    const auto table = pull<Rational>(fast, {.steps = 5, .keep_steps = true});
    CHECK(table.at(corner.from, 2) == pull<Rational>(corner, {.steps = 3}).value());
  }
}

template <std::size_t N>
void compare_thread_counts(int side, int steps) {
  Random random(N);
  const Field<N> field = random_field<N>(random, side);
  const ByMoves<N> model{field};
  const auto pushed = push(model, {.steps = steps, .threads = 1});
  const auto pulled = pull(model, {.steps = steps, .threads = 1});
  CHECK_THAT(pulled.method(), mentions("vectorised"));
  CHECK((pushed.lower() <= pulled.upper() && pulled.lower() <= pushed.upper()));
  const auto wide = push<long double>(model, {.steps = steps});
  CHECK((pushed.lower() <= wide.upper() && wide.lower() <= pushed.upper()));
  for (const int threads : {2, 3, 7}) {
    CHECK((push(model, {.steps = steps, .threads = threads}).distribution() ==
           pushed.distribution()));
    CHECK(pull(model, {.steps = steps, .threads = threads}).value() == pulled.value());
  }
}

struct Walk {
  using State = int;
  int reach;
  static State start() { return 0; }
  Box<int> space() const { return {-reach, reach}; }
  static std::array<Move<int>, 2> moves() { return {{{-1, 0.25}, {1, 0.75}}}; }
  static bool absorbing(State /*s*/) { return false; }
  static int payoff(State s) { return s; }
};

}  // namespace

TEST_CASE("the stencil equals the plain method in 1 to 3 dimensions", "[stencil]") {
  compare_with_plain<1>(600);
  compare_with_plain<2>(24);
  compare_with_plain<3>(7);
}

TEST_CASE("results do not depend on the thread count", "[stencil]") {
  compare_thread_counts<2>(330, 90);
  compare_thread_counts<3>(55, 14);
  const problems::Knight knight{501, 150, {190, 211}};
  const auto one = push(knight, {.threads = 1});
  CHECK((push(knight, {.threads = 4}).distribution() == one.distribution()));
  CHECK(std::abs(pull(knight, {.threads = 3}).value() - one.value()) < 1e-12);
}

TEST_CASE("every vector width gives the scalar sum", "[stencil]") {
  std::vector<double> from(3 * detail::chunk_size);
  for (std::size_t i = 0; i < from.size(); ++i) from[i] = static_cast<double>(i % 17) - 5;
  const std::array<std::int64_t, 2> offsets{-3, 100};
  const std::array<double, 2> weights{0.25, 0.75};
  for (const auto& [bytes, realigns] :
       {std::pair(16, false), {32, false}, {64, false}, {64, true}}) {
    detail::tuning = {.widest_vector_bytes = bytes, .realigns_loads = realigns};
    const detail::GatherKernel kernel = detail::gather_kernel();
    detail::tuning = {};
    std::vector<double> to(detail::chunk_size);
    std::atomic<bool> flushed = false;
    CHECK(kernel({offsets, weights.data(), &from[256], from.data(), to.data(), &flushed}));
    CHECK(!flushed);
    for (std::size_t i = 0; i < to.size(); ++i) {
      CHECK(to[i] == 0.25 * from[253 + i] + 0.75 * from[356 + i] + from[i]);
    }
  }
}

TEST_CASE("a box need hold only what is reached", "[stencil]") {
  check_tight(push(Walk{50}, {.steps = 50}), 25);
  check_tight(pull(Walk{50}, {.steps = 50}), 25);
  check_tight(pull(Walk{1'000'000'000}, {.steps = 50}), 25);
  CHECK_THAT(pull(Walk{50}, {.steps = 50}).method(), mentions("stencil"));
  CHECK_THROWS_WITH(pull(Walk{50}, {.steps = 50}).at(50), mentions("never solved"));
  CHECK_THROWS_WITH(push(Walk{50}, {.steps = 51}), mentions("51") && mentions("outside the box"));
  CHECK_THROWS_WITH(pull(Walk{2000}, {.steps = 2001}), mentions("2001"));
}

TEST_CASE("the stencil accounts for underflow", "[stencil]") {
  // From a corner of the 3 x 3 board, 2 of the 8 moves stay on it, for ever.
  for (const int k : {400, 500, 530, 1000}) {
    const problems::Knight knight{3, k, {0, 0}};
    const Rational truth = power(Rational(1, 4), static_cast<unsigned>(k));
    for (const Result<double>& result :
         {Result<double>(push(knight)), Result<double>(pull(knight))}) {
      check_encloses(result, truth);
      CHECK(result.tight() == (k <= 500));
    }
    check_tight(push<BigFloat<20>>(knight), truth);
  }
  const auto zero = push(problems::Knight{3, 1, {1, 1}});
  CHECK((zero.upper() == 0 && zero.tight()));
}
