// What the net cannot show of the stencil: large boxes, and bits that must be the same.
#include <probdp/solve/stepped/stencil/vector_kernel.hpp>

#include "knight.hpp"
#include "random_model.hpp"

namespace {

template <std::size_t N>
void compare_thread_counts(int side, int steps) {
  Random random(N);
  const auto large = [&](net::Recipe& recipe) {
    recipe.layout = net::Layout::shifted;
    recipe.size = side;
    recipe.cycles = true;
    recipe.least_moves = 4;
    recipe.extremes = recipe.several_starts = recipe.zero_arcs = false;
  };
  const auto model =
      random_model<Point<N>, net::Form{.box = true, .moves = true}>(random, large).first;
  const auto pushed = push(model, {.steps = steps, .threads = 1});
  const auto pulled = pull(model, {.steps = steps, .threads = 1});
  CHECK_THAT(pulled.method(), mentions("vectorised"));
  CHECK((pushed.lower() <= pulled.upper() && pulled.lower() <= pushed.upper()));
  const auto wide = push<long double>(model, {.steps = steps});
  CHECK((pushed.lower() <= wide.upper() && wide.lower() <= pushed.upper()));
  std::array<std::uint64_t, detail::method_names.size()> runs{};
  detail::method_counts = &runs;
  for (const int threads : {2, 3, 7}) {
    CHECK((push(model, {.steps = steps, .threads = threads}).distribution() ==
           pushed.distribution()));
    CHECK(pull(model, {.steps = steps, .threads = threads}).value() == pulled.value());
  }
  detail::method_counts = nullptr;
#ifdef TESTS_HAVE_THREADS
  CHECK(runs[static_cast<std::size_t>(detail::Method::threads)] > 0);
#endif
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

TEST_CASE("results do not depend on the thread count", "[stencil][slow]") {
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
    CHECK(kernel({offsets, &from[256], from.data(), to.data(), weights.data(), &flushed}));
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
